//! `-t`, `--layout` and `--loop-points`: how the game plays a bank.

use fsbplay_engine::check::Checker;
use fsbplay_engine::{Layout, LoopPoints};
use fsbplay_tests::fsb::{Entry, Fsb, mode};
use fsbplay_tests::song::stem;
use fsbplay_tests::wii::{Coding, Wave};
use fsbplay_tests::{Pcm, scratch, signal};

use crate::assert_faults;

/// 441 Hz, so that each cycle is 100 samples.
fn tone(channels: usize, frames: usize, level: f64) -> Pcm {
    signal::tones(44_100, frames, level, &vec![441.0; channels])
}

#[test]
fn chosen_tracks_clip_together_whatever_their_lengths() {
    let tracks = [(4_000, 0.6), (4_000, 0.3), (9_000, 0.6)];
    let file =
        Fsb::new(tracks.map(|(frames, level)| Entry::pcm16(&tone(2, frames, level)))).bytes();
    assert_faults(&Checker::new(), file.clone(), &[]);
    assert_faults(&Checker::new().tracks(&[0, 1]), file.clone(), &[]);
    let found = assert_faults(&Checker::new().tracks(&[2, 0]), file, &["warning clipping"]);
    assert!(found[0].message.contains("tracks 2, 0 reaches 1.20"), "{found:?}");
}

#[test]
fn clipping_follows_the_layout() {
    let (track, as_stems) =
        (Entry::pcm16(&tone(4, 4_000, 0.6)), Checker::new().layout(Layout::Stems));
    assert_faults(&Checker::new(), track.bank(), &[]);
    assert_faults(&as_stems, track.bank(), &["warning clipping"]);
    let stems = track.with_mode(mode::ALL_STEREO);
    assert_faults(&Checker::new().layout(Layout::Surround), stems.bank(), &[]);
    let stream = Wave::new(Coding::Dsp, &tone(4, 4_000, 0.9)).stream().rstm();
    assert_faults(&Checker::new().layout(Layout::MonoStems), stream, &["warning clipping"]);
}

#[test]
fn any_number_of_channels_needs_no_layout() {
    for channels in [9, 10, 32] {
        let track = Entry::pcm16(&tone(channels, 4_000, 0.6)).with_mode(mode::LOOP_FORWARD);
        assert_faults(&Checker::new(), track.bank(), &[]);
        let clicks = vec!["warning loop-click"; channels.div_ceil(2)];
        assert_faults(&Checker::new(), track.with_loop(0, 3_924).bank(), &clicks);
    }
}

#[test]
fn the_games_loop_is_heard_in_place_of_the_banks() {
    let looped = |start, end| Checker::new().loop_points(LoopPoints::new(start, end));
    let track = Entry::pcm16(&tone(2, 44_125, 0.5));
    assert_faults(&looped(1_000, 30_024), track.bank(), &["warning loop-click"]);
    assert_faults(&looped(25, 99_999), track.bank(), &["warning loop-range"]);
    assert_faults(&looped(1_000, 29_999), track.with_mode(mode::LOOP_FORWARD).bank(), &[]);
}

#[test]
fn the_command_takes_them_as_the_player_does() {
    let folder = scratch();
    let tracks = [0, 1, 2].map(|index| Entry::pcm16(&stem(index)).named(format!("part{index}")));
    folder.write("parts.fsb", Fsb::new(tracks).bytes());
    folder.write("2.wav", stem(2).to_wav());
    folder.write("1.wav", stem(1).to_wav());
    let json = folder.fsbplay("check parts.fsb -t part2 -t 1 --source 2.wav --source 1.wav --json");
    let json = json.succeeded().json();
    let lags = [0, 1, 2].map(|track| json["banks"][0]["tracks"][track]["stems"][0]["lag"].as_i64());
    assert_eq!(lags, [None, Some(0), Some(0)]);

    folder.write("quad.fsb", Entry::pcm16(&tone(4, 44_100, 0.6)).bank());
    let text = folder.fsbplay("check quad.fsb --layout Stems --loop-points 0.5..30024smp").text();
    assert!(text.contains("[clipping]") && text.contains("[loop-click]"), "{text}");
    for (arguments, words) in [
        ("-t 1", "track 1"),
        ("-t 0 -t 0", "twice"),
        ("--layout protools", "Pro Tools order is for 6"),
        ("--loop-points 0.5..0.2", "not before its end"),
        ("--loop-points 5..6", "no loop can start"),
    ] {
        folder.fsbplay(&format!("check quad.fsb {arguments}")).exited(2).said(&[words]);
    }
}
