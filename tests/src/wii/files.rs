//! The files inside an archive: wave sounds, banks of instruments and sequences.

use std::collections::BTreeMap;

use super::layout::{Body, container, null, record, reference, table, zeros};
use super::wave::{Wave, rwar};

/// Attack, decay, sustain, release and hold, in the order in which they are stored.
pub type Envelope = [u8; 5];

/// Full level at once, and silence one frame after the release.
pub const ORGAN: Envelope = [127, 127, 127, 127, 0];

/// One of an archive's files.
#[derive(Debug, Clone)]
pub enum File {
    /// In a group.
    Inside {
        /// The file itself.
        main: Vec<u8>,
        /// Its wave data.
        waves: Vec<u8>,
    },
    /// On the disk.
    Outside {
        /// As the archive states it.
        path: String,
        /// The size that the archive records.
        bytes: usize,
    },
}

impl File {
    /// A file with no wave data.
    pub fn inside(main: Vec<u8>) -> Self {
        Self::Inside { main, waves: Vec::new() }
    }

    /// A file on the disk, which is recorded as the size of `contents`.
    pub fn outside(path: &str, contents: &[u8]) -> Self {
        Self::Outside { path: path.into(), bytes: contents.len() }
    }
}

/// Puts the records of `waves` in a WAVE block's body. Returns their offsets, and their data.
fn inline_waves(waves: &[Wave], body: &mut Body) -> (Vec<usize>, Vec<u8>) {
    let mut data = Body::new(0);
    let offsets = waves.iter().map(|wave| body.put(&wave.record(data.put(&wave.data())))).collect();
    (offsets, data.finish(&[]))
}

/// An entry of an RWSD.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the fields are those of the format")]
pub struct WaveEntry {
    pub wave: usize,
    pub envelope: Envelope,
    pub pitch: f32,
    pub pan: u8,
    pub main_send: u8,
}

impl WaveEntry {
    /// Plays a wave as it is.
    pub fn of(wave: usize) -> Self {
        Self { wave, envelope: ORGAN, pitch: 1.0, pan: 64, main_send: 127 }
    }

    fn put(&self, body: &mut Body) -> Vec<u8> {
        let parameters =
            body.link(&record![self.pitch, [self.pan, 0, 0, 0, 0, self.main_send], zeros(22)]);
        // The console ignores a note's own key, volume, pan and pitch, so these must not be heard.
        let ignored = record![[30_u8, 40, 0, 0], 3.0_f32];
        let notes =
            body.link_all([record![self.wave, self.envelope, zeros(3), ignored, zeros(28)]]);
        let tracks = body.link_all([]);
        body.link(&record![parameters, tracks, notes])
    }
}

/// An RWSD of version 1.0 to 1.3, each of which lists its waves in its own way.
pub fn rwsd(minor_version: u8, entries: &[WaveEntry], waves: &[Wave]) -> File {
    let mut data = Body::new(4 + 8 * entries.len());
    let entries = table(entries.iter().map(|entry| entry.put(&mut data)).collect());
    let (wave_block, waves) = if minor_version >= 3 {
        (Vec::new(), rwar(waves))
    } else {
        let mut body = Body::new(4 * waves.len() + if minor_version == 0 { 0 } else { 4 });
        let (offsets, data) = inline_waves(waves, &mut body);
        let offsets = Vec::from_iter(offsets.iter().map(|offset| offset + 8));
        (body.finish(&if minor_version == 0 { record![offsets] } else { table(offsets) }), data)
    };
    let blocks = [("DATA", &data.finish(&entries)[..]), ("WAVE", &wave_block)];
    File::Inside { main: container("RWSD", minor_version, &blocks), waves }
}

/// An instrument of an RBNK.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the fields are those of the format")]
pub struct Instrument {
    pub wave: i32,
    pub envelope: Envelope,
    pub ignores_note_end: bool,
    pub exclusive_class: u8,
    pub root_key: u8,
    pub volume: u8,
    pub pan: u8,
    pub pitch: f32,
}

