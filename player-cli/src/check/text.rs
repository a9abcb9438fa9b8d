//! Reports for a terminal.

use std::io::{self, Write};
use std::path::Path;

use fsbplay_engine::check::{Finding, Report};

use super::Checked;
use super::summary::{coverage, place, tally, verdict};
use crate::failure::shown;
use crate::words::counted;

/// A finding in one line.
pub fn headline(finding: &Finding) -> String {
    let place = place(finding).map(|place| format!(" {place}:")).unwrap_or_default();
    format!("{} [{}]{place} {}", finding.level, finding.rule, finding.message)
}

/// Findings in a row that have one effect and one cure share the lines that say so.
pub fn write_findings(out: &mut dyn Write, findings: &[Finding]) -> io::Result<()> {
    for alike in
        findings.chunk_by(|a, b| (&a.effect, &a.fix, a.mendable) == (&b.effect, &b.fix, b.mendable))
    {
        for finding in alike {
            writeln!(out, "  {}", headline(finding))?;
        }
        let repair = if alike[0].mendable { "run `fsbplay repair`, or " } else { "" };
        writeln!(out, "      in the game: {}", alike[0].effect)?;
        writeln!(out, "      to mend it:  {repair}{}", alike[0].fix)?;
    }
    Ok(())
}

pub(super) fn write_bank(out: &mut dyn Write, path: &Path, report: &Report) -> io::Result<()> {
    writeln!(out, "{}: {}", shown(path), verdict(report))?;
    write_findings(out, &report.findings)?;
    coverage(report).iter().try_for_each(|(label, line)| writeln!(out, "  {label}: {line}"))
}

/// The last line, where there was more than one file.
pub(super) fn write_totals(
    out: &mut dyn Write,
    all: &[Checked],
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
