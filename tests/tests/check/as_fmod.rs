//! The findings on FMOD's seeks and wraps.

use std::sync::LazyLock;

use fastrand::Rng;
use fsbplay_engine::check::{Checker, Finding, Level, Report, Rule};
use fsbplay_engine::{Bank, Looping, Offline, Play, Streaming};
use fsbplay_tests::fsb::{Entry, Fsb, flag, mode};
use fsbplay_tests::mpeg::{Encoder, Stream};
use fsbplay_tests::program::repository;
use fsbplay_tests::song::{self, streams};
use fsbplay_tests::{scratch, signal};

use crate::plain_streams;

fn stream(encoder: Encoder, rate: u32, channels: usize) -> Stream {
    encoder.encode(&signal::noise(rate, channels, 26_000, 5))
}

/// Frames of 522 and 523 bytes, among which FMOD's guess at a byte falls a frame late.
fn two_sizes() -> Entry {
    static STREAM: LazyLock<Stream> =
        LazyLock::new(|| stream(Encoder::mp3(160).no_reservoir(), 44_100, 2));
    Entry::mpeg(std::slice::from_ref(&STREAM)).with(|it| it.data.extend([0; 64]))
}

fn looping_from(track: Entry, start: u32) -> Entry {
    let end = track.samples - 1;
    track.with_loop(start, end).with_mode(mode::LOOP_FORWARD)
}

fn report(file: Vec<u8>) -> Report {
    Checker::new().check(&Bank::from_bytes(file).unwrap()).unwrap()
}

fn on_fmod(report: Report) -> Vec<Finding> {
    let rules = [Rule::FmodLoop, Rule::FmodSeek, Rule::LoopFrame];
    report.findings.into_iter().filter(|it| rules.contains(&it.rule)).collect()
}

fn case(name: &str) -> Vec<u8> {
    std::fs::read(repository().join("tests/cases/as-fmod").join(name)).unwrap()
}

#[test]
fn a_missed_wrap_gives_its_samples_and_a_command_that_plays_it() {
    let folder = scratch();
    folder.write("it's.fsb", looping_from(two_sizes(), 12_000).bank());
    let ran = folder.fsbplay("check it's.fsb --json --report page.html").succeeded().json();
    let findings = ran["banks"][0]["findings"].as_array().unwrap();
    let finding = findings.iter().find(|it| it["id"] == "fmod-loop").unwrap();
    let text = finding.to_string();
    assert!(text.contains("sample 13152, 1152 samples from") && text.contains("late"), "{text}");
    assert!(text.contains("a pass is 1152 samples short") && finding["mendable"] == true, "{text}");
    let effect = finding["effect"].as_str().unwrap();
    assert!(effect.ends_with(r"`fsbplay 'it'\''s.fsb' --as fmod --loop`"), "{effect}");
    assert_eq!(ran["banks"][0]["tracks"][0]["fmod_drift"], 1152);
    let page = String::from_utf8(folder.read("page.html")).unwrap();
    assert!(page.contains("As FMOD: <b>1152 samples late"));
}

#[test]
fn the_picture_of_fmods_seam_has_the_samples_that_fmod_plays() {
    let track = looping_from(two_sizes(), 12_000);
    let report = Checker::new().pictures(1).check(&Bank::from_bytes(track.bank()).unwrap());
    let stem = report.unwrap().tracks.remove(0).stems.remove(0);
    for (close_up, resumed) in [(stem.close_up, 12_000), (stem.fmod_close_up, 13_152)] {
        let close_up = close_up.unwrap();
        for (drawn, sample) in
            [(close_up.wrap + 10, resumed + 10), (0, track.samples as usize - close_up.wrap)]
        {
            let expected = f32::from(track.decoded.frame(sample)[0]);
            assert!((close_up.channels[0][drawn] * 32_768.0 - expected).abs() < 2.0, "{sample}");
        }
    }
}

#[test]
fn stems_that_rotate_at_the_wrap_are_a_fault_though_they_are_in_time() {
    let checker = Checker::new().loop_every_track();
    let bank = Bank::from_bytes(case("eight_loop_rotates.fsb")).unwrap();
    let [finding] = &on_fmod(checker.check(&bank).unwrap())[..] else { panic!() };
    assert!(finding.rule == Rule::FmodLoop && finding.message.contains("change places"));
}

#[test]
fn one_cause_gives_one_finding_and_a_short_track_none() {
    let rules =
        |track: Entry| Vec::from_iter(on_fmod(report(track.bank())).iter().map(|it| it.rule));
    let late = looping_from(two_sizes(), 12_000);
    assert_eq!(rules(late.clone()), [Rule::FmodLoop]);
    assert_eq!(rules(late.clone().with_loop(12_000, 20_000)), [Rule::LoopFrame]);
    assert_eq!(rules(late.clone().with_tag(3000)), []);
    assert_eq!(rules(late.clone().with(|it| it.samples *= 3)), []);
    assert_eq!(rules(late.clone().with(|it| it.mode ^= mode::LOOP_FORWARD | mode::LOOP_OFF)), []);
    assert_eq!(rules(late.with(|it| it.samples = 17_408).with_loop(12_000, 17_000)), []);
}

