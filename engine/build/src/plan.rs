//! One sound as it is to be written, and its encoding into tracks.

use std::ops::Range;

use fsbplay_engine::pack::{MAX_NAME_BYTES, NewTrack};
use fsbplay_engine::{LoopMode, LoopPoints, Printable};
use rayon::prelude::*;

use crate::encode::Encoding;
use crate::encode::mp3::FRAME_SAMPLES;
use crate::error::{Error, Result};
use crate::marks;
use crate::options::{Options, Startpoints};
use crate::progress::{Progress, Stage};
use crate::remark::Remark;
use crate::signal::{Signal, Stem};
use crate::source::{Source, pairs};
use crate::timeline::Timeline;

/// About ten seconds, of which an MP3 encoder's pre-roll and post-roll are 2%.
const SEGMENT_SAMPLES: u64 = 384 * FRAME_SAMPLES;
const LBP_STARTPOINT_NAME: &str = "startpoint";
const LBP_MAX_STARTPOINTS: usize = 8;

/// One track, or several of one shape that play together.
pub(crate) struct Plan<'a> {
    pub sources: &'a [Source],
    /// The first track's number in the bank.
    pub first_track: usize,
    pub tracks: usize,
    /// Of each track.
    pub channels: usize,
    /// Whether the pairs of channels are mixed together, and are not speakers.
    pub is_stems: bool,
    /// `None` keeps the name of a track that is replaced.
    pub name: Option<String>,
    pub encoding: Encoding,
    pub timeline: Timeline,
    pub loop_mode: LoopMode,
    /// Of the first track.
    pub startpoints: Vec<(u64, String)>,
    pub remarks: Vec<Remark>,
}

/// One or two channels of a plan's tracks.
pub(crate) struct Pair<'a> {
    pub channels: usize,
    /// `None` where silence fills a place.
    pub signal: Option<Signal<'a>>,
}

impl<'a> Plan<'a> {
    /// A plan for one track of `channels`, with no loop bit or startpoint yet.
    pub(crate) fn new(
        options: &Options,
        sources: &'a [Source],
        encoding: Encoding,
        channels: usize,
        loops: bool,
    ) -> Result<Self> {
        if let Some(name) = options.name.as_ref().filter(|name| name.len() > MAX_NAME_BYTES) {
            let (bytes, name) = (name.len(), Printable(name));
            return Err(Error::setting(format!(
                "the name \"{name}\" has {bytes} bytes, and a bank has room for {MAX_NAME_BYTES}"
            )));
        }
        let timeline = match loops {
            true => Timeline::looping(options, sources, encoding)?,
            false => Timeline::once(sources, encoding),
        };
        Ok(Self {
            sources,
            first_track: 0,
            tracks: 1,
            channels,
            is_stems: false,
            name: options.name.clone(),
            encoding,
            timeline,
            loop_mode: LoopMode::Unstated,
            startpoints: Vec::new(),
            remarks: Vec::new(),
        })
    }

    /// Gives it as much of `name` as fits, unless the options have named it.
    pub(crate) fn name_by_default(&mut self, name: &str) {
        let cut = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        if self.name.is_none() && cut != name {
            self.remarks.push(Remark::NameCut { name: name.into(), cut: cut.into() });
        }
        self.name.get_or_insert_with(|| cut.into());
    }

    /// Places the startpoints. LittleBigPlanet limits their number, and gives them all one name.
    pub(crate) fn place(&mut self, startpoints: &Startpoints, is_lbp: bool) -> Result<()> {
        let body = self.timeline.repeat.map(|repeat| repeat.body);
        let cues = marks::cues(startpoints, body, self.sources, &mut self.remarks)?;
        if is_lbp && cues.len() > LBP_MAX_STARTPOINTS {
            let (path, limit) = (self.sources[0].path.clone(), LBP_MAX_STARTPOINTS);
            return Err(Error::TooManyStartpoints { path, count: cues.len(), limit });
        }
        for cue in cues {
            let keeps_label = !is_lbp && !cue.label.is_empty();
            let name = if keeps_label { cue.label } else { LBP_STARTPOINT_NAME.into() };
            self.startpoints.push((self.timeline.sample_at(cue.seconds), name));
        }
        self.startpoints.sort_by_key(|&(sample, _)| sample);
        Ok(())
    }

    /// Gives it a startpoint at the music's first sample, unless it has one anywhere.
    pub(crate) fn require_startpoint(&mut self) {
        if self.startpoints.is_empty() {
            self.startpoints.push((self.timeline.sample_at(0.0), LBP_STARTPOINT_NAME.into()));
        }
    }

