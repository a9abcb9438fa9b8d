//! Builders' mistakes: the audio is recovered, and one typed warning names the cause.

use fastrand::Rng;
use fsbplay_engine::{Bank, Looping, Play, Sound, Warning};
use fsbplay_tests::{
    Pcm,
    fsb::{DirectoryPadding, Entry, Fsb, Version, flag, mode},
    mpeg::Encoder,
    scratch, signal,
};

use crate::{
    rig::{RATE, noise, raw, sound},
    tracks::{EVERY_CODEC, mpeg, song},
};

/// What track 0 sounds like, and its only warning.
#[track_caller]
fn recovered(file: Vec<u8>) -> (Pcm, Warning) {
    let sound = Bank::from_bytes(file).unwrap().sound(0).unwrap();
    let heard = raw(&sound, Play::new());
    sound.scan().unwrap();
    assert_eq!(sound.samples(), Some(heard.frames() as u64));
    match &sound.warnings()[..] {
        [(0, warning)] => (heard, warning.clone()),
        others => panic!("not one warning: {others:?}"),
    }
}

#[test]
fn wrong_frame_padding() {
    use flag::{MPEG_PADDED_2 as TWO, MPEG_PADDED_4 as FOUR};
    let mistakes = [
        (2, TWO, 2, 1),
        (2, TWO, 2, 4),
        (2, FOUR, 4, 2),
        (1, TWO, 2, 16),
        (6, TWO, 16, 2),
        (4, 0, 16, 1),
    ];
    for (channels, flags, right, wrong) in mistakes {
        let streams = Encoder::mp3(160).encode_pairs(&signal::music(RATE, channels, 30_000, 1));
        let track = Entry::mpeg_padded(&streams, wrong);
        let (heard, warning) = recovered(Fsb::new([track.clone()]).with_flags(flags).bytes());
        let Warning::FramePadding { stated, found, .. } = warning else { panic!("{warning}") };
        heard.assert_within(1, &track.decoded, &warning);
        // Frames of 522 and 523 bytes come out the same under 2 and 4 only half of the time.
        assert_eq!((stated, found), (right, wrong));
    }
}

#[test]
fn a_tag_before_the_frames_even_one_with_a_picture_in_it() {
    for (channels, tag_bytes) in [(2, 45), (6, 128), (2, 300_001)] {
        let track = song(channels, 10_000).with_tag(tag_bytes);
        let (heard, warning) = recovered(track.bank());
        heard.assert_within(1, &track.decoded, &warning);
        assert!(matches!(warning, Warning::Id3Tag { bytes, .. } if bytes == tag_bytes as u64));
    }
}

#[test]
fn a_tag_before_each_stream() {
    let track = song(6, 10_000).with_tag_on_each(3, 700);
    let (heard, warning) = recovered(track.bank());
    heard.assert_within(1, &track.decoded, &warning);
    assert!(matches!(warning, Warning::Id3Tag { bytes: 2100, .. }));
}

#[test]
fn zeros_the_size_of_a_frame_are_that_frame_only_if_the_track_lacks_one() {
    for channels in [2, 6] {
        let track = song(channels, 20_000);
        let stride = track.frame_offsets[1];
        let wiped = track.clone().with(|it| it.data[..stride].fill(0));
        assert_only_frame_lost(&wiped, 0, channels / 2, &format!("{channels} channels"));
        let led = sound(&track.clone().with(|it| drop(it.data.splice(..0, vec![0; stride]))));
        raw(&led, Play::new()).assert_within(1, &track.decoded, channels);
        assert_eq!(led.warnings(), []);
    }
}

#[test]
fn zeros_before_the_frames_and_spare_bytes_after_them_are_no_mistake() {
    let track = song(2, 10_000).with(|t| t.data = [&[0; 77][..], &t.data, &[0xFF; 31]].concat());
    let sound = sound(&track);
    raw(&sound, Play::new()).assert_within(1, &track.decoded, "padded");
    assert_eq!(sound.warnings(), []);
}

