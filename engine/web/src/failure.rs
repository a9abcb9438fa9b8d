//! Why a request failed.

use fsbplay_engine::check::Report;
use fsbplay_engine::{Error, InvalidKind};
use serde::Serialize;

use crate::check::ReportJson;

pub type Outcome<T> = Result<T, Failure>;

#[derive(Serialize)]
pub struct Failure {
    message: String,
    kind: Kind,
    /// The verdict on a file that is a bank, but too damaged to open.
    report: Option<Box<ReportJson>>,
}

/// The causes that a program may act on.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    NeedsKey,
    WrongKey,
    Other,
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), kind: Kind::Other, report: None }
    }

    /// For an `error` in opening a bank.
    pub fn unopened(error: Error) -> Self {
        let report = Report::of_unopened(&error).map(|it| Box::new(ReportJson::from(it)));
        Self { report, ..error.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::NeedsKey => Kind::NeedsKey,
            Error::WrongKey | Error::Invalid { kind: InvalidKind::KeyOrDamage, .. } => {
                Kind::WrongKey
            }
            _ => Kind::Other,
        };
        Self { kind, ..Self::new(error) }
    }
}
