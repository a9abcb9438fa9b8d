//! The two interfaces that every source of samples has: its shared data, and one voice's reader.

use std::any::Any;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::base::planes::Planes;
use crate::base::source::FileId;
use crate::base::warning::Warning;
use crate::sequence::settings::SequenceSettings;
use crate::stream::chunks::{ChunkPin, NotLoaded};
use crate::stream::length::Length;
use crate::stream::transport::Run;

/// The settings of a play that change what its readers produce.
#[derive(Debug, Clone, Default)]
pub(crate) struct ReadOptions {
    pub sequence: SequenceSettings,
}

/// An opened track, shared by all its voices. The audio thread calls only `channels` and `length`;
/// the other methods may allocate or wait for the disk.
pub(crate) trait TrackData: Any + Send + Sync {
    fn channels(&self) -> usize;

    fn length(&self) -> Length;

    /// A reader that has decoded nothing yet.
    fn reader(self: Arc<Self>, options: &ReadOptions) -> Box<dyn TrackReader>;

    /// The file that it streams from, or `None` if it is all in memory.
    fn streamed_file(&self) -> Option<FileId> {
        None
    }

    /// Whether decoding must start some way before a sample. Such a track cannot play backwards,
    /// and a reader is kept ready at its loop's start.
    fn needs_pre_roll(&self) -> bool {
        false
    }

    /// Whether a reader can leave samples out and go back for them. A reader that cannot must read
    /// every sample, heard or not.
    fn can_skip(&self) -> bool {
        true
    }

    /// How far ahead of play it may be loaded, if that has a limit.
    fn max_read_ahead_samples(&self) -> u64 {
        u64::MAX
    }

    /// The most samples that it can hold pinned at once, if that has a limit.
    fn max_pinned_samples(&self) -> u64 {
        u64::MAX
    }

    /// Whether cueing a reader at `sample` takes too long for a game's thread.
    fn is_slow_to_cue(&self, _sample: u64) -> bool {
        self.streamed_file().is_some()
    }

    /// Does a bounded amount of indexing, and returns whether `sample` can now be found.
    fn index_towards(&self, _sample: u64) -> io::Result<bool> {
        Ok(true)
    }

    /// Loads the bytes that reading `samples` needs, as far as they are indexed.
    fn pin(&self, _samples: Range<u64>, _pins: &mut Vec<ChunkPin>) -> io::Result<()> {
        Ok(())
    }

    /// Reads as much of the file as makes the length and the warnings final.
    fn scan(&self) -> io::Result<()> {
        Ok(())
    }

    /// The faults in the data that have been found so far.
    fn warnings(&self) -> Vec<Warning> {
        Vec::new()
    }
}

/// One voice's decoder for one track. It allocates its buffers when it is made or cued; the other
/// methods run on the audio thread unless they say otherwise.
pub(crate) trait TrackReader: Any + Send {
    /// Fills `out` from `run.start`, in stored order, and returns the number of samples. That is
    /// less than was asked for only at the end of a track of [unknown](Length::Unknown) length.
    fn read(&mut self, run: Run, out: Planes) -> Result<usize, NotLoaded>;

    /// Says, for each channel, whether later reads may leave it as it is and save its decoding.
    fn mute(&mut self, _channels: &[bool]) {}

    /// Does the work of a seek to `sample` in advance, off the audio thread.
    fn cue(&mut self, _sample: u64) {}

    /// Whether it cannot read at all until it has been cued.
    fn needs_cue(&self) -> bool {
        false
    }

    /// Keeps only what [`restore`](Self::restore) needs to go on from `sample`. The reader is never
    /// read after this. It runs off the audio thread.
    fn shrink_for_restore(&mut self, _sample: u64) {}

    /// Copies the decoder state of `cued`, a reader of the same track, to save a pre-roll.
    fn restore(&mut self, _cued: &dyn TrackReader) {}

    /// Checks whether the data ends within the next `samples` of `run`, before the track's stated
    /// length. Returns true only when it first finds that end in a pass.
    fn finds_data_end(&mut self, _run: Run, _samples: usize) -> bool {
        false
    }

    /// The position at which the data was found to run out in this pass of the loop.
    fn data_end(&self, _pass: u32) -> Option<u64> {
        None
    }

    /// The sample that the reader really gives, minus the one that it is asked for.
    fn drift(&self) -> i64 {
        0
    }

    /// For offline renders: decodes `samples` and what follows on other cores, and waits.
    fn decode_ahead(&mut self, _samples: Range<u64>) -> io::Result<()> {
        Ok(())
    }
}

/// The tracks of one sound, which play in lockstep. The first gives the length.
#[derive(Clone)]
pub(crate) struct Layers {
    tracks: Arc<[Arc<dyn TrackData>]>,
    streamed_file: Option<FileId>,
}

impl Layers {
    /// `tracks` must not be empty.
    pub(crate) fn new(tracks: Arc<[Arc<dyn TrackData>]>) -> Self {
        Self { streamed_file: tracks.iter().find_map(|track| track.streamed_file()), tracks }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Arc<dyn TrackData>> {
        self.tracks.iter()
    }

    pub(crate) fn length(&self) -> Length {
        self.tracks[0].length()
    }

    pub(crate) fn is_streamed(&self) -> bool {
        self.streamed_file.is_some()
    }

    /// Sounds with the same id share a loader, and so wait for each other's reads.
    pub(crate) fn loader_id(&self) -> FileId {
        let mut files = self.iter().filter_map(|track| track.streamed_file());
        match self.streamed_file {
            Some(first) if files.all(|file| file == first) => first,
            // Layers from several files get their own loader, or a stall in one file would starve
            // the voices of the others.
            Some(_) => FileId::of(&self.tracks),
            None => FileId::of(&self.tracks[0]),
        }
    }

    pub(crate) fn needs_pre_roll(&self) -> bool {
        self.iter().any(|track| track.needs_pre_roll())
    }

    pub(crate) fn can_skip(&self) -> bool {
        self.iter().all(|track| track.can_skip())
    }

    pub(crate) fn max_read_ahead_samples(&self) -> u64 {
        self.tracks[0].max_read_ahead_samples()
    }

    pub(crate) fn max_pinned_samples(&self) -> u64 {
        self.tracks[0].max_pinned_samples()
    }

    pub(crate) fn is_slow_to_cue(&self, sample: u64) -> bool {
        self.iter().any(|track| track.is_slow_to_cue(sample))
    }

    /// Does a bounded amount of indexing, and returns whether all of `ranges` can now be found.
    pub(crate) fn index_towards(&self, ranges: &[Range<u64>]) -> io::Result<bool> {
        let end = ranges.iter().map(|range| range.end).max().unwrap_or(0);
        self.iter().try_fold(true, |is_done, track| Ok(track.index_towards(end)? && is_done))
    }
}
