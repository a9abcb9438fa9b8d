//! The resamplers, measured with tones.

use std::f64::consts::TAU;

use fsbplay_engine::{Config, Offline, Play, Resampler, Speakers};
use fsbplay_tests::{Pcm, fsb::Entry, signal};

use crate::rig::{RATE, Rig, drain, noise, sound};

const LEVEL: f64 = 0.9;

/// A tone played from `rate_in` at `rate_out`, for 1.1 s.
fn resampled(hertz: f64, rate_in: u32, rate_out: u32, pitch: f32) -> Vec<f32> {
    let samples = (1.2 * pitch * rate_in as f32) as usize;
    let sound = sound(&Entry::pcm16(&signal::tones(rate_in, samples, LEVEL, &[hertz])));
    let mut rig = Rig::new(Config::new(rate_out).speakers(Speakers::Mono));
    rig.play(&sound, Play::new().pitch(pitch));
    rig.run(rate_out as usize * 11 / 10);
    rig.output
}

/// How the last second of some output differs from a sine that began at frame 0.
#[derive(Debug)]
struct Fit {
    level_db: f64,
    delay_frames: f64,
    /// All else, beside the level of the sine that went in.
    rest_db: f64,
}

fn fit(output: &[f32], rate: u32, hertz: f64) -> Fit {
    let (step, count) = (TAU * hertz / f64::from(rate), f64::from(rate));
    let second = || {
        let all = output.iter().enumerate().skip(output.len() - rate as usize);
        all.map(|(n, &sample)| ((step * n as f64).sin_cos(), f64::from(sample) / LEVEL))
    };
    let sine = 2.0 / count * second().map(|((sin, _), x)| sin * x).sum::<f64>();
    let cosine = 2.0 / count * second().map(|((_, cos), x)| cos * x).sum::<f64>();
    let rest: f64 = second().map(|((sin, cos), x)| (x - sine * sin - cosine * cos).powi(2)).sum();
    Fit {
        level_db: 20.0 * sine.hypot(cosine).log10(),
        delay_frames: -cosine.atan2(sine) / step,
        rest_db: 10.0 * (2.0 * rest / count).log10(),
    }
}

#[track_caller]
fn assert_clean(hertz: f64, rate_in: u32, rate_out: u32, pitch: f32) {
    let fit = fit(&resampled(hertz, rate_in, rate_out, pitch), rate_out, hertz * f64::from(pitch));
    let is_clean = fit.level_db.abs() < 0.1 && fit.delay_frames.abs() < 0.01 && fit.rest_db < -80.0;
    assert!(is_clean, "{hertz} Hz from {rate_in} to {rate_out} at pitch {pitch}: {fit:?}");
}

#[test]
fn from_44100_to_48000_tones_keep_their_level_and_phase_with_the_rest_under_80_db() {
    for hertz in [1000.0, 8000.0, 15_000.0] {
        assert_clean(hertz, RATE, 48_000, 1.0);
    }
}

#[test]
fn other_rates_and_pitches_are_as_clean() {
    assert_clean(15_000.0, 48_000, RATE, 1.0);
    assert_clean(8000.0, 192_000, RATE, 1.0);
    assert_clean(2000.0, 6210, 48_000, 1.0);
    assert_clean(8000.0, RATE, 48_000, 1.25);
    assert_clean(2000.0, RATE, RATE, 4.0);
    assert_clean(8000.0, RATE, RATE, 0.5);
}

#[test]
fn a_tone_pitched_past_the_nyquist_frequency_vanishes() {
    let tones = [(20_000.0, 1.5), (15_000.0, 2.0), (11_000.0, 3.0), (9000.0, 4.0), (5000.0, 8.0)];
    for (hertz, pitch) in tones {
        let alias = fit(&resampled(hertz, RATE, 48_000, pitch), 48_000, 1.0);
        assert!(alias.rest_db < -80.0, "{hertz} Hz at pitch {pitch}: {alias:?}");
    }
}

#[test]
fn a_pitch_set_in_play_is_reached_and_does_not_alias() {
    let tones = signal::tones(RATE, 110_000, LEVEL, &[3000.0, 15_000.0]);
    let mut rig = Rig::stereo();
    let voice = rig.play(&sound(&Entry::pcm16(&tones)), Play::new());
    rig.run(1000);
    voice.set_pitch(2.0).unwrap();
    rig.run(50_000);
    let [low, high] = [(0, 6000.0), (1, 1.0)].map(|(side, hertz)| {
        fit(&Vec::from_iter(rig.output.iter().copied().skip(side).step_by(2)), RATE, hertz)
    });
    assert!(low.level_db.abs() < 0.1 && low.rest_db < -80.0, "{low:?}");
    assert!(high.rest_db < -80.0, "{high:?}");
}

