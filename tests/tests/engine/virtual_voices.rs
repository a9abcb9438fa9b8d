//! Voices and stems that are not decoded keep their time, and come back on the very sample.

use std::time::Duration;

use fastrand::Rng;
use fsbplay_engine::{
    Bank, Config, EndReason, Layout, Looping, Play, Resampler, Rolloff, Sound, Streaming, Voice,
};
use fsbplay_tests::wii;

use crate::block_size::{any_command, any_play, any_sounds};
use crate::disk::on_disk;
use crate::measure::{peak, sharpest_bend, tone};
use crate::rig::{RATE, Rig, assert_gains, noise, sound, steady};
use crate::tracks::song;

/// Too small to change any sum, but it is not 0, so nothing is skipped.
const NEARLY_SILENT: f32 = 1e-30;

fn any_rig(rng: &mut Rng) -> Rig {
    let config = Config::new([44_100, 48_000][rng.usize(..2)])
        .resampler([Resampler::Sinc, Resampler::Linear][rng.usize(..2)]);
    Rig { block: rng.usize(100..1200), ..Rig::new(config) }
}

#[track_caller]
fn assert_same(ours: &[f32], theirs: &[f32], seed: u64) {
    let other = ours.iter().zip(theirs).position(|(a, b)| (a - b).abs() > 1e-20);
    assert_eq!(other, None, "seed {seed}: the first other sample");
}

/// A random scene, in which the group and the stems often fall to `silent`. Gives the output, the
/// events, and how often a voice was virtual.
fn perform(sounds: &[Sound], seed: u64, silent: f32) -> (Vec<f32>, Vec<Vec<String>>, usize) {
    let mut rng = Rng::with_seed(seed);
    let mut rig = any_rig(&mut rng);
    let (sound, mut times_virtual) = (&sounds[seed as usize % sounds.len()], 0);
    let play = |rng: &mut Rng| any_play(rng).layout(Layout::Stems);
    let first = rig.play(sound, play(&mut rng));
    let voices = [rig.play(sound, play(&mut rng).after(&first)), first];
    for _ in 0..16 {
        let (voice, gain) = (&voices[rng.usize(..2)], [silent, silent, 1.0][rng.usize(..3)]);
        match rng.u8(..4) {
            0 => rig.engine.master().set_volume(gain).unwrap(),
            1 => _ = voice.set_stem_gain(rng.usize(..voice.stems()), gain),
            2 => {
                _ = voice.fade_at(rig.engine.now() + rng.u64(..900), gain, Duration::from_millis(4))
            }
            _ => _ = any_command(&mut rng, voice, rig.engine.now()),
        }
        let frames = [rng.usize(1..200), rng.usize(1..4000)][rng.usize(..2)];
        rig.run(frames);
        times_virtual += usize::from(voice.is_virtual());
    }
    let timelines = voices.iter().map(|voice| rig.timeline(voice)).collect();
    (rig.output, timelines, times_virtual)
}

#[test]
fn silent_voices_and_stems_come_back_exactly_as_if_they_had_been_decoded() {
    let (sounds, mut times_virtual) = (any_sounds(), 0);
    for seed in 0..6 * sounds.len() as u64 {
        let [skipped, decoded] = [0.0, NEARLY_SILENT].map(|silent| perform(&sounds, seed, silent));
        assert_eq!(skipped.1, decoded.1, "seed {seed}");
        assert_same(&skipped.0, &decoded.0, seed);
        times_virtual += skipped.2 - decoded.2;
    }
    assert!(times_virtual > 300, "{times_virtual}");
}

#[test]
fn a_voice_that_lost_its_place_comes_back_on_the_very_sample_of_one_that_never_left() {
    let sounds = any_sounds();
    for seed in 0..3 * sounds.len() as u64 {
        let [left, stayed] = [0, 1].map(|places| {
            let mut rng = Rng::with_seed(seed);
            let mut rig = any_rig(&mut rng);
            let play = any_play(&mut rng).looping(Looping::Forever).position([1.0, 0.0, 5.0]);
            let voice = rig.play(&sounds[seed as usize % sounds.len()], play.seek(0));
            rig.run(500);
            rig.engine.set_real_voices(places).unwrap();
            let mut samples = Vec::new();
            for _ in 0..20 {
                voice.set_position([rng.f32(), 0.0, 2.0 + 9.0 * rng.f32()]).unwrap();
                voice.set_velocity([0.0, 0.0, 80.0 * rng.f32() - 40.0]).unwrap();
                if rng.u8(..5) == 0 {
                    voice.set_pitch(0.5 + rng.f32()).unwrap();
                }
                rig.run(800);
                samples.push(voice.audible().unwrap());
            }
            assert_eq!(voice.is_virtual(), places == 0);
            assert_eq!(rig.output[2 * 628..].iter().all(|&it| it == 0.0), places == 0);
            rig.engine.set_real_voices(1).unwrap();
            rig.run(128);
            (rig.left(2000), rig.timeline(&voice), samples)
        });
        assert_eq!((left.1, left.2), (stayed.1, stayed.2), "seed {seed}");
        assert_same(&left.0, &stayed.0, seed);
    }
}

