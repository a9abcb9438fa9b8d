//! MPEG streamed as FMOD does it.

use std::time::Duration;

use fastrand::Rng;
use fsbplay_engine::{
    Bank, Config, Layout, LoopPoints, Looping, Offline, Play, Position, Resampler, Sound,
    Streaming, When,
};
use fsbplay_tests::fsb::{Entry, Fsb, Version};
use fsbplay_tests::mpeg::{Encoder, Stream};
use fsbplay_tests::program::repository;
use fsbplay_tests::{Pcm, signal};
use serde_json::{Value, from_value};

use crate::block_size::{any_command, any_play, any_sounds};
use crate::damage::harm;
use crate::disk::{on_disk, render_until};
use crate::rig::{RATE, Rig, noise, raw, sound};
use crate::tracks::{SAMPLES, mpeg};

fn fmod() -> Play {
    Play::new().streaming(Streaming::Fmod)
}

/// Frames of one size with no reservoir, which FMOD streams exactly.
fn uniform(channels: usize, samples: usize) -> Entry {
    mpeg(Encoder::mp3(128).no_reservoir(), 48_000, channels, samples)
}

/// At 44,100 Hz the frames have two sizes, so FMOD lands early: here by one frame after 15 s.
fn two_sizes(seconds: usize) -> Entry {
    let second = Encoder::mp3(160).no_reservoir().encode(&signal::music(RATE, 2, 54_000, 3));
    Entry::mpeg(&[Stream::repeat(&second, seconds * RATE as usize / second.samples())])
}

/// The last track of a bank, with a length that is no whole number of frames: FMOD lands a frame
/// late, and the bank ends before the loop does.
fn overrunning() -> Entry {
    let track = uniform(2, 40_000);
    let samples = track.samples - 500;
    track.with(|track| track.samples = samples).with_loop(30_000, samples - 1)
}

#[test]
fn it_gives_fmods_own_samples_from_memory_and_from_a_file() {
    let folder = repository().join("tests/cases/as-fmod");
    let cases: Vec<Value> =
        serde_json::from_slice(&std::fs::read(folder.join("cases.json")).unwrap()).unwrap();
    assert!(cases.len() > 20);
    for case in cases {
        let (file, args) = (case["file"].as_str().unwrap(), case["args"].as_array().unwrap());
        let option = |name: &str| -> Option<u64> {
            let value = args.iter().skip_while(|it| *it != name).nth(1)?;
            value.as_str()?.trim_end_matches("smp").parse().ok()
        };
        let play = fmod().looping(Looping::Passes(option("--loops").unwrap() as u32));
        let play = match option("--seek") {
            Some(sample) => play.seek(sample),
            None => play.startpoint(option("--startpoint").unwrap() as usize),
        };
        let (path, track) = (folder.join(file), option("-t").unwrap() as usize);
        let in_memory =
            Bank::from_bytes(std::fs::read(&path).unwrap()).unwrap().sound(track).unwrap();
        let heard = raw(&in_memory, play.clone());
        assert_eq!(heard.frames(), case["expect"]["frames"], "{file}");
        let probes: Vec<(usize, Vec<i16>)> = from_value(case["expect"]["probes"].clone()).unwrap();
        for (frame, samples) in probes {
            let expected = Pcm { rate: heard.rate, channels: heard.channels, samples };
            heard.cut(frame..=frame).assert_within(5, &expected, format!("{file} at {frame}"));
        }
        let loaded = Bank::open(&path).unwrap().load(track).unwrap();
        raw(&loaded, play).assert_within(0, &heard, format!("{file}, loaded"));
    }
}

#[test]
fn whole_frames_of_one_size_with_no_reservoir_sound_the_same_both_ways() {
    for (seed, track) in (0..).zip([1, 2, 6].map(|channels| uniform(channels, 50_000))) {
        let (rng, sound) = (&mut Rng::with_seed(seed), sound(&track));
        for _ in 0..12 {
            let end = 1152 * rng.u64(3..=u64::from(track.samples) / 1152);
            // A loop that starts inside the first frame hears what the decoder kept of its end.
            let start = [0, rng.u64(1152..end - 1)][rng.usize(..2)];
            let play = Play::new().loop_points(LoopPoints::new(start, end - 1));
            let play = play.looping(Looping::Passes(rng.u32(1..4))).seek(rng.u64(..end));
            let what = format!("{play:?}");
            raw(&sound, play.clone().streaming(Streaming::Fmod)).assert_within(
                0,
                &raw(&sound, play),
                what,
            );
        }
    }
}

