//! Each codec against its reference, and every seek against the straight decode.

use fastrand::Rng;
use fsbplay_engine::{Bank, Config, Offline, Play, Sound, Speakers};
use fsbplay_tests::{
    Pcm,
    fsb::{Channels, Entry, Fsb, flag},
    mpeg::Encoder,
    program::stdout_of,
    scratch, signal,
};

use crate::{
    rig::{RATE, Rig, drain, raw, sound},
    tracks::{EVERY_CODEC, SAMPLES, mpeg},
};

#[test]
fn every_codec_decodes_to_its_reference_without_a_warning() {
    for (name, track) in &*EVERY_CODEC {
        let sound = sound(track);
        raw(&sound, Play::new()).assert_within(track.tolerance, &track.decoded, name);
        assert_eq!(sound.warnings(), [], "{name}");
    }
}

#[test]
fn a_seek_in_every_codec_equals_the_straight_decode() {
    let block_edges = [14, 28, 64, 576, 1152, 2304, 4096, 16_384].map(|n| [n - 1, n, n + 1]);
    for (name, track) in &*EVERY_CODEC {
        let (sound, mut rng) = (sound(track), Rng::with_seed(1));
        let straight = raw(&sound, Play::new());
        let places = block_edges.into_iter().flatten().chain([1, straight.frames() - 1]);
        for at in places.chain((0..10).map(|_| rng.usize(..SAMPLES))) {
            assert_seek(&sound, &straight, at, name);
        }
    }
}

/// The track is streamed from a file, and the first seek comes before any of it has been read.
fn assert_random_seeks(track: Entry) {
    let (folder, mut rng) = (scratch(), Rng::with_seed(2));
    let straight = raw(&sound(&track), Play::new());
    straight.assert_within(track.tolerance, &track.decoded, "the straight decode");
    let streamed = Bank::open(folder.write("long.fsb", track.bank())).unwrap().sound(0).unwrap();
    for _ in 0..200 {
        assert_seek(&streamed, &straight, rng.usize(..straight.frames()), "a long track");
    }
}

const LONG: usize = 40 * RATE as usize;

#[test]
fn seeks_in_a_long_track_at_160_kbit() {
    assert_random_seeks(mpeg(Encoder::mp3(160), RATE, 2, LONG));
}

#[test]
fn seeks_in_a_long_track_at_32_kbit() {
    assert_random_seeks(mpeg(Encoder::mp3(32), RATE, 2, LONG));
}

#[test]
fn seeks_in_a_long_vbr_track() {
    assert_random_seeks(mpeg(Encoder::vbr(), RATE, 2, LONG));
}

#[test]
fn seeks_in_a_long_track_of_6_channels() {
    assert_random_seeks(mpeg(Encoder::mp3(160), RATE, 6, LONG / 2));
}

/// At this bitrate a frame's bits may lie dozens of frames before it. The reference is FFmpeg,
/// because on a few of these frames mpg123 agrees with neither it nor minimp3.
#[test]
fn seeks_in_a_long_mpeg_2_track_at_8_kbit() {
    let (mut track, folder) = (mpeg(Encoder::mp3(8), 24_000, 2, LONG / 2), scratch());
    folder.write("in.mp3", &track.data);
    let decoded = stdout_of(folder.command("ffmpeg").args(["-i", "in.mp3", "-f", "s16le", "-"]));
    track.decoded = Pcm::from_le_bytes(24_000, 2, &decoded);
    assert_random_seeks(track);
}

#[test]
fn seeks_in_long_tracks_whose_history_never_resets() {
    let music = signal::music(RATE, 2, LONG / 3, 3);
    assert_random_seeks(Entry::dsp(&music, Channels::Interleaved));
    assert_random_seeks(Entry::vag(&music, Channels::Runs));
}

