//! The words for `check`'s findings, which `repair` and `--watch` print too.

use std::io::{self, Write};

use fsbplay_engine::check::{Finding, Level, Report};
use fsbplay_engine::counted;

/// "1 error, 2 warnings", or that there are none.
pub fn tally<'a>(findings: impl Iterator<Item = &'a Finding> + Clone) -> String {
    let count = |level: Level| findings.clone().filter(|finding| finding.level == level).count();
    let mut parts = Vec::new();
    if count(Level::Error) + count(Level::Warning) == 0 {
        parts.push("no errors or warnings".into());
    }
    for level in [Level::Error, Level::Warning, Level::Note] {
        parts.extend((count(level) > 0).then(|| counted(count(level), level.name())));
    }
    parts.join(", ")
}

/// The tally, and the profile that was used.
pub fn verdict(report: &Report) -> String {
    let profile = report.profile.map(|profile| format!(" (profile {profile})"));
    tally(report.findings.iter()) + &profile.unwrap_or_default()
}

/// "track 0, stem 1", as far as the finding has a place.
pub fn place(finding: &Finding) -> Option<String> {
    let stem = finding.stem.map(|stem| format!(", stem {stem}"));
    Some(format!("track {}{}", finding.track?, stem.unwrap_or_default()))
}

/// A finding in one line.
pub fn headline(finding: &Finding) -> String {
    let place = place(finding).map(|place| format!(" {place}:")).unwrap_or_default();
    format!("{} [{}]{place} {}", finding.level, finding.rule, finding.message)
}

/// Consecutive findings with the same effect and fix share the lines that give those.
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
