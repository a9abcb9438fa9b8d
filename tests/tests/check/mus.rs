//! The `.mus` file beside a bank.

use fsbplay_engine::check::Checker;
use fsbplay_engine::{Bank, MusicSettings};
use fsbplay_tests::fsb::{Entry, Fsb};
use fsbplay_tests::{scratch, signal};

fn settings(stated: usize, described: usize) -> String {
    let stems = (0..described).map(|n| {
        format!("\t[{n}]\t\n\t\tMusicStemTranslatedTag\t\"MUSIC_STEM_BASS\"\n\t\tSliderIndex\t5\n\t\tFade\t2.18\n")
    });
    format!("MUSt\nMasterVolume\t0.5\nIsSting\ttrue\nStereoPairs\t{stated}\n")
        + &String::from_iter(stems)
}

/// The findings on a file beside a bank of three stems.
fn findings(mus: impl AsRef<[u8]>) -> Vec<String> {
    let folder = scratch();
    let track = |channels| Entry::pcm16(&signal::constant(8000, 100, &vec![9; channels]));
    folder.write("song.mus", mus);
    let bank = Bank::open(folder.write("song.fsb", Fsb::new([track(4), track(2)]).bytes()));
    let findings = Checker::new().check(&bank.unwrap()).unwrap().findings;
    findings.iter().map(|it| format!("{} {}: {}", it.level, it.rule, it.message)).collect()
}

#[test]
fn its_count_of_stems_must_be_the_banks() {
    assert_eq!(findings(settings(3, 3)), [""; 0]);
    for (file, claim) in
        [(settings(2, 2), "says StereoPairs 2"), (settings(3, 4), "describes 4 stems")]
    {
        assert_eq!(
            findings(file),
            [format!("error mus-stems: song.mus {claim}, but the bank has 3 stems")]
        );
    }
}

#[test]
fn a_file_edited_by_hand_reads_as_a_clean_one() {
    let clean = settings(3, 3);
    let expected = MusicSettings::parse(&clean).unwrap();
    assert_eq!((expected.master_volume, expected.is_sting, expected.stereo_pairs), (0.5, true, 3));
    assert_eq!((expected.stems[2].label(), expected.stems[2].slider), ("bass".into(), 5));
    for edited in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \n\n"),
        clean.replace('\t', "    "),
        clean.replace("]\t\n\t\t", "] "),
        clean.replace("IsSting\ttrue", "Colour\tred\nissting\tTRUE"),
        format!("\u{feff}{}", clean.trim_end()),
    ] {
        assert_eq!(MusicSettings::parse(&edited).unwrap(), expected, "{edited:?}");
    }
}

#[test]
fn an_unreadable_file_is_a_warning_that_names_the_cause() {
    let clean = settings(3, 3);
    for (file, cause) in [
        (String::new(), "line 1 is broken: it should be `MUSt`"),
        (clean.replace("0.5", "0,5"), "line 2 is broken: MasterVolume is `0,5`"),
        (clean.replace("StereoPairs", "Stereo Pairs"), "no StereoPairs"),
        (
            clean.replace("IsSting\ttrue", "StereoPairs\t2"),
            "line 4 is broken: StereoPairs has another value on line 3",
        ),
        (clean.replace("[1]", "[2]"), "stem [2] should be [1]"),
        (clean.replace("true", "\x1b[2J"), "IsSting is"),
        (clean.repeat(1000), "outside the limit"),
    ] {
        let [found] = &findings(file)[..] else { panic!("{cause}") };
        assert!(found.starts_with("warning mus-unreadable") && found.contains(cause), "{found}");
        assert!(!found.contains('\x1b'));
    }
}
