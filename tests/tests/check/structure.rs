//! Each builder's mistake gives its own finding, and no other.

use fsbplay_engine::check::{Checker, Level, Profile, Rule};
use fsbplay_engine::{Bank, OpenOptions};
use fsbplay_tests::fsb::{
    Channels, Cipher, DirectoryPadding, Entry, Fsb, PcmForm, Placement, Version, mode,
};
use fsbplay_tests::mpeg::Encoder;
use fsbplay_tests::song::{self, SAMPLES, stem, streams, with_info_frame};
use fsbplay_tests::{Pcm, signal};

use crate::{assert_faults, assert_only, faults, plain_streams};

fn stereo() -> Entry {
    song::track(&streams(1))
}

fn stems() -> Entry {
    song::track(&streams(3))
}

fn under(profile: Profile) -> Checker {
    Checker::new().profile(profile)
}

#[test]
fn a_sound_song_is_clean_and_is_taken_for_little_big_planet() {
    let file = Fsb::new([stems(), Entry::mpeg(&streams(3)).with(|it| it.volume = 60)]).bytes();
    let report = Checker::new().check(&Bank::from_bytes(file.clone()).unwrap()).unwrap();
    assert_eq!(report.profile, Some(Profile::LittleBigPlanet));
    assert!(report.tracks.iter().all(|it| it.stems.len() == 3 && it.seam_skipped.is_none()));
    assert_faults(&Checker::new(), file, &[]);
}

#[test]
fn a_cut_off_file_is_not_also_too_long_or_broken_at_its_seam() {
    let file = Fsb::new([stems(), Entry::mpeg(&streams(3))]).bytes();
    for kept in [file.len() - 1, file.len() * 3 / 4, file.len() / 4, 800] {
        assert_only(file[..kept].to_vec(), "error truncated", &kept.to_string());
    }
}

#[test]
fn the_data_must_be_where_the_header_says_and_for_the_ps3_on_32_bytes() {
    let bank = |padding| Fsb::new([stereo()]).with_directory_padding(padding).bytes();
    assert_only(bank(DirectoryPadding::Uncounted), "error data-offset", "padding");
    assert_only(bank(DirectoryPadding::None), "error data-alignment", "656");
    assert_faults(&under(Profile::Fmod), bank(DirectoryPadding::None), &[]);
}

#[test]
fn only_the_ps3_needs_the_padding_flag() {
    let file = Fsb::new([stereo()]).with_flags(0).bytes();
    assert_faults(&under(Profile::Fmod), file.clone(), &[]);
    assert!(assert_only(file, "error padding-flag", "0x20").effect.contains("community"));
}

#[test]
fn wrong_padding_is_named_with_both_multiples() {
    let bank = |count, multiple| {
        Fsb::new([Entry::mpeg_padded(&streams(count), multiple)]).with_flags(0x20)
    };
    assert_only(bank(1, 1).bytes(), "error frame-padding", "unpadded");
    assert_only(bank(3, 2).bytes(), "error frame-padding", "16");
}

#[test]
fn packed_tracks_matter_only_in_fsb4() {
    let track = Entry::pcm16(&signal::noise(44_100, 1, 3_001, 1));
    let bank = Fsb::new([track.clone(), track.clone(), track]).with_placement(Placement::Packed);
    assert_eq!(assert_only(bank.bytes(), "error track-alignment", "packed").track, Some(1));
    let for_the_game = [
        "warning lbp-format",
        "warning track-alignment",
        "warning lbp-format",
        "warning lbp-format",
    ];
    assert_faults(&under(Profile::LittleBigPlanet), bank.bytes(), &for_the_game);
    assert_faults(&Checker::new(), bank.with_version(Version::Fsb31).bytes(), &[]);
}

#[test]
fn a_length_beyond_the_data_is_not_also_a_loop_beyond_it() {
    let tripled =
        stems().with(|it| (it.samples, it.loop_end) = (3 * it.samples, 3 * it.samples - 1));
    assert_only(tripled.bank(), "error length", "3 times");
    let sound = signal::noise(22_050, 2, 4_480, 1);
    for track in [Entry::pcm16(&sound), Entry::ima(&sound)] {
        assert_only(track.with(|it| it.samples += 100).bank(), "error length", "4480");
    }
}

#[test]
fn a_wrong_rate_gives_the_pitch_error() {
    assert_only(
        stereo().with(|it| it.rate = 48_000).bank(),
        "error sample-rate",
        "+1.47 semitones",
    );
}

