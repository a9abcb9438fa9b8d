//! The files that the programs read. All FSB tracks built here are 16-bit PCM at 48 kHz.
//!
//! | File | Holds |
//! |---|---|
//! | `flat.fsb` | `flat.wav`: 48,000 samples of two stereo stems at 1/4 and 1/8; a loop over 6000..35999; startpoints at 0, 12000 and 24000 |
//! | `ramp.fsb` | `up.wav`: 4800 mono samples that count from 0; a loop over 1000..2999; a startpoint at 2000. `level.wav`: 4800 at 1/4, marked to play once |
//! | `noise.fsb`, `noise.wav` | 24,000 samples of mono noise, which the bank has 100 samples late |
//! | `secret.fsb`, `key.txt` | `noise.fsb` under the key `sesame` |
//! | `faulty.fsb` | `flat.fsb` without the mode bit for its startpoints: an error that can be mended |
//! | `doubtful.fsb` | `flat.fsb` with its loop's end past the track: a warning |
//! | `cut.fsb` | `flat.wav` and a second track, cut off within the first |
//! | `mp3.fsb` | a mono MP3 track at 44.1 kHz |
//! | `sound/game.brsar` | At 32 kHz. `WAVE`: 300 samples at 1/4. `SEQUENCE`: a rest of random length and two notes, with 127 ticks of 3 ms between them if variable 0 is 1. `STREAM`: `/stream/music.brstm`, 400 stereo samples at 1/4 |

use std::fs;

use tempfile::TempDir;

const PLAY_ONCE: u32 = 1;
const HAS_STARTPOINTS: u32 = 1 << 31;

#[derive(Clone)]
struct Track {
    name: &'static str,
    channels: u16,
    samples: Vec<i16>,
    loop_points: [u32; 2],
    mode: u32,
    startpoints: &'static [(u32, &'static str)],
}

impl Track {
    fn mono(name: &'static str, samples: Vec<i16>) -> Self {
        let loop_points = [0, samples.len() as u32 - 1];
        Self { name, channels: 1, samples, loop_points, mode: PLAY_ONCE, startpoints: &[] }
    }

