//! One line of the table.

use std::{fmt, time::Duration};

pub struct Row {
    work: String,
    value: f64,
    unit: &'static str,
    limit: Option<f64>,
    measured: String,
}

impl Row {
    pub fn new(work: impl Into<String>, value: f64, unit: &'static str) -> Self {
        Self { work: work.into(), value, unit, limit: None, measured: String::new() }
    }

    pub fn time(work: impl Into<String>, time: Duration) -> Self {
        Self::new(work, time.as_secs_f64() * 1000.0, "ms")
    }

    pub fn ratio(work: impl Into<String>, time: Duration, baseline: Duration) -> Self {
        let ratio = Self::new(work, time.div_duration_f64(baseline), "x");
        ratio.measured(format!("{} ms / {} ms", time.as_millis(), baseline.as_millis()))
    }

    /// Sets the target, in the row's unit.
    pub fn at_most(self, limit: f64) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Gives the figures behind the result.
    pub fn measured(self, measured: String) -> Self {
        Self { measured, ..self }
    }
}

/// One row, as each whole run gave it.
pub struct Summary<'a>(pub Vec<&'a Row>);

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut runs = self.0.clone();
        runs.sort_by(|a, b| a.value.total_cmp(&b.value));
        let Row { work, value, unit, limit, measured } = runs[runs.len() / 2];
        let decimals = if *value < 10.0 { 2 } else { 0 };
        let range = match runs[..] {
            [low, .., high] => format!("{:.decimals$} to {:.decimals$}", low.value, high.value),
            _ => String::new(),
        };
        let target = limit.map_or(String::new(), |limit| {
            match runs.iter().filter(|run| run.value > limit).count() {
                0 => format!("at most {limit}"),
                misses => format!("at most {limit}: **missed** in {misses} of {}", runs.len()),
            }
        });
        write!(f, "{work} | {value:.decimals$} {unit} | {range} | {target} | {measured}")
    }
}
