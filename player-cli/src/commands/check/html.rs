//! The page that `--report` writes. It has no script and loads nothing; `maud` escapes all text.

use fsbplay_engine::check::picture::{self, Timeline};
use fsbplay_engine::check::{CloseUp, Finding, Level, Report, Rule, StemReport, TrackReport};
use fsbplay_engine::{Audio, Printable, Timestamp, counted, decibels};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::base::failure::shown;
use crate::commands::check::{CheckedFile, LOOP_OPTION, PICTURED_TRACKS};

pub(super) fn page(all: &[CheckedFile]) -> Markup {
    let subject = match all {
        [only] => shown(&only.path),
        _ => counted(all.len(), "file"),
    };
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "fsbplay check: " (subject) }
                style { (PreEscaped(include_str!("report.css"))) (PreEscaped(picture::STYLE)) }
            }
            body {
                @for CheckedFile { path, report, .. } in all {
                    article {
                        h1 { (shown(path)) }
                        @match report {
                            Ok(report) => (bank(report)),
                            Err(problem) => p.verdict.error { (problem) },
                        }
                    }
                }
            }
        }
    }
}

fn bank(report: &Report) -> Markup {
    let worst = report.worst().filter(|&level| level > Level::Note);
    let undrawn = report.tracks.len().saturating_sub(PICTURED_TRACKS);
    html! {
        p.verdict.(worst.map_or("clean", Level::name)) { (report.verdict()) }
        @for it in &report.findings { (finding(it)) }
        dl.coverage { @for (label, line) in report.coverage(LOOP_OPTION) { dt { (label) } dd { (line) } } }
        @for it in report.tracks.iter().take(PICTURED_TRACKS) { (track(it, &report.findings)) }
        @if undrawn > 0 { p.quiet { "Checked, but not drawn: " (counted(undrawn, "more track")) } }
    }
}

fn finding(finding: &Finding) -> Markup {
    html! {
        div.finding.(finding.level) {
            p {
                b { (finding.level) } " " code { (finding.rule) } " "
                @if let Some(place) = finding.place() { (place) ": " }
                (finding.message)
            }
            dl {
                dt { "in the game" } dd { (with_code(&finding.effect)) }
                dt { "to mend it" }
                dd { @if finding.mendable { "run " code { "fsbplay repair" } ", or " } (with_code(&finding.fix)) }
            }
        }
    }
}

/// Marks text between backticks as code.
fn with_code(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

fn track(track: &TrackReport, findings: &[Finding]) -> Markup {
    let index = track.info.index;
    let seam_finding = |stem: usize| {
        let is_of_seam = |it: &&Finding| matches!(it.rule, Rule::LoopGap | Rule::LoopClick);
        findings
            .iter()
            .filter(is_of_seam)
            .find(|it| (it.track, it.stem) == (Some(index), Some(stem)))
    };
    let has_fmod_fault =
        findings.iter().any(|it| (it.rule, it.track) == (Rule::FmodLoop, Some(index)));
    html! {
        section {
            h2 { "Track " (index) " " bdi.name { (Printable(&track.info.name)) } }
            @if let Some(audio @ Audio { codec, channels, rate, samples, loop_points, .. }) = track.audio {
                p.quiet {
                    (codec) ", " (counted(channels, "channel")) ", " (rate) " Hz, " (Timestamp::new(samples, rate))
                    "; loop " (loop_points.start) ".." (loop_points.end)
                    "; " (counted(track.info.startpoints.len(), "startpoint"))
                }
                @for (n, it) in track.stems.iter().enumerate() {
                    (stem(n, it, track, audio, seam_finding(n), has_fmod_fault))
                }
            }
            @if let (Some(reason), []) = (&track.seam_skipped, &track.stems[..]) {
                p.quiet { "Not played: " (reason) }
            }
        }
    }
}

fn stem(
    index: usize,
    stem: &StemReport,
    track: &TrackReport,
    audio: Audio,
    seam: Option<&Finding>,
    has_fmod_fault: bool,
) -> Markup {
    let timeline = Timeline {
        samples: audio.samples,
        rate: audio.rate,
        loop_points: Some(audio.loop_points),
        startpoints: &track.info.startpoints,
    };
    let level = seam.map_or("clean", |finding| finding.level.name());
    let figure = |close_up: &CloseUp, side: usize, level: &str, caption: Markup| {
        let ms = format!("{:.0} ms", side as f64 * 1000.0 / f64::from(audio.rate));
        html! {
            figure.(level) {
                figcaption { (caption) }
                (PreEscaped(picture::close_up(close_up, side)))
                div.axis { span { "−" (ms) } span { "wrap" } span { "+" (ms) } }
            }
        }
    };
    html! {
        div.stem.compared[stem.fmod_close_up.is_some()] {
            figure {
                figcaption {
                    b { "Stem " (index) }
                    @if let Some(peak) = stem.peak.filter(|&peak| peak > 0.0) {
                        (format!(" peak {:.1} dBFS", decibels(peak)))
                    }
                }
                (PreEscaped(picture::waveform(&stem.waveform, timeline)))
                div.axis { span { "0:00" } span { (Timestamp::new(audio.samples, audio.rate)) } }
            }
            @if let Some(close_up) = &stem.close_up {
                (figure(close_up, close_up.wrap, level, seam_caption(stem, seam)))
                @if let Some(as_fmod) = &stem.fmod_close_up {
                    @let (level, verdict) = fmod_verdict(track.fmod_drift, has_fmod_fault);
                    (figure(as_fmod, as_fmod.wrap, level, html! { "As FMOD: " b { (verdict) } }))
                }
                (figure(close_up, picture::zoom_side(close_up, audio.rate), level, html! { "Sample by sample" }))
            } @else if let Some(reason) = &stem.seam_skipped {
                p.quiet.unheard { "Seam not listened to: " (reason) }
            }
        }
    }
}

fn seam_caption(stem: &StemReport, seam: Option<&Finding>) -> Markup {
    html! {
        "Seam: "
        @match (seam, &stem.seam_skipped) {
            (Some(finding), _) => b { (finding.rule) },
            (None, Some(_)) => "not judged",
            (None, None) => b { "clean" },
        }
    }
}

/// The class and the words for FMOD's wrap.
fn fmod_verdict(drift: Option<i64>, has_fault: bool) -> (&'static str, String) {
    match drift {
        Some(0) if !has_fault => ("clean", "in time".into()),
        Some(0) | None => ("warning", Rule::FmodLoop.to_string()),
        Some(drift @ ..0) => ("warning", format!("{} samples early", -drift)),
        Some(drift) => ("warning", format!("{drift} samples late")),
    }
}
