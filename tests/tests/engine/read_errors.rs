//! Banks on disks that fail, or change under the engine.

use std::{fs, sync::Arc, sync::atomic::Ordering::SeqCst, thread, time::Duration};

use fsbplay_engine::{Bank, Config, EndReason, Engine, EventKind, Looping, Play, Sound, Voice};
use fsbplay_tests::{fsb::mode, scratch, wait_until};

use crate::{
    disk::{long_track, on_disk, render_until},
    rig::{RATE, Rig, noise, raw, steady},
    tracks::song,
};

#[test]
fn a_seek_that_can_be_read_is_made_while_other_reads_fail() {
    let (bank, disk) = on_disk(long_track().bank());
    let (sound, mut rig) = (bank.sound(0).unwrap(), Rig::stereo());
    disk.bad_from.store(7_000_000, SeqCst);
    let voice = rig.play(&sound, Play::new().looping(Looping::Forever));
    render_until(&mut rig, "the loop's end fails twice", |_, _| disk.failures.load(SeqCst) > 1);
    voice.seek(1000).unwrap();
    render_until(&mut rig, "it seeks or ends", |rig, _| !rig.events.is_empty());
    assert!(matches!(rig.events[0].kind, EventKind::Jump { .. }), "{:?}", rig.events);
}

#[test]
fn a_read_that_fails_once_is_not_held_against_a_later_seek() {
    let (bank, disk) = on_disk(long_track().bank());
    let (sound, mut rig) = (bank.sound(0).unwrap(), Rig::stereo());
    disk.bad_from.store(200_000, SeqCst);
    let voice = rig.play(&sound, Play::new().paused().at(1));
    rig.render(1);
    wait_until("a read fails", || disk.failures.load(SeqCst) > 0);
    disk.bad_from.store(0, SeqCst);
    voice.resume().unwrap();
    // Reading this far takes the loader several rounds.
    render_until(&mut rig, "it reads on", |_, _| disk.bytes_read.load(SeqCst) > 450_000);
    voice.seek(2_000_000).unwrap();
    render_until(&mut rig, "it seeks or ends", |rig, _| !rig.events.is_empty());
    assert!(matches!(rig.events[0].kind, EventKind::Jump { .. }), "{:?}", rig.events);
}

/// Plays `sound` beside one from memory, until the damage that `harm` does has ended it.
fn cause_of_failure(sound: &Sound, harm: impl FnOnce(&Voice)) -> String {
    let mut rig = Rig::stereo();
    let voice = rig.play(sound, Play::new());
    rig.play(&steady(&[0, 500]), Play::new().looping(Looping::Forever));
    rig.run(1000);
    harm(&voice);
    wait_until("it fails", || {
        assert!(rig.engine.now() < 10_000_000, "the voice never ended");
        assert!(rig.render(2048).pick(&[1]).samples.iter().all(|&right| right == 500));
        rig.end_of(&voice).is_some()
    });
    assert_eq!(rig.settle(), [0, 500]);
    match rig.end_of(&voice) {
        Some(EndReason::Failed(cause)) => cause.to_string(),
        other => panic!("it ended with {other:?}"),
    }
}

#[test]
fn a_read_error_ends_only_its_own_voice_with_the_cause_and_not_for_good() {
    let track = long_track();
    let (bank, disk) = on_disk(track.bank());
    let sound = bank.sound(0).unwrap();
    let cause = cause_of_failure(&sound, |_| disk.bad_from.store(1, SeqCst));
    assert!(cause.contains("the disc is scratched"), "{cause}");
    disk.bad_from.store(0, SeqCst);
    raw(&sound, Play::new()).assert_within(0, &track.decoded, "once the disk reads again");
}

#[test]
fn a_seek_to_where_the_disk_fails_ends_the_voice_with_the_cause() {
    let (bank, disk) =
        on_disk(long_track().with_loop(0, 5000).with_mode(mode::LOOP_FORWARD).bank());
    disk.bad_from.store(7_000_000, SeqCst);
    let cause = cause_of_failure(&bank.sound(0).unwrap(), |voice| voice.seek(2_000_000).unwrap());
    assert!(cause.contains("the disc is scratched"), "{cause}");
}