#[test]
fn a_directory_length_without_its_padding() {
    for track in [song(2, 10_000), noise(1000, 1)].map(|track| track.with_startpoints(&[1])) {
        let fsb = Fsb::new([track.clone()]).with_directory_padding(DirectoryPadding::Uncounted);
        let (heard, warning) = recovered(fsb.bytes());
        heard.assert_within(track.tolerance, &track.decoded, &warning);
        assert!(matches!(warning, Warning::DirectoryPadding { stated: 396, found: 416, .. }));
    }
}

#[test]
fn a_length_beyond_the_data_in_every_codec() {
    for (name, track) in &*EVERY_CODEC {
        let wrong = track.clone().with(|track| track.samples *= 3);
        let (heard, warning) = recovered(Fsb::new([wrong, noise(99_999, 1)]).bytes());
        let samples = track.decoded.frames();
        heard.cut(..samples).assert_within(track.tolerance, &track.decoded, name);
        assert!(heard.frames() < samples + 64, "{name}: more than the last block's filling");
        assert!(matches!(warning, Warning::LengthBeyondData { .. }), "{name}: {warning}");
    }
}

#[test]
fn a_track_that_claims_too_much_loops_at_the_end_of_what_is_there() {
    let right = song(6, 200_000).with_loop(5000, u32::MAX);
    let wrong = right.clone().with(|track| track.samples *= 3);
    let [right, wrong] =
        [right, wrong].map(|t| raw(&sound(&t), Play::new().looping(Looping::Passes(2))));
    wrong.assert_within(0, &right, "two passes");
}

#[test]
fn a_cut_off_file_in_every_codec() {
    let interleaved = EVERY_CODEC.iter().filter(|(_, t)| t.bank_flags & flag::NOT_INTERLEAVED == 0);
    for (name, track) in interleaved {
        let mut file = track.bank();
        file.truncate(file.len() - track.data.len() / 2);
        let (heard, warning) = recovered(file);
        heard.assert_within(track.tolerance, &track.decoded.cut(..heard.frames()), name);
        assert!(heard.frames().abs_diff(track.decoded.frames() / 2) < 2500, "{name}: {heard:?}");
        assert!(matches!(warning, Warning::Truncated { .. }), "{name}: {warning}");
    }
}

#[test]
fn a_damaged_frame_is_silent_with_the_other_stems_and_the_later_audio_in_place() {
    let songs = [song(2, 20_000), song(6, 20_000)];
    let rows = [0, 1, 2, 11];
    for (song, row, stream) in songs.iter().flat_map(|song| {
        rows.into_iter()
            .flat_map(move |row| (0..song.channels as usize / 2).map(move |s| (song, row, s)))
    }) {
        let channels = song.channels as usize;
        let track = song.clone().with_damaged_frame(row * channels / 2 + stream);
        let (heard, warning) = recovered(track.bank());
        let what = format!("row {row} of stream {stream} in {channels} channels");
        let Warning::DamagedFrames { frames: 1, stream: named, sample, .. } = warning else {
            panic!("{what}: {warning}")
        };
        assert_eq!((named, sample), (stream, row as u64 * 1152), "{what}");

        // The frames after it may have kept bits in it, and each overlaps the next.
        let (lost, whole_again) = (row * 1152, (row + 5) * 1152);
        for other in 0..channels / 2 {
            let [heard, right] =
                [&heard, &track.decoded].map(|pcm| pcm.pick(&[2 * other, 2 * other + 1]));
            if other == stream {
                heard.cut(..lost).assert_within(1, &right.cut(..lost), &what);
                assert_eq!(heard.cut(lost..lost + 1152).trimmed().frames(), 0, "{what}");
                heard.cut(whole_again..).assert_within(1, &right.cut(whole_again..), &what);
            } else {
                heard.assert_within(1, &right, &what);
            }
        }
    }
}