/// Commands come on the same frames whatever the blocks.
fn perform(sounds: &[Sound], seed: u64, block: usize) -> (Vec<f32>, Vec<Vec<String>>) {
    let rng = &mut Rng::with_seed(seed);
    let resampler = [Resampler::Sinc, Resampler::Linear][rng.usize(..2)];
    let mut rig = Rig { block, ..Rig::new(Config::new([44_100, 48_000][rng.usize(..2)])) };
    let voices = [(); 3].map(|()| {
        let play = any_play(rng).streaming(Streaming::Fmod).resampler(resampler);
        rig.play(&sounds[rng.usize(..sounds.len())], play.layout(Layout::Stems))
    });
    for _ in 0..10 {
        rig.run(rng.usize(1..4000));
        voices.iter().for_each(|voice| _ = any_command(rng, voice, rig.engine.now()));
    }
    let timelines = voices.iter().map(|voice| rig.timeline(voice)).collect();
    (rig.output, timelines)
}

#[test]
fn the_output_does_not_depend_on_the_block_size() {
    let mut sounds = any_sounds();
    sounds.retain(|sound| sound.info().audio.unwrap().codec.is_mpeg());
    let cut = uniform(2, SAMPLES).with(|track| track.samples = SAMPLES as u32);
    let streamed = on_disk(Fsb::new([two_sizes(20), cut.clone()]).bytes()).0.sound(0).unwrap();
    sounds.extend([
        sound(&cut),
        Sound::layered(&[streamed.clone(), sounds[0].clone()]).unwrap(),
        streamed,
    ]);
    for seed in 0..40 {
        let expected = perform(&sounds, seed, 4096);
        assert!(expected.0.iter().any(|&sample| sample != 0.0), "seed {seed} is silent");
        for block in [3 + seed as usize % 7, Rng::with_seed(seed).usize(60..1200)] {
            assert!(perform(&sounds, seed, block) == expected, "seed {seed}, blocks of {block}");
        }
    }
}

#[test]
fn a_command_that_changes_nothing_changes_no_sample_even_at_a_wrap() {
    let sound = sound(&uniform(2, 30_000).with_loop(5000, 9999));
    let [left_alone, commanded] = [false, true].map(|commands| {
        let mut rig = Rig::stereo();
        let voice = rig.play(&sound, fmod().seek(9000).looping(Looping::Forever));
        for _ in 0..1200 {
            rig.run(7);
            commands.then(|| voice.set_looping(Looping::Forever).unwrap());
        }
        rig.output
    });
    assert!(left_alone == commanded);
}

#[test]
fn events_follow_the_count_when_the_bank_ends_before_the_loop() {
    let track = overrunning();
    let (length, mut rig) = (u64::from(track.samples), Rig::new(Config::new(48_000)));
    let voice = rig.play(&sound(&track), fmod().seek(30_000).looping(Looping::Passes(3)));
    rig.run(100);
    assert_eq!(voice.drift(), 1152);
    rig.run(50_000);
    let (pass, total) = (length + 500 - 1152 - 30_000, 3 * (length - 30_000));
    let expected = [1, 2].map(|wrap| format!("{} loop to 30000", wrap * pass));
    assert_eq!(
        rig.timeline(&voice),
        [&expected[..], &[format!("{total} end at {length}")]].concat()
    );
}

#[test]
fn a_loop_that_gives_no_samples_ends_the_voice() {
    let track = overrunning();
    let (end, mut rig) = (u64::from(track.samples) - 1, Rig::new(Config::new(48_000)));
    let play = fmod().seek(39_000).loop_points(LoopPoints::new(end - 100, end));
    let voice = rig.play(&sound(&track), play.looping(Looping::Forever));
    rig.run(5000);
    assert!(voice.is_finished());
}

