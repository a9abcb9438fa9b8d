//! Particular banks, and the command.

use fsbplay_engine::Bank;
use fsbplay_engine::check::{Level, Repair, Rule};
use fsbplay_tests::fsb::{
    Channels, Cipher, DirectoryPadding, Entry, Fsb, PcmForm, Placement, flag, mode,
};
use fsbplay_tests::mpeg::Encoder;
use fsbplay_tests::program::Ran;
use fsbplay_tests::song::{self, streams};
use fsbplay_tests::{program, scratch, signal};

use crate::{decoded, repaired};

fn faults(repair: &Repair) -> Vec<Rule> {
    repair.remaining.iter().filter(|it| it.level > Level::Note).map(|it| it.rule).collect()
}

/// Values in the fields that no mend concerns, and bytes behind the data.
fn unusual(track: Entry) -> Vec<u8> {
    let track = track
        .named(b"a\0junk")
        .with(|it| (it.volume, it.pan, it.distances) = (99, 7, [f32::NAN, -1.0]));
    let mut file = Fsb::new([track]).with_flags(flag::MPEG_PADDED_2 | 0x04).bytes();
    file[0x18..0x30].fill(0xAB);
    [file, b"a signature".to_vec()].concat()
}

#[test]
fn a_mend_changes_its_own_field_and_no_other_byte() {
    let right = song::track(&streams(3));
    for wrong in [
        right.clone(),
        right.clone().with(|it| it.rate = 0),
        right.clone().with(|it| it.mode &= !mode::STARTPOINTS),
        right.clone().with_loop(0, u32::MAX),
        right.clone().with(|it| (it.samples, it.loop_end) = (3 * it.samples, 3 * it.samples - 1)),
        right.clone().with_tag(77),
        right.clone().with_tag_on_each(3, 133),
        song::track(&Vec::from_iter(streams(3).into_iter().map(song::with_info_frame))),
    ] {
        let repair = repaired(&unusual(wrong), None);
        assert!(repair.changes.len() <= 1, "{:?}", repair.changes);
        assert!(repair.bytes == unusual(right.clone()), "{:?}", repair.changes);
    }
    let uncounted = Fsb::new([right.clone()]).with_directory_padding(DirectoryPadding::Uncounted);
    assert!(repaired(&uncounted.bytes(), None).bytes == right.bank());
}

#[test]
fn moved_tracks_are_found_alike_by_both_conventions() {
    let sound = signal::music(22_050, 2, 28 * 101, 1);
    for (track, flags) in [
        (Entry::ima(&sound), 0),
        (Entry::dsp(&sound, Channels::Runs), flag::NOT_INTERLEAVED),
        (Entry::pcm(&sound, PcmForm::S16, Channels::Runs), flag::NOT_INTERLEAVED),
    ] {
        let file = Fsb::new([track.clone(), track])
            .with_flags(flags)
            .with_placement(Placement::Packed)
            .bytes();
        let repair = repaired(&file, None);
        assert_eq!(faults(&repair), []);
        let first_length = u32::from_le_bytes(repair.bytes[48 + 0x24..][..4].try_into().unwrap());
        assert!(first_length.is_multiple_of(32));
        assert!((0..2).all(|track| decoded(&repair.bytes, track) == decoded(&file, track)));
    }
}

#[test]
fn basic_entries_are_spelt_out_when_one_needs_its_own_rate() {
    let at = |rate| Entry::mpeg(&[Encoder::mp3(128).encode(&signal::music(rate, 2, 9_000, 1))]);
    let bank =
        Fsb::new([at(44_100), at(48_000)]).with_flags(flag::BASIC_HEADERS | flag::MPEG_PADDED_2);
    let repair = repaired(&bank.bytes(), None);
    assert_eq!(faults(&repair), []);
    assert!(repair.bytes == bank.with_flags(flag::MPEG_PADDED_2).bytes());
}

#[test]
fn damage_keeps_its_place_when_the_frames_around_it_move() {
    let wrong = Entry::mpeg_padded(&streams(3), 2).with_damaged_frame(61).with_damaged_frame(62);
    let repair = repaired(&wrong.bank(), None);
    assert_eq!(faults(&repair), [Rule::CorruptFrame]);
    assert!(decoded(&repair.bytes, 0) == decoded(&wrong.bank(), 0));
}

#[test]
fn what_can_be_mended_is_written_though_an_error_remains() {
    let folder = scratch();
    let file = song::track(&streams(1)).with_tag(64).bank();
    folder.write("cut.fsb", &file[..15_000]);
    let text = folder.fsbplay("repair cut.fsb -o out.fsb").exited(1).text();
    assert!(text.contains("mended [id3-tag]") && text.contains("error [truncated]"), "{text}");
    assert!(decoded(&folder.read("out.fsb"), 0) == decoded(&file[..15_000], 0));
    assert!(Bank::open(folder.join("out.fsb")).unwrap().info(0).unwrap().startpoints.len() == 2);
}