/// Requires a warning of the frame at `index` alone, and all audio in its place 10 rows later.
#[track_caller]
fn assert_only_frame_lost(track: &Entry, index: usize, streams: usize, what: &str) {
    let (heard, warning) = recovered(track.bank());
    let Warning::DamagedFrames { frames: 1, stream, sample, .. } = warning else {
        panic!("{what}: {warning}")
    };
    let row = index / streams;
    assert_eq!((stream, sample), (index % streams, row as u64 * 1152), "{what}");
    let later = (row + 10) * 1152;
    heard.cut(later..).assert_within(1, &track.decoded.cut(later..), what);
}

/// At 160 kbit/s one of the bits doubles the frame's size, so that it ends where the next does.
#[test]
fn a_flipped_bit_of_version_layer_bitrate_rate_or_channels_costs_one_frame() {
    let stream = |(kbits, channels): (u32, usize)| {
        Encoder::mp3(kbits).encode(&signal::music(RATE, channels, 20_000, kbits.into()))
    };
    let shapes: [&[_]; 4] = [
        &[(160, 2)],
        &[(160, 2); 3],
        &[(160, 2), (160, 1), (160, 2)],
        &[(320, 2), (64, 2), (128, 1)],
    ];
    for shape in shapes {
        let track = Entry::mpeg(&Vec::from_iter(shape.iter().copied().map(stream)));
        let bits =
            [(1, 0x18), (1, 0x06), (2, 0xFC), (3, 0x80)].into_iter().flat_map(|(byte, mask)| {
                (0..8).map(move |bit| (byte, mask & 1 << bit)).filter(|&(_, bit)| bit != 0)
            });
        for (byte, bit) in bits {
            for index in 0..2 * shape.len() + 1 {
                let flipped =
                    track.clone().with(|it| it.data[it.frame_offsets[index] + byte] ^= bit);
                let what = format!("{shape:?}: bit {bit:#x} of byte {byte} of frame {index}");
                assert_only_frame_lost(&flipped, index, shape.len(), &what);
            }
        }
    }
}

#[test]
fn a_damaged_frame_of_any_size_in_variable_bitrate_stems_is_one_frame() {
    let track = mpeg(Encoder::vbr(), RATE, 6, 40_000);
    for index in 3..60 {
        let damaged = track.clone().with_damaged_frame(index);
        assert_only_frame_lost(&damaged, index, 3, &format!("frame {index}"));
    }
}

#[test]
fn a_mono_stream_where_a_pair_should_be_sounds_on_both_its_sides() {
    let stream = |channels| Encoder::mp3(160).encode(&signal::music(RATE, channels, 20_000, 1));
    let track = Entry::mpeg(&[2, 1, 2].map(stream)).with(|it| it.channels = 6);
    let (heard, warning) = recovered(track.bank());
    heard.assert_within(1, &track.decoded.pick(&[0, 1, 2, 2, 3, 4]), &warning);
    assert!(matches!(warning, Warning::Channels { stated: 6, found: 5, .. }));
}

/// As a bad sector does it: the damage begins and ends anywhere, and may span all the streams.
#[test]
fn after_a_stretch_of_zeros_or_garbage_every_stream_is_back_in_its_place() {
    let mixed_bitrates = [(320, 1), (64, 2), (128, 3)]
        .map(|(kbits, seed)| Encoder::mp3(kbits).encode(&signal::music(RATE, 2, 60_000, seed)));
    let mp2 = mpeg(Encoder::mp2(192), RATE, 2, 60_000);
    let tracks = [song(2, 60_000), song(6, 60_000), Entry::mpeg(&mixed_bitrates), mp2];
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut track = tracks[seed as usize % tracks.len()].clone();
        let (start, mask) = (rng.usize(1600..track.data.len() / 3), [0, 0xFF][rng.usize(..2)]);
        track.data[start..][..rng.usize(1..4096)].fill_with(|| rng.u8(..) & mask);
        let heard = raw(&sound(&track), Play::new());
        let what = format!("seed {seed}");
        heard.cut(45_000..).assert_within(1, &track.decoded.cut(45_000..), what);
    }
}