#[test]
fn a_seek_past_the_end_of_a_running_loop_is_ignored() {
    let (sound, mut rig) =
        (sound(&uniform(2, 40_000).with_loop(0, 23_039)), Rig::new(Config::new(48_000)));
    let play = fmod().seek(30_000).looping(Looping::Forever);
    assert!(
        play.ignores_start(&sound) && !play.clone().looping(Looping::Off).ignores_start(&sound)
    );
    let voice = rig.play(&sound, play);
    rig.run(100);
    assert!(voice.ignores_seek(23_040) && !voice.ignores_seek(23_039));
    voice.seek(23_040).unwrap();
    rig.run(100);
    assert_eq!(voice.progress().sample, 199);
}

#[test]
fn it_streams_from_a_disk_in_real_time_and_a_live_seek_lands_early() {
    let track = two_sizes(40);
    let sound = on_disk(track.bank()).0.sound(0).unwrap();
    let mut rig = Rig::stereo();
    let voice = rig.play(&sound, fmod().raw());
    render_until(&mut rig, "it begins", |_, _| voice.first_frame().is_some());
    voice.seek(1_500_000).unwrap();
    render_until(&mut rig, "it seeks", |rig, _| !rig.events.is_empty());
    let (from, early) = (rig.events[0].frame as usize, -voice.drift() as usize);
    assert!(early > 0 && early % 1152 == 0, "{early}");
    rig.render(5000);
    let expected = track.decoded.cut(1_500_000 - early..).cut(..5000);
    rig.heard().cut(from..from + 5000).assert_within(1, &expected, "after the seek");
    assert_eq!(rig.engine.stats().starved_frames, 0);
}

#[test]
fn the_way_can_be_switched_at_the_same_place() {
    let (sound, mut rig) = (sound(&two_sizes(40)), Rig::stereo());
    let exact = rig.play(&sound, Play::new().seek(1_500_000));
    rig.run(1000);
    let switched = rig.play(&sound, fmod().continuing(&exact, &sound, Duration::ZERO));
    rig.run(1000);
    assert_eq!((switched.progress().sample, switched.streaming()), (1_501_999, Streaming::Fmod));
    let back =
        rig.play(switched.sound(), Play::new().continuing(&switched, &sound, Duration::ZERO));
    rig.run(1000);
    assert!(switched.drift() < 0 && back.drift() == 0 && back.progress().sample == 1_502_999);
}

#[test]
fn other_codecs_and_banks_that_fmod_refuses_play_exactly() {
    let fsb3 = Fsb::new([two_sizes(20)]).with_version(Version::Fsb31).bytes();
    for (file, is_refused) in [(noise(800_000, 1).bank(), false), (fsb3, true)] {
        let sound = Bank::from_bytes(file).unwrap().sound(0).unwrap();
        assert_eq!(sound.fmod_refusal().is_some(), is_refused);
        let [exact, as_fmod] =
            [Play::new(), fmod()].map(|it| raw(&sound, it.seek(790_000).duration(5000)));
        as_fmod.assert_within(0, &exact, "as FMOD");
    }
}

#[test]
fn damaged_banks_play_to_an_end_through_seeks_and_loops() {
    let tracks = [uniform(2, 25_000), uniform(6, 25_000), mpeg(Encoder::vbr(), 22_050, 1, 25_000)];
    let mut played = 0;
    for seed in 0..1900 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let mut file = Fsb::new([(); 2].map(|()| tracks[rng.usize(..3)].clone())).bytes();
        (0..rng.u8(1..5)).for_each(|_| harm(rng, &mut file));
        let opened = Bank::from_bytes(file).and_then(|bank| bank.sound(rng.usize(..2)));
        let Ok(sound) = opened else { continue };
        let [start, from] = [(); 2].map(|()| rng.u64(..sound.samples().unwrap().clamp(1, 30_000)));
        let play = fmod().loop_points(LoopPoints::new(start, start + rng.u64(300..5000)));
        let play = play.seek(from).looping(Looping::Forever).duration(4000);
        let mut render = Offline::raw(&sound, play).unwrap();
        render.voice().jump(Position::Sample(start), When::At(2000)).unwrap();
        while let Some(block) = render.next_block().unwrap() {
            assert!(block.iter().all(|sample| sample.is_finite()));
        }
        played += 1;
    }
    assert!(played > 1000, "only {played} opened");
}
