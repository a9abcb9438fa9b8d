//! What is particular to Vorbis.

use std::io::Cursor;

use fastrand::Rng;
use fsbplay_engine::{Bank, LoopPoints, Looping, Play, Warning};
use fsbplay_tests::fsb5::vorbis::{Stream, framed};
use fsbplay_tests::fsb5::{Fsb5, words};

use crate::heard;
use crate::rig::{decoded, music, once, open, raw, refusal, render, warnings};

/// Six channels are among FMOD's own cases.
#[test]
fn channels_keep_the_streams_order() {
    for channels in [3, 5, 7, 8] {
        let track = Stream::encode(&music(channels, 9000)).track();
        heard(&open(&track.bank())).assert_within(1, &track.decoded, channels);
    }
}

#[test]
fn layers_multiply_the_stated_channels() {
    let track = Stream::encode(&music(4, 5000)).track();
    let layered = track.clone().with(|it| it.channels = 2).with_chunk(14, words(&[2]));
    assert!(decoded(&layered.bank()) == decoded(&track.bank()));
}

#[test]
fn a_setup_that_is_unknown_or_unfit_is_named_and_fails_alone() {
    let good = Stream::encode(&music(2, 3000)).track();
    let broken = [
        (good.clone().with_chunk(11, words(&[0xABCD, 0])), "CRC 0000abcd"),
        (good.clone().with(|track| track.chunks.clear()), "names no Vorbis setup"),
        (good.clone().with(|track| track.channels = 1), "does not fit Vorbis setup"),
    ];
    for (track, words) in broken {
        let file = Fsb5::new([track, good.clone()]).bytes();
        assert!(refusal(&file).contains(words), "{}", refusal(&file));
        assert!(Bank::from_bytes(file).unwrap().sound(1).is_ok());
    }
}

#[test]
fn packets_end_at_either_mark_and_a_longer_claim_gets_a_warning() {
    let stream = Stream::encode(&music(1, 9000));
    for mark in [[0, 0], [0xFF, 0xFF]] {
        let track = stream.track().with(|track| {
            track.data.extend(mark.into_iter().chain([2; 70_000]));
            track.samples = 90_000;
        });
        let sound = open(&track.bank());
        let length = sound.samples().unwrap();
        assert!((9000..9000 + 1024).contains(&length), "{length}");
        assert!(matches!(warnings(&sound)[..], [Warning::LengthBeyondData { .. }]));
    }
}

#[test]
fn a_streamed_track_seeks_and_loops_as_one_in_memory() {
    let stream = Stream::encode(&music(2, 40_000));
    let track = stream.track().with(|track| {
        track.data = track.data.repeat((600 << 10) / track.data.len());
        track.samples *= (track.data.len() / framed(&stream.packets).len()) as u32;
    });
    let (file, mut rng) = (track.bank(), Rng::with_seed(1));
    let loaded = Bank::from_reader(Cursor::new(file.clone())).unwrap().load(0).unwrap();
    for _ in 0..12 {
        let end = rng.u64(200_000..track.samples.into());
        let points = LoopPoints::new(rng.u64(..end - 100_000), end);
        let play = || Play::new().looping(Looping::Forever).loop_points(points).seek(end - 20_000);
        let streamed = render(&open(&file), play(), 40_000, 500);
        assert!(streamed == render(&loaded, play(), 40_000, 4096), "{points:?}");
    }
}

#[test]
fn a_packet_that_is_not_audio_spoils_only_its_own_block() {
    let mut stream = Stream::encode(&music(1, 30_000));
    let whole = decoded(&stream.track().bank());
    stream.packets[20][0] |= 1;
    let sound = open(&stream.track().bank());
    let found = raw(&sound, once());
    let [Warning::DamagedPackets { packets: 1, sample, .. }] = warnings(&sound)[..] else {
        panic!("{:?}", warnings(&sound));
    };
    let spoiled = Vec::from_iter((0..whole.len()).filter(|&n| found[n] != whole[n]));
    assert!(!spoiled.is_empty());
    assert!(spoiled.iter().all(|&n| (sample..sample + 2048).contains(&(n as u64))));
}

/// libvorbis's own allocations are not counted here: a debug assertion in the engine catches those.
#[test]
fn random_packets_render_without_the_heap_and_seek_exactly() {
    let mut rng = Rng::with_seed(1);
    for channels in [1, 2, 8] {
        let mut stream = Stream::encode(&music(channels, 20_000));
        for _ in 0..10 {
            for packet in &mut stream.packets {
                *packet = (0..rng.usize(1..900)).map(|_| rng.u8(..)).collect();
            }
            let sound = open(&stream.track().bank());
            let length = sound.samples().unwrap() as usize;
            let (whole, seek) = (render(&sound, once(), length, 700), rng.usize(..length));
            assert!(whole.iter().all(|sample| sample.is_finite()));
            let rest = render(&sound, once().seek(seek as u64), length - seek, 333);
            assert!(rest == whole[seek * channels..]);
        }
    }
}