#[test]
fn a_wrong_channel_count_is_not_taken_for_damage_or_wrong_padding() {
    let mono = Encoder::mp3(160).encode(&stem(0).pick(&[0]));
    assert_only(Entry::mpeg(&[mono]).with(|it| it.channels = 2).bank(), "error channels", "hold 1");
    assert_only(stems().with(|it| it.channels = 2).bank(), "error channels", "3 streams");
    let four = Entry::mpeg(&plain_streams()[..2]);
    assert_only(four.with(|it| it.channels = 6).bank(), "error channels", "2 streams");
}

#[test]
fn a_wrong_channel_count_is_found_without_a_reservoir_to_go_by() {
    let mono = Vec::from_iter((0..3).map(|n| Encoder::mp3(160).encode_loop(&stem(n).pick(&[0]))));
    for (streams, channels, words) in [
        (streams(1), 6, "1 stream"),
        (streams(2), 6, "2 streams"),
        (streams(3), 4, "3 streams"),
        (mono, 6, "3 streams"),
    ] {
        // 36 rows of any of these are whole rows under the wrong count too.
        for rows in [40, 36] {
            let mut streams = streams.clone();
            streams.iter_mut().for_each(|stream| stream.frames.truncate(rows));
            let file = Entry::mpeg(&streams).with(|it| it.channels = channels).bank();
            assert!(!assert_only(file, "error channels", words).mendable);
        }
    }
}

#[test]
fn a_length_that_another_channel_count_would_explain_is_still_a_length() {
    let with_rows = |count, rows: u32| {
        let mut streams = streams(count);
        streams.iter_mut().for_each(|stream| stream.frames.truncate(36));
        Entry::mpeg(&streams).with_loop(0, 0).with(|it| it.samples = rows * 1152).bank()
    };
    for (count, rows) in [(1, 18), (1, 12), (2, 24), (2, 18), (3, 27), (3, 18)] {
        assert_faults(&Checker::new(), with_rows(count, rows), &[]);
    }
    for (count, rows) in [(2, 72), (3, 54), (3, 108)] {
        assert_only(with_rows(count, rows), "error length", "41472");
    }
}

#[test]
fn a_stem_at_another_rate_is_named_and_cannot_be_mended() {
    let other = Encoder::mp3(160).encode_loop(&Pcm { rate: 48_000, ..stem(1) });
    for (count, odd) in [(3, 0), (3, 1), (2, 0), (2, 1)] {
        let mut streams = streams(count);
        streams[odd] = other.clone();
        let track = Entry::mpeg(&streams).with(|it| it.rate = 44_100);
        let finding = assert_only(track.bank(), "error sample-rate", "-1.47 semitones");
        assert_eq!((finding.stem, finding.mendable), (Some(odd), false));
    }
}

#[test]
fn a_frame_that_is_gone_without_a_trace_is_no_wrong_length() {
    let lost = stems().with(|it| drop(it.data.drain(it.frame_offsets[50]..it.frame_offsets[51])));
    assert_only(lost.bank(), "error corrupt-frame", "1 MPEG frame");
    let unclaimed = Entry::mpeg(&streams(3)).with(|it| it.data.extend_from_within(..528));
    assert_faults(&Checker::new(), unclaimed.bank(), &[]);
}

#[test]
fn damage_is_placed_by_stem_and_time_though_later_frames_lose_their_reservoir() {
    let track = Entry::mpeg(&plain_streams());
    let wiped = track.clone().with_damaged_frame(3 * 20 + 1);
    assert_eq!(assert_only(wiped.bank(), "error corrupt-frame", "0:00.522").stem, Some(1));
    // The header stays whole, so that only the side information gives it away.
    let garbled = track.with(|it| it.data[it.frame_offsets[3 * 20 + 2] + 6..][..20].fill(0xFF));
    assert_eq!(assert_only(garbled.bank(), "error corrupt-frame", "0:00.522").stem, Some(2));
}

#[test]
fn a_frame_whose_codes_run_past_its_data_is_corrupt() {
    let mut streams = plain_streams();
    streams[1] = streams[1].clone().with_overrun(20);
    let words = "1 MPEG frame missing or damaged at 0:00.522";
    assert_eq!(
        assert_only(Entry::mpeg(&streams).bank(), "error corrupt-frame", words).stem,
        Some(1)
    );
    let mpeg_2 = Encoder::mp3(64).encode(&signal::music(22_050, 2, 30_000, 1)).with_overrun(20);
    assert_only(Entry::mpeg(&[mpeg_2]).bank(), "error corrupt-frame", words);
}

