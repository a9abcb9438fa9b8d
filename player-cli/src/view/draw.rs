//! Lays out the view. Colour only repeats what the words say.

use std::ops::Range;

use fsbplay_engine::{Printable, Timestamp};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};

use super::timeline::Timeline;
use super::{KEYS, Page, View};
use crate::deck::Notice;
use crate::failure::shown;
use crate::words::{counted, described, titled};

/// The longest that fits is shown.
const HINTS: [&str; 3] = [
    "Space pause  ←→ seek  [] startpoint  0-9 mute  s solo  e seam  ? help  q quit",
    "Space pause  0-9 mute  ? help  q quit",
    "? help  q quit",
];
/// Rows that messages keep, however many stems there are.
const MESSAGE_ROWS: usize = 3;

type Lines = Vec<Line<'static>>;

impl View {
    pub(super) fn draw(&self, frame: &mut Frame) {
        let area = frame.area();
        match &self.page {
            Page::Player => frame.render_widget(Text::from(self.player(area)), area),
            Page::Help => frame.render_widget(Text::from(help()), area),
            Page::Finder(finder) => finder.draw(frame, area, &self.deck.plan.bank),
        }
    }

    /// Rows go to the parts in order of need, so that a small window loses the least useful first.
    fn player(&self, area: Rect) -> Lines {
        let (width, mix) = (usize::from(area.width), &self.deck.mix);
        let (mut messages, mut choices) = (self.messages(width), self.choices(width));
        let (mut title, mut timeline) = (self.title(width), self.timeline(width));
        let mut rows_left = usize::from(area.height).saturating_sub(1);
        let mut grant = |wanted: usize| {
            let granted = wanted.min(rows_left);
            rows_left -= granted;
            granted
        };
        let (mut stem_rows, hint_rows) = (grant(1), grant(1));
        let mut message_rows = grant(messages.len().min(MESSAGE_ROWS));
        title.truncate(grant(title.len()));
        timeline.truncate(grant(timeline.len()));
        stem_rows += grant(mix.strips.len().saturating_sub(1));
        choices.truncate(grant(choices.len()));
        message_rows += grant(messages.len() - message_rows);
        messages.truncate(message_rows);
        let gaps = [(); 3].map(|()| vec![Line::default(); grant(1)]);
        let filler = vec![Line::default(); grant(usize::MAX)];

        let stems = window(mix.strips.len(), mix.chosen, stem_rows as u16);
        let status = vec![self.status(width, mix.strips.len() - stems.len())];
        let stems = stems.map(|stem| self.meters.row(mix, stem, width)).collect();
        let hint = HINTS.iter().find(|hint| hint.chars().count() <= width).unwrap_or(&"?");
        let hints = vec![hint.dim().into(); hint_rows];
        let [first_gap, second_gap, third_gap] = gaps;
        [
            title, choices, first_gap, timeline, status, second_gap, stems, third_gap, messages,
            filler, hints,
        ]
        .concat()
    }

    fn title(&self, width: usize) -> Lines {
        let plan = &self.deck.plan;
        let name = plan.args.file().file_name().unwrap_or_default();
        let watched = if plan.args.watch { ", watched" } else { "" };
        let bank =
            format!("  {}, {}{watched}", plan.bank.format(), counted(plan.bank.len(), "track"));
        let bank = Line::from_iter([shown(name.as_ref()).bold(), bank.into()]);
        let track = plan.sound.info();
        let track =
            Line::from_iter([titled(track).bold(), format!("  {}", described(track)).into()]);
        vec![spread(bank, format!("on {}", self.deck.device()).dim(), width), track]
    }

    fn choices(&self, width: usize) -> Lines {
        let plan = &self.deck.plan;
        let mut choices = plan.choices();
        choices.retain(|choice| *choice != titled(plan.sound.info()));
        let rows = choices.iter().flat_map(|choice| wrapped(choice, width));
        rows.map(|row| row.dim().into()).collect()
    }

    fn timeline(&self, width: usize) -> Lines {
        let (plan, position) = (&self.deck.plan, self.deck.position().unwrap_or(0));
        let Some(samples) = plan.sound.samples() else { return Lines::new() };
        let points = &plan.sound.info().startpoints;
        let startpoints = points.iter().map(|point| point.sample).collect();
        let timeline = Timeline { samples, the_loop: plan.loop_points(), startpoints, position };

        let time = |sample| Timestamp::new(sample, plan.sound.rate());
        let the_loop = timeline
            .the_loop
            .map(|points| format!("loop {} to {}", time(points.start), time(points.end + 1)));
        let latest = points.iter().rposition(|point| point.sample <= position).map(|index| {
            match points[index].name.as_str() {
                "" | "startpoint" => format!("startpoint {index}"),
                name => format!("startpoint {index} \"{}\"", Printable(name)),
            }
        });
        let legend =
            spread(latest.unwrap_or_default().into(), the_loop.unwrap_or_default().into(), width);
        timeline.lines(width).into_iter().chain([legend]).collect()
    }

    fn status(&self, width: usize, hidden_stems: usize) -> Line<'static> {
        let deck = &self.deck;
        let looping = if deck.is_looping() { "on" } else { "off" };
        let mut progress = format!("  {}  looping {looping}", deck.clock());
        if hidden_stems > 0 {
            progress += &format!("  {hidden_stems} more ↕");
        }
        let health =
            if deck.has_clipped() { deck.health().red().bold() } else { deck.health().into() };
        spread(Line::from_iter([deck.activity().bold(), progress.into()]), health, width)
    }

    fn messages(&self, width: usize) -> Lines {
        let mut lines = Lines::from_iter(wrapped(&self.news, width).map(|row| row.bold().into()));
        for notice in &self.notices {
            match notice {
                Notice::Warning(text) | Notice::NotReloaded(text) => {
                    lines.extend(
                        wrapped(&format!("warning: {text}"), width).map(|row| row.yellow().into()),
                    );
                }
                Notice::Verdict(verdict) => {
                    lines.extend(
                        verdict.iter().flat_map(|line| wrapped(line, width)).map(Line::from),
                    );
                }
                Notice::News(_) | Notice::NewSound => {}
            }
        }
        lines
    }
}

fn help() -> Lines {
    let keys =
        KEYS.map(|(key, action)| Line::from_iter([format!("  {key:<14}").bold(), action.into()]));
    let legend = "On the timeline, [══] is the loop, ┼ a startpoint and ▲ what you hear.";
    let footer = [Line::default(), legend.into(), "Any other key goes back.".dim().into()];
    ["Keys".bold().into()].into_iter().chain(keys).chain(footer).collect()
}

/// `left` and `right` at the two ends of a row.
fn spread(mut left: Line<'static>, right: Span<'static>, width: usize) -> Line<'static> {
    let gap = width.saturating_sub(left.width() + right.width()).max(2);
    left.extend([" ".repeat(gap).into(), right]);
    left
}

/// The rows of `text`, of which all but the first are indented.
pub fn wrapped(text: &str, width: usize) -> impl Iterator<Item = String> + use<> {
    let rows = textwrap::wrap(text, textwrap::Options::new(width).subsequent_indent("  "));
    Vec::from_iter(rows.into_iter().filter(|row| !row.is_empty()).map(String::from)).into_iter()
}

/// As many of `count` items as fit in `rows`, around the `chosen` one.
pub fn window(count: usize, chosen: usize, rows: u16) -> Range<usize> {
    let rows = usize::from(rows).min(count);
    let first = chosen.saturating_sub(rows / 2).min(count - rows);
    first..first + rows
}
