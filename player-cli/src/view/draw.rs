//! Lays out the view. Colour only repeats what the words say.

use fsbplay_engine::{Printable, Timestamp, counted};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};

use crate::base::failure::shown;
use crate::base::words::{described, titled};
use crate::session::notice::Notice;
use crate::view::keys::KEYS;
use crate::view::rows::{spread, window, wrapped};
use crate::view::timeline::Timeline;
use crate::view::{Page, View};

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
            Page::Finder(finder) => finder.draw(frame, area, &self.session.plan.bank),
        }
    }

    /// Rows are granted in order of importance, so a small window drops the least useful parts.
    fn player(&self, area: Rect) -> Lines {
        let (width, mix) = (usize::from(area.width), &self.session.mix);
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
        let stem_rows = stem_rows + grant(mix.stems.len().min(DIGIT_STEMS) - 1);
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
        let stem_rows = stem_rows + grant(mix.stems.len().saturating_sub(DIGIT_STEMS));
        let [gap_1, gap_2, gap_3, filler] =
            [1, 1, 1, usize::MAX].map(|rows| vec![Line::default(); grant(rows)]);

        let stems = window(mix.stems.len(), mix.chosen, stem_rows as u16);
        let hints = vec![self.hints(width, stems.len() < mix.stems.len()); hint_rows];
        let stems =
            stems.map(|stem| self.meters.row(mix, stem, &self.stem_labels, width)).collect();
        [title, choices, gap_1, timeline, status, gap_2, stems, gap_3, messages, filler, hints]
            .concat()
    }

    /// The keys that do something here, as many as fit.
    fn hints(&self, width: usize, has_hidden_stems: bool) -> Line<'static> {
        let plan = &self.session.plan;
        let hints = [
            (has_hidden_stems, "↑↓ more stems  "),
            (true, if self.session.is_playing() { "Space pause  " } else { "Space play  " }),
            (plan.args.has_other_files(), "< > file  "),
            (plan.stems.len() > 1, "0-9 mute  "),
            (plan.has_other_tracks(), "n p / track  "),
            (!plan.sound.info().startpoints.is_empty(), "[ ] startpoint  "),
            (plan.loop_points().is_some(), "e seam  "),
            (true, "←→ seek  "),
            (plan.can_loop(), "l loop  "),
            (plan.stems.len() > 1, "s solo  "),
            (plan.sound.fmod_refusal().is_none(), "f FMOD  "),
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
        let plan = &self.session.plan;
        let name = plan.args.file().file_name().unwrap_or_default();
        let note = match &plan.args.entry {
            entry if entry.count > 1 => format!(", file {} of {}", entry.index + 1, entry.count),
            _ if plan.args.watch => ", watched".into(),
            _ => String::new(),
        };
        let bank = format!("  {}, {}{note}", plan.bank.format(), counted(plan.bank.len(), "track"));
        let bank = Line::from_iter([shown(name.as_ref()).bold(), bank.into()]);
        let track = plan.sound.info();
        let track =
            Line::from_iter([titled(track).bold(), format!("  {}", described(track)).into()]);
        vec![spread(bank, format!("on {}", self.session.device()).dim(), width), track]
    }

    fn choices(&self, width: usize) -> Lines {
        let plan = &self.session.plan;
        let looping = self.session.loops_as_planned().then(|| plan.loop_choice());
        let choices = [plan.track_choice(), plan.layout_choice(), looping];
        let rows = choices.iter().flatten().flat_map(|choice| wrapped(choice, width));
        rows.map(|row| row.dim().into()).collect()
    }

    fn timeline(&self, width: usize) -> Lines {
        let (plan, position) = (&self.session.plan, self.session.position());
        let Some(samples) = plan.sound.samples() else { return Lines::new() };
        let points = &plan.sound.info().startpoints;
        let startpoints = points.iter().map(|point| point.sample).collect();
        let timeline = Timeline { samples, loop_points: plan.loop_points(), startpoints, position };

        let time = |sample| Timestamp::new(sample, plan.sound.rate());
        let loop_points = timeline
            .loop_points
            .map(|points| format!("loop {} to {}", time(points.start), time(points.end + 1)));
        let latest = points.iter().rposition(|point| point.sample <= position).map(|index| {
            match points[index].name.as_str() {
                "" | "startpoint" => format!("startpoint {index}"),
                name => format!("startpoint {index} \"{}\"", Printable(name)),
            }
        });
        let legend = spread(
            latest.unwrap_or_default().into(),
            loop_points.unwrap_or_default().into(),
            width,
        );
        timeline.lines(width).into_iter().chain([legend]).collect()
    }

    fn status(&self, width: usize) -> Lines {
        let session = &self.session;
        let looping = if session.is_looping_on() { "on" } else { "off" };
        let streaming = if session.is_as_fmod() { "as FMOD" } else { "exact" };
        let looping = format!("looping {looping}  {streaming}");
        let mut progress =
            Line::from_iter([session.activity().bold(), format!("  {}", session.clock()).into()]);
        let health = if session.has_clipped() {
            session.health().red().bold()
        } else {
            session.health().into()
        };
        let mut lines = if progress.width() + 2 + looping.len() + 2 + health.width() > width {
            vec![progress, spread(looping.into(), health, width)]
        } else {
            progress.push_span(format!("  {looping}"));
            vec![spread(progress, health, width)]
        };
        lines.extend(session.is_as_fmod().then(|| match session.drift() {
            Some(drift) => format!("the sound is {drift}").yellow().into(),
            None => "the sound is in time".dim().into(),
        }));
        lines
    }

    fn messages(&self, width: usize) -> Lines {
        let mut lines =
            Lines::from_iter(wrapped(&self.message, width).map(|row| row.bold().into()));
        for notice in &self.notices {
            match notice {
                Notice::Warning(text) | Notice::NotReloaded(text) => {
                    let text = format!("warning: {text}");
                    lines.extend(wrapped(&text, width).map(|row| row.yellow().into()));
                }
                Notice::Verdict(verdict) => {
                    lines.extend(verdict.iter().flat_map(|it| wrapped(it, width)).map(Line::from));
                }
                Notice::Info(_) | Notice::DeviceLost(_) | Notice::NewSound => {}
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
