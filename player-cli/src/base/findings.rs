//! The words for `check`'s findings, which `repair` and `--watch` print too.

use std::io::{self, Write};

use fsbplay_engine::check::Finding;

/// A finding in one line.
pub fn headline(finding: &Finding) -> String {
    let place = finding.place().map(|place| format!(" {place}:")).unwrap_or_default();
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
