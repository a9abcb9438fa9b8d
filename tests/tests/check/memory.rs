//! Listening takes under 200 MiB, however long the track. The files here are sparse.

use std::fs::File;
use std::os::unix::fs::FileExt;

use fsbplay_tests::fsb::{Entry, mode};
use fsbplay_tests::program::fsbplay;
use fsbplay_tests::song::stem;
use fsbplay_tests::{Ran, Scratch, scratch, signal};

/// Writes `head` and then `bytes` of zeros, with `sound` at its offset among them.
fn write_sparse(folder: &Scratch, name: &str, head: &[u8], bytes: u64, sound: (u64, &[u8])) {
    let file = File::options().write(true).open(folder.write(name, head)).unwrap();
    file.set_len(head.len() as u64 + bytes).unwrap();
    file.write_all_at(sound.1, head.len() as u64 + sound.0).unwrap();
}

fn check_in_200_mib(folder: &Scratch, arguments: &str) -> serde_json::Value {
    let script = format!(r#"ulimit -d 204800; exec "$0" check long.fsb --json {arguments}"#);
    let mut command = folder.command("sh");
    // Each thread's stack counts against the limit, used or not.
    command.env("RAYON_NUM_THREADS", "2").args(["-c", &script]).arg(fsbplay());
    Ran::of(&mut command).succeeded().json()["banks"][0]["tracks"][0]["stems"].take()
}

#[test]
fn a_track_larger_than_memory_is_heard_to_its_end() {
    const BYTES: u64 = 208 << 20;
    let (folder, sound) = (scratch(), signal::constant(44_100, 16, &[8_192; 32]));
    let (track, data) = (Entry::pcm16(&sound).with_mode(mode::LOOP_FORWARD), sound.to_le_bytes());
    let head = track.head_of_bank((BYTES / data.len() as u64) as u32);
    write_sparse(&folder, "long.fsb", &head, BYTES, (BYTES - (1 << 20), &data));
    assert_eq!(check_in_200_mib(&folder, "--report page.html")[15]["peak"], 0.25);
}

#[test]
fn a_long_stem_has_a_lag_though_it_sounds_only_at_its_end() {
    const BYTES: u64 = 40 << 20;
    let (folder, silence) = (scratch(), signal::constant(44_100, 256, &[0, 0]));
    let (sound, place) = (stem(0).to_le_bytes(), BYTES - (1 << 20));
    let head = Entry::pcm16(&silence).head_of_bank((BYTES / 1024) as u32);
    write_sparse(&folder, "long.fsb", &head, BYTES, (place + 4 * 777, &sound));
    write_sparse(&folder, "long.wav", &silence.cut(..0).to_wav(), BYTES, (place, &sound));
    assert_eq!(check_in_200_mib(&folder, "--source long.wav")[0]["lag"], 777);
}
