//! The track from left to right: startpoints' numbers, the loop, and the audible position.

use fsbplay_engine::LoopPoints;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

pub struct Timeline {
    pub samples: u64,
    pub loop_points: Option<LoopPoints>,
    pub startpoints: Vec<u64>,
    pub position: u64,
}

impl Timeline {
    /// The numbers, the bar and the pointer.
    pub fn lines(&self, width: usize) -> [Line<'static>; 3] {
        if width == 0 || self.samples == 0 {
            return Default::default();
        }
        let column =
            |sample: u64| (sample.min(self.samples - 1) * width as u64 / self.samples) as usize;
        let (mut numbers, mut bar) = (String::new(), vec!['─'; width]);
        let loop_points = self.loop_points.map(|points| (column(points.start), column(points.end)));
        if let Some((start, end)) = loop_points {
            bar[start..=end].fill('═');
        }
        for (index, &sample) in self.startpoints.iter().enumerate() {
            if sample >= self.samples {
                break;
            }
            let (at, number) = (column(sample), index.to_string());
            bar[at] = if matches!(bar[at], '═' | '╪') { '╪' } else { '┼' };
            // A number that has no room is left out, and not run into its neighbour.
            let at = at.min(width.saturating_sub(number.len()));
            if numbers.is_empty() || at > numbers.len() {
                numbers = format!("{numbers:at$}{number}");
            }
        }
        if let Some((start, end)) = loop_points {
            (bar[start], bar[end]) = ('[', ']');
        }
        let here = column(self.position);
        let (played, unplayed) = bar.split_at(here + 1);
        let bar = [String::from_iter(played).cyan(), Span::from(String::from_iter(unplayed))];
        [numbers.into(), Line::from_iter(bar), format!("{:here$}▲", "").bold().into()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crowded_numbers_are_dropped_and_points_past_the_end_are_not_drawn() {
        let startpoints = vec![10, 50, 60, 150, 200];
        let loop_points = Some(LoopPoints::new(30, 129));
        let timeline = Timeline { samples: 200, loop_points, startpoints, position: 200 };
        assert_eq!(
            timeline.lines(20).map(|line| line.to_string()),
            [" 0   1         3", "─┼─[═╪╪═════]──┼────", "                   ▲"]
        );
        assert_eq!(timeline.lines(1)[1].to_string(), "]");
    }
}
