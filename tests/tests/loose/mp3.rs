//! MP3 files with what people put before, between and behind their frames.

use fsbplay_engine::{Bank, Error, Warning};
use fsbplay_tests::loose::lame;
use fsbplay_tests::scratch;

use crate::rig::{decoded, music, once, open, raw, refusal, warnings};

const FRAMES: usize = 30_000;

fn id3(body: &[u8]) -> Vec<u8> {
    let size = [21, 14, 7, 0].map(|shift| (body.len() >> shift & 0x7F) as u8);
    [b"ID3\x04\0\0", &size[..], body].concat()
}

#[test]
fn tags_change_nothing() {
    for options in ["-V4", "-t -V4"] {
        let plain = lame(options, &music(2, FRAMES));
        // A cover picture may hold anything, even frames.
        let tag = id3(&plain[..2000]);
        let ape = [&b"APETAGEX"[..], &[7; 3000]].concat();
        for (what, file) in [
            ("two ID3v2 tags", [&tag[..], &tag, &plain].concat()),
            ("zeros behind the tag", [&tag[..], &[0; 700], &plain].concat()),
            ("an APE tag", [&plain[..], &ape].concat()),
            ("an ID3v2 tag at the end", [&plain[..], &tag].concat()),
        ] {
            assert!(decoded(&file) == decoded(&plain), "{options}: {what}");
            assert_eq!(warnings(&open(&file)), [], "{options}: {what}");
        }
    }
}

#[test]
fn joined_files_play_past_the_length_in_the_first_one() {
    let one = lame("-b 128", &music(2, FRAMES));
    let (alone, joined) = (decoded(&one), decoded(&one.repeat(2)));
    assert!(joined.starts_with(&alone));
    assert!(joined.len() > 2 * alone.len());
}

#[test]
fn a_recording_that_begins_inside_a_frame_needs_its_extension() {
    let file = lame("-t -b 128 --nores", &music(2, FRAMES));
    let folder = scratch();
    let sound = Bank::open(folder.write("radio.mp3", &file[100..])).unwrap().sound(0).unwrap();
    let (whole, late) = (decoded(&file), raw(&sound, once()));
    assert_eq!(late.len(), whole.len() - 2 * 1152);
    assert!(whole.ends_with(&late[2 * 1152..]));
    // Without it, this could be any archive that holds a bank.
    let archive = Bank::from_bytes([&[0, 0, 0, 9].repeat(50), &file[..]].concat());
    assert!(matches!(archive, Err(Error::NotABank { .. })));
}

#[test]
fn a_wiped_frame_keeps_its_time() {
    for options in ["-b 128", "-t -b 128"] {
        let mut file = lame(options, &music(2, FRAMES));
        let whole = decoded(&file);
        file[4000..4500].fill(0);
        let (sound, damaged) = (open(&file), decoded(&file));
        assert_eq!(damaged.len(), whole.len());
        assert!(damaged.ends_with(&whole[whole.len() - 10_000..]));
        assert!(matches!(warnings(&sound)[..], [Warning::DamagedFrames { .. }]));
    }
}

#[test]
fn a_file_with_no_frames_that_can_be_decoded_says_so() {
    let free_format = lame("--freeformat -b 400 --add-id3v2 --tt title", &music(2, FRAMES));
    for file in [id3(&[1; 100]), free_format] {
        assert!(refusal(&file).contains("no frames of MPEG"), "{}", refusal(&file));
    }
}

#[test]
fn free_format_with_no_tag_is_refused_by_name() {
    for options in ["-b 400", "-t -b 400", "-p -b 200", "--resample 22.05 -b 100"] {
        let said = refusal(&lame(&format!("--freeformat {options}"), &music(2, FRAMES)));
        assert!(said.contains("free-format MP3"), "{options}: {said}");
    }
}
