//! What cannot be played is refused by name, and takes nothing else with it.

use fsbplay_engine::{Bank, Config, Engine, Error, OpenOptions, Play, Sound};
use fsbplay_tests::{
    fsb::{Entry, Fsb, flag, mode},
    mpeg::Encoder,
    signal,
};

use crate::{
    rig::{RATE, Rig, noise, raw, sound},
    tracks::song,
};

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, words: &str) {
    let message = result.err().unwrap_or_else(|| panic!("no refusal for {words:?}")).to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

#[test]
fn a_file_that_is_no_bank_is_named_for_what_it_is() {
    let music = signal::music(RATE, 2, 5000, 1);
    let files = [
        (Vec::new(), "empty"),
        (vec![0; 5000], "zeros"),
        ([&b"FSB2"[..], &[1; 100]].concat(), "FSB2"),
        (music.to_wav(), "WAV"),
        (Encoder::mp3(128).encode(&music).bytes(), "MP3"),
        (song(2, 5000).with_tag(100).data, "MP3"),
        (b"Dear diary, this is not a bank. ".repeat(9), "not an FSB bank"),
    ];
    for (file, words) in files {
        assert_refused(OpenOptions::new().banks_only().open_bytes(file), words);
    }
}

#[test]
fn a_bank_cut_anywhere_in_its_header_or_directory_is_refused() {
    let file = noise(100, 1).with_startpoints(&[1]).bank();
    for length in 4..48 + 348 {
        let refusal = Bank::from_bytes(file[..length].to_vec()).err();
        assert!(matches!(refusal, Some(Error::Truncated { .. })), "{length}: {refusal:?}");
        assert_refused(Bank::from_bytes(file[..length].to_vec()), "the file is cut off");
    }
}

#[test]
fn a_track_count_beyond_the_file_or_the_limit_is_refused() {
    let with_count = |count: u32| {
        let mut file = noise(100, 1).bank();
        file[4..8].copy_from_slice(&count.to_le_bytes());
        Bank::from_bytes(file)
    };
    assert_refused(with_count(1_000_000), "track count");
    for count in [1_000_001, u32::MAX] {
        assert!(matches!(with_count(count), Err(Error::Limit { max: 1_000_000, .. })));
    }
}

#[test]
fn a_million_tracks_are_within_the_limit() {
    let track = noise(8, 1);
    let mut file = Fsb::new([track.clone()]).with_flags(flag::BASIC_HEADERS).bytes();
    file.splice(128..128, [8u32, 32].map(u32::to_le_bytes).concat().repeat(999_999));
    file.extend(track.data.repeat(999_999));
    let lengths = [1_000_000u32, 80 + 8 * 999_999, 32_000_000];
    file[4..16].copy_from_slice(&lengths.map(u32::to_le_bytes).concat());
    let last = Bank::from_bytes(file).unwrap().sound(999_999).unwrap();
    assert_eq!(raw(&last, Play::new()), track.decoded);
}

#[test]
fn an_unsupported_or_broken_track_fails_alone() {
    type Harm = fn(&mut Entry);
    let harms: [(Harm, &str); 8] = [
        (|track| track.mode = mode::XMA, "XMA"),
        (|track| track.mode = mode::CELT, "CELT"),
        (|track| track.mode = mode::MPEG, "MPEG"),
        (|track| track.mode = mode::DSP, "coefficients"),
        (|track| track.channels = 0, "channels"),
        (|track| track.channels = 33, "32"),
        (|track| track.rate = 99, "100"),
        (|track| track.rate = 384_001, "384000"),
    ];
    let good = noise(1000, 1);
    for (harm, words) in harms {
        let file = Fsb::new([noise(1000, 2).named("bad").with(harm), good.clone()]).bytes();
        let bank = Bank::from_bytes(file).unwrap();
        assert_eq!(bank.info(0).unwrap().name, "bad");
        assert!(bank.info(0).unwrap().problem.is_some(), "{words}");
        assert_refused(bank.sound(0), words);
        assert_eq!(raw(&bank.sound(1).unwrap(), Play::new()), good.decoded);
    }
}

#[test]
fn a_track_whose_data_is_missing_fails_alone() {
    let tracks = [noise(1000, 1), noise(1000, 2)];
    let mut file = Fsb::new(tracks.clone()).bytes();
    file.truncate(file.len() - 4000);
    let bank = Bank::from_bytes(file).unwrap();
    assert_eq!(raw(&bank.sound(0).unwrap(), Play::new()), tracks[0].decoded);
    assert!(bank.info(1).is_ok() && matches!(bank.sound(1), Err(Error::Truncated { .. })));
}

#[test]
fn what_is_not_there_is_refused_with_what_is() {
    let track = noise(1000, 1).with_startpoints(&[0, 500, 5000]);
    let (bank, engine) = (Bank::from_bytes(track.bank()).unwrap(), Rig::stereo().engine);
    assert_refused(bank.sound(1), "only track 0");
    assert_refused(engine.play(&sound(&track), Play::new().startpoint(3)), "startpoints 0-2");
    assert_refused(engine.play(&sound(&track), Play::new().startpoint(2)), "1000");
    assert_refused(engine.play(&sound(&track), Play::new().seek(1001)), "1000");
    assert_refused(engine.play(&sound(&track), Play::new().stem_gains(&[1.0, 1.0])), "stem");
    assert!(OpenOptions::new().range(9000..9999).open_bytes(track.bank()).is_err());
}

#[test]
fn layers_must_exist_and_share_a_rate() {
    assert!(Sound::layered(&[]).is_err());
    let slow = sound(&noise(10, 1).with(|track| track.rate = 22_050));
    assert_refused(Sound::layered(&[sound(&noise(10, 1)), slow]), "22050");
}

#[test]
fn an_engine_outside_the_limits_is_refused() {
    let usual = || Config::new(RATE);
    for config in
        [Config::new(99), Config::new(384_001), usual().voices(0), usual().voices(usize::MAX)]
    {
        assert!(Engine::new(config).is_err());
    }
}
