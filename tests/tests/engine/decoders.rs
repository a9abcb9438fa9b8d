//! The engine's Layer III decoder, with minimp3 as its oracle.

use fastrand::Rng;
use fsbplay_engine::{MpegDecoder, Offline, OpenOptions, Play, Sound, Warning};
use fsbplay_tests::mpeg::{Encoder, Stream};
use fsbplay_tests::program::stdout_of;
use fsbplay_tests::{Pcm, fsb::Entry, fuzz, scratch, signal};

use crate::rig::{RATE, Rig, drain, raw};

const DECODERS: [MpegDecoder; 2] = [MpegDecoder::Auto, MpegDecoder::Minimp3];
const RATES: [u32; 3] = [44_100, 48_000, 32_000];
const KBITS: [u32; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];

fn open(file: &[u8], decoder: MpegDecoder) -> Sound {
    OpenOptions::new().decoder(decoder).open_bytes(file.to_vec()).unwrap().sound(0).unwrap()
}

#[track_caller]
fn assert_decoders_agree(file: &[u8], what: &str) {
    let [ours, oracle] = DECODERS.map(|decoder| {
        let sound = open(file, decoder);
        let samples = drain(Offline::raw(&sound, Play::new()).unwrap());
        assert!(sound.warnings().is_empty(), "{what}: {:?}", sound.warnings());
        Vec::from_iter(samples.iter().map(|sample| sample * 32_768.0))
    });
    assert_eq!(ours.len(), oracle.len(), "{what}");
    assert!(oracle.iter().any(|step| step.abs() > 100.0), "{what} is silent");
    assert!(oracle.iter().all(|step| step.fract() == 0.0), "{what}: minimp3 gives 16 bits");
    assert!(ours.iter().any(|step| step.fract() != 0.0), "{what}: the engine's gives floats");
    for (at, (ours, oracle)) in ours.into_iter().zip(oracle).enumerate() {
        // minimp3's scalar code rounds to 0 all the way down to -1.5 steps.
        let is_rounded_up = oracle == 0.0 && (-1.51..0.0).contains(&ours);
        assert!((ours - oracle).abs() < 0.6 || is_rounded_up, "{what}: {ours}, {oracle} at {at}");
    }
}

/// Music or noise, up to so loud that it clips, with channels that are more or less alike.
fn any_signal(rng: &mut Rng, rate: u32, channels: usize) -> Pcm {
    let source = [signal::music, signal::music, signal::noise][rng.usize(..3)];
    let (source, gain, width) = (source(rate, 2, 9_000, rng.u64(..)), rng.f32(), rng.f32());
    Pcm::from_fn(rate, channels, source.frames(), |n, channel| {
        let [mid, side] = [0, 1].map(|part| f32::from(source.frame(n)[part]));
        ((mid + side * width * [1.0, -1.0][channel]) * (0.5 + 8.0 * gain * gain)) as i16
    })
}

#[test]
fn they_agree_on_what_lame_makes_at_every_rate_bitrate_and_mode() {
    let (folder, rng) = (scratch(), &mut Rng::with_seed(1));
    let bitrates = KBITS.map(|kbits| format!("-b{kbits}"));
    for rate in RATES {
        for bitrate in bitrates.iter().map(String::as_str).chain(["-V0", "-V5", "-V9"]) {
            // Mono, stereo, joint stereo, forced mid and side, and dual channel.
            for mode in ["m", "s", "j", "f", "d"] {
                folder.write("in.wav", any_signal(rng, rate, 2).to_wav());
                let mut lame = folder.command("lame");
                lame.args(["--quiet", "-t", "-q7", bitrate, "-m", mode, "--resample"]);
                lame.arg((f64::from(rate) / 1000.0).to_string());
                lame.args(["-p", "--nores"].into_iter().filter(|_| rng.u8(..3) == 0));
                let file = stdout_of(lame.args(["in.wav", "-"]));
                assert_decoders_agree(&file, &format!("{lame:?}"));
            }
        }
    }
}