#[track_caller]
fn assert_seek(sound: &Sound, straight: &Pcm, at: usize, name: &str) {
    let expected = straight.cut(at..straight.frames().min(at + 2500));
    let mut rig = Rig::new(Config::new(sound.rate()).speakers(Speakers::Raw(sound.channels())));
    rig.play(sound, Play::new().raw().seek(at as u64));
    rig.run(expected.frames()).assert_within(0, &expected, format!("{name} from {at}"));
}

#[test]
fn decoding_on_every_core_gives_the_very_same_samples() {
    let long = [Encoder::mp3(160), Encoder::mp3(32)].map(|kind| mpeg(kind, RATE, 4, LONG / 3));
    for track in EVERY_CODEC.iter().map(|(_, track)| track).chain(&long) {
        let sound = sound(track);
        let one_core = Config::new(sound.rate());
        let render = |config| drain(Offline::new(&sound, Play::new().seek(777), config).unwrap());
        assert!(render(one_core.clone().decode_on_every_core()) == render(one_core));
    }
}

#[test]
fn mpeg_frames_are_stepped_over_under_every_padding_rule() {
    use flag::{MPEG_PADDED_2 as TWO, MPEG_PADDED_4 as FOUR};
    // At 112 kbit/s a frame has 365 or 366 bytes, so each multiple gives other strides.
    let (mp3, mp2) = (Encoder::mp3(112), Encoder::mp2(112));
    let rules = [
        (&mp3, 2, 0, 1),
        (&mp3, 2, 0, 2),
        (&mp3, 2, TWO, 2),
        (&mp3, 2, TWO | FOUR, 2),
        (&mp3, 1, FOUR, 4),
        (&mp3, 4, 0, 16),
        (&mp3, 3, FOUR, 16),
        (&mp2, 2, TWO, 1),
        (&mp2, 2, FOUR, 1),
    ];
    for (encoder, channels, flags, multiple) in rules {
        let streams = encoder.encode_pairs(&signal::music(RATE, channels, SAMPLES, 4));
        let track = Entry::mpeg_padded(&streams, multiple);
        let file = Fsb::new([track.clone()]).with_flags(flags).bytes();
        let sound = Bank::from_bytes(file).unwrap().sound(0).unwrap();
        let rule = format!("{channels} channels padded to {multiple} under flags {flags:#x}");
        raw(&sound, Play::new()).assert_within(1, &track.decoded, &rule);
        assert_eq!(sound.warnings(), [], "{rule}");
    }
}

#[test]
fn streams_rotate_whatever_their_number_width_and_bitrate() {
    let stream = |kbits, channels, seed| {
        Encoder::mp3(kbits).encode(&signal::music(RATE, channels, 8000, seed))
    };
    let shapes: [Vec<_>; 3] = [
        (0..16).map(|seed| stream(64, 2, seed)).collect(),
        (0..5).map(|seed| stream(64, 1, seed)).collect(),
        vec![stream(320, 2, 0), stream(64, 2, 1), stream(96, 1, 2)],
    ];
    for track in shapes.map(|streams| Entry::mpeg(&streams)) {
        raw(&sound(&track), Play::new()).assert_within(1, &track.decoded, track.channels);
    }
}

#[test]
fn an_incomplete_last_row_of_frames_is_dropped() {
    let track = mpeg(Encoder::mp3(160), RATE, 6, 8000)
        .with(|track| track.data.truncate(*track.frame_offsets.last().unwrap()));
    let whole_rows = track.decoded.cut(..track.decoded.frames() - 1152);
    raw(&sound(&track), Play::new()).assert_within(1, &whole_rows, "a row short");
}

#[test]
fn the_entry_gives_the_length_and_the_rate_whatever_the_data_holds() {
    for (name, track) in &*EVERY_CODEC {
        let sound =
            sound(&track.clone().with(|track| (track.samples, track.rate) = (10_001, 6210)));
        assert_eq!((sound.samples(), sound.rate()), (Some(10_001), 6210), "{name}");
        raw(&sound, Play::new()).assert_within(track.tolerance, &track.decoded.cut(..10_001), name);
    }
}
