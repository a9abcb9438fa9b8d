//! Banks on disks that are slow, fail, or change under the engine.

use std::{
    fs,
    io::{self, Cursor, Read, Seek, SeekFrom},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use fsbplay_engine::{
    Bank, EndReason, EventKind, Looping, OpenOptions, Play, Position, Sound, Voice, When,
};
use fsbplay_tests::{
    Pcm,
    fsb::{Entry, Fsb, mode},
    scratch, signal, wait_until,
};

use crate::{
    rig::{RATE, Rig, SETTLED, noise, raw, silence, sound, steady},
    tracks::{EVERY_CODEC, song},
};

/// The switches of a [`Reader`].
#[derive(Default)]
struct Disk {
    is_stalled: AtomicBool,
    /// A read at or after this offset panics or fails, as `does_panic` says. 0 is none.
    bad_from: AtomicUsize,
    does_panic: AtomicBool,
    bytes_read: AtomicUsize,
    failures: AtomicUsize,
}

/// It gives a few bytes at a time and is often interrupted, as `Read` allows.
struct Reader {
    file: Cursor<Vec<u8>>,
    disk: Arc<Disk>,
    calls: usize,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        wait_until("the disk runs again", || !self.disk.is_stalled.load(SeqCst));
        self.calls += 1;
        if (1..=self.file.position() as usize).contains(&self.disk.bad_from.load(SeqCst)) {
            assert!(!self.disk.does_panic.load(SeqCst), "a bug in the game's reader");
            self.disk.failures.fetch_add(1, SeqCst);
            return Err(io::Error::other("the disc is scratched"));
        } else if self.calls.is_multiple_of(5) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let count = self.file.by_ref().take(1001).read(buffer)?;
        self.disk.bytes_read.fetch_add(count, SeqCst);
        Ok(count)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

fn on_disk(file: Vec<u8>) -> (Bank, Arc<Disk>) {
    let disk = Arc::new(Disk::default());
    let reader = Reader { file: Cursor::new(file), disk: disk.clone(), calls: 0 };
    (Bank::from_reader(reader).unwrap(), disk)
}

/// 12 MB, far more than is read ahead. It sounds on the left alone.
fn long_track() -> Entry {
    let left = noise(30_011, 1).decoded.pick(&[0]).repeat(100);
    Entry::pcm16(&Pcm::side_by_side(&[left.clone(), silence(left.frames()).pick(&[0])]))
}

/// Renders in small blocks, and gives the loader time between them.
fn render_until(rig: &mut Rig, what: &str, mut is_done: impl FnMut(&Rig, &Pcm) -> bool) {
    wait_until(what, || {
        let block = rig.render(64);
        is_done(rig, &block)
    });
}

fn is_sounding(_: &Rig, block: &Pcm) -> bool {
    block.pick(&[0]).trimmed().frames() > 60
}

fn has_event(rig: &Rig, voice: &Voice, is_it: fn(&EventKind) -> bool) -> bool {
    rig.events.iter().any(|event| event.voice == Some(voice.id()) && is_it(&event.kind))
}

/// Requires the left side to go on with the track's sample `offset` + the engine's frame.
#[track_caller]
fn assert_in_time(rig: &mut Rig, track: &Entry, offset: usize) {
    rig.run(SETTLED);
    let sample = offset + rig.engine.now() as usize;
    let expected = track.decoded.cut(sample..sample + 3000).pick(&[0]);
    rig.run(3000).pick(&[0]).assert_within(track.tolerance, &expected, "in time");
}

#[test]
fn every_codec_plays_the_same_from_a_path_a_range_and_a_reader() {
    let folder = scratch();
    for (name, track) in &*EVERY_CODEC {
        let file = track.bank();
        let archive = folder.write("game.pak", [&[0xAB; 1001][..], &file, &[0xCD; 500]].concat());
        let banks = [
            Bank::open(folder.write("bank.fsb", &file)).unwrap(),
            OpenOptions::new().range(1001..1001 + file.len() as u64).open(archive).unwrap(),
            on_disk(file).0,
        ];
        let play = Play::new().seek(4321).looping(Looping::Passes(2));
        let expected = raw(&sound(track), play.clone());
        for bank in banks {
            raw(&bank.sound(0).unwrap(), play.clone()).assert_within(0, &expected, name);
        }
    }
}

#[test]
fn opening_reads_the_directory_and_playing_reads_only_near_its_place() {
    let (bank, disk) = on_disk(Fsb::new([song(2, 100_000), long_track()]).bytes());
    assert!(disk.bytes_read.load(SeqCst) < 1000, "{:?} bytes to open", disk.bytes_read);
    let mut rig = Rig::stereo();
    rig.play(&bank.sound(1).unwrap(), Play::new().seek(2_000_000));
    assert_ne!(rig.settle(), [0, 0]);
    assert!(disk.bytes_read.load(SeqCst) < 2 << 20, "{:?} bytes to play", disk.bytes_read);
}

#[test]
fn a_start_waits_for_a_stalled_disk_and_then_begins_on_its_own_first_sample() {
    let track = long_track();
    let (bank, disk) = on_disk(track.bank());
    let (sound, mut rig) = (bank.sound(0).unwrap(), Rig::stereo());
    disk.is_stalled.store(true, SeqCst);
    rig.play(&sound, Play::new().raw().seek(2_000_000));
    assert_eq!(rig.render(20_000), silence(20_000));

    disk.is_stalled.store(false, SeqCst);
    render_until(&mut rig, "it starts", is_sounding);
    let heard = rig.heard().trimmed();
    heard.assert_within(0, &track.decoded.cut(2_000_000..2_000_000 + heard.frames()), "the start");
    assert_eq!(rig.engine.stats().starved_frames, 0);
}

#[test]
fn a_scheduled_start_that_is_late_skips_ahead_and_says_so() {
    let track = long_track();
    let (bank, disk) = on_disk(track.bank());
    let (sound, mut rig) = (bank.sound(0).unwrap(), Rig::stereo());
    disk.is_stalled.store(true, SeqCst);
    let voice = rig.play(&sound, Play::new().seek(2_000_000).at(1000));
    assert_eq!(rig.render(20_000), silence(20_000));

    disk.is_stalled.store(false, SeqCst);
    render_until(&mut rig, "it starts", is_sounding);
    assert_in_time(&mut rig, &track, 2_000_000 - 1000);
    assert!(has_event(&rig, &voice, |kind| matches!(
        kind,
        EventKind::Late { frames: 19_000.., .. }
    )));
}

#[test]
fn a_stalled_disk_starves_only_its_own_voice_which_keeps_its_place_in_time() {
    for track in [long_track(), song(2, 2_000_000)] {
        let (bank, disk) = on_disk(track.bank());
        let mut rig = Rig::stereo();
        let voice = rig.play(&bank.sound(0).unwrap(), Play::new().pan(-1.0));
        rig.run(1000);
        disk.is_stalled.store(true, SeqCst);
        while rig.engine.stats().starved_frames < 5000 {
            assert!(!voice.is_finished(), "the whole track was read ahead");
            rig.render(4096);
        }
        assert!(has_event(&rig, &voice, |kind| matches!(kind, EventKind::Starved)));
        rig.play(&steady(&[0, 500]), Play::new());
        render_until(&mut rig, "a sound in memory starts", |_, block| block.frame(0) == [0, 500]);

        disk.is_stalled.store(false, SeqCst);
        render_until(&mut rig, "it sounds again", is_sounding);
        assert_in_time(&mut rig, &track, 0);
    }
}

#[test]
fn the_old_place_plays_on_until_a_seek_is_ready() {
    let track = long_track();
    let (bank, disk) = on_disk(track.bank());
    let mut rig = Rig::stereo();
    let voice = rig.play(&bank.sound(0).unwrap(), Play::new());
    rig.renderer.prepare(5000).unwrap();
    disk.is_stalled.store(true, SeqCst);
    rig.render(1000);
    voice.seek(2_000_000).unwrap();
    rig.render(4000).assert_within(0, &track.decoded.cut(1000..5000), "the old place");

    disk.is_stalled.store(false, SeqCst);
    render_until(&mut rig, "it jumps", |rig, _| !rig.events.is_empty());
    let frame = rig.events[0].frame as usize;
    assert_eq!(rig.timeline(&voice), [format!("{frame} jump to 2000000")]);
    assert_in_time(&mut rig, &track, 2_000_000 - frame);
}

#[test]
fn a_seek_is_not_lost_to_a_jump_that_is_sent_while_it_loads() {
    for is_offline in [false, true] {
        let (bank, disk) = on_disk(long_track().with_startpoints(&[9000, 2_003_000]).bank());
        let mut rig = Rig::stereo();
        let voice = rig.play(&bank.sound(0).unwrap(), Play::new());
        rig.run(1000);
        disk.is_stalled.store(!is_offline, SeqCst);
        voice.seek(2_000_000).unwrap();
        voice.jump(Position::Sample(77), When::NextStartpoint).unwrap();
        _ = if is_offline { rig.run(1) } else { rig.render(1) };
        disk.is_stalled.store(false, SeqCst);
        render_until(&mut rig, "it seeks", |rig, _| !rig.events.is_empty());
        rig.run(4000);
        let frame = rig.events[0].frame;
        let jumps = [format!("{frame} jump to 2000000"), format!("{} jump to 77", frame + 3000)];
        assert_eq!(rig.timeline(&voice), jumps);
    }
}

#[test]
fn a_paused_voice_stays_silent_until_its_seek_is_ready() {
    for frames_played in [0, 1000] {
        let track = long_track();
        let (bank, disk) = on_disk(track.bank());
        let mut rig = Rig::stereo();
        let voice = rig.play(&bank.sound(0).unwrap(), Play::new().raw());
        rig.run(frames_played);
        voice.pause().unwrap();
        let paused_at = rig.run(SETTLED).frames() + frames_played;
        disk.is_stalled.store(true, SeqCst);
        voice.seek(2_000_000).and(voice.resume()).unwrap();
        assert_eq!(rig.render(5000), silence(5000));

        disk.is_stalled.store(false, SeqCst);
        render_until(&mut rig, "it goes on", is_sounding);
        let heard = rig.heard().cut(paused_at..).trimmed();
        let expected = track.decoded.cut(2_000_000..2_000_000 + heard.frames());
        heard.assert_within(0, &expected, "the new place");
    }
}

#[test]
fn neither_starving_nor_a_late_crossfade_makes_a_click() {
    for (crossfades, frames_starved) in [(false, 10), (false, 5000), (true, 20_000)] {
        let track = Entry::pcm16(&signal::constant(RATE, 3_000_000, &[16_000; 2]));
        let (bank, disk) = on_disk(track.bank());
        let mut rig = Rig::stereo();
        let voice = rig.play(&bank.sound(0).unwrap(), Play::new());
        rig.renderer.prepare(20_000).unwrap();
        rig.render(1000);
        disk.is_stalled.store(true, SeqCst);
        if crossfades {
            let time = Duration::from_millis(300);
            voice.crossfade(Position::Sample(2_000_000), When::At(2000), time).unwrap();
        }
        while rig.engine.stats().starved_frames < frames_starved {
            rig.render(10);
        }
        disk.is_stalled.store(false, SeqCst);
        assert_eq!(rig.settle(), [16_000; 2]);
        assert!(rig.heard().largest_step() <= 500, "{}", rig.heard().largest_step());
    }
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
    let sound = Bank::open(&path).unwrap().sound(0).unwrap();
    let mut rig = Rig::stereo();
    let voice = rig.play(&sound, Play::new());
    rig.run(1000);
    fs::write(&path, noise(track.data.len(), 3).bank()).unwrap();
    rig.run(track.decoded.frames());
    assert!(voice.is_finished());
}

#[test]
fn a_loaded_sound_never_touches_the_disk_again() {
    let track = long_track();
    let (bank, disk) = on_disk(track.bank());
    let sound = bank.load(0).unwrap();
    disk.bad_from.store(1, SeqCst);
    raw(&sound, Play::new()).assert_within(0, &track.decoded, "from memory");
}