#[test]
fn the_values_that_are_listed_are_those_written() {
    let track = song::track(&Vec::from_iter(streams(3).into_iter().map(song::with_info_frame)));
    let wrong = track.with(|it| (it.samples, it.loop_end) = (3 * it.samples, u32::MAX));
    let changes = repaired(&wrong.bank(), None).changes;
    let told = |rule| &changes.iter().find(|it| it.rule == rule).unwrap().description;
    assert!(told(Rule::Length).ends_with(&format!("to {}", song::SAMPLES)), "{changes:?}");
    assert!(told(Rule::LoopRange).ends_with(&format!("..{}", song::SAMPLES - 1)), "{changes:?}");
}

#[test]
fn data_is_not_moved_where_a_cut_hides_whether_the_directory_is_padded() {
    let bank = Fsb::new([song::track(&streams(1))]);
    let cut = |padding| bank.clone().with_directory_padding(padding).bytes()[..15_000].to_vec();
    assert!(repaired(&cut(DirectoryPadding::Uncounted), None).changes.is_empty());
    assert_eq!(faults(&repaired(&cut(DirectoryPadding::None), None)), [Rule::Truncated]);
}

#[test]
fn the_input_is_never_touched_and_the_cipher_is_kept() {
    // A track that has moved gets a length that both conventions read alike.
    let right =
        song::track(&streams(1)).with(|it| it.data.resize(it.data.len().next_multiple_of(32), 0));
    let folder = scratch();
    for cipher in [Cipher::ReverseThenXor, Cipher::XorThenReverse] {
        let locked = cipher.encrypt(&right.clone().with_tag(33).bank(), b"sesame");
        folder.write("in.fsb", &locked);
        folder.fsbplay("repair in.fsb --key sesame -o ./in.fsb").exited(1).said(&["overwrite"]);
        folder.fsbplay("repair in.fsb --key sesame -o out.fsb").succeeded();
        assert!(folder.read("in.fsb") == locked);
        assert!(folder.read("out.fsb") == cipher.encrypt(&right.bank(), b"sesame"));
    }
}

#[test]
fn a_wrong_version_is_set_right() {
    let right = song::track(&streams(1)).bank();
    let mut wrong = right.clone();
    wrong[0x10..0x14].fill(0);
    let repair = repaired(&wrong, None);
    assert!(matches!(&repair.changes[..], [only] if only.rule == Rule::Version));
    assert!(repair.bytes == right);
}

#[test]
fn a_pitched_duplicate_keeps_its_rate_while_its_original_is_mended() {
    let track = Entry::mpeg(&streams(1));
    let pitched = track.duplicate().with(|it| it.rate = 36_000);
    let bank = |rate| Fsb::new([track.clone().with(|it| it.rate = rate), pitched.clone()]).bytes();
    assert!(repaired(&bank(48_000), None).bytes == bank(44_100));
}

#[test]
fn frames_that_move_read_the_same_from_a_file_at_any_place() {
    // Several megabytes, so that reads begin at many of the new data's checkpoints.
    let mut streams = streams(3);
    streams.iter_mut().for_each(|stream| stream.frames = vec![stream.frames.clone(); 50].concat());
    let folder = scratch();
    let wrong = Entry::mpeg_padded(&streams, 2).bank();
    folder.write("in.fsb", &wrong);
    folder.fsbplay("repair in.fsb -o out.fsb").succeeded();
    assert!(folder.read("out.fsb") == repaired(&wrong, None).bytes);
    let (mended, right) = (folder.read("out.fsb"), Entry::mpeg(&streams));
    let frames = (0..2_000).flat_map(|row| streams.iter().map(move |it| &it.frames[row]));
    assert!(
        frames.zip(right.frame_offsets).all(|(frame, at)| mended[128 + at..].starts_with(frame))
    );
}

#[cfg(unix)]
#[test]
fn standard_output_gets_the_bank_alone_and_standard_input_is_a_bank() {
    let right = song::track(&streams(1));
    let folder = scratch();
    let input = folder.write("in.fsb", right.clone().with(|it| it.rate = 48_000).bank());
    for output in ["-", "/dev/stdout"] {
        let mut command = folder.command(program::fsbplay());
        command.args(["repair", "-", "-o", output]).stdin(std::fs::File::open(&input).unwrap());
        let ran = Ran::of(&mut command).succeeded().said(&["mended [sample-rate]"]);
        assert!(ran.stdout == right.bank(), "{output}");
    }
}

#[test]
fn the_bytes_around_a_bank_at_an_offset_are_accounted_for() {
    let right = song::track(&streams(1));
    let wrong = right.clone().with(|it| it.rate = 48_000).bank();
    let folder = scratch();
    folder.write("in.pak", [&[7; 123][..], &wrong, b"the index"].concat());
    let ran = folder.fsbplay("repair in.pak --offset 123 -o out.fsb").succeeded();
    ran.said(&["lacks the 123 bytes before it", "9 bytes behind the bank"]);
    assert!(folder.read("out.fsb") == [&right.bank()[..], b"the index"].concat());

    folder.write("in.pak", [&[7; 123][..], &right.bank()].concat());
    let text = folder.fsbplay("repair in.pak --offset 123 -o out.fsb").succeeded().text();
    assert!(text.contains("is an exact copy from byte 123 on"), "{text}");
}
