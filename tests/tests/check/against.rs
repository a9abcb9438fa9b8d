//! A bank against the original that it replaces.

use fsbplay_engine::Bank;
use fsbplay_engine::check::Checker;
use fsbplay_tests::fsb::{Entry, Fsb, mode};
use fsbplay_tests::wii::{Coding, Wave};
use fsbplay_tests::{Pcm, scratch, signal};

use crate::assert_faults;

fn wave() -> Wave {
    Wave::new(Coding::Dsp, &signal::tones(32_000, 8_000, 0.3, &[400.0]))
}

#[test]
fn each_changed_setting_is_named_with_both_values() {
    let track = Entry::pcm16(&signal::tones(44_100, 4_000, 0.3, &[441.0]));
    let checker = Checker::new().against(Bank::from_bytes(track.bank()).unwrap());
    type Change = fn(Entry) -> Entry;
    let changes: [(Change, &str); 5] = [
        (|it| it.with_mode(mode::LOOP_FORWARD), "looping is on, and the original's off"),
        (|it| it.with(|it| it.volume = 51), "volume is 0.200, and the original's 1.000"),
        (|it| it.with(|it| it.pan = 0), "pan is -1.000, and the original's 0.000"),
        (|it| it.with(|it| it.priority = 7), "priority is 7, and the original's 128"),
        (|it| it.with_startpoints(&[0, 9]), "count of startpoints is 2, and the original's 0"),
    ];
    for (change, words) in changes {
        let found =
            assert_faults(&checker, change(track.clone()).bank(), &["warning settings-changed"]);
        assert!(found[0].message.contains(words), "{found:?}");
    }
    assert_faults(&checker, track.bank(), &[]);
    assert_faults(&checker, track.with_mode(mode::LOOP_OFF).bank(), &[]);
}

#[test]
fn a_loose_wii_file_has_no_name_to_compare() {
    let folder = scratch();
    for file in [wave().stream().rstm(), wave().rwav()] {
        folder.write("new", &file);
        folder.write("old", &file);
        folder.fsbplay("check new --against old --strict").succeeded();
    }
}

#[test]
fn a_stream_that_lost_its_loop_has_changed_settings() {
    let original = Bank::from_bytes(wave().looping(0).stream().rstm()).unwrap();
    let checker = Checker::new().against(original);
    assert_faults(&checker, wave().stream().rstm(), &["warning settings-changed"]);
}

#[test]
fn each_kind_of_change_from_the_original_is_one_finding() {
    let track = |name: &str, channels, rate| {
        Entry::pcm16(&Pcm::from_fn(rate, channels, 16, |_, _| 9)).named(name)
    };
    let [a, b, c] = ["a", "b", "c"].map(|name| track(name, 1, 44_100));
    let original = Fsb::new([a.clone(), b.clone(), c.clone()]).bytes();
    let checker = Checker::new().against(Bank::from_bytes(original.clone()).unwrap());
    assert_faults(&checker, original, &[]);
    for (tracks, words) in [
        (vec![a.clone(), c.clone()], "missing: \"b\""),
        (vec![a.clone(), b.clone(), track("d", 1, 44_100), c.clone()], "new: \"d\""),
        (vec![c.clone(), b.clone(), a.clone()], "order"),
        (vec![a.clone(), track("B", 1, 44_100), c.clone()], "name is \"B\""),
        (vec![a.clone(), track("b", 2, 44_100), c.clone()], "channel count is 2"),
        (vec![a.clone(), b.clone(), track("c", 1, 48_000)], "48000 Hz"),
    ] {
        let found = assert_faults(&checker, Fsb::new(tracks).bytes(), &["error changed"]);
        assert!(found[0].message.contains(words), "{found:?}");
    }
}
