//! Lays out the view. Colour only repeats what the words say.

use std::ops::Range;

use fsbplay_engine::{Printable, Timestamp};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};

use unicode_width::UnicodeWidthStr;

use super::timeline::Timeline;
use super::{KEYS, Page, View};
use crate::deck::Notice;
use crate::failure::shown;
use crate::words::{counted, described, titled};

/// Rows that messages keep, however many stems there are.
const MESSAGE_ROWS: usize = 3;
/// The stems that have a key of their own come before the timeline, and the rest after it.
const DIGIT_STEMS: usize = 10;

type Lines = Vec<Line<'static>>;

impl View<'_> {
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
        let mut rows_left = usize::from(area.height);
        let mut grant = |wanted: usize| {
            let granted = wanted.min(rows_left);
            rows_left -= granted;
            granted
        };
        let (mut status, mut messages) = (self.status(width), self.messages(width));
        let (status_rows, stem_rows, hint_rows) = (grant(1), grant(1), grant(1));
        let message_rows = grant(messages.len().min(MESSAGE_ROWS));
        let mut title = self.title(width);
        title.truncate(grant(title.len()));
        let stem_rows = stem_rows + grant(mix.strips.len().min(DIGIT_STEMS) - 1);
        let mut timeline = self.timeline(width);
        // Of its four rows, the bar and the pointer mean the most.
        let timeline = match grant(timeline.len()) {
            rows @ (1 | 2) => timeline.drain(1..=rows).collect(),
            rows => timeline.drain(..rows).collect(),
        };
        status.truncate(status_rows + grant(status.len() - 1));
        messages.truncate(message_rows + grant(messages.len() - message_rows));
        let mut choices = self.choices(width);
        choices.truncate(grant(choices.len()));
        let stem_rows = stem_rows + grant(mix.strips.len().saturating_sub(DIGIT_STEMS));
        let [gap_1, gap_2, gap_3, filler] =
            [1, 1, 1, usize::MAX].map(|rows| vec![Line::default(); grant(rows)]);

        let stems = window(mix.strips.len(), mix.chosen, stem_rows as u16);
        let hints = vec![self.hints(width, stems.len() < mix.strips.len()); hint_rows];
        let stems = stems.map(|stem| self.meters.row(mix, stem, width)).collect();
        [title, choices, gap_1, timeline, status, gap_2, stems, gap_3, messages, filler, hints]
            .concat()
    }

    /// The keys that do something here, as many as fit.
    fn hints(&self, width: usize, has_hidden_stems: bool) -> Line<'static> {
        let plan = &self.deck.plan;
        let hints = [
            (has_hidden_stems, "↑↓ more stems  "),
            (true, if self.deck.is_playing() { "Space pause  " } else { "Space play  " }),
            (plan.args.has_other_files(), "< > file  "),
            (plan.stems.len() > 1, "0-9 mute  "),
            (plan.has_other_tracks(), "n p / track  "),
            (!plan.sound.info().startpoints.is_empty(), "[ ] startpoint  "),
            (plan.loop_points().is_some(), "e seam  "),
            (true, "←→ seek  "),
            (plan.can_loop(), "l loop  "),
            (plan.stems.len() > 1, "s solo  "),
        ];
        let mut line = Line::from("? help  q quit").dim();
        for (_, hint) in hints.into_iter().filter(|(applies, _)| *applies) {
            if line.width() + hint.chars().count() <= width {
                line.spans.insert(line.spans.len() - 1, hint.into());
            }
        }
        line
    }

    fn title(&self, width: usize) -> Lines {
        let plan = &self.deck.plan;
        let name = plan.args.file().file_name().unwrap_or_default();
        let note = match &plan.args.turn {
            turn if turn.count > 1 => format!(", file {} of {}", turn.index + 1, turn.count),
            _ if plan.args.watch => ", watched".into(),
            _ => String::new(),
        };
        let bank = format!("  {}, {}{note}", plan.bank.format(), counted(plan.bank.len(), "track"));
        let bank = Line::from_iter([shown(name.as_ref()).bold(), bank.into()]);
        let track = plan.sound.info();
        let track =
            Line::from_iter([titled(track).bold(), format!("  {}", described(track)).into()]);
        vec![spread(bank, format!("on {}", self.deck.device()).dim(), width), track]
    }

    fn choices(&self, width: usize) -> Lines {
        let plan = &self.deck.plan;
        let looping = self.deck.loops_as_planned().then(|| plan.loop_choice());
        let choices = [plan.track_choice(), plan.layout_choice(), looping];
        let rows = choices.iter().flatten().flat_map(|choice| wrapped(choice, width));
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

    fn status(&self, width: usize) -> Lines {
        let deck = &self.deck;
        let looping = if deck.is_looping() { "on" } else { "off" };
        let looping = format!("looping {looping}");
        let mut progress =
            Line::from_iter([deck.activity().bold(), format!("  {}", deck.clock()).into()]);
        let health =
            if deck.has_clipped() { deck.health().red().bold() } else { deck.health().into() };
        if progress.width() + 2 + looping.len() + 2 + health.width() > width {
            return vec![progress, spread(looping.into(), health, width)];
        }
        progress.push_span(format!("  {looping}"));
        vec![spread(progress, health, width)]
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
                Notice::News(_) | Notice::DeviceLost(_) | Notice::NewSound => {}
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
