//! Waves and streams: their samples, loops, seeks and places in the mix.

use std::f64::consts::FRAC_1_SQRT_2;

use fsbplay_engine::{Bank, Config, Engine, LoopMode, Looping, Play, TrackKind};
use fsbplay_tests::wii::{self, Archive, Coding, Detail, File, Stream, Wave, WaveEntry};
use fsbplay_tests::{Pcm, scratch};

use crate::rig::*;

/// Plays a file straight through, from the middle, and round its loop.
#[track_caller]
fn assert_exact(file: Vec<u8>, wave: &Wave, what: &str) {
    let (sound, pcm, start) = (first_sound(file), &wave.decoded, wave.loop_start.unwrap());
    assert_eq!(sound.info().loop_mode, LoopMode::Forward, "{what}");
    let once = Play::new().looping(Looping::Off);
    raw(&sound, once.clone()).assert_within(0, pcm, what);
    raw(&sound, once.seek(2_999)).assert_within(0, &pcm.cut(2_999..), what);
    let thrice = pcm.clone().then(&pcm.cut(start..).repeat(2));
    raw(&sound, Play::new().looping(Looping::Passes(3))).assert_within(0, &thrice, what);
}

#[test]
fn waves_are_exact_in_every_encoding_loose_and_in_every_version() {
    for (coding, channels) in Coding::ALL.into_iter().flat_map(|coding| [(coding, 1), (coding, 2)])
    {
        let wave = noise(coding, channels, 5_003).looping(1_234);
        assert_exact(wave.rwav(), &wave, &format!("RWAV {coding:?}"));
        assert_exact(wii::rwar(std::slice::from_ref(&wave)), &wave, &format!("RWAR {coding:?}"));
        for minor_version in 0..=4 {
            let mut archive = wave_sound(minor_version, WaveEntry::of(0), wave.clone());
            let waves = [steady(9, &[1]), wave.clone()];
            archive.files[0] =
                wii::rwsd(minor_version.min(3), &[WaveEntry::of(0), WaveEntry::of(1)], &waves);
            archive.sounds[0].detail = Detail::Wave { entry: 1 };
            assert_exact(archive.build(), &wave, &format!("1.{minor_version} {coding:?}"));
        }
    }
}

#[test]
fn streams_are_exact_in_every_encoding_whatever_their_blocks() {
    for coding in Coding::ALL {
        for (channels, block_bytes, skip_bytes) in
            [(1, 1024, 0), (2, 8192, 0), (4, 256, 32), (3, 32, 0)]
        {
            let wave = noise(coding, channels, 20_003).looping(1_234);
            let stream = Stream { block_bytes, skip_bytes, ..wave.clone().stream() };
            assert_exact(stream.rstm(), &wave, &format!("{coding:?} in blocks of {block_bytes}"));
        }
    }
}

#[test]
fn an_end_address_within_a_frames_header_or_beyond_the_data_is_made_sense_of() {
    let wave = noise(Coding::Dsp, 1, 154);
    for (last_address, samples) in [(16 * 5, 69), (16 * 5 + 1, 70), (16 * 500, 154)] {
        let mut file = wave.rwav();
        set_word(&mut file, 0x28 + 8, 0);
        set_word(&mut file, 0x28 + 0x0C, last_address);
        raw(&first_sound(file), Play::new()).assert_within(
            0,
            &wave.decoded.cut(..samples),
            last_address,
        );
    }
}

#[test]
fn a_wave_archive_lists_each_wave_as_a_track() {
    let bank = Bank::from_bytes(wii::rwar(&[steady(10, &[1]), steady(20, &[1, 2])])).unwrap();
    let shape =
        |index| bank.info(index).unwrap().audio.map(|audio| (audio.samples, audio.channels));
    assert_eq!((bank.len(), shape(0), shape(1)), (2, Some((10, 1)), Some((20, 2))));
    assert_eq!(bank.info(1).unwrap().kind, TrackKind::Wave);
}

/// The left and right gains of a steady sound whose full level is 10,000.
fn gains(pcm: &Pcm) -> [f64; 2] {
    [0, 1].map(|side| f64::from(pcm.frame(400)[side]) / 10_000.0)
}

#[test]
fn a_wave_sounds_parameters_become_valid_version_by_version() {
    let entry = WaveEntry { pitch: 2.0, pan: 127, main_send: 64, ..WaveEntry::of(0) };
    let (volume, send) = (100.0 / 127.0, 64.0 / 127.0);
    let expected =
        [(2000, [volume * FRAC_1_SQRT_2; 2]), (1000, [0.0, volume]), (1000, [0.0, volume * send])];
    for (minor_version, (frames, sides)) in (0..).zip(expected) {
        let mut archive = wave_sound(minor_version, entry, steady(2000, &[10_000]));
        archive.sounds[0].volume = 100;
        let heard = mixed(&first_sound(archive.build()), Play::new());
        assert_eq!(heard.frames(), frames);
        assert_near(gains(&heard), sides);
    }
}

