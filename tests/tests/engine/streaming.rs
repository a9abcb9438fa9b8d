//! Banks on disks that are slow.

use std::{sync::atomic::Ordering::SeqCst, time::Duration};

use fsbplay_engine::{Bank, EventKind, Looping, OpenOptions, Play, Position, Voice, When};
use fsbplay_tests::{
    Pcm,
    fsb::{Entry, Fsb},
    scratch, signal,
};

use crate::{
    disk::{long_track, on_disk, render_until},
    rig::{RATE, Rig, SETTLED, raw, silence, sound, steady},
    tracks::{EVERY_CODEC, song},
};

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
    for (is_offline, when) in [(false, When::Now), (true, When::Now), (false, When::At(1))] {
        let (bank, disk) = on_disk(long_track().with_startpoints(&[9000, 2_003_000]).bank());
        let mut rig = Rig::stereo();
        let voice = rig.play(&bank.sound(0).unwrap(), Play::new());
        rig.run(1000);
        disk.is_stalled.store(!is_offline, SeqCst);
        voice.jump(Position::Sample(2_000_000), when).unwrap();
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
fn a_loaded_sound_never_touches_the_disk_again() {
    let track = long_track();
    let (bank, disk) = on_disk(track.bank());
    let sound = bank.load(0).unwrap();
    disk.bad_from.store(1, SeqCst);
    raw(&sound, Play::new()).assert_within(0, &track.decoded, "from memory");
}
