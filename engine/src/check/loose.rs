//! An ordinary audio file has no rules of its own: only its seam is listened to.

use crate::base::error::Result;
use crate::check::inspection::Inspection;
use crate::format::loose::LooseFile;
use crate::sound::bank::Bank;

/// Refuses a file that is named as a bank, since no game would load it.
pub(super) fn inspect(bank: &Bank, file: &LooseFile) -> Result<Inspection> {
    if let Some(refusal) = &file.misnamed {
        return Err(refusal.clone());
    }
    let mut inspection = Inspection::without_rules(bank)?;
    inspection.examined.push("the header (a loose file is not searched for damage)".into());
    if file.is_cut_off() {
        inspection.tracks[0].skip_reason = Some("it is cut off".into());
    }
    Ok(inspection)
}