    /// Says so if the first source has cue markers, which the caller has chosen not to place.
    pub(crate) fn remark_on_unused_markers(&mut self) {
        let first = &self.sources[0];
        if let count @ 1.. = first.sound.info().startpoints.len() {
            self.remarks.push(Remark::MarkersUnused { path: first.path.clone(), count });
        }
    }

    /// Says what the bank cannot tell LittleBigPlanet.
    pub(crate) fn remark_on_lbp_looping(&mut self) {
        match self.timeline.loop_points {
            None => self.remarks.push(Remark::Stinger),
            Some(LoopPoints { start: 0, .. }) => {}
            Some(LoopPoints { start, .. }) => self.remarks.push(Remark::LoopStart { start }),
        }
    }

    pub(crate) fn track_numbers(&self) -> Range<usize> {
        self.first_track..self.first_track + self.tracks
    }

    /// The places for stems in all its tracks.
    pub(crate) fn pair_count(&self) -> usize {
        self.tracks * self.channels.div_ceil(2)
    }

    /// The channels of its tracks, two by two.
    pub(crate) fn pairs(&self, gain: f32) -> Vec<Pair<'a>> {
        let mut stems = stems(self.sources);
        let widths = (0..self.tracks).flat_map(|_| pairs(self.channels)).map(|pair| pair.len());
        let pair = |channels| {
            let signal = stems.next().map(|stem| Signal::new(stem, channels, &self.timeline, gain));
            Pair { channels, signal }
        };
        widths.map(pair).collect()
    }

    /// The track's samples, in ranges of `len`.
    pub(crate) fn segments(&self, len: u64) -> Vec<Range<u64>> {
        let samples = self.timeline.samples;
        (0..samples.div_ceil(len)).map(|n| n * len..samples.min((n + 1) * len)).collect()
    }

    pub(crate) fn encode(&self, gain: f32, progress: &Progress) -> Result<Vec<NewTrack>> {
        let pairs = self.pairs(gain);
        let track = |(index, pairs): (usize, &[Pair])| {
            let coded = pairs.par_iter().map(|pair| self.encode_pair(pair, progress));
            let streams = coded.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
            Ok(self.track(index, streams))
        };
        let tracks = pairs.par_chunks(self.channels.div_ceil(2)).enumerate().map(track).collect();
        self.sources.iter().try_for_each(Source::require_whole)?;
        tracks
    }

    fn encode_pair(&self, pair: &Pair, progress: &Progress) -> Result<Vec<Vec<u8>>> {
        let encode = |segment: Range<u64>| {
            let input = self.encoding.input_for(&segment);
            let planes = match &pair.signal {
                Some(signal) => signal.render(input)?,
                None => vec![vec![0.0; (input.end - input.start) as usize]; pair.channels],
            };
            let streams = self.encoding.encode(planes)?;
            progress.advance(Stage::Encode, segment.end - segment.start).map(|()| streams)
        };
        // One job for each segment, so that no core is left with a long run of them at the end.
        let segments = self.segments(SEGMENT_SAMPLES).into_par_iter().with_max_len(1);
        let parts = segments.map(encode).collect::<Result<Vec<_>>>()?;
        let joined = |n: usize| Vec::from_iter(parts.iter().map(|part| &part[n][..])).concat();
        Ok((0..parts[0].len()).map(joined).collect())
    }

    fn track(&self, index: usize, streams: Vec<Vec<u8>>) -> NewTrack {
        let Timeline { rate, samples, loop_points, .. } = self.timeline;
        let mut track = NewTrack::new(self.encoding.codec, self.channels, rate, samples, streams);
        track.name.clone_from(&self.name);
        track.loop_points = loop_points.unwrap_or(track.loop_points);
        (track.loop_mode, track.is_stems) = (self.loop_mode, self.is_stems);
        if index == 0 {
            track.startpoints.clone_from(&self.startpoints);
        }
        track
    }
}

/// The sources' stems, in order.
pub(crate) fn stems(sources: &[Source]) -> impl Iterator<Item = Stem<'_>> {
    sources.iter().flat_map(|source| source.pairs().map(move |channels| Stem { source, channels }))
}

/// The number of stems, which must be at most `limit`.
pub(crate) fn count_stems(sources: &[Source], limit: usize) -> Result<usize> {
    let count = stems(sources).count();
    match stems(sources).nth(limit) {
        Some(stem) => {
            Err(Error::TooManyStems { path: stem.source.path.clone(), stems: count, limit })
        }
        None => Ok(count),
    }
}

/// Whether startpoints are named as LittleBigPlanet's are.
pub(crate) fn is_lbp_name(name: &str) -> bool {
    name == LBP_STARTPOINT_NAME
}
