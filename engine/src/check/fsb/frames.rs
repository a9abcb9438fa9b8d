//! Rules on a track's MPEG frames.

use std::io;
use std::ops::Range;

use crate::base::text::{Timestamp, counted};
use crate::base::warning::Warning;
use crate::check::finding::{Finding, Rule};
use crate::check::fsb::repair::Mend;
use crate::check::fsb::repair::frames::Rewrite;
use crate::check::fsb::survey::{Damage, StreamSummary, Survey};
use crate::check::fsb::{Diagnostics, entry, stream_count};
use crate::check::inspection::KnownFault;
use crate::check::words::{duration, listed, numbered};
use crate::format::info::Layout;

/// More pieces of damage than this in one track share one finding.
const MOST_DAMAGE_FINDINGS: usize = 4;

/// A track's frames, seen through its entry.
pub(super) struct Frames<'a> {
    pub track: usize,
    pub survey: &'a Survey,
    pub layout: Layout,
    pub claimed_samples: u64,
    /// Whether the file ends inside the track.
    pub is_cut: bool,
}

impl Frames<'_> {
    /// Whether the frames fit the entry's channels. If not, nothing else about them can be judged.
    pub(super) fn channels(&self, stated: usize) -> io::Result<Option<Finding>> {
        let survey = self.survey;
        let mismatch = survey.warnings.iter().find(|w| matches!(w, Warning::Channels { .. }));
        let change = survey.streams.iter().filter_map(|stream| stream.channel_change).min();
        let count = stream_count::other_than_stated(survey, self.claimed_samples, !self.is_cut)?;
        let message = if let Some(count) = count {
            let found = counted(count, "stream");
            format!("the entry's channel count is {stated}, but its MPEG frames make up {found}")
        } else if let Some(warning) = mismatch {
            warning.to_string()
        } else if let Some(row) = change.filter(|&row| self.precedes_damage(row)) {
            let time = self.time(row);
            format!("the entry's channel count is {stated}, but its frames stop fitting at {time}")
        } else {
            return Ok(None);
        };
        Ok(Some(
            Finding::error(Rule::Channels, message)
                .in_track(self.track)
                .effect("the track plays at the wrong speed or as noise")
                .fix("state as many channels as the stems hold, or build it again with `fsbplay build`"),
        ))
    }

    /// If the streams differ in rate, the stems that are not at the `stated` one.
    pub(super) fn mixed_rates(&self, stated: u32) -> Option<Finding> {
        let rates = self.survey.streams.iter().filter_map(|it| Some((self.stem(it), it.rate?)));
        rates.clone().find(|&(_, rate)| rate != self.survey.first.rate)?;
        let (_, real) = rates.clone().find(|&(_, rate)| rate != stated)?;
        let mut stems = Vec::from_iter(rates.filter(|it| it.1 == real).map(|(stem, _)| stem));
        stems.dedup();
        let (named, (semitones, way)) =
            (numbered("stem", &stems), entry::pitch_error(stated, real));
        let message = format!(
            "the entry says {stated} Hz, but the MPEG frames of {named} are {real} Hz: a pitch error of {semitones:+.2} semitones"
        );
        Some(
            Finding::error(Rule::SampleRate, message)
                .in_track(self.track)
                .in_stem(stems[0])
                .effect(format!("{named} will play {way}, and drift from the others"))
                .fix("build it again with `fsbplay build`, which gives every stem one rate"),
        )
    }

    pub(super) fn judge(&self, diagnostics: &mut Diagnostics) -> io::Result<()> {
        let (track, mut faults) = (self.track, Vec::new());
        for warning in &self.survey.warnings {
            let (finding, mend) = match *warning {
                Warning::FramePadding { stated, found } => {
                    (frame_padding(stated, found), Mend::PadFrames { track, multiple: stated })
                }
                Warning::Id3Tag { .. } => (id3_tag(warning), Mend::DropTag { track }),
                _ => continue,
            };
            faults.push((finding.in_track(track), mend));
        }
        match self.survey.info_rows() {
            Some(0) => {}
            Some(rows) => faults.push((self.info_frames(rows), Mend::DropInfoFrames { track })),
            None => diagnostics.findings.push(self.uneven_info_frames()),
        }
        let rewrite = faults.iter().fold(Rewrite::default(), |all, &(_, mend)| all.with(mend));
        if !faults.is_empty() && rewrite.succeeds(self.survey)? {
            faults.into_iter().for_each(|(finding, mend)| diagnostics.mendable(finding, mend));
        } else {
            diagnostics.findings.extend(faults.into_iter().map(|(finding, _)| finding));
        }
        let per_stream = self.survey.streams.iter().filter_map(|stream| self.cut_start(stream));
        let others = per_stream.chain(self.variable_bitrate()).chain(self.corrupt_frames());
        diagnostics.findings.extend(others.map(|finding| finding.in_track(track)));
        Ok(())
    }

    /// The damage that is heard: spare bytes behind the track's last sample are none.
    pub(super) fn damage(&self) -> impl Iterator<Item = &Damage> {
        let is_played = |row: usize| self.survey.sample_of(row) < self.claimed_samples;
        // A frame whose bytes were removed leaves the entry's last row short.
        let lost = self.survey.short_row.iter().filter(|row| {
            !self.is_cut
                && self.survey.damage.is_empty()
                && self.claimed_samples <= self.survey.sample_of(row.rows.end)
        });
        self.survey.damage.iter().chain(lost).filter(move |damage| is_played(damage.rows.start))
    }

    pub(super) fn known_faults(&self) -> Vec<KnownFault> {
        let survey = self.survey;
        // A frame's samples overlap those of the next.
        let spoiled = |channels: Range<usize>, rows: Range<usize>, cause| KnownFault {
            channels,
            samples: survey.sample_of(rows.start)..survey.sample_of(rows.end + 1),
            delay_samples: 0,
            cause,
            is_mended: false,
        };
        let mut known_faults = Vec::new();
        for StreamSummary { channels, info_frames, cut_frames, .. } in &survey.streams {
            if *info_frames > 0 {
                known_faults.push(KnownFault {
                    delay_samples: survey.sample_of(*info_frames),
                    is_mended: survey.info_rows().is_some(),
                    ..spoiled(channels.clone(), 0..*info_frames, "an Info frame")
                });
            }
            if *cut_frames > 0 {
                let rows = 0..info_frames + cut_frames;
                known_faults.push(spoiled(channels.clone(), rows, "a frame without its reservoir"));
            }
        }
        known_faults.extend(
            self.damage()
                .map(|damage| spoiled(0..usize::MAX, damage.rows.clone(), "a damaged frame")),
        );
        known_faults
    }

    fn stem(&self, stream: &StreamSummary) -> usize {
        stream.channels.start / if self.layout == Layout::MonoStems { 1 } else { 2 }
    }

    fn time(&self, row: usize) -> Timestamp {
        Timestamp::new(self.survey.sample_of(row), self.survey.first.rate)
    }

    fn length(&self, rows: usize) -> String {
        duration(self.survey.sample_of(rows) as f64, self.survey.first.rate)
    }

    /// Damage may shift frames to the wrong streams, after which every stream seems to change.
    fn precedes_damage(&self, row: usize) -> bool {
        self.survey.damage.first().is_none_or(|damage| row < damage.rows.start)
    }

    fn info_frames(&self, rows: usize) -> Finding {
        Finding::warning(Rule::InfoFrame, "the audio begins with a Xing/Info frame")
            .in_track(self.track)
            .effect(format!(
                "it plays as {} of silence, on every pass of a loop from the start, and all that follows is as late",
                self.length(rows)
            ))
            .fix("build it again with `fsbplay build`, which writes no Info frame")
    }

    fn uneven_info_frames(&self) -> Finding {
        let streams = &self.survey.streams;
        let fewest = streams.iter().map(|stream| stream.info_frames).min().unwrap_or(0);
        let late = streams.iter().filter(|stream| stream.info_frames > fewest);
        let mut stems = Vec::from_iter(late.map(|stream| self.stem(stream)));
        stems.dedup();
        let message = format!("a Xing/Info frame begins only {}", numbered("stem", &stems));
        Finding::error(Rule::InfoFrame, message)
            .in_track(self.track)
            .in_stem(stems[0])
            .effect(format!("the stems play {} apart", self.length(1)))
            .fix("build it again with `fsbplay build`, which writes no Info frame")
    }

    fn cut_start(&self, stream: &StreamSummary) -> Option<Finding> {
        (stream.cut_frames > 0).then(|| {
            let message = "the first MPEG frame needs bytes of earlier frames, which were cut off";
            Finding::warning(Rule::MissingReservoir, message)
                .in_stem(self.stem(stream))
                .effect(format!(
                    "FMOD drops the first {}, and all that follows is as early",
                    self.length(stream.cut_frames)
                ))
                .fix("cut the WAV and not the MP3, and build it again with `fsbplay build`")
        })
    }

    fn variable_bitrate(&self) -> Option<Finding> {
        let streams = self.survey.streams.iter().filter(|_| self.survey.streams.len() > 1);
        let changes =
            streams.filter_map(|stream| Some((stream.bitrate_change?, self.stem(stream))));
        let ((row, [from, to]), stem) = changes.min()?;
        let time = self.time(row);
        self.precedes_damage(row).then(|| {
            let message = format!("the bitrate changes from {from} to {to} kbit/s at {time}");
            Finding::error(Rule::MultichannelVbr, message)
                .in_stem(stem)
                .effect("above two channels, FMOD plays noise from there on")
                .fix("build it again with `fsbplay build`, which keeps the bitrate constant")
        })
    }

    fn corrupt_frames(&self) -> Vec<Finding> {
        let all = Vec::from_iter(self.damage());
        let together = if all.len() > MOST_DAMAGE_FINDINGS { all.len() } else { 1 };
        let finding = |group: &[&Damage]| {
            let frames = counted(group.iter().map(|damage| damage.frames).sum(), "MPEG frame");
            let times = listed(group.iter().map(|damage| self.time(damage.rows.start)));
            let at = if self.survey.damage.is_empty() { "at or before" } else { "at" };
            Finding::error(Rule::CorruptFrame, format!("{frames} missing or damaged {at} {times}"))
                .in_stem(self.stem(&self.survey.streams[group[0].stream]))
                .effect("a dropout or a burst of noise, after which the track may be out of time")
                .fix("copy the bank again, or build it again with `fsbplay build`")
        };
        all.chunks(together).map(finding).collect()
    }
}

fn frame_padding(stated: usize, found: usize) -> Finding {
    let padded = |multiple| match multiple {
        1 => "unpadded".into(),
        _ => format!("padded to a multiple of {multiple} bytes"),
    };
    let (found, stated) = (padded(found), padded(stated));
    let message = format!("the MPEG frames are {found}, but FMOD will read them as {stated}");
    Finding::error(Rule::FramePadding, message)
        .effect("FMOD loses its place among the frames: stutter, noise or silence")
        .fix(format!("write the frames {stated}"))
}

fn id3_tag(warning: &Warning) -> Finding {
    Finding::warning(Rule::Id3Tag, warning.to_string())
        .effect("FMOD 4.44 skips a tag at the very start; a later tag, or an older FMOD, may give noise")
        .fix("build it again with `fsbplay build`, which writes no tag")
}
