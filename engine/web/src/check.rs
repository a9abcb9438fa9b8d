//! A check's options and its report.

use fsbplay_engine::Bank;
use fsbplay_engine::check::{Checker, Finding, Profile, Report, Rule, tally};
use serde::{Deserialize, Serialize};

use crate::failure::Outcome;
use crate::host;

/// What the page calls [`CheckOptions::loop_every_track`].
const LOOP_OPTION: &str = "“Judge every track as a loop”";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CheckOptions {
    profile: Option<ProfileName>,
    #[serde(default)]
    loop_every_track: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProfileName {
    Fmod,
    Lbp,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReportJson {
    verdict: String,
    lacks_files: bool,
    profile: Option<&'static str>,
    findings: Vec<FindingJson>,
    coverage: Vec<(&'static str, String)>,
}

#[derive(Serialize)]
pub struct FindingJson {
    id: &'static str,
    level: &'static str,
    track: Option<usize>,
    stem: Option<usize>,
    place: Option<String>,
    message: String,
    effect: String,
    fix: String,
    mendable: bool,
}

pub fn check(bank: &Bank, options: CheckOptions) -> Outcome<ReportJson> {
    let mut checker =
        options.profile.map(Profile::from).into_iter().fold(Checker::new(), Checker::profile);
    if options.loop_every_track {
        checker = checker.loop_every_track();
    }
    Ok(checker.check_with_progress(bank, host::report_progress)?.into())
}

impl From<ProfileName> for Profile {
    fn from(name: ProfileName) -> Self {
        match name {
            ProfileName::Fmod => Self::Fmod,
            ProfileName::Lbp => Self::LittleBigPlanet,
        }
    }
}

impl From<Report> for ReportJson {
    fn from(report: Report) -> Self {
        Self {
            verdict: tally(report.findings.iter()),
            lacks_files: report.findings.iter().any(|finding| finding.rule == Rule::MissingFile),
            profile: report.profile.map(Profile::name),
            coverage: report.coverage(LOOP_OPTION),
            findings: report.findings.into_iter().map(FindingJson::from).collect(),
        }
    }
}

impl From<Finding> for FindingJson {
    fn from(finding: Finding) -> Self {
        let place = finding.place();
        let Finding { rule, level, track, stem, message, effect, fix, mendable, .. } = finding;
        Self {
            id: rule.id(),
            level: level.name(),
            track,
            stem,
            place,
            message,
            effect,
            fix,
            mendable,
        }
    }
}