#[test]
fn damage_on_a_seam_is_not_also_a_gap() {
    assert_only(stereo().with_damaged_frame(38).bank(), "error corrupt-frame", "1 MPEG frame");
}

#[test]
fn a_variable_bitrate_is_an_error_only_above_two_channels() {
    let vbr = Encoder::vbr().encode(&stem(1));
    let mut streams = plain_streams();
    streams[1] = vbr.clone();
    assert_eq!(
        assert_only(Entry::mpeg(&streams).bank(), "error multichannel-vbr", "kbit/s").stem,
        Some(1)
    );
    let file = Entry::mpeg(&[vbr]).bank();
    assert_faults(&Checker::new(), file.clone(), &[]);
    assert_faults(&under(Profile::LittleBigPlanet), file, &["warning lbp-format"]);
}

#[test]
fn an_info_frame_is_not_also_a_gap_but_does_not_hide_one() {
    let all = Vec::from_iter(streams(3).into_iter().map(with_info_frame));
    assert!(assert_only(song::track(&all).bank(), "warning info-frame", "Info").mendable);

    let mut one = streams(3);
    one[2] = with_info_frame(one[2].clone());
    one[2].frames.pop();
    let finding =
        assert_faults(&Checker::new(), song::track(&one).bank(), &["error info-frame"]).remove(0);
    assert_eq!((finding.stem, finding.mendable), (Some(2), false));

    let plain = song::track(&[Encoder::mp3(160).info_frame().encode(&stem(0))]);
    assert_faults(&Checker::new(), plain.bank(), &["warning info-frame", "warning loop-gap"]);
}

#[test]
fn an_info_frame_on_one_layer_puts_the_song_out_of_sync() {
    let late = Entry::mpeg(&[with_info_frame(streams(2).remove(1))]);
    assert_only(Fsb::new([stereo(), late]).bytes(), "error info-frame", "another layer");
}

#[test]
fn a_tag_and_a_cut_stream_are_warnings() {
    assert_only(stereo().with_tag(300).bank(), "warning id3-tag", "300");
    assert_only(stems().with_tag_on_each(3, 133).bank(), "warning id3-tag", "399");
    let mut cut = Entry::mpeg(&plain_streams()[..1]);
    cut.data.drain(..cut.frame_offsets[10]);
    cut.samples -= 10 * 1152;
    assert_only(cut.with_loop(0, 0).bank(), "warning missing-reservoir", "cut off");
}

#[test]
fn a_loop_must_lie_in_its_track() {
    let last = SAMPLES as u32 - 1;
    assert_only(stereo().with_loop(0, last + 1).bank(), "warning loop-range", "past");
    assert_only(stereo().with_loop(500, 500).bank(), "warning loop-range", "before its end");
    assert_faults(&Checker::new(), stereo().with_loop(0, 0).bank(), &[]);
}

#[test]
fn startpoints_must_lie_in_their_track_and_agree_with_their_bit() {
    let at = |sample: usize| stereo().with_startpoints(&[0, sample as u32]).bank();
    assert_faults(&Checker::new(), at(SAMPLES - 1), &[]);
    assert_only(at(SAMPLES), "error startpoint-range", "startpoint 1");
    let no_bit = stereo().with(|it| it.mode &= !mode::STARTPOINTS);
    assert_only(no_bit.bank(), "error startpoint-flag", "lacks");
    assert_only(
        stereo().with(|it| it.startpoints.clear()).bank(),
        "error startpoint-flag",
        "no table",
    );
}

#[test]
fn a_shorter_layer_is_not_also_a_gap() {
    let mut short = streams(1);
    short[0].frames.truncate(38);
    let finding = assert_only(
        Fsb::new([stereo(), Entry::mpeg(&short)]).bytes(),
        "error layer-length",
        "43776",
    );
    assert_eq!(finding.track, Some(1));
}

#[test]
fn wrong_startpoints_do_not_hide_a_shorter_layer() {
    let mut short = streams(1);
    short[0].frames.truncate(38);
    let no_bit = stereo().with(|it| it.mode &= !mode::STARTPOINTS);
    let file = Fsb::new([no_bit, Entry::mpeg(&short)]).bytes();
    assert_faults(&Checker::new(), file, &["error startpoint-flag", "error layer-length"]);
    let file = Fsb::new([stereo(), song::track(&short).with_loop(0, 0)]).bytes();
    assert_eq!(faults(&Checker::new(), file)[0].rule, Rule::LayerLength);
}