#[test]
fn the_linear_resampler_draws_straight_lines_with_no_delay() {
    let track = noise(5000, 1);
    for rate in [48_000, 32_000, 96_000] {
        let expected = Pcm::from_fn(rate, 2, 3000, |n, side| {
            let place = n as f64 * f64::from(RATE) / f64::from(rate);
            let [a, b] =
                [0, 1].map(|next| f64::from(track.decoded.frame(place as usize + next)[side]));
            ((a + (b - a) * place.fract()) * n.min(64) as f64 / 64.0).round() as i16
        });
        let mut rig = Rig::new(Config::new(rate).resampler(Resampler::Linear));
        rig.play(&sound(&track), Play::new());
        rig.run(3000).assert_within(1, &expected, rate);
    }
}

#[test]
fn n_samples_become_the_ceiling_of_n_times_the_ratio() {
    for resampler in [Resampler::Sinc, Resampler::Linear] {
        for (rate_in, rate_out) in [(RATE, 48_000), (48_000, 8000), (100, 48_000), (384_000, 100)] {
            for samples in [1, 147, 148, 5001] {
                let sound = sound(&noise(samples, 2).with(|track| track.rate = rate_in));
                let config = Config::new(rate_out).resampler(resampler);
                let offline = Offline::new(&sound, Play::new(), config).unwrap();
                let frames = (samples as u64 * u64::from(rate_out)).div_ceil(rate_in.into());
                let counts = (offline.frames(), drain(offline).len() as u64 / 2);
                assert_eq!(
                    counts,
                    (Some(frames), frames),
                    "{samples} from {rate_in} to {rate_out}"
                );
            }
        }
    }
}

/// Output rates from 44 kHz up, each with a track's rate and a pitch.
const SLIGHT_AND_LARGE_STEPS: [(u32, u32, f32); 8] = [
    (RATE, 44_099, 1.0),
    (RATE, 44_000, 1.0),
    (48_000, 44_000, 1.0),
    (96_000, RATE, 1.0),
    (RATE, RATE, 1.0 + 1.0 / 256.0),
    (RATE, RATE, 1.25),
    (48_000, 48_000, 1.25),
    (48_000, 44_000, 2.0),
];

#[test]
fn going_down_in_rate_or_up_in_pitch_keeps_19_khz() {
    for (rate_in, rate_out, pitch) in SLIGHT_AND_LARGE_STEPS {
        let output = resampled(19_000.0 / f64::from(pitch), rate_in, rate_out, pitch);
        let fit = fit(&output, rate_out, 19_000.0);
        assert!(fit.level_db.abs() < 0.5, "{rate_in} to {rate_out} at pitch {pitch}: {fit:?}");
    }
}

#[test]
fn nothing_folds_back_below_19_khz() {
    for (rate_in, rate_out, pitch) in SLIGHT_AND_LARGE_STEPS {
        // The tone that would fold onto 19 kHz, or else the one whose image would.
        let hertz = f64::from(rate_out - 19_000) / f64::from(pitch);
        let hertz = hertz.min(f64::from(rate_in) - hertz);
        let wanted = hertz * f64::from(pitch);
        if (wanted - 19_000.0).abs() > 1.0 && wanted.fract() == 0.0 {
            let alias = fit(&resampled(hertz, rate_in, rate_out, pitch), rate_out, 19_000.0);
            assert!(alias.level_db < -80.0, "{rate_in} to {rate_out} at pitch {pitch}: {alias:?}");
        }
    }
}

#[test]
fn at_a_low_output_rate_a_slight_step_keeps_the_treble_and_a_large_one_has_no_alias() {
    assert_clean(9000.0, 22_050, 22_049, 1.0);
    let alias = fit(&resampled(11_200.0, RATE, 22_050, 1.0), 22_050, 1.0);
    assert!(alias.rest_db < -80.0, "{alias:?}");
}

#[test]
fn treble_keeps_its_level_while_the_pitch_glides_up_and_down() {
    let tone = sound(&Entry::pcm16(&signal::tones(RATE, 100_000, LEVEL, &[17_000.0])));
    let mut rig = Rig::new(Config::new(RATE).speakers(Speakers::Mono));
    let voice = rig.play(&tone, Play::new());
    for step in 0..1000 {
        voice.set_pitch(1.0 + 0.115 * (step as f32 / 80.0).sin()).unwrap();
        rig.run(64);
    }
    for window in rig.output.chunks_exact(1024).skip(1) {
        let power = window.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>() / 1024.0;
        let level_db = 10.0 * (2.0 * power / LEVEL.powi(2)).log10();
        assert!(level_db.abs() < 0.1, "{level_db} dB");
    }
}
