//! The rules that hold for FSB5.

use fsbplay_engine::Bank;
use fsbplay_engine::check::{Checker, Level, Profile, Rule, repair};
use fsbplay_tests::fsb::{Channels, Entry, PcmForm};
use fsbplay_tests::fsb5::vorbis::Stream;
use fsbplay_tests::fsb5::{Fsb5, Track, codec, every_codec};
use fsbplay_tests::mpeg::Encoder;

use crate::rig::music;

/// The rule and the track of each warning and error.
fn faults(checker: Checker, file: Vec<u8>) -> Vec<(Rule, Option<usize>)> {
    let findings = checker.check(&Bank::from_bytes(file).unwrap()).unwrap().findings;
    assert!(!findings.iter().any(|finding| finding.mendable || finding.fix.contains("fsbplay")));
    findings.iter().filter(|it| it.level > Level::Note).map(|it| (it.rule, it.track)).collect()
}

#[test]
fn in_every_codec_a_sound_bank_passes_and_one_fault_gives_one_finding() {
    for track in every_codec(&music(2, 6000)) {
        let name = String::from_utf8_lossy(&track.name);
        let as_second = |second: Track| Fsb5::new([track.clone(), second]).bytes();
        let whole = as_second(track.clone());
        assert_eq!(faults(Checker::new(), whole.clone()), [], "{name}");
        let faulty = [
            (whole[..whole.len() - 300].to_vec(), Rule::Truncated),
            (as_second(track.clone().with(|track| track.samples *= 2)), Rule::Length),
            (as_second(track.clone().with_loop(0, 60_000)), Rule::LoopRange),
            (as_second(track.clone().with_startpoints(&[(60_000, "")])), Rule::StartpointRange),
            (as_second(track.clone().with(|track| track.channels = 33)), Rule::Unreadable),
        ];
        for (file, rule) in faulty {
            let mut found = faults(Checker::new(), file);
            // A startpoint marks a track as music that loops, and this MP3 was not encoded as a loop.
            found.retain(|&(rule, _)| !(track.codec == codec::MPEG && rule == Rule::LoopGap));
            assert_eq!(found, [(rule, Some(1))], "{name}");
        }
    }
}

#[test]
fn the_data_is_judged_by_its_codecs_rules() {
    let pcm = music(2, 20_000);
    let mpeg = |encoder: Encoder, multiple| Entry::mpeg_padded(&[encoder.encode(&pcm)], multiple);
    let of_mpeg = |entry| Track::of_entry(codec::MPEG, entry);
    let floats = Entry::pcm(&pcm, PcmForm::F32, Channels::Interleaved);
    let mut vorbis = Stream::encode(&pcm);
    vorbis.packets[9][0] |= 1;
    let faulty = [
        (of_mpeg(mpeg(Encoder::mp3(128), 1)), Rule::FramePadding),
        (of_mpeg(mpeg(Encoder::mp3(128).info_frame(), 4)), Rule::InfoFrame),
        (of_mpeg(mpeg(Encoder::mp3(128), 4).with_damaged_frame(8)), Rule::CorruptFrame),
        (Track::mp3(&pcm).with(|track| track.rate = 48_000), Rule::SampleRate),
        (
            Track::of_entry(codec::PCM_FLOAT, floats).with(|it| it.data[80..84].fill(0xFF)),
            Rule::BadSample,
        ),
        (vorbis.track(), Rule::CorruptFrame),
    ];
    for (track, rule) in faulty {
        assert_eq!(faults(Checker::new(), track.bank()), [(rule, Some(0))]);
    }
}

#[test]
fn layer_2_may_be_padded_to_2_bytes_and_not_to_4() {
    let stream = [Encoder::mp2(128).encode(&music(2, 20_000))];
    let padded = |multiple| Track::of_entry(codec::MPEG, Entry::mpeg_padded(&stream, multiple));
    assert_eq!(faults(Checker::new(), padded(2).bank()), []);
    assert_eq!(faults(Checker::new(), padded(4).bank()), [(Rule::FramePadding, Some(0))]);
}

#[test]
fn little_big_planet_and_repair_take_no_fsb5() {
    let file = Track::pcm16(&music(2, 3000)).bank();
    let checker = Checker::new().profile(Profile::LittleBigPlanet);
    assert_eq!(faults(checker, file.clone()), [(Rule::LbpFormat, None)]);
    let refusal = repair(&Bank::from_bytes(file).unwrap(), None).unwrap_err().to_string();
    assert_eq!(refusal, "only FSB3 and FSB4 banks can be repaired, and this is FSB5");
}
