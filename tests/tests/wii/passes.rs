//! Looping, seeking and ending a sequence, which has no loop points and no length of its own.

use fsbplay_engine::{Bank, Config, Engine, EventKind, LoopMode, Looping, Play};
use fsbplay_tests::wii;

use crate::rig::*;

/// The shortest pass of a sequence that repeats no notes: a second.
const IDLE_FRAMES: usize = 334;

fn passes(commands: &str, count: u32) -> Heard {
    Heard::with(&plain_song(commands), Play::new().looping(Looping::Passes(count)))
}

#[test]
fn a_jump_back_and_an_endless_loop_are_played_as_often_as_asked() {
    for commands in
        ["80 01  top: 3C 7F 02  80 01  89 @top", "80 01  D4 00  3C 7F 02  80 01  FC  FF"]
    {
        assert_eq!(passes(commands, 1).counts(), "0110");
        assert_eq!(passes(commands, 3).counts(), "0110110110");
    }
}

#[test]
fn a_pass_lasts_until_the_longest_track_has_gone_round() {
    let commands =
        "88 01 @long  short: 3C 7F 01  80 01  89 @short  long: 3C 7F 03  80 03  89 @long";
    assert_eq!(passes(commands, 2).counts(), "212010212010");
}

#[test]
fn a_track_that_ends_is_played_out_over_anothers_loop() {
    let commands = "88 01 @once  top: 3C 7F 01  80 01  89 @top  once: 3C 7F 05  FF";
    assert_eq!(passes(commands, 1).counts(), "212120");
}

#[test]
fn the_last_pass_lets_its_notes_fade_and_starts_none_of_the_next() {
    let heard = passes("D3 7E  top: C1 7F  3C 7F 01  C1 40  3C 7F 20  89 @top", 1);
    assert_near([heard.level(33)], [squared(64) * 10f64.powf(-72.0 / 200.0)]);
    assert_eq!(heard.frames(), 33 + 13);
}

#[test]
fn a_loop_that_the_sequence_counts_is_played_out() {
    let (start, step) = ("F0 80 00 0003  top: 3C 7F 01  80 01", "F0 82 00 0001");
    assert_eq!(
        passes(&format!("{start} {step}  F0 92 00 0000  A2 89 @top  FF"), 1).counts(),
        "101010"
    );
    assert_eq!(
        passes(&format!("{start} {step}  F0 90 00 0000  A2 FF  89 @top"), 1).counts(),
        "101010"
    );
}

#[test]
fn a_sequence_that_ends_by_itself_is_played_whole_whatever_its_loops() {
    let (body, out) = ("3C 7F 01  80 01", "F0 81 00 0001  89 @top  out: 3C 7F 02  FF");
    let from_minus_1 = format!("top: F0 90 00 0002  A2 89 @out  {body}  {out}");
    let with_a_branch =
        format!("top: F0 90 00 0002  A2 89 @out  F0 90 01 0001  A2 89 @skip  {body}  skip: {out}");
    for commands in [from_minus_1, with_a_branch] {
        assert_eq!(passes(&commands, 1).counts(), "101010110", "{commands}");
    }
    let polling = "88 01 @poll  80 8300  F0 80 00 0001  FF \
                   poll: F0 90 00 0001  A2 89 @go  80 01  89 @poll  go: 80 02  3C 7F 02  FF";
    assert_eq!(passes(polling, 1).counts(), "0".repeat(386) + "110");
}

#[test]
fn a_loop_that_is_left_makes_no_pass_of_an_endless_sequence() {
    let counted_intro = "top: 3C 7F 01  80 01  F0 81 00 0001  F0 94 00 0001  A2 89 @top \
                         main: 3C 7F 03  80 01  89 @main";
    assert_eq!(passes(counted_intro, 2).counts(), "101011101110");
    let polling = "88 01 @poll  88 02 @beat  80 03  F0 80 00 0001  FF \
                   poll: F0 90 00 0001  A2 89 @go  80 01  89 @poll  go: 3C 7F 04  FF \
                   beat: 3C 7F 01  80 01  89 @beat";
    assert_eq!(passes(polling, 1).counts(), "10112120");
}

#[test]
fn branches_that_share_a_way_back_and_tracks_that_restart_each_other_are_loops() {
    for test in ["FFFF", "0000"] {
        let branches = format!(
            "89 @head  back: 80 01  head: F0 90 00 {test}  A2 89 @other  3C 7F 02  89 @back \
             other: 3C 7F 02  89 @back"
        );
        assert_eq!(passes(&branches, 2).counts(), "110110");
    }
    let relay = "a: 3C 7F 02  88 01 @b  80 FF7F  FF  b: 3C 7F 02  88 00 @a  80 FF7F  FF";
    assert_eq!(passes(relay, 1).counts(), "11110110");
}

