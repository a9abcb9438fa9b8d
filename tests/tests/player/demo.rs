//! The bank that a newcomer hears first.

use fsbplay_tests::{Scratch, program::repository};

fn demo() -> Scratch {
    crate::folder_with(std::fs::read(repository().join("demo/demo.fsb")).unwrap())
}

#[test]
fn it_plays_three_stems_from_its_fourth_startpoint_without_clipping() {
    let ran =
        demo().fsbplay("bank.fsb --startpoint 3 --loops 2 --mix 1,1,1 -o out.wav").succeeded();
    assert!(!ran.stderr.contains("clip") && !ran.stderr.contains("warning"), "{}", ran.stderr);
}

#[test]
fn it_passes_the_strictest_check_for_littlebigplanet() {
    demo().fsbplay("check bank.fsb --profile lbp --strict --bpm 105").succeeded();
}