    fn entry(&self) -> Vec<u8> {
        let values = self.samples.len() as u32;
        let mode = self.mode | 0x10 | if self.channels == 1 { 0x20 } else { 0x400_0000 };
        let [start, end] = self.loop_points;
        let mut entry = padded(self.name.as_bytes(), 30);
        entry.extend(words(&[values / u32::from(self.channels), 2 * values, start, end, mode, 48_000]));
        entry.extend([255, 128, 128, self.channels].map(u16::to_le_bytes).concat());
        entry.extend([1.0, 10_000.0, 0.0, 0.0].map(f32::to_le_bytes).concat());
        if !self.startpoints.is_empty() {
            entry.extend([&b"SYNC"[..], &words(&[self.startpoints.len() as u32])].concat());
        }
        for (sample, name) in self.startpoints {
            entry.extend([words(&[*sample]), padded(name.as_bytes(), 256)].concat());
        }
        [&(2 + entry.len() as u16).to_le_bytes()[..], &entry].concat()
    }
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn pcm(samples: &[i16]) -> Vec<u8> {
    samples.iter().flat_map(|sample| sample.to_le_bytes()).collect()
}

fn padded(bytes: &[u8], length: usize) -> Vec<u8> {
    [bytes, &vec![0; length - bytes.len()]].concat()
}

/// Each track's data must be a multiple of 32 bytes.
fn fsb4(tracks: &[Track]) -> Vec<u8> {
    let directory = Vec::from_iter(tracks.iter().flat_map(Track::entry));
    let directory = padded(&directory, (48 + directory.len()).next_multiple_of(32) - 48);
    let data = Vec::from_iter(tracks.iter().flat_map(|track| pcm(&track.samples)));
    let header = words(&[tracks.len() as u32, directory.len() as u32, data.len() as u32, 0x4_0000]);
    [b"FSB4".to_vec(), padded(&header, 44), directory, data].concat()
}

fn mono_wav(samples: &[i16]) -> Vec<u8> {
    let bytes = 2 * samples.len() as u32;
    let format = words(&[16, 0x1_0001, 48_000, 96_000, 0x10_0002]);
    [&b"RIFF"[..], &words(&[36 + bytes]), b"WAVEfmt ", &format, b"data", &words(&[bytes]), &pcm(samples)].concat()
}

/// A new folder with all the files.
pub fn folder() -> TempDir {
    let flat = Track {
        name: "flat.wav",
        channels: 4,
        samples: [8192, 8192, 4096, 4096].repeat(48_000),
        loop_points: [6000, 35_999],
        mode: HAS_STARTPOINTS,
        startpoints: &[(0, "intro"), (12_000, "verse"), (24_000, "chorus")],
    };
    let up = Track {
        loop_points: [1000, 2999],
        mode: HAS_STARTPOINTS,
        startpoints: &[(2000, "middle")],
        ..Track::mono("up.wav", (0..4800).collect())
    };
    let level = Track::mono("level.wav", vec![8192; 4800]);
    let states = std::iter::successors(Some(1_u32), |n| Some(n.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    let noise = Vec::from_iter(states.take(24_100).map(|n| (n >> 16) as i16 / 2));
    let noise_bank = fsb4(&[Track::mono("noise.wav", noise[..24_000].into())]);
    let secret = noise_bank.iter().zip(b"sesame".iter().cycle()).map(|(byte, key)| (byte ^ key).reverse_bits());

    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("secret.fsb", secret.collect()),
        ("key.txt", b"sesame\n".into()),
        ("noise.fsb", noise_bank),
        ("noise.wav", mono_wav(&noise[100..])),
        ("faulty.fsb", fsb4(&[Track { mode: 0, ..flat.clone() }])),
        ("doubtful.fsb", fsb4(&[Track { loop_points: [6000, 90_000], ..flat.clone() }])),
        ("cut.fsb", fsb4(&[flat.clone(), level.clone()])[..100_000].into()),
        ("flat.fsb", fsb4(&[flat])),
        ("ramp.fsb", fsb4(&[up, level])),
        ("mp3.fsb", include_bytes!("inputs/mp3.fsb").into()),
        ("sound/game.brsar", include_bytes!("inputs/game.brsar").into()),
        ("stream/music.brstm", include_bytes!("inputs/music.brstm").into()),
        ("text.txt", b"This is no bank.\n".repeat(20)),
        // ALSA's settings, so that no program finds a sound card.
        ("asound.conf", Vec::new()),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// What a WAV file holds, with its samples in 16-bit steps.
#[derive(Debug, PartialEq)]
pub struct Wav {
    pub channels: usize,
    pub rate: u32,
    pub bits: u16,
    pub samples: Vec<f32>,
}

impl Wav {
    pub fn parse(file: &[u8]) -> Self {
        let (format, data) = (chunk(file, b"fmt ").unwrap(), chunk(file, b"data").unwrap());
        let samples = match format[14] {
            16 => data.chunks(2).map(|it| i16::from_le_bytes([it[0], it[1]]).into()).collect(),
            _ => data.chunks(4).map(|it| f32::from_bits(word(it)) * 32_768.0).collect(),
        };
        Self { channels: format[2].into(), rate: word(&format[4..]), bits: format[14].into(), samples }
    }

    pub fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    pub fn frame(&self, index: usize) -> &[f32] {
        &self.samples[index * self.channels..][..self.channels]
    }
}

/// The body of a WAV file's first chunk with this id.
pub fn chunk<'a>(file: &'a [u8], id: &[u8; 4]) -> Option<&'a [u8]> {
    let mut rest = &file[12..];
    loop {
        let length = (word(rest.get(4..8)?) as usize).min(rest.len() - 8);
        if rest.starts_with(id) {
            return Some(&rest[8..8 + length]);
        }
        rest = rest.get(8 + length.next_multiple_of(2)..)?;
    }
}

/// The little-endian number that `bytes` begins with.
pub fn word(bytes: &[u8]) -> u32 {
    u32::from_le_bytes(bytes[..4].try_into().unwrap())
}