impl Instrument {
    /// Plays a wave as it is at key 60.
    pub fn of(wave: i32) -> Self {
        let (ignores_note_end, exclusive_class) = (false, 0);
        Self {
            wave,
            envelope: ORGAN,
            ignores_note_end,
            exclusive_class,
            root_key: 60,
            volume: 127,
            pan: 64,
            pitch: 1.0,
        }
    }
}

/// What a program leads to. A first list is searched by key, and one within it by velocity.
#[derive(Debug, Clone)]
pub enum Program {
    /// Nothing.
    Silent,
    /// An instrument.
    One(Instrument),
    /// Each with the highest value that chooses it.
    Ranges(Vec<(u8, Program)>),
    /// One for each value, from this one up.
    Indexed(u8, Vec<Program>),
}

impl From<Instrument> for Program {
    fn from(instrument: Instrument) -> Self {
        Self::One(instrument)
    }
}

impl Program {
    fn put(&self, body: &mut Body) -> Vec<u8> {
        let (subtype, record) = match self {
            Self::Silent => return null(),
            Self::One(it) => {
                let settings = [
                    0,
                    it.ignores_note_end.into(),
                    it.exclusive_class,
                    it.root_key,
                    it.volume,
                    it.pan,
                    0,
                ];
                (1, record![it.wave, it.envelope, settings, it.pitch, zeros(28)])
            }
            Self::Ranges(ranges) => {
                let mut bounds = vec![ranges.len() as u8];
                bounds.extend(ranges.iter().map(|(bound, _)| bound));
                bounds.resize(bounds.len().next_multiple_of(4), 0);
                (2, record![bounds, Vec::from_iter(ranges.iter().map(|(_, it)| it.put(body)))])
            }
            Self::Indexed(low, programs) => {
                let targets = Vec::from_iter(programs.iter().map(|it| it.put(body)));
                (3, record![[*low, low + (programs.len() - 1) as u8, 0, 0], targets])
            }
        };
        reference(subtype, body.put(&record))
    }
}

/// An RBNK of version 1.0 to 1.2. The last keeps its waves in an RWAR.
pub fn rbnk(minor_version: u8, programs: &[Program], waves: &[Wave]) -> File {
    let mut data = Body::new(4 + 8 * programs.len());
    let programs = table(programs.iter().map(|program| program.put(&mut data)).collect());
    let (wave_block, waves) = if minor_version >= 2 {
        (Vec::new(), rwar(waves))
    } else {
        let mut body = Body::new(4 + 8 * waves.len());
        let (offsets, data) = inline_waves(waves, &mut body);
        (body.finish(&table(offsets.iter().map(|&offset| reference(0, offset)).collect())), data)
    };
    let blocks = [("DATA", &data.finish(&programs)[..]), ("WAVE", &wave_block)];
    File::Inside { main: container("RBNK", minor_version, &blocks), waves }
}

/// An RSEQ from commands in hexadecimal. `name:` marks a place, and `@name` is its 24-bit offset.
/// A name that begins with a capital is also a label.
///
/// `"top: 3C 7F 30  89 @top"` repeats a middle C of 48 ticks.
pub fn rseq(commands: &str) -> Vec<u8> {
    let (mut bytes, mut places, mut uses) = (Vec::new(), BTreeMap::new(), Vec::new());
    for word in commands.split_whitespace() {
        if let Some(name) = word.strip_suffix(':') {
            places.insert(name, bytes.len() as u32);
        } else if let Some(name) = word.strip_prefix('@') {
            uses.push((name, bytes.len()));
            bytes.extend([0; 3]);
        } else {
            let pairs = (0..word.len()).step_by(2).map(|at| &word[at..at + 2]);
            bytes.extend(pairs.map(|pair| u8::from_str_radix(pair, 16).expect(word)));
        }
    }
    for (name, at) in uses {
        bytes[at..at + 3].copy_from_slice(&places[name].to_be_bytes()[1..]);
    }
    places.retain(|name, _| name.starts_with(char::is_uppercase));
    let mut labels = Body::new(4 + 4 * places.len());
    let label = |(name, at): (&str, u32)| labels.put(&record![at, name.len(), name.as_bytes()]);
    let offsets = table(places.into_iter().map(label).collect());
    container("RSEQ", 0, &[("DATA", &record![0x0C, bytes]), ("LABL", &labels.finish(&offsets))])
}
