//! One read position over all of a sound's layers, so that they cannot drift apart.

use std::any::Any;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::base::planes::Planes;
use crate::stream::chunks::NotLoaded;
use crate::stream::read_ahead::PinnedChunks;
use crate::stream::sequence::SequenceReader;
use crate::stream::track::{Layers, ReadOptions, TrackData, TrackReader};
use crate::stream::transport::Run;

type LayerReader = (Arc<dyn TrackData>, Box<dyn TrackReader>);

/// A reader for each layer of a sound. It is built and dropped off the audio thread.
pub(crate) struct Cursor {
    layers: Box<[LayerReader]>,
    /// The sample that it was made to start at.
    start: u64,
    /// Keeps the bytes at `start` in memory until the loader reads ahead from there.
    _pins: PinnedChunks,
}

impl Cursor {
    /// A cursor for `start` that has decoded nothing yet.
    pub(crate) fn new(layers: &Layers, options: &ReadOptions, start: u64) -> Self {
        let layers = layers.iter().map(|it| (Arc::clone(it), Arc::clone(it).reader(options)));
        Self { layers: layers.collect(), start, _pins: PinnedChunks::default() }
    }

    /// A cursor that has done the work of seeking to `start`, whose bytes `pins` hold.
    pub(crate) fn cued(
        layers: &Layers,
        options: &ReadOptions,
        start: u64,
        pins: PinnedChunks,
    ) -> Self {
        let mut cursor = Self { _pins: pins, ..Self::new(layers, options, start) };
        cursor.cue();
        cursor
    }

    /// Makes a cued cursor into one for a loop's start, which is only ever copied from.
    pub(crate) fn for_loop_start(mut self) -> Self {
        self.layers.iter_mut().for_each(|(_, reader)| reader.shrink_for_restore(self.start));
        self
    }

    pub(super) fn cue(&mut self) {
        for (track, reader) in &mut self.layers {
            if !track.length().ends_by(self.start) {
                reader.cue(self.start);
            }
        }
    }

    pub(super) fn start(&self) -> u64 {
        self.start
    }

    /// Whether it cannot read at all until it has been cued.
    pub(super) fn needs_cue(&self) -> bool {
        self.layers.iter().any(|(_, reader)| reader.needs_cue())
    }

    /// Swaps this cursor in for `uncued`, keeping the game's changes to a sequence's variables and
    /// passes. Returns the old cursor.
    pub(crate) fn replace(mut self, uncued: &mut Self) -> Self {
        if let (Some(new), Some(old)) = (self.as_sequence(), uncued.as_sequence()) {
            new.copy_changes(old);
        }
        std::mem::replace(uncued, self)
    }

    /// The reader, if the sound is a sequence. A sequence is never layered.
    pub(super) fn as_sequence(&mut self) -> Option<&mut SequenceReader> {
        (&mut *self.layers.first_mut()?.1 as &mut dyn Any).downcast_mut()
    }

    /// Copies the decoder state of `cued`, if that is ready at `sample`.
    pub(super) fn restore(&mut self, cued: &Self, sample: u64) {
        if cued.start == sample {
            for ((_, reader), (_, cued)) in self.layers.iter_mut().zip(&cued.layers) {
                reader.restore(&**cued);
            }
        }
    }

    /// The first layer, which decides where all of them wrap.
    pub(super) fn first_layer(&self) -> &dyn TrackReader {
        &*self.layers[0].1
    }

    /// As [`TrackReader::finds_data_end`], for the first layer.
    pub(super) fn finds_data_end(&mut self, run: Run, samples: usize) -> bool {
        let (track, reader) = &mut self.layers[0];
        reader.finds_data_end(run, track.length().limit(run.start, samples as u64) as usize)
    }

    pub(super) fn decode_ahead(&mut self, samples: Range<u64>, muted: &[bool]) -> io::Result<()> {
        self.unmuted_layers(muted).try_for_each(|(_, (_, it))| it.decode_ahead(samples.clone()))
    }

    /// Tells the readers which channels are `muted`, and gives the layers that have any other,
    /// with their channels.
    fn unmuted_layers(
        &mut self,
        muted: &[bool],
    ) -> impl Iterator<Item = (Range<usize>, &mut LayerReader)> {
        let mut first_channel = 0;
        self.layers.iter_mut().filter_map(move |layer| {
            let channels = first_channel..first_channel + layer.0.channels();
            first_channel = channels.end;
            layer.1.mute(&muted[channels.clone()]);
            muted[channels.clone()].contains(&false).then_some((channels, layer))
        })
    }

    /// Fills `out` with `run`, and returns the number of samples, as [`TrackReader::read`] does.
    /// The channels that are `muted` may be left as they are.
    pub(super) fn read(
        &mut self,
        run: Run,
        mut out: Planes,
        muted: &[bool],
    ) -> Result<usize, NotLoaded> {
        let len = out.len();
        let mut samples = len;
        for (channels, (track, reader)) in self.unmuted_layers(muted) {
            let mut layer = out.channels(channels);
            let wanted = track.length().limit(run.start, len as u64) as usize;
            let read = reader.read(run, layer.span(0..wanted))?;
            if read < wanted {
                samples = read;
            }
            // A layer that is shorter than the first is silent after its end.
            if read < len {
                layer.span(read..len).silence();
            }
        }
        if run.is_backwards {
            out.each().for_each(<[f32]>::reverse);
        }
        Ok(samples)
    }
}
