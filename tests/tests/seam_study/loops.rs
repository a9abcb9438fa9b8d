//! Looping tracks whose seams are right or wrong by construction.

use fastrand::Rng;
use fsbplay_tests::Pcm;
use fsbplay_tests::fsb::{Entry, mode};
use fsbplay_tests::mpeg::{Encoder, LAYER_3_DELAY};

use crate::material::{Material, Period, RATE, rms};

const FRAME: usize = 1152;
/// A bad cut counts as a fault if it jumps by this share of the sound's RMS level.
const LEAST_JUMP: f32 = 0.3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Seam {
    Seamless,
    Gap,
    Click,
}

#[derive(Debug, Clone, Copy)]
pub struct Case {
    pub material: Material,
    pub seam: Seam,
    pub is_mpeg: bool,
    pub seed: u64,
}

/// Each seed gives 48 loops. Each sounding kind comes twice seamless, because false alarms are the rarer event.
pub fn cases(seed: u64) -> Vec<Case> {
    use Material::*;
    let sounding = [Tone, Chord, Noise, Drums, Quiet];
    let faulty = sounding.iter().flat_map(|&it| [(it, Seam::Gap), (it, Seam::Click)]);
    let seamless = sounding
        .iter()
        .chain(&sounding)
        .chain(&[Rest, FadeOut, FadeToSilence, Hit])
        .map(|&it| (it, Seam::Seamless));
    let kinds = faulty.chain(seamless).flat_map(|kind| [(kind, false), (kind, true)]);
    let mut rng = Rng::with_seed(seed);
    kinds
        .map(|((material, seam), is_mpeg)| Case { material, seam, is_mpeg, seed: rng.u64(..) })
        .collect()
}

impl Case {
    pub fn track(self) -> Entry {
        let rng = &mut Rng::with_seed(self.seed);
        let samples = FRAME * rng.usize(28..48);
        let (sound, encoder, (start, length)) = loop {
            let sound = self.material.make(samples, self.seam == Seam::Click, rng);
            let encoder = Encoder::mp3([128, 160, 192][rng.usize(..3)]);
            // A tone may happen to meet itself at every cut.
            let cut = match self.seam {
                Seam::Click => (0..200).find_map(|_| bad_cut(&sound, self.material, rng)),
                _ => Some((0, samples)),
            };
            if let Some(cut) = cut {
                break (sound, encoder, cut);
            }
        };
        // From `lead` samples before the loop's start.
        let cut = |lead: usize, frames: usize| {
            let at = |n: usize| (samples + start + n - lead) % samples;
            Pcm::from_fn(RATE, 2, frames, |n, channel| {
                (sound[channel][at(n)] * 32768.0).round() as i16
            })
        };
        let inside =
            |entry: Entry, intro: usize| entry.with_loop(intro as u32, (intro + length - 1) as u32);
        let intro = FRAME * rng.usize(3..9);
        let track = match (self.seam, self.is_mpeg, rng.bool()) {
            // The encoder's own lead-in and padding.
            (Seam::Gap, true, _) => {
                Entry::mpeg(&[encoder.encode(&cut(0, length - rng.usize(..FRAME)))])
            }
            (Seam::Gap, false, _) => {
                let total = rng.usize(12..90) * RATE as usize / 1000;
                let silence = |frames| Pcm::from_fn(RATE, 2, frames, |_, _| 0);
                let before = [0, total, rng.usize(..total)][rng.usize(..3)];
                Entry::pcm16(&silence(before).then(&cut(0, length)).then(&silence(total - before)))
            }
            (_, true, true) => Entry::mpeg(&[encoder.encode_loop(&cut(0, length))]),
            (_, true, false) => {
                let input = cut(intro - LAYER_3_DELAY, intro + length + FRAME);
                inside(Entry::mpeg(&[encoder.encode(&input)]), intro)
            }
            (_, false, true) => Entry::pcm16(&cut(0, length)),
            (_, false, false) => inside(Entry::pcm16(&cut(intro, intro + length + FRAME)), intro),
        };
        track.with_mode(mode::LOOP_FORWARD)
    }
}

/// The start and the length of a random loop, if its ends do not meet. Under drums, which would
/// mask the click, both ends lie late in the last beat.
fn bad_cut(sound: &[Period; 2], material: Material, rng: &mut Rng) -> Option<(usize, usize)> {
    let (samples, short_by) = (sound[0].len(), FRAME * rng.usize(1..4));
    let start = match material {
        Material::Drums => samples - rng.usize(FRAME..2 * FRAME),
        _ => rng.usize(short_by..samples),
    };
    let jumps = |it: &Period| (it[start] - it[start - short_by]).abs() >= LEAST_JUMP * rms(it);
    sound.iter().any(jumps).then_some((start, samples - short_by))
}
