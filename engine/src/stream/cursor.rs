//! One reading position over all of a sound's layers and stems, so that they cannot drift.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::track::Reader;
use super::transport::Run;
use super::{Holdings, NotYet, Planes, SongReader, Track};
use crate::Error;
use crate::sequence::Song;

/// What a sound is made of.
#[derive(Clone)]
pub(crate) enum Material {
    /// Tracks in lockstep, at least one.
    Tracks(Arc<[Track]>),
    Song(Arc<Song>),
}

impl Material {
    pub(crate) fn tracks(&self) -> &[Track] {
        match self {
            Self::Tracks(tracks) => tracks,
            Self::Song(_) => &[],
        }
    }

    /// The playable length as far as is known, which for a song is not at all.
    pub(crate) fn samples(&self) -> Option<u64> {
        self.tracks().first().map(Track::samples)
    }

    /// The file or reader that it streams from, unless it is all in memory.
    pub(crate) fn store_id(&self) -> Option<usize> {
        self.tracks()
            .iter()
            .find(|track| !track.is_resident())
            .map(|track| track.source().store_id())
    }
}

pub(crate) struct Cursor {
    readers: Readers,
    /// The bytes where it was cued. A loader learns of a jump only once it has been made.
    _holdings: Holdings,
}

enum Readers {
    Tracks(Box<[(Track, Reader)]>),
    Song(Box<SongReader>),
}

impl Cursor {
    fn of(readers: Readers) -> Self {
        Self { readers, _holdings: Holdings::default() }
    }

    /// A cursor that has read nothing yet.
    pub(crate) fn over(tracks: &[Track]) -> Self {
        Self::of(Readers::Tracks(
            tracks.iter().map(|track| (track.clone(), track.reader())).collect(),
        ))
    }

    /// A cursor that is ready at `sample`, if the bytes there are in memory.
    pub(crate) fn cued(tracks: &[Track], sample: u64) -> Self {
        let mut cursor = Self::over(tracks);
        for (track, reader) in cursor.layers() {
            if let Reader::Mpeg(reader) = reader
                && sample < track.samples()
            {
                // Failing only leaves the pre-roll to the first read.
                let _ = reader.cue(sample);
            }
        }
        cursor
    }

    pub(crate) fn holding(self, holdings: Holdings) -> Self {
        Self { _holdings: holdings, ..self }
    }

    pub(crate) fn of_song(reader: SongReader) -> Self {
        Self::of(Readers::Song(reader.into()))
    }

    fn layers(&mut self) -> &mut [(Track, Reader)] {
        match &mut self.readers {
            Readers::Tracks(layers) => layers,
            Readers::Song(_) => &mut [],
        }
    }

    pub(super) fn song(&mut self) -> Option<&mut SongReader> {
        match &mut self.readers {
            Readers::Song(reader) => Some(reader),
            Readers::Tracks(_) => None,
        }
    }

    /// Why the song could not go on, if so.
    pub(super) fn fault(&mut self) -> Option<Error> {
        self.song()?.fault()
    }

    /// Goes back to where `head`, a cursor over the same tracks, is cued.
    pub(super) fn restore(&mut self, head: &mut Self) {
        for pair in self.layers().iter_mut().zip(head.layers()) {
            if let ((_, Reader::Mpeg(reader)), (_, Reader::Mpeg(head))) = pair {
                reader.restore(head);
            }
        }
    }

    pub(super) fn decode_ahead(&mut self, samples: Range<u64>) -> io::Result<()> {
        self.layers().iter_mut().try_for_each(|(_, reader)| match reader {
            Reader::Mpeg(reader) => reader.decode_ahead(samples.clone()),
            Reader::Blocks(_) => Ok(()),
        })
    }

    /// Fills `out` with `run`, and says how many samples there were: only a song ends unannounced.
    pub(super) fn read(&mut self, run: Run, mut out: Planes) -> Result<usize, NotYet> {
        if let Some(song) = self.song() {
            return Ok(song.read(run.start, out));
        }
        let (len, mut first_channel) = (out.len(), 0);
        for (track, reader) in self.layers() {
            let mut layer = out.channels(first_channel..first_channel + track.audio.channels);
            first_channel += track.audio.channels;
            // A layer that is shorter than the first is silent after its end.
            let present = track.samples().saturating_sub(run.start).min(len as u64) as usize;
            match reader {
                Reader::Mpeg(reader) => reader.read(run, layer.span(0..present))?,
                Reader::Blocks(reader) => reader.read(run.start, layer.span(0..present))?,
            }
            if present < len {
                layer.span(present..len).silence();
            }
        }
        if run.is_backwards {
            out.each().for_each(<[f32]>::reverse);
        }
        Ok(len)
    }
}
