//! Measures the seam rules on loops that are right or wrong by construction.
//!
//! The thresholds were tuned on seeds below 1000, and must never be tuned on those from 1000 up.
//! `SEAM_SEEDS=0..40 cargo test -p fsbplay-tests --test seam_study -- --nocapture` takes others.

mod loops;
mod material;

use std::ops::Range;

use fsbplay_engine::Bank;
use fsbplay_engine::check::{Checker, Level, Rule};
use loops::{Case, Seam};

const HELD_OUT_SEEDS: Range<u64> = 1000..1006;

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("SEAM_SEEDS") else { return HELD_OUT_SEEDS };
    let (start, end) = text.split_once("..").expect("SEAM_SEEDS is a range, such as 0..40");
    start.parse().unwrap()..end.parse().unwrap()
}

fn heard(case: Case) -> Seam {
    let report = Checker::new().check(&Bank::from_bytes(case.track().bank()).unwrap()).unwrap();
    assert_eq!(report.tracks[0].seam_skipped, None, "{case:?}");
    let faults = report.findings.iter().filter(|finding| finding.level > Level::Note);
    // These MP3s use the bit reservoir, so FMOD's wrap may land off its sample whatever the seam is.
    let rules = faults.map(|finding| finding.rule).filter(|&rule| rule != Rule::FmodLoop);
    match Vec::from_iter(rules)[..] {
        [] => Seam::Seamless,
        [Rule::LoopGap] => Seam::Gap,
        [Rule::LoopClick] => Seam::Click,
        _ => panic!("{case:?}: {:?}", report.findings),
    }
}

/// A fault counts as found only under its own name.
#[test]
fn the_seam_rules_find_95_percent_of_faults_with_1_percent_false_alarms() {
    let results = Vec::from_iter(seeds().flat_map(loops::cases).map(|case| (case, heard(case))));
    for (case, heard) in results.iter().filter(|(case, heard)| case.seam != *heard) {
        println!("{case:?} was heard as {heard:?}");
    }
    let tally = |wanted: &dyn Fn(&Case) -> bool| {
        let chosen = results.iter().filter(|(case, _)| wanted(case));
        (chosen.clone().filter(|(case, heard)| case.seam == *heard).count(), chosen.count())
    };
    for seam in [Seam::Gap, Seam::Click, Seam::Seamless] {
        for (is_mpeg, codec) in [(false, "PCM"), (true, "MPEG")] {
            let (right, all) = tally(&|case| (case.seam, case.is_mpeg) == (seam, is_mpeg));
            println!("{seam:?}, {codec}: {right} of {all} right");
        }
    }
    let (found, faults) = tally(&|case| case.seam != Seam::Seamless);
    let (passed, seamless) = tally(&|case| case.seam == Seam::Seamless);
    assert!(faults + seamless >= 200);
    assert!(found * 100 >= faults * 95, "found {found} of {faults} faults");
    assert!((seamless - passed) * 100 <= seamless, "passed {passed} of {seamless} seamless loops");
}
