//! What a loader's work may and may not hold up, and cursors that arrive after they are wanted.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use fsbplay_engine::{Bank, Config, Looping, Play, Position, Sound, When};
use fsbplay_tests::wii::{self, Coding, Instrument, Wave};
use fsbplay_tests::{signal, wait_until};

use crate::disk::{long_track, on_disk, render_until};
use crate::rig::Rig;

const SEQUENCE_RATE: u32 = 32_000;
/// Far enough into a sequence that a loader prepares the seek.
const FAR: u64 = 640_000;

/// A note and a rest, for ever.
fn sequence() -> Sound {
    let wave = Wave::new(Coding::Pcm16, &signal::noise(SEQUENCE_RATE, 1, 1009, 1)).looping(0);
    let archive = wii::song("top: 3C 7F 05  80 0A  89 @top", &[Instrument::of(0).into()], &[wave]);
    Bank::from_bytes(archive.build()).unwrap().sound(0).unwrap()
}

fn endless() -> Play {
    Play::new().raw().looping(Looping::Forever)
}

#[test]
fn a_near_seek_in_a_sequence_replaces_a_far_one_that_is_still_loading() {
    let heard = |seeks: &[u64], loads: bool| {
        let mut rig = Rig::new(Config::new(SEQUENCE_RATE).without_threads());
        let voice = rig.play(&sequence(), endless());
        seeks.iter().for_each(|&sample| voice.seek(sample).unwrap());
        while loads && rig.engine.load() {}
        rig.render(8000)
    };
    let expected = heard(&[1000], false);
    assert!(expected.largest_step() > 0);
    heard(&[FAR, 1000], true).assert_within(0, &expected, "the far cursor arrives");
    heard(&[FAR, 1000], false).assert_within(0, &expected, "the far cursor is not waited for");
}

#[test]
fn a_far_seek_that_loads_after_a_scheduled_jump_does_not_disturb_it() {
    let heard = |first_seek: u64| {
        let mut rig = Rig::new(Config::new(SEQUENCE_RATE).without_threads());
        let voice = rig.play(&sequence(), endless().paused());
        voice.seek(first_seek).and(voice.jump(Position::Sample(1000), When::At(10))).unwrap();
        rig.render(100);
        while rig.engine.load() {}
        voice.resume().unwrap();
        rig.render(8000)
    };
    assert!(heard(500).largest_step() > 0);
    heard(FAR).assert_within(0, &heard(500), "after the jump");
}

#[test]
fn a_late_jump_in_a_sequence_comes_in_even_if_it_is_cancelled_after_its_frame() {
    let heard = |cancels: bool| {
        let mut rig = Rig::new(Config::new(SEQUENCE_RATE).without_threads());
        let voice = rig.play(&sequence(), endless());
        voice.jump(Position::Sample(FAR), When::At(10)).unwrap();
        rig.render(1000);
        if cancels {
            voice.cancel_jump().unwrap();
        }
        while rig.engine.load() {}
        // A command rereads the look-ahead, so the fade-in after the gap begins a sample sooner.
        rig.render(8000).cut(100..)
    };
    assert!(heard(false).largest_step() > 0);
    heard(true).assert_within(0, &heard(false), "after the jump");
}

#[test]
fn offline_a_far_seek_in_a_sequence_is_heard_while_a_later_jump_waits() {
    let heard = |has_jump: bool| {
        let mut rig = Rig::new(Config::new(SEQUENCE_RATE).decode_on_every_core());
        let voice = rig.play(&sequence(), endless());
        voice.seek(FAR).unwrap();
        if has_jump {
            voice.jump(Position::Sample(0), When::At(100_000)).unwrap();
        }
        rig.run(8000)
    };
    assert!(heard(false).largest_step() > 0);
    heard(true).assert_within(0, &heard(false), "before the jump");
}

#[test]
fn a_stalled_layer_does_not_starve_the_voices_of_another_layers_file() {
    let file = long_track().bank();
    let ((healthy, _), (stalled, disk)) = (on_disk(file.clone()), on_disk(file));
    let layers = [healthy.sound(0).unwrap(), stalled.sound(0).unwrap()];
    let mut rig = Rig::stereo();
    let reads = disk.reads_begun.load(SeqCst);
    disk.is_stalled.store(true, SeqCst);
    rig.play(&Sound::layered(&layers).unwrap(), Play::new());
    wait_until("a read has stalled", || disk.reads_begun.load(SeqCst) > reads);

    let voice = rig.play(&layers[0], Play::new());
    render_until(&mut rig, "the healthy voice starts", |_, _| voice.first_frame().is_some());
    assert_eq!(disk.reads_begun.load(SeqCst), reads + 1, "the read is still stalled");
    disk.is_stalled.store(false, SeqCst);
}

#[test]
fn loaders_let_go_of_a_file_once_the_renderer_is_dropped() {
    let (bank, disk) = on_disk(long_track().bank());
    let mut rig = Rig::stereo();
    let voice = rig.play(&bank.sound(0).unwrap(), Play::new());
    render_until(&mut rig, "it starts", |_, _| voice.first_frame().is_some());
    let engine = rig.engine.clone();
    drop((rig, voice, bank));
    wait_until("the reader is dropped", || Arc::strong_count(&disk) == 1);
    assert!(engine.is_closed());
}