#[test]
fn little_big_planet_takes_eight_startpoints_on_track_0() {
    assert_faults(&Checker::new(), stereo().with_startpoints(&[7; 8]).bank(), &[]);
    assert_only(stereo().with_startpoints(&[7; 9]).bank(), "warning lbp-format", "9 startpoints");
    assert_only(Fsb::new([stereo(), stereo()]).bytes(), "warning lbp-format", "track 0 alone");
}

#[test]
fn a_fault_in_shared_data_is_told_once() {
    let track = Entry::mpeg(&streams(1)).with_tag(64);
    assert_only(Fsb::new([track.clone(), track.duplicate()]).bytes(), "warning id3-tag", "64");
}

#[test]
fn a_codec_without_a_decoder_is_no_fault_but_is_said_to_be_unheard() {
    let xma = Entry::new(mode::XMA, vec![1; 2048], signal::noise(44_100, 2, 512, 1));
    let report = Checker::new().check(&Bank::from_bytes(xma.bank()).unwrap()).unwrap();
    assert_eq!(report.findings, []);
    assert!(report.tracks[0].seam_skipped.as_ref().unwrap().contains("XMA"));
}

#[test]
fn an_fsb4_needs_its_version_and_an_fsb3_an_older_fmod() {
    let mut file = stereo().bank();
    file[0x10..0x14].fill(0);
    assert!(assert_only(file.clone(), "error version", "0x40000").mendable);
    let locked = Cipher::ReverseThenXor.encrypt(&file, b"sesame");
    let bank = OpenOptions::new().key("sesame").open_bytes(locked).unwrap();
    assert_eq!(Checker::new().check(&bank).unwrap().findings[0].rule, Rule::Version);

    let fsb3 = Fsb::new([Entry::pcm16(&stem(0))]).with_version(Version::Fsb31).bytes();
    let report = Checker::new().check(&Bank::from_bytes(fsb3.repeat(2)).unwrap()).unwrap();
    let found = Vec::from_iter(report.findings.iter().map(|it| (it.level, it.rule)));
    assert_eq!(found, [(Level::Note, Rule::OlderFmod)]);
}

#[test]
fn a_float_that_is_no_number_is_placed_unless_it_lies_in_the_spare_bytes() {
    let sound = signal::music(44_100, 2, 4_000, 1);
    for (form, channels, bytes, place) in [
        (PcmForm::F32, Channels::Interleaved, f32::NAN.to_le_bytes(), "sample 2500, channel 1"),
        (PcmForm::F32Be, Channels::Runs, f32::INFINITY.to_be_bytes(), "sample 1001, channel 1"),
    ] {
        let track = Entry::pcm(&sound, form, channels);
        let bad = track.clone().with(|it| it.data[4 * 5_001..][..4].copy_from_slice(&bytes));
        assert_only(Fsb::new([bad.clone(), bad.duplicate()]).bytes(), "error bad-sample", place);
        assert_faults(&Checker::new(), track.with(|it| it.data.extend(bytes)).bank(), &[]);
    }
}

#[test]
fn a_duplicate_may_have_a_rate_of_its_own() {
    let track = Entry::mpeg(&streams(1));
    let with_duplicate_at =
        |rate| Fsb::new([track.clone(), track.duplicate().with(|it| it.rate = rate)]).bytes();
    assert_faults(&Checker::new(), with_duplicate_at(36_000), &[]);
    assert_only(with_duplicate_at(0), "error sample-rate", "0 Hz");
}

#[test]
fn a_blank_fsb3_track_is_no_fault() {
    let blank = Entry::mpeg(&streams(1)).with(|it| it.data.fill(0));
    assert_faults(&Checker::new(), Fsb::new([blank]).with_version(Version::Fsb31).bytes(), &[]);
}

#[test]
fn a_fault_in_a_later_bank_is_told_by_its_place_in_the_file() {
    let track = Entry::mpeg(&streams(1));
    let mut last = track.bank();
    last[0x12] = 5;
    let file = [track.bank(), track.clone().with(|it| it.rate = 48_000).bank(), last].concat();
    let found = assert_faults(&Checker::new(), file, &["error version", "error sample-rate"]);
    assert!(found[0].message.contains("bank 3 of 3"), "{found:?}");
    assert_eq!(found[1].track, Some(1));
}