#[test]
fn a_wave_sounds_pitch_stops_at_the_limit() {
    let entry = WaveEntry { pitch: 100.0, ..WaveEntry::of(0) };
    let archive = wave_sound(4, entry, steady(1600, &[10_000]));
    assert_eq!(mixed(&first_sound(archive.build()), Play::new()).frames(), 1600 / 16);
}

#[test]
fn a_stereo_wave_sound_follows_its_pan_mode_and_curve() {
    let sides = |pan_mode, pan_curve, pan| {
        let mut archive =
            wave_sound(4, WaveEntry { pan, ..WaveEntry::of(0) }, steady(2000, &[10_000, 5_000]));
        (archive.sounds[0].pan_mode, archive.sounds[0].pan_curve) = (pan_mode, pan_curve);
        gains(&mixed(&first_sound(archive.build()), Play::new()))
    };
    assert_near(sides(0, 0, 64), [1.0, 0.5]);
    assert_near(sides(0, 6, 127), [0.5, 1.0]);
    assert_near(sides(1, 6, 64), [0.5, 0.25]);
    assert_near(sides(1, 7, 127), [0.0, 1.0]);
}

#[test]
fn a_wave_sounds_envelope_shapes_it_and_stopping_starts_the_release() {
    let entry = WaveEntry { envelope: [127, 127, 64, 120, 0], ..WaveEntry::of(0) };
    let sound = first_sound(wave_sound(4, entry, steady(500, &[8192]).looping(0)).build());
    let (engine, mut renderer) = Engine::new(Config::new(RATE)).unwrap();
    let voice = engine.play(&sound, Play::new()).unwrap();
    let sustain = 10f64.powf(-119.0 / 200.0);
    assert_near([Heard(render(&mut renderer, 20 * FRAME)).level(19)], [sustain]);
    voice.stop().unwrap();
    // Release 120 falls by 6 tenths of a dB a frame, and has 785 to go.
    let fade = Heard(render(&mut renderer, 140 * FRAME));
    assert_near([fade.level(30) / fade.level(10)], [10f64.powf(-120.0 / 200.0)]);
    assert!(fade.level(125) > 0.0 && fade.level(135) == 0.0 && voice.is_finished());
}

#[test]
fn only_the_first_two_channels_of_a_wave_sound() {
    let wave = steady(2000, &[10_000, 5_000, 700, 300]);
    for file in [wave.rwav(), wave_sound(4, WaveEntry::of(0), wave).build()] {
        let sound = first_sound(file);
        assert_near(gains(&mixed(&sound, Play::new())), [1.0, 0.5]);
        assert_eq!(raw(&sound, Play::new()).channels, 4);
    }
}

/// Two stereo tracks, the second at volume 64, then a mono one on the right.
fn three_tracks() -> Vec<u8> {
    let tracks = vec![(vec![0, 1], 127, 64), (vec![3, 2], 64, 64), (vec![4], 127, 127)];
    Stream { tracks, ..steady(2000, &[10_000, 5_000, 2_540, 1_270, 100]).stream() }.rstm()
}

#[test]
fn a_streams_tracks_are_stems_with_their_own_channels_volume_and_pan() {
    let sound = first_sound(three_tracks());
    assert_near(gains(&mixed(&sound, Play::new())), [1.064, 0.638]);
    assert_near(gains(&mixed(&sound, Play::new().stem_gains(&[0.0, 1.0, 0.0]))), [0.064, 0.128]);
}

#[test]
fn tracks_beyond_a_streams_channels_are_left_out() {
    let tracks = vec![(vec![0, 1], 127, 64), (vec![2, 3], 127, 64)];
    let sound = first_sound(Stream { tracks, ..steady(2000, &[10_000]).stream() }.rstm());
    assert_near(gains(&mixed(&sound, Play::new())), [FRAC_1_SQRT_2; 2]);
}

#[test]
fn a_stream_sound_plays_the_tracks_of_its_mask_or_else_the_first() {
    for (track_mask, expected) in [(0b001, [1.0, 0.5]), (0b110, [0.064, 0.138]), (0, [1.0, 0.5])] {
        let sound = wii::Sound {
            volume: 64,
            ..wii::Sound::new("STREAM", 0, Detail::Stream { channels: 2, track_mask })
        };
        let archive = Archive::new(4, vec![sound], vec![File::inside(three_tracks())]);
        let heard = mixed(&first_sound(archive.build()), Play::new());
        assert_near(gains(&heard), expected.map(|gain| gain * 64.0 / 127.0));
    }
}

#[test]
fn a_long_stream_is_read_from_the_disk_as_it_plays() {
    let wave = noise(Coding::Pcm16, 2, 2_000_000);
    let path = scratch();
    let file = path.write("long.brstm", wave.clone().stream().rstm());
    let mut sound = None;
    let heap =
        allocation_counter::measure(|| sound = Some(Bank::open(&file).unwrap().sound(0).unwrap()));
    assert!(heap.bytes_max < 1 << 20, "{heap:?} for a file of 8 MB");
    raw(&sound.unwrap(), Play::new().seek(1_900_001)).assert_within(
        0,
        &wave.decoded.cut(1_900_001..),
        "the end",
    );
}