#[test]
fn they_agree_on_what_ffmpeg_makes_at_every_rate_bitrate_and_mode() {
    let (folder, rng) = (scratch(), &mut Rng::with_seed(2));
    let modes = ["-joint_stereo 1", "-joint_stereo 0 -abr 1", "-reservoir 0"];
    let outputs = modes.map(|mode| KBITS.map(|kbits| format!("-b:a {kbits}k {mode}"))).concat();
    for (rate, channels) in RATES.into_iter().flat_map(|rate| [(rate, 1), (rate, 2)]) {
        folder.write("in.wav", any_signal(rng, rate, channels).to_wav());
        let mut ffmpeg = folder.command("ffmpeg");
        ffmpeg.args(["-y", "-i", "in.wav"]);
        for (number, options) in outputs.iter().enumerate() {
            ffmpeg.args(options.split(' ')).arg(format!("{number}.mp3"));
        }
        stdout_of(&mut ffmpeg);
        for (number, options) in outputs.iter().enumerate() {
            let what = format!("{channels} channels at {rate} Hz with {options}");
            assert_decoders_agree(&folder.read(format!("{number}.mp3")), &what);
        }
    }
}

/// A frame at 320 kbit/s with random side information. Its main data is noise, since any bits are
/// valid Huffman codes. `mode` is the header's last byte.
fn random_frame(rng: &mut Rng, rate: usize, mode: u8, blocks: [u32; 2], is_mixed: bool) -> Vec<u8> {
    const LINBITS: [u32; 16] = [1, 2, 3, 4, 6, 8, 10, 13, 4, 5, 6, 7, 8, 9, 11, 13];
    let channels = if mode >> 6 == 3 { 1 } else { 2 };
    let mut fields = vec![(0xFF_FBE0 | (rate as u32) << 2, 24), (mode.into(), 8), (0, 9)];
    fields.push((rng.u32(..), if channels == 1 { 9 } else { 11 }));
    for block_type in blocks.into_iter().flat_map(|block_type| vec![block_type; channels]) {
        let (pairs, tables) = (rng.u32(..34), [(); 3].map(|()| rng.u32(..32)));
        let linbits = tables.map(|it| it.checked_sub(16).map_or(0, |it| LINBITS[it as usize]));
        let gain = 172 - 16 * linbits.iter().max().unwrap().saturating_sub(4) / 3;
        // Enough bits for the longest scale factors and pairs. The rest make quads.
        fields.extend([(126 + 47 * pairs, 12), (pairs, 9), (gain, 8), (rng.u32(..), 4)]);
        match block_type {
            0 => fields.push((0, 1)),
            _ => fields.extend([(1, 1), (block_type, 2), (is_mixed.into(), 1)]),
        }
        fields.extend([(tables[0], 5), (tables[1], 5)]);
        match block_type {
            0 => fields.extend([(tables[2], 5), (rng.u32(..8), 4), (rng.u32(..), 3)]),
            _ => fields.push((rng.u32(..), 9)),
        }
        fields.push((rng.u32(..), 3));
    }
    let bits =
        fields.iter().flat_map(|&(value, bits)| (0..bits).rev().map(move |n| value >> n & 1));
    let bits = Vec::from_iter(bits);
    let head = bits.chunks(8).map(|bits| bits.iter().fold(0, |byte, &bit| byte << 1 | bit as u8));
    let bytes = 144 * 320_000 / RATES[rate] as usize;
    head.chain(std::iter::repeat_with(|| rng.u8(..))).take(bytes).collect()
}

/// No encoder at hand writes mixed blocks or intensity stereo, or uses every Huffman code.
#[test]
fn they_agree_on_random_frames_with_every_table_block_type_and_stereo_mode() {
    let rng = &mut Rng::with_seed(3);
    // Mono, stereo, mid and side, intensity, and both. On mixed blocks with intensity stereo
    // minimp3 departs from the standard, so that has a unit test.
    let modes = [0xC0, 0x00, 0x60].into_iter().flat_map(|mode| [(mode, false), (mode, true)]);
    for (mode, is_mixed) in modes.chain([(0x50, false), (0x70, false)]) {
        for (rate, &rate_hz) in RATES.iter().enumerate() {
            let mut block_type = 0;
            let frames = Vec::from_iter((0..60).map(|_| {
                let blocks = [(); 2].map(|()| {
                    // Only after a start block or a short one may a short or a stop block come.
                    block_type = rng.u32(..2) + if matches!(block_type, 1 | 2) { 2 } else { 0 };
                    block_type
                });
                random_frame(rng, rate, mode, blocks, is_mixed)
            }));
            let what = format!("mode {mode:#x} at {rate_hz} Hz, mixed: {is_mixed}");
            assert_decoders_agree(&frames.concat(), &what);
        }
    }
}

