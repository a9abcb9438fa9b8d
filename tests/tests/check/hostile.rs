//! Files damaged at random get a report, and never a panic or a failure to check.

use fastrand::Rng;
use fsbplay_engine::Bank;
use fsbplay_engine::check::{Checker, repair};
use fsbplay_tests::fsb::{Channels, Entry, Fsb, mode};
use fsbplay_tests::{signal, song};

#[test]
fn whatever_opens_is_checked_and_repaired_to_the_end() {
    let sound = signal::music(22_050, 2, 4_480, 1);
    let effects =
        [Entry::pcm16(&sound), Entry::ima(&sound), Entry::vag(&sound, Channels::Interleaved)];
    let banks = [
        Fsb::new([song::track(&song::streams(3)), Entry::mpeg(&song::streams(1))]).bytes(),
        Fsb::new(effects.map(|it| it.with_mode(mode::LOOP_FORWARD))).bytes(),
    ];
    let rounds = std::env::var("DAMAGE_ROUNDS").map_or(300, |text| text.parse().unwrap());
    for seed in 0..rounds {
        let mut rng = Rng::with_seed(seed);
        let mut file = banks[rng.usize(..banks.len())].clone();
        for _ in 0..rng.usize(1..6) {
            let reach = [128, 300, 800, file.len()][rng.usize(..4)];
            let (at, bytes) = (rng.usize(4..reach - 4), rng.usize(1..=4));
            file[at..at + bytes].fill([0, 1, 0xFF, rng.u8(..)][rng.usize(..4)]);
        }
        if rng.u8(..4) == 0 {
            file.truncate(rng.usize(..file.len()));
        }
        let Ok(bank) = Bank::from_bytes(file) else { continue };
        let checked = Checker::new().loop_every_track().bpm(120.0).pictures(2).check(&bank);
        checked.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let repaired = repair(&bank, None).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(
            repaired.remaining.iter().all(|it| !it.mendable),
            "seed {seed}: {:#?}",
            repaired.remaining
        );
    }
}
