//! Text in aligned columns.

use std::fmt;

use unicode_width::UnicodeWidthStr;

/// A longer cell widens only its own row. A Windows device's id has 55 characters.
const MAX_COLUMN_WIDTH: usize = 56;

/// A column that is empty throughout is left out.
pub struct Table<const N: usize> {
    headings: [&'static str; N],
    rows: Vec<[String; N]>,
}

impl<const N: usize> Table<N> {
    /// A heading that begins with `>` aligns its column to the right.
    pub fn new(headings: [&'static str; N]) -> Self {
        Self { headings, rows: Vec::new() }
    }

    /// The cells must be safe to print.
    pub fn push(&mut self, row: [String; N]) {
        self.rows.push(row);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

impl<const N: usize> fmt::Display for Table<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let titles = self.headings.map(|heading| heading.trim_start_matches('>').to_owned());
        let columns: Vec<_> = (0..N)
            .filter_map(|column| {
                let widest = self.rows.iter().map(|row| row[column].width()).max()?;
                let width = widest.min(MAX_COLUMN_WIDTH).max(titles[column].len());
                (widest > 0).then_some((column, width))
            })
            .collect();
        let mut line = String::new();
        for row in [&titles].into_iter().chain(&self.rows) {
            line.clear();
            for &(column, width) in &columns {
                let cell = row[column].as_str();
                let padding = &" ".repeat(width.saturating_sub(cell.width()))[..];
                let to_the_right = self.headings[column].starts_with('>');
                line.extend(if to_the_right {
                    [padding, cell, "  "]
                } else {
                    [cell, padding, "  "]
                });
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
