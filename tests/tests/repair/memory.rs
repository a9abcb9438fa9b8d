//! `check` and `repair` take tracks that are larger than the memory they may use.

use std::fs::{self, File};
use std::io::Write;

use fsbplay_tests::fsb::{Channels, Entry, PcmForm, flag};
use fsbplay_tests::program::{self, Ran};
use fsbplay_tests::{scratch, signal, song};

const CAP_KIB: usize = 48 << 10;
const TRACK_BYTES: usize = 64 << 20;

/// Checks and repairs a bank of `track` over and over, after `spoil` has had its head.
fn assert_mended_under_the_cap(track: &Entry, rule: &str, spoil: impl FnOnce(&mut [u8])) {
    let (folder, times) = (scratch(), TRACK_BYTES / track.data.len());
    let mut head = track.head_of_bank(times as u32);
    spoil(&mut head);
    let mut file = File::create(folder.join("in.fsb")).unwrap();
    file.write_all(&head).unwrap();
    (0..times).for_each(|_| file.write_all(&track.data).unwrap());

    let capped = |arguments: &str| {
        // The cap counts the threads' stacks too.
        let script = format!("ulimit -d {CAP_KIB} && RAYON_NUM_THREADS=2 exec \"$0\" {arguments}");
        Ran::of(folder.command("sh").args(["-c", &script]).arg(program::fsbplay()))
    };
    assert!(capped("check in.fsb").exited(1).text().contains(&format!("[{rule}]")));
    let account = capped("repair in.fsb -o out.fsb").succeeded().text();
    assert!(account.contains(&format!("mended [{rule}]")), "{account}");
    let size = |name| fs::metadata(folder.join(name)).unwrap().len();
    assert!(size("out.fsb") >= size("in.fsb"));
}

#[test]
fn a_large_pcm_track() {
    let sound = signal::music(48_000, 2, 8_192, 1);
    let track = Entry::pcm(&sound, PcmForm::F32, Channels::Interleaved);
    assert_mended_under_the_cap(&track, "version", |head| head[0x12] = 0);
}

#[test]
fn a_large_mpeg_track_whose_frames_must_all_move() {
    let track = Entry::mpeg_padded(&song::streams(1), 1);
    assert_mended_under_the_cap(&track, "frame-padding", |head| {
        head[0x14] = flag::MPEG_PADDED_2 as u8;
        // Every frame is walked and moved, but a short length spares decoding an hour of them.
        head[48 + 0x20..][..4].copy_from_slice(&track.samples.to_le_bytes());
    });
}
