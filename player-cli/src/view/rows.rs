//! Fits text and lists into the window's rows.

use std::ops::Range;

use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

/// `left` and `right` at the two ends of a row.
pub fn spread(mut left: Line<'static>, right: Span<'static>, width: usize) -> Line<'static> {
    let gap = width.saturating_sub(left.width() + right.width()).max(2);
    left.extend([" ".repeat(gap).into(), right]);
    left
}

/// The rows of `text`, of which all but the first are indented. It breaks between clauses first.
pub fn wrapped(text: &str, width: usize) -> impl Iterator<Item = String> + use<> {
    let text = if text.width() > width { text.replace("; ", ";\n") } else { text.into() };
    let rows = textwrap::wrap(&text, textwrap::Options::new(width).subsequent_indent("  "));
    Vec::from_iter(rows.into_iter().filter(|row| !row.is_empty()).map(String::from)).into_iter()
}

/// As many of `count` items as fit in `rows`, around the `chosen` one.
pub fn window(count: usize, chosen: usize, rows: u16) -> Range<usize> {
    let rows = usize::from(rows).min(count);
    let first = chosen.saturating_sub(rows / 2).min(count - rows);
    first..first + rows
}
