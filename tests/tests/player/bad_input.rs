//! Bad input gets one clear line, a status that says so, and costs the user nothing.

use std::{fs, os::unix::fs::symlink};

use fsbplay_tests::{
    Ran, Scratch,
    fsb::{DirectoryPadding, Entry, Fsb, flag, mode},
    mpeg::Encoder,
    program::fsbplay,
    signal,
};

use crate::{RATE, folder_with, noise, song};

/// Runs the player where no file may pass 100 KB. A write past that fails as on a full disk.
pub fn on_full_disk(folder: &Scratch, arguments: &str) -> Ran {
    let script = format!(r#"trap '' XFSZ; ulimit -f 200; exec "$0" {arguments}"#);
    Ran::of(folder.command("sh").args(["-c", &script]).arg(fsbplay()))
}

#[test]
fn a_refusal_is_one_line_with_the_file_and_the_cause_and_leaves_the_old_output() {
    let track = noise(2, 1000).with_startpoints(&[1, 2, 3, 4, 5]);
    let (bank, changed) =
        (track.bank(), |change: fn(&mut Entry)| track.clone().with(change).bank());
    let counted = |count: u32| [&bank[..4], &count.to_le_bytes(), &bank[8..]].concat();
    let refusals = [
        (Vec::new(), "", "empty"),
        (track.decoded.to_wav()[..30].to_vec(), "", "WAV"),
        ([b"FSB6", &bank[4..]].concat(), "", "FSB6"),
        (bank[..200].to_vec(), "", "directory"),
        (bank[..bank.len() - 4000].to_vec(), "", "track 0"),
        (counted(5000), "", "5000"),
        (counted(1_000_001), "", "1000000"),
        (changed(|track| track.channels = 33), "", "channels"),
        (changed(|track| track.rate = 99), "", "rate"),
        (changed(|track| track.mode = mode::XMA), "", "XMA"),
        (noise(10, 100).bank(), "", "stems"),
        (bank.clone(), "-t 1", "no track 1"),
        (bank.clone(), "-t nosuch", "nosuch"),
        (
            bank.clone(),
            "--startpoint 7",
            "track 0 has startpoints 0-4, so there is no startpoint 7",
        ),
        (bank.clone(), "--seek 10:00", "end"),
        (bank.clone(), "--mix 1,1", "stem"),
    ];
    for (file, options, cause) in refusals {
        let folder = folder_with(file);
        folder.write("out.wav", "old");
        let ran = folder.fsbplay(&format!("bank.fsb {options} -o out.wav --events log"));
        let ran = ran.exited(1).said(&["bank.fsb", cause]);
        assert_eq!(ran.stderr.lines().count(), 1, "{}", ran.stderr);
        assert_eq!((folder.list("").len(), folder.read("out.wav")), (2, b"old".to_vec()));
    }
    folder_with(bank).fsbplay("bank.fsb --rate 384001 -o out.wav").exited(2).said(&["384000"]);
}

#[test]
fn a_missing_file_or_a_folder_is_named() {
    let folder = folder_with(noise(2, 100).bank());
    fs::create_dir(folder.join("songs")).unwrap();
    folder.fsbplay("nosuch.fsb -o out.wav").exited(1).said(&["nosuch.fsb", "no such file"]);
    folder.fsbplay("info songs").exited(1).said(&["songs", "folder"]);
    folder.fsbplay("bank.fsb -o nowhere/out.wav").exited(1).said(&["nowhere"]);
    folder.fsbplay("bank.fsb -o songs").exited(1).said(&["songs"]);
    folder.fsbplay("info bank.fsb --key-file nosuch.key").exited(1).said(&["nosuch.key"]);
}

#[test]
fn a_render_that_would_fill_the_disk_is_refused_before_it_begins() {
    let folder = folder_with(noise(2, 100).bank());
    let ran = on_full_disk(&folder, "bank.fsb --loop --duration 90000 -o out.wav");
    ran.exited(1).said(&["out.wav", "24 hours"]);
}

#[test]
fn wrong_usage_has_status_2_and_names_the_option() {
    let folder = folder_with(noise(2, 100).with_startpoints(&[0]).bank());
    let mistakes = [
        "--loop",
        "--loops 0",
        "--loops 2 --loop",
        "--seek soon",
        "--seek 1 --startpoint 0",
        "--duration NaN",
        "--loop-points 5",
        "--volume inf",
        "--pan 2",
        "--mix 1,,1",
        "--rate fast",
        "--speakers 9.1",
        "--colour",
    ];
    for mistake in mistakes {
        let option = mistake.split(' ').next().unwrap();
        folder.fsbplay(&format!("bank.fsb {mistake} -o out.wav")).exited(2).said(&[option]);
    }
    assert_eq!(folder.list(""), ["bank.fsb"]);
}

#[test]
fn the_input_is_never_overwritten_under_any_name() {
    let bank = noise(2, 100).bank();
    let folder = folder_with(bank.clone());
    symlink("bank.fsb", folder.join("link.wav")).unwrap();
    symlink(".", folder.join("here")).unwrap();
    for name in ["bank.fsb", "./bank.fsb", "link.wav", "here/bank.fsb"] {
        for output in ["-o", "-o out.wav --events"] {
            let ran = folder.fsbplay(&format!("bank.fsb {output} {name}")).said(&["input"]);
            assert!(matches!(ran.status, Some(1 | 2)) && folder.read("bank.fsb") == bank);
        }
    }
    assert_eq!(folder.list(""), ["bank.fsb", "here", "link.wav"]);
}

#[test]
fn a_full_disk_leaves_the_old_file_whole_and_nothing_beside_it() {
    let folder = folder_with(noise(2, 100_000).bank());
    folder.write("out.wav", "old");
    on_full_disk(&folder, "bank.fsb -o out.wav --events log")
        .exited(1)
        .said(&["out.wav", "too large"]);
    on_full_disk(&folder, "repair bank.fsb -o out.wav").exited(1).said(&["out.wav", "too large"]);
    assert_eq!((folder.list("").len(), folder.read("out.wav")), (2, b"old".to_vec()));
    on_full_disk(&folder, "bank.fsb -o - >/dev/full").exited(1).said(&["no space"]);
    on_full_disk(&folder, "info bank.fsb >/dev/full").exited(1).said(&["no space"]);
}

#[test]
fn each_recoverable_mistake_plays_with_one_warning_that_names_it() {
    let track = song(2, 1);
    let unpadded =
        Entry::mpeg_padded(&[Encoder::mp3(160).encode(&signal::music(RATE, 2, 20_000, 1))], 1);
    let uncounted = Fsb::new([track.clone().with_startpoints(&[0])])
        .with_directory_padding(DirectoryPadding::Uncounted);
    let mistakes = [
        (Fsb::new([unpadded]).with_flags(flag::MPEG_PADDED_2).bytes(), "padding"),
        (track.clone().with_tag(64).bank(), "tag"),
        (uncounted.bytes(), "directory"),
        (track.clone().with(|track| track.samples *= 3).bank(), "length"),
        (track.bank()[..8000].to_vec(), "cut off"),
        (track.clone().with_damaged_frame(12).bank(), "damaged"),
    ];
    for (file, mistake) in mistakes {
        let folder = folder_with(file);
        for command in ["play --device null --loops 1", "play -o out.wav", "export -o out"] {
            let ran = folder.fsbplay(&format!("{command} bank.fsb")).succeeded();
            let is_warning = |line: &&str| line.starts_with("warning") && line.contains("bank.fsb");
            let warnings = Vec::from_iter(ran.stderr.lines().filter(is_warning));
            assert!(matches!(warnings[..], [only] if only.contains(mistake)), "{ran:?}");
        }
        let heard = folder.render("bank.fsb --raw").cut(..11_520);
        heard.assert_within(1, &track.decoded.cut(..11_520), mistake);
    }
}
