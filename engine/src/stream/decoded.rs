//! A track that has been decoded once, and is held as PCM.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::base::planes::Planes;
use crate::base::warning::Warning;
use crate::stream::chunks::NotLoaded;
use crate::stream::length::Length;
use crate::stream::track::{ReadOptions, TrackData, TrackReader};
use crate::stream::transport::Run;

/// After a wrap, MPEG differs from its first pass for as long as the bit reservoir can reach back.
const WRAPPED_SAMPLES: usize = 16 * 1152;

/// Some channels, one after the other.
struct Pcm {
    samples: Box<[f32]>,
    len: usize,
}

impl Pcm {
    /// The first `len` samples of `track`, as they are after a wrap from `wrapped_from`.
    fn decode(
        track: &Arc<dyn TrackData>,
        len: usize,
        wrapped_from: Option<u64>,
    ) -> io::Result<Self> {
        let mut samples = vec![0.0; track.channels() * len].into_boxed_slice();
        if len > 0 {
            let until = len as u64;
            let run =
                Run { start: 0, is_backwards: false, until, wrapped_from, played: 0, pass: 0 };
            let mut reader = Arc::clone(track).reader(&ReadOptions::default());
            let read = reader.read(run, Planes::new(&mut samples, len));
            read.map_err(|NotLoaded| io::Error::other("a sample lies outside its track"))?;
        }
        Ok(Self { samples, len })
    }

    /// Fills as much of `out` as there are samples for, from sample `start`.
    fn copy(&self, start: usize, out: &mut Planes) {
        let Range { start, end } = start.min(self.len)..(start + out.len()).min(self.len);
        for (channel, out) in out.each().enumerate() {
            out[..end - start].copy_from_slice(&self.samples[channel * self.len..][start..end]);
        }
    }
}

pub(crate) struct DecodedTrack {
    channels: usize,
    whole: Pcm,
    /// The loop's end, and the track's first samples as they are after a wrap from there to 0. A
    /// loop that was encoded as a circle is seamless only with these.
    wrapped: Option<(u64, Pcm)>,
    warnings: Vec<Warning>,
}

impl DecodedTrack {
    /// Decodes the `samples` of `track`, which must be in memory. `loop_range` is its own loop.
    pub(crate) fn new(
        track: &Arc<dyn TrackData>,
        samples: usize,
        loop_range: Range<u64>,
    ) -> io::Result<Self> {
        let Range { start, end } = loop_range;
        let wrapped = match start == 0 && track.needs_pre_roll() {
            true => Some((end, Pcm::decode(track, samples.min(WRAPPED_SAMPLES), Some(end))?)),
            false => None,
        };
        let whole = Pcm::decode(track, samples, None)?;
        Ok(Self { channels: track.channels(), whole, wrapped, warnings: track.warnings() })
    }
}

impl TrackData for DecodedTrack {
    fn channels(&self) -> usize {
        self.channels
    }

    fn length(&self) -> Length {
        Length::Known(self.whole.len as u64)
    }

    fn reader(self: Arc<Self>, _: &ReadOptions) -> Box<dyn TrackReader> {
        Box::new(self)
    }

    fn warnings(&self) -> Vec<Warning> {
        self.warnings.clone()
    }
}

impl TrackReader for Arc<DecodedTrack> {
    fn read(&mut self, run: Run, mut out: Planes) -> Result<usize, NotLoaded> {
        self.whole.copy(run.start as usize, &mut out);
        if let Some((_, head)) = self.wrapped.as_ref().filter(|it| Some(it.0) == run.wrapped_from) {
            head.copy(run.start as usize, &mut out);
        }
        Ok(out.len())
    }
}