#[test]
fn streamed_voices_sequences_and_fmod_streams_come_back_on_the_sample_too() {
    let streamed = || on_disk(song(6, 300_000).bank()).0.sound(0).unwrap();
    let sequence = Bank::from_bytes(wii::busy_sequence()).unwrap().sound(0).unwrap();
    let stems = Play::new().layout(Layout::Stems).looping(Looping::Forever).seek(200_000);
    let fmod = stems.clone().streaming(Streaming::Fmod);
    for (sound, play) in [(streamed(), stems), (streamed(), fmod), (sequence, Play::new())] {
        let [left, stayed] = [0, 1].map(|places| {
            let mut rig = Rig::new(Config::new(48_000).decode_on_every_core());
            let voice = rig.play(&sound, play.clone());
            rig.engine.set_real_voices(places).unwrap();
            voice.set_stem_gain(0, places as f32).unwrap();
            rig.run(if sound.samples().is_some() { 150_000 } else { 10_000 });
            rig.engine.set_real_voices(1).unwrap();
            voice.set_stem_gain(0, 1.0).unwrap();
            rig.run(128);
            assert_eq!(voice.starved_frames(), 0);
            (rig.left(2000), rig.timeline(&voice))
        });
        assert!(left == stayed && peak(&left.0) > 0.0);
    }
}

#[test]
fn a_virtual_voice_ends_on_its_frame_and_hands_over_with_no_gap() {
    let [virtual_leader, real_leader] = [0.0, NEARLY_SILENT].map(|volume| {
        let mut rig = Rig::new(Config::new(48_000));
        let leader = rig.play(&sound(&noise(30_011, 1)), Play::new().volume(volume));
        rig.play(&sound(&noise(3000, 2)), Play::new().after(&leader));
        (rig.left(36_000), rig.timeline(&leader))
    });
    assert_same(&virtual_leader.0, &real_leader.0, 0);
    assert_eq!(virtual_leader.1, ["32666 end at 30011"]);
}

/// Each voice's level is another power of 3, so the sum says which are mixed.
fn three_voices(rig: &Rig) -> [Voice; 3] {
    [100, 300, 900].map(|value| rig.play(&steady(&[value; 2]), Play::new()))
}

#[test]
fn the_real_voices_are_the_most_important_and_then_the_most_audible() {
    let mut rig = Rig::stereo();
    let group = rig.engine.master().child().unwrap();
    let [a, b, c] = three_voices(&rig);
    rig.engine.set_real_voices(2).unwrap();
    let mut assert_heard = |change: fsbplay_engine::Result<()>, level: f64| {
        change.unwrap();
        assert_gains(&rig.settle()[..1], 1, &[level]);
        assert_eq!(rig.engine.stats().real_voices, 2);
    };
    assert_heard(Ok(()), 400.0);
    assert_heard(a.set_volume(0.5), 1200.0);
    assert_heard(b.set_group(&group).and(group.set_volume(0.4)), 950.0);
    assert_heard(b.set_priority(0), 1020.0);
    assert_heard(c.set_position([0.0, 0.0, 10.0]), 170.0);
    assert_heard(b.pause(), 50.0 + 180.0 * 0.5f64.sqrt());
    assert_heard(b.resume().and(a.set_muted(true)), 120.0 + 180.0 * 0.5f64.sqrt());
    assert!(a.is_virtual() && a.is_alive() && !b.is_virtual());
}