#[test]
fn a_reader_that_panics_ends_its_voice_as_a_read_error_does() {
    let (bank, disk) = on_disk(long_track().with_mode(mode::LOOP_FORWARD).bank());
    disk.does_panic.store(true, SeqCst);
    let cause = cause_of_failure(&bank.sound(0).unwrap(), |_| disk.bad_from.store(1, SeqCst));
    assert!(cause.contains("panic"), "{cause}");
}

#[test]
fn a_file_cut_in_play_ends_its_voice_with_a_cause() {
    let folder = scratch();
    let path = folder.write("bank.fsb", long_track().bank());
    let sound = Bank::open(&path).unwrap().sound(0).unwrap();
    let cause = cause_of_failure(&sound, |_| fs::write(&path, "FSB4").unwrap());
    assert!(cause.contains("file"), "{cause}");
}

#[test]
fn a_file_replaced_by_renaming_plays_on_as_it_was() {
    let (folder, track) = (scratch(), long_track());
    let path = folder.write("bank.fsb", track.bank());
    let sound = Bank::open(&path).unwrap().sound(0).unwrap();
    fs::rename(folder.write("new.fsb", noise(10, 2).bank()), path).unwrap();
    raw(&sound, Play::new()).assert_within(0, &track.decoded, "the old file");
}

#[test]
fn a_file_overwritten_in_play_with_other_bytes_does_no_harm() {
    let (folder, track) = (scratch(), song(6, 600_000));
    let path = folder.write("bank.fsb", track.bank());
    // Opened by its path, the change would be noticed and end the voice with an error.
    let sound = Bank::from_reader(fs::File::open(&path).unwrap()).unwrap().sound(0).unwrap();
    let mut rig = Rig::stereo();
    let voice = rig.play(&sound, Play::new());
    rig.run(1000);
    fs::write(&path, noise(track.data.len(), 3).bank()).unwrap();
    rig.run(track.decoded.frames());
    assert!(voice.is_finished());
}

#[test]
fn every_failed_voice_keeps_its_cause_until_its_end_is_taken() {
    let (bank, disk) = on_disk(long_track().bank());
    let sound = bank.sound(0).unwrap();
    let config = Config::new(RATE).voices(1500).decode_on_every_core();
    let (engine, mut renderer) = Engine::new(config).unwrap();
    disk.bad_from.store(1, SeqCst);
    (0..1500).for_each(|_| drop(engine.play(&sound, Play::new().seek(2_000_000)).unwrap()));
    assert!(renderer.prepare(64).is_err());
    renderer.render(&mut [0.0; 128]);
    let causes = std::iter::from_fn(|| engine.next_event()).map(|event| match event.kind {
        EventKind::End { reason: EndReason::Failed(cause), .. } => cause.to_string(),
        other => format!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(causes), ["the disc is scratched"; 1500]);
}

#[test]
fn dropping_the_engine_waits_for_a_read_that_has_begun() {
    let (bank, disk) = on_disk(long_track().bank());
    let (sound, rig) = (bank.sound(0).unwrap(), Rig::stereo());
    disk.is_stalled.store(true, SeqCst);
    let reads_before = disk.reads_begun.load(SeqCst);
    rig.play(&sound, Play::new().seek(2_000_000));
    wait_until("a read begins", || disk.reads_begun.load(SeqCst) > reads_before);
    drop((sound, bank));
    thread::scope(|scope| {
        scope.spawn(|| {
            thread::sleep(Duration::from_millis(600));
            disk.is_stalled.store(false, SeqCst);
        });
        drop(rig);
        assert!(!disk.is_stalled.load(SeqCst), "the loader is still in its read");
    });
    assert_eq!(Arc::strong_count(&disk), 1, "the reader has not been dropped");
}