#[test]
fn seeks_say_where_they_land_and_when_that_is_not_certain() {
    let message = |track: Entry| on_fmod(report(track.bank())).pop().map(|it| it.message);
    let points = two_sizes().with_startpoints(&[100, 12_000, 24_000]).with_loop(0, 23_039);
    let told = message(points).unwrap();
    for words in ["sample 100, exact", "sample 13152, 26 ms late", "startpoint 2 at sample 0"] {
        assert!(told.contains(words) && !told.contains("not certain"), "{told}");
    }
    let with_reservoir = Entry::mpeg(&[stream(Encoder::mp3(128), 48_000, 2)]);
    assert_eq!(message(with_reservoir.clone().with_startpoints(&[100])), None);
    assert!(message(with_reservoir.with_startpoints(&[12_000])).unwrap().contains("not certain"));
}

/// Raw samples from just after each of two wraps, where the decoders have settled.
fn after_wraps(bank: &Bank, track: &Entry, streaming: Streaming) -> Vec<f32> {
    let (sound, channels) = (bank.sound(0).unwrap(), usize::from(track.channels));
    let (wrap, pass) =
        (track.loop_end as usize + 1, (track.loop_end + 1 - track.loop_start) as usize);
    let play = Play::new().streaming(streaming).looping(Looping::Forever);
    let mut render = Offline::raw(&sound, play.duration((wrap + pass + 3000) as u64)).unwrap();
    let mut samples = Vec::new();
    while let Some(block) = render.next_block().unwrap() {
        samples.extend(block);
    }
    samples.resize((wrap + pass + 3000) * channels, 0.0);
    [wrap, wrap + pass].map(|at| &samples[(at + 2400) * channels..(at + 3000) * channels]).concat()
}

#[test]
fn check_warns_exactly_where_the_two_ways_differ_in_timing_at_the_wrap() {
    let plain = |kbits| Encoder::mp3(kbits).no_reservoir();
    let stems = |kbits| plain(kbits).encode_pairs(&signal::noise(44_100, 6, 20_000, 1));
    let tracks = [
        vec![stream(plain(160), 44_100, 2)],
        vec![stream(plain(128), 48_000, 1)],
        vec![stream(plain(64), 22_050, 2)],
        vec![stream(Encoder::vbr().no_reservoir(), 44_100, 2)],
        vec![stream(Encoder::mp2(192), 44_100, 2)],
        stems(160),
        stems(64),
    ]
    .map(|streams| Entry::mpeg(&streams));
    let mut counts = [0; 3];
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let mut track = tracks[rng.usize(..tracks.len())].clone().with_mode(mode::LOOP_FORWARD);
        track.data.extend(vec![0; [0, 0, rng.usize(..700)][rng.usize(..3)]]);
        track.samples -= [0, 0, 0, rng.u32(..9000)][rng.usize(..4)];
        let end = rng.u32(8_100..=track.samples);
        let end = [track.samples, end / 1152 * 1152, end / 576 * 576, end][rng.usize(..4)];
        let track =
            track.with_loop([0, rng.u32(..end - 3000), end - 3000][rng.usize(..3)], end - 1);
        let file = Fsb::new(vec![track.clone(); rng.usize(1..=2)]).bytes();

        let bank = Bank::from_bytes(file.clone()).unwrap();
        let differs = after_wraps(&bank, &track, Streaming::Exact)
            != after_wraps(&bank, &track, Streaming::Fmod);
        let mut findings = on_fmod(report(file));
        findings.retain(|it| it.level > Level::Note && it.track == Some(0));
        assert_eq!(findings.len(), usize::from(differs), "seed {seed}: {findings:?}");
        counts[findings.first().map_or(0, |it| 1 + usize::from(it.rule == Rule::FmodLoop))] += 1;
    }
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?}");
}

/// The length and the startpoints are those of a song on which FMOD 4.44 landed 0 to 11 frames early.
#[test]
fn fmod_seeks_land_a_frame_early_for_every_15_seconds() {
    let frames = streams(1).remove(0).frames;
    let of_size = |bytes| frames.iter().find(|frame| frame.len() == bytes).unwrap();
    let mut track = song::track(&streams(1))
        .with_startpoints(&[396_897, 8_017_338])
        .with_loop(0, 0)
        .with_mode(mode::LOOP_OFF);
    track.data.clear();
    for n in 0..7_904 {
        let bytes = (n + 1) * 25_600 / 49 - n * 25_600 / 49;
        track.data.extend(of_size(bytes));
        track.data.resize(track.data.len().next_multiple_of(2), 0);
    }
    track.samples = 7_904 * 1152;
    let file = Fsb::new([track]).with_flags(flag::MPEG_PADDED_2).bytes();
    let findings = Checker::new().check(&Bank::from_bytes(file).unwrap()).unwrap().findings;
    let note = &findings.iter().find(|it| it.rule == Rule::FmodSeek).unwrap().message;
    assert!(note.contains("sample 396897, exact"), "{note}");
    assert!(note.contains(&format!("sample {}, 287 ms early", 8_017_338 - 11 * 1152)), "{note}");
}

#[test]
fn stems_with_a_reservoir_get_their_note_whatever_the_startpoints_and_beside_the_landings() {
    let notes = |track: Entry| {
        let mut all =
            Checker::new().check(&Bank::from_bytes(track.bank()).unwrap()).unwrap().findings;
        all.retain(|it| it.rule == Rule::FmodSeek);
        Vec::from_iter(all.into_iter().map(|it| it.message))
    };
    let track = Entry::mpeg(&plain_streams());
    assert!(matches!(&notes(track.clone())[..], [only] if only.contains("reservoir")));
    // Spare bytes raise the mean size of a row, by which FMOD aims.
    let longer = track.with_startpoints(&[40_000]).with(|it| it.data.extend([0; 200]));
    assert!(matches!(&notes(longer)[..], [_, second] if second.contains("startpoint 0")));
}