#[test]
fn a_place_is_taken_over_when_a_fade_or_an_end_frees_it() {
    let mut rig = Rig::stereo();
    rig.engine.set_real_voices(1).unwrap();
    rig.play(&steady(&[100; 2]), Play::new().duration(3000));
    let second = rig.play(&steady(&[300; 2]), Play::new());
    rig.play(&steady(&[900; 2]), Play::new().volume(0.5));
    second.fade_at(6000, 0.0, Duration::from_millis(50)).unwrap();
    let heard = rig.run(10_000);
    assert_eq!([2900, 4200, 9900].map(|frame| heard.frame(frame)[0]), [100, 300, 450]);
}

#[test]
fn a_scheduled_voice_has_its_place_from_its_first_frame() {
    let [limited, alone] = [true, false].map(|is_limited| {
        let mut rig = Rig::stereo();
        if is_limited {
            rig.engine.set_real_voices(1).unwrap();
            rig.play(&steady(&[0; 2]), Play::new().volume(0.1));
        }
        rig.play(&sound(&noise(3000, 1)), Play::new().at(5555));
        rig.left(8000)
    });
    assert!(limited == alone);
}

#[test]
fn a_scheduled_start_or_fade_in_takes_a_place_on_its_own_frame() {
    for is_fade in [false, true] {
        let mut rig = Rig::stereo();
        rig.engine.set_real_voices(1).unwrap();
        rig.play(&steady(&[1000, 0]), Play::new().volume(0.5));
        let play = if is_fade { Play::new().volume(0.0) } else { Play::new().at(6100) };
        let voice = rig.play(&steady(&[0, 1000]), play);
        if is_fade {
            voice.fade_at(6100, 1.0, Duration::ZERO).unwrap();
        }
        let heard = rig.run(7000);
        assert_eq!([6099, 6228].map(|frame| heard.frame(frame)), [[500, 0], [0, 1000]]);
    }
}

#[test]
fn leaving_and_coming_back_make_no_click() {
    let mut rig = Rig::stereo();
    rig.play(&tone(100), Play::new());
    let mut heard = rig.left(1000).split_off(200);
    for places in [0, 1] {
        rig.engine.set_real_voices(places).unwrap();
        heard.extend(rig.left(1000));
    }
    assert!(sharpest_bend(&heard) < 0.005 && peak(&heard[1000..1800]) == 0.0);
}

#[test]
fn a_voice_that_would_be_silent_is_virtual_with_no_limit_set() {
    let mut rig = Rig::stereo();
    let [by_volume, by_stem, heard] = three_voices(&rig);
    by_volume.set_volume(0.0).unwrap();
    by_stem.set_stem_gain(0, 0.0).unwrap();
    let far = Play::new().position([0.0, 0.0, 20.0]).distances(1.0, 10.0).rolloff(Rolloff::Linear);
    let by_distance = rig.play(&steady(&[1000]), far);
    assert_eq!(rig.settle(), [900, 900]);
    assert!(
        [&by_volume, &by_stem, &by_distance].iter().all(|it| it.is_virtual())
            && !heard.is_virtual()
    );
    assert_eq!(rig.engine.stats().real_voices, 1);
    by_distance.set_position([1.0, 0.0, 0.0]).unwrap();
    assert_eq!(rig.settle(), [900, 1900]);
}

#[test]
fn far_sounds_steal_the_near_one_only_until_real_voices_are_set() {
    for is_set in [false, true] {
        let mut rig = Rig::new(Config::new(RATE).voices(4));
        if is_set {
            rig.engine.set_real_voices(4).unwrap();
        }
        let at = |distance: f32| Play::new().position([0.0, 0.0, distance]);
        let near = rig.play(&steady(&[8000]), at(2.0));
        // These are placed after they start, as FMOD's users do.
        let far = [700.0, 900.0, 800.0, 600.0].map(|distance| {
            let voice = rig.play(&steady(&[8000]), Play::new().paused());
            voice.set_position([0.0, 0.0, distance]).and(voice.resume()).map(|()| voice).unwrap()
        });
        rig.run(1000);
        let stolen = if is_set { &far[1] } else { &near };
        assert!(matches!(rig.end_of(stolen), Some(EndReason::Stolen)));
        assert_eq!(rig.engine.voices().len(), 4);
        let farthest = rig.play(&steady(&[1]), at(5000.0));
        assert_eq!(farthest.is_alive(), !is_set);
        rig.run(1);
        assert_eq!(rig.timeline(&farthest) == ["1000 stolen"], is_set);
        assert!(rig.play(&steady(&[1]), at(5000.0).priority(0)).is_alive());
    }
}
