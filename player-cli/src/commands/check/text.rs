//! Reports for a terminal.

use std::io::{self, Write};
use std::path::Path;

use fsbplay_engine::check::{Report, tally};
use fsbplay_engine::counted;

use crate::base::failure::shown;
use crate::base::findings::write_findings;
use crate::commands::check::{CheckedFile, LOOP_OPTION};

pub(super) fn write_bank(out: &mut dyn Write, path: &Path, report: &Report) -> io::Result<()> {
    writeln!(out, "{}: {}", shown(path), report.verdict())?;
    write_findings(out, &report.findings)?;
    report
        .coverage(LOOP_OPTION)
        .iter()
        .try_for_each(|(label, line)| writeln!(out, "  {label}: {line}"))
}

/// The last line, where there was more than one file.
pub(super) fn write_totals(
    out: &mut dyn Write,
    all: &[CheckedFile],
    passed_over: usize,
) -> io::Result<()> {
    let reports = Vec::from_iter(all.iter().filter_map(|checked| checked.report.as_ref().ok()));
    if reports.is_empty() || all.len() + passed_over == 1 {
        return Ok(());
    }
    let findings = reports.iter().flat_map(|report| &report.findings);
    write!(out, "\n{}: {}", counted(reports.len(), "bank"), tally(findings))?;
    if all.len() > reports.len() {
        write!(out, "; {} could not be checked", counted(all.len() - reports.len(), "file"))?;
    }
    if passed_over > 0 {
        write!(out, "; {} passed over", counted(passed_over, "other file"))?;
    }
    writeln!(out)
}
