//! A row for each stem: its meter, its gain, and whether it is heard.

use std::time::Instant;

use fsbplay_engine::decibels;
use ratatui::style::Stylize;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

use crate::session::mix::Mix;

/// The level at which a meter is empty.
const FLOOR_DB: f32 = -54.0;
const FALL_DB_PER_SECOND: f32 = 40.0;
/// The columns of a row beside its meter.
const TEXT_WIDTH: usize = 36;
const MAX_LABEL_CHARS: usize = 12;

/// Levels that rise at once, and fall slowly enough to be read.
pub struct Meters {
    levels_db: Vec<f32>,
    updated: Instant,
}

impl Meters {
    pub fn new() -> Self {
        Self { levels_db: Vec::new(), updated: Instant::now() }
    }

    pub fn update(&mut self, peaks: &[f32]) {
        let fall_db = FALL_DB_PER_SECOND * self.updated.elapsed().as_secs_f32();
        self.updated = Instant::now();
        self.levels_db.resize(peaks.len(), FLOOR_DB);
        for (level_db, peak) in self.levels_db.iter_mut().zip(peaks) {
            *level_db = decibels(*peak).max(*level_db - fall_db).clamp(FLOOR_DB, 99.0);
        }
    }

    pub fn row(&self, mix: &Mix, stem: usize, labels: &[String], width: usize) -> Line<'static> {
        let level_db = self.levels_db.get(stem).copied().unwrap_or(FLOOR_DB);
        let name = label_column(labels, stem);
        let cells = width.saturating_sub(TEXT_WIDTH + name.width());
        let lit = (((1.0 - level_db / FLOOR_DB) * cells as f32).round() as usize).min(cells);
        let meter = "█".repeat(lit);
        let label = format!("{} stem {stem:<3}{name}", if stem == mix.chosen { '>' } else { ' ' });
        let mut row = Line::from_iter([
            if stem == mix.chosen { label.bold() } else { label.into() },
            if level_db > 0.0 { meter.red() } else { meter.green() },
            "·".repeat(cells - lit).dim(),
            if level_db > FLOOR_DB { format!("{level_db:>4.0} dB") } else { " ".repeat(7) }.into(),
            format!("  gain {:.2}  ", mix.stems[stem].gain).into(),
            match mix.solo {
                _ if mix.is_muted(stem) => "muted".yellow(),
                Some(_) => "solo".bold(),
                None => "".into(),
            },
        ]);
        // A narrow window loses the level and the gain before the word that says it is muted.
        while row.width() > width && row.spans.len() > 2 {
            row.spans.remove(1);
        }
        row
    }
}

/// The label of `stem`, filled to the width of the widest one and a space.
fn label_column(labels: &[String], stem: usize) -> String {
    let shortened = |label: &String| match label.char_indices().nth(MAX_LABEL_CHARS - 1) {
        Some((end, _)) if label.chars().count() > MAX_LABEL_CHARS => format!("{}…", &label[..end]),
        _ => label.clone(),
    };
    let widest = labels.iter().map(|label| shortened(label).width()).max().unwrap_or(0);
    let own = labels.get(stem).map(shortened).unwrap_or_default();
    let filling = widest - own.width() + usize::from(widest > 0);
    own + &" ".repeat(filling)
}
