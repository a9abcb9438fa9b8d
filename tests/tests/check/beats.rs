//! `--bpm`, on startpoints and on MPEG loops.

use fsbplay_engine::check::{Checker, Rule};
use fsbplay_tests::fsb::Entry;
use fsbplay_tests::{signal, song};

use crate::faults;

fn off_beat(bpm: f64, track: Entry) -> Vec<String> {
    let found = faults(&Checker::new().bpm(bpm), track.bank()).into_iter();
    found.filter(|it| it.rule == Rule::OffBeat).map(|it| it.message).collect()
}

#[test]
fn a_startpoint_between_beats_is_named() {
    let four_beats = Entry::pcm16(&signal::constant(1000, 2000, &[100]));
    let judged = |points: &[u32]| off_beat(120.0, four_beats.clone().with_startpoints(points));
    assert!(judged(&[0, 500, 1501]).is_empty() && judged(&[70, 570, 1570]).is_empty());
    let expected = "at 120 bpm, startpoint 0 is 40 ms before the beat at sample 500";
    assert_eq!(judged(&[460, 1000]), [expected]);
    assert_eq!(judged(&[460]), [expected]);
}

#[test]
fn beats_may_begin_after_the_lead_in_and_stretch_with_the_loop() {
    let track = |points: &[u32]| Entry::mpeg(&song::streams(1)).with_startpoints(points);
    let two_beats = 2.0 * 60.0 * 44_100.0 / song::SAMPLES as f64;
    assert!(off_beat(two_beats, track(&[1105 + 23_040])).is_empty());
    let [only] = &off_beat(120.0, track(&[1152, 1152 + 23_040]))[..] else { panic!() };
    assert!(only.starts_with("the loop is"), "{only}");
}

#[test]
fn neither_cure_leads_to_the_other_fault() {
    let track = song::track(&song::streams(1)).with_startpoints(&[0]);
    for (end, rule) in [(46_079, Rule::OffBeat), (44_099, Rule::LoopFrame)] {
        let found = faults(&Checker::new().bpm(120.0), track.clone().with_loop(0, end).bank());
        let fix = &found.iter().find(|it| it.rule == rule).unwrap().fix;
        assert!(fix.contains("`fsbplay build --fit exact`"), "{fix}");
    }
}