#[test]
fn a_length_that_is_too_long_by_a_hair_is_found_in_time_for_the_wrap() {
    let right = song(2, 600_000).with_loop(5000, u32::MAX);
    let wrong = right.clone().with(|track| track.samples += 1500);
    let play = Play::new().looping(Looping::Passes(2)).seek(590_000).end_fade(3000);
    let folder = scratch();
    let streamed = Bank::open(folder.write("bank.fsb", wrong.bank())).unwrap().sound(0).unwrap();
    for (wrong, from) in [(sound(&wrong), "memory"), (streamed, "a file")] {
        raw(&wrong, play.clone()).assert_within(0, &raw(&sound(&right), play.clone()), from);
    }
}

#[test]
fn a_seek_near_a_damaged_frame_equals_the_straight_decode() {
    let sound: Sound = sound(&song(4, 40_000).with_damaged_frame(20).with_damaged_frame(25));
    let straight = raw(&sound, Play::new());
    for at in (9000..22_000).step_by(500) {
        raw(&sound, Play::new().seek(at as u64)).assert_within(0, &straight.cut(at..), at);
    }
}

#[test]
fn a_first_frame_without_its_reservoir_is_silence_and_shifts_nothing() {
    let mut stream = Encoder::mp3(160).encode(&signal::music(RATE, 2, 30_000, 2));
    let whole = stream.decode();
    stream.frames.drain(..5);
    let heard = raw(&sound(&Entry::mpeg(&[stream])), Play::new());
    assert_eq!(heard.cut(..1152).trimmed().frames(), 0);
    heard.cut(4 * 1152..).assert_within(1, &whole.cut(9 * 1152..), "the rest");
}

#[test]
fn bytes_behind_the_last_bank_that_are_no_bank() {
    let (track, other) = (noise(100, 1), noise(100, 2).bank());
    for tail in [&b"a signature"[..], b"\0\0\0x", b"FSB5 and so on", &other[..60]] {
        let (heard, warning) = recovered([&track.bank(), tail].concat());
        heard.assert_within(0, &track.decoded, "the bank");
        let Warning::TrailingBytes { start, bytes, .. } = warning else { panic!("{warning}") };
        assert_eq!((start as usize, bytes as usize), (track.bank().len(), tail.len()));
    }
}

#[test]
fn a_directory_length_without_its_padding_in_a_bank_that_another_follows() {
    let tracks = [noise(1024, 1), noise(1024, 2)];
    let first = Fsb::new(tracks.clone()).with_directory_padding(DirectoryPadding::Uncounted);
    for zeros in [0, 100] {
        let file = [first.bytes(), vec![0; zeros], noise(5, 3).bank()].concat();
        assert_eq!(Bank::from_bytes(file.clone()).unwrap().len(), 3);
        let (heard, warning) = recovered(file);
        heard.assert_within(0, &tracks[0].decoded, zeros);
        assert!(matches!(warning, Warning::DirectoryPadding { .. }), "{warning}");
    }
}

#[test]
fn a_blank_fsb3_track_is_silence_of_its_stated_length() {
    const LAYER_2: u32 = 0x4_0000;
    let layer_2 = mode::MPEG | LAYER_2;
    for (codec, rate, channels) in [
        (mode::MPEG, 44_100, 2),
        (mode::MPEG, 6_210, 1),
        (layer_2, 24_000, 2),
        (mode::MPEG, 48_000, 5),
    ] {
        let silence = Pcm::from_fn(rate, channels, 50_001, |_, _| 0);
        let bank = Fsb::new([Entry::new(codec, vec![0; 999], silence.clone())]);
        let (heard, warning) = recovered(bank.clone().with_version(Version::Fsb31).bytes());
        heard.assert_within(0, &silence, rate);
        assert_eq!(warning, Warning::BlankTrack);
        let refusal = Bank::from_bytes(bank.bytes()).unwrap().sound(0).unwrap_err();
        assert!(refusal.to_string().contains("no MPEG frames"), "FSB4: {refusal}");
    }
}