#[test]
fn intensity_stereo_between_unlike_blocks_is_no_damage() {
    // For dual channel, LAME chooses each channel's block type on its own.
    let folder = scratch();
    folder.write("in.wav", signal::music(RATE, 2, 60_000, 1).to_wav());
    let file = stdout_of(folder.command("lame").args("--quiet -t -b160 -md in.wav -".split(' ')));
    let mut stream = Stream::split(&file);
    stream.frames.iter_mut().for_each(|frame| frame[3] = 0x50);
    assert_decoders_agree(&stream.bytes(), "dual channel, marked as intensity stereo");
}

#[test]
fn an_empty_granule_may_name_scale_factors_and_pairs_that_take_no_bits() {
    let mut stream = Encoder::mp3(128).no_reservoir().encode(&signal::music(RATE, 2, 9_000, 1));
    // The last granule: no bits, 20 pairs, scale factors of 74 bits, and table 0 throughout.
    stream.set_bits(4, 229, "000000000000 000010100 10000000 1111 0 000000000000000");
    assert_decoders_agree(&stream.bytes(), "an empty granule");
}

#[test]
fn a_frame_whose_codes_run_past_its_data_is_silent_and_the_rest_is_unharmed() {
    for (rate, kbits) in [(RATE, 128), (22_050, 64)] {
        let clean = Encoder::mp3(kbits).encode(&signal::music(rate, 2, 30_000, 1));
        let banks =
            [clean.clone(), clean.clone().with_overrun(12)].map(|it| Entry::mpeg(&[it]).bank());
        let (start, end) = (12 * clean.frame_samples, 13 * clean.frame_samples);
        for decoder in DECODERS {
            let [intact, damaged] = banks.each_ref().map(|bank| open(bank, decoder));
            let [expected, heard] = [&intact, &damaged].map(|sound| raw(sound, Play::new()));
            assert_eq!(heard.cut(..start), expected.cut(..start));
            assert_eq!(heard.cut(start..end), signal::constant(rate, end - start, &[0, 0]));
            assert_eq!(heard.cut(end + 1152..), expected.cut(end + 1152..));
            let warnings = damaged.warnings();
            let first = start as u64;
            assert!(
                matches!(warnings[..], [(0, Warning::DamagedFrames { frames: 1, sample, .. })] if sample == first),
                "{warnings:?}"
            );
        }
    }
}

#[test]
fn window_shapes_that_do_not_fit_overlap_as_in_mpg123() {
    let mut stream = Encoder::mp3(160).no_reservoir().encode(&signal::music(RATE, 2, 60_000, 1));
    Rng::with_seed(5).shuffle(&mut stream.frames);
    let [ours, minimp3] = DECODERS.map(|it| raw(&open(&stream.bytes(), it), Play::new()));
    ours.assert_within(1, &stream.decode(), "shuffled frames");
    assert!(ours.to_f32().iter().zip(minimp3.to_f32()).any(|(a, b)| (a - b).abs() > 0.001));
}

#[test]
fn a_seek_is_exact_where_stereo_resumes_after_mono() {
    let encode = |channels| {
        Encoder::mp3(128).no_reservoir().encode(&signal::noise(RATE, channels, 9_000, 1))
    };
    let (stereo, mono) = (encode(2), encode(1));
    let frames = [&stereo.frames[..5], &mono.frames[..5], &stereo.frames[..5]].concat();
    let file = Stream { frames, ..stereo }.bytes();
    for sound in DECODERS.map(|decoder| open(&file, decoder)) {
        let straight = raw(&sound, Play::new());
        for start in (8..12).map(|frame| frame * 1152) {
            raw(&sound, Play::new().seek(start as u64)).assert_within(
                0,
                &straight.cut(start..),
                start,
            );
        }
    }
}

#[test]
fn damaged_frames_give_bounded_samples_and_exact_seeks() {
    let rng = &mut Rng::with_seed(4);
    for seed in fuzz::seeds("mpeg") {
        for _ in 0..20 {
            let mut bytes = seed.clone();
            (0..rng.u8(1..40)).for_each(|_| bytes[rng.usize(1..seed.len())] ^= 1 << rng.u8(..8));
            fuzz::run("mpeg", &bytes);
        }
    }
}

#[test]
fn the_first_frame_that_a_thread_decodes_needs_no_heap() {
    let file = Encoder::mp3(128).encode(&signal::music(RATE, 2, 9_000, 1)).bytes();
    for sound in DECODERS.map(|decoder| open(&file, decoder)) {
        let mut rig = Rig::stereo();
        rig.play(&sound, Play::new());
        let heard = std::thread::spawn(move || rig.render(8_000)).join().unwrap();
        assert!(heard.cut(6_000..).largest_step() > 10);
    }
}