#[test]
fn a_sequence_that_holds_a_note_for_ever_is_heard_for_a_second_or_as_long_as_asked() {
    let idle_loop = "C7 00  3C 7F 00  top: 80 01  89 @top";
    let polling = "C7 00  3C 7F 00  top: 80 01  F0 90 00 FFFF  A2 89 @top  FF";
    let (frozen, stalled) = ("E1 0000  3C 7F 09  FF", "C7 00  3C 7F 00  A1 80 00  FF");
    for commands in ["3C 7F 00  FF", idle_loop, polling, frozen, stalled] {
        assert_eq!(passes(commands, 1).counts(), "1".repeat(IDLE_FRAMES) + "0", "{commands}");
        assert_eq!(passes(commands, 2).frames(), 2 * IDLE_FRAMES + 1, "{commands}");
        let timed = Play::new().looping(Looping::Off).duration(1000 * FRAME as u64);
        assert_eq!(Heard::with(&plain_song(commands), timed).counts(), "1".repeat(1000));
    }
}

#[test]
fn a_held_note_is_heard_until_its_envelope_has_settled() {
    // Decay 50 falls by 12/76 tenths of a dB a millisecond, so it takes 4,579 ms to reach -723.
    assert_eq!(passes("D1 32  D2 00  3C 7F 00  FF", 1).frames(), 1 + 4579_usize.div_ceil(3) + 1);
}

#[test]
fn a_sequence_whose_counter_never_runs_out_ends_all_the_same() {
    let frames = |commands| {
        Play::new()
            .looping(Looping::Passes(1))
            .output_frames(&first_sound(plain_song(commands).build()), RATE)
    };
    let never_counts_out = "F0 80 00 0001  top: 80 01  F0 90 00 0001  A2 89 @top  FF";
    assert_eq!(frames(never_counts_out).unwrap(), Some((IDLE_FRAMES * FRAME) as u64));
}

#[test]
fn only_a_sequence_that_may_go_on_for_ever_is_marked_to_loop() {
    let loops = |commands| {
        Bank::from_bytes(plain_song(commands).build()).unwrap().info(0).unwrap().loop_mode
            == LoopMode::Forward
    };
    assert!(loops("top: 3C 7F 01  89 @top") && loops("D4 00  80 01  FC") && loops("3C 7F 00  FF"));
    assert!(
        loops("3C 7F 01  E1 0000  80 01  FF") && loops("a: 80 01  88 01 @b  FF  b: 88 00 @a  FF")
    );
    assert!(!loops("D4 09  3C 7F 01  FC  FF") && !loops("89 @b  a: FF  b: 89 @a"));
}

#[test]
fn each_new_pass_is_an_event_on_its_first_frame() {
    let (engine, mut renderer) = Engine::new(Config::new(RATE)).unwrap();
    let sound = first_sound(plain_song("80 02  top: 3C 7F 05  89 @top").build());
    engine.play(&sound, Play::new().looping(Looping::Forever)).unwrap();
    render(&mut renderer, 20 * FRAME);
    let loops = std::iter::from_fn(|| engine.next_event())
        .filter(|event| matches!(event.kind, EventKind::Loop { .. }));
    assert_eq!(
        Vec::from_iter(loops.map(|event| event.frame as usize)),
        [7, 12, 17].map(|n| n * FRAME)
    );
}

#[test]
fn a_seek_gives_the_very_samples_that_playing_up_to_it_does() {
    let sound = first_sound(wii::busy_sequence());
    let play = Play::new().looping(Looping::Forever);
    let whole = drain(fsbplay_engine::Offline::raw(&sound, play.clone().duration(30_000)).unwrap())
        .unwrap();
    for start in [1, 96, 7_777, 20_001] {
        let rest = play.clone().seek(start).duration(30_000 - start);
        let rest = drain(fsbplay_engine::Offline::raw(&sound, rest).unwrap()).unwrap();
        assert!(rest == whole[2 * start as usize..], "from {start}");
    }
}

#[test]
fn a_seek_past_the_end_is_refused() {
    let sound = first_sound(plain_song("top: 3C 7F 04  89 @top").build());
    let from = |frame: usize, looping| {
        Play::new()
            .looping(looping)
            .seek((frame * FRAME) as u64)
            .duration(9)
            .output_frames(&sound, RATE)
    };
    assert!(from(4, Looping::Off).is_ok() && from(5, Looping::Forever).is_ok());
    let message = from(5, Looping::Off).unwrap_err().to_string();
    assert!(message.contains("past the end") && message.contains("480 samples"), "{message}");
    assert!(from(3_000_000, Looping::Forever).unwrap_err().to_string().contains("2 hours"));
}

#[test]
fn stealing_and_cutting_voices_leaves_the_heap_alone() {
    let (engine, mut renderer) = Engine::new(Config::new(48_000)).unwrap();
    let flood =
        "C7 00  top: D4 FF  3C 10 09  FC  80 01  DD 03  DD 00  D4 FF  3C 10 09  FC  80 01  89 @top";
    for file in [wii::busy_sequence(), plain_song(flood).build()] {
        engine.play(&first_sound(file), Play::new().looping(Looping::Forever)).unwrap();
    }
    assert!(render(&mut renderer, 24_000).iter().any(|&sample| sample != 0.0));
    assert_eq!(engine.stats().voices, 2);
}
