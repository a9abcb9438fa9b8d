//! Sounds held as PCM, a sound's defaults and cap, and sounds made by a callback.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use fsbplay_engine::{
    Bank, Config, Defaults, EndReason, Error, InvalidKind, LoopPoints, Looping, Play, Rolloff,
    Sound,
};
use fsbplay_tests::{fsb::Entry, mpeg::Encoder, signal, song, wii};

use crate::disk::{on_disk, render_until};
use crate::rig::{RATE, Rig, assert_gains, noise, raw, steady};
use crate::tracks::EVERY_CODEC;

#[test]
fn a_decoded_sound_gives_the_samples_of_a_loaded_one_in_every_codec() {
    let circular = ("a loop encoded as a circle", song::track(&song::streams(2)));
    for (name, track) in EVERY_CODEC.iter().chain([&circular]) {
        let bank = Bank::from_bytes(track.bank()).unwrap();
        let play = Play::new().seek(20_001).looping(Looping::Passes(2));
        let [loaded, decoded] =
            [bank.load(0), bank.decode(0)].map(|it| raw(&it.unwrap(), play.clone()));
        decoded.assert_within(0, &loaded, name);
    }
}

#[test]
fn a_decoded_sound_needs_its_file_no_more_and_a_sequence_is_refused() {
    let track = noise(200_000, 1);
    let (bank, disk) = on_disk(track.bank());
    let sound = bank.decode(0).unwrap();
    disk.bad_from.store(1, Relaxed);
    raw(&sound, Play::new()).assert_within(0, &track.decoded, "the track");
    let refusal = Bank::from_bytes(wii::busy_sequence()).unwrap().decode(0).unwrap_err();
    assert!(refusal.to_string().contains("a sequence, which cannot be held as PCM"), "{refusal}");
}

#[test]
fn a_track_too_long_to_hold_as_pcm_is_refused_before_it_is_decoded() {
    let track = Entry::mpeg(&[Encoder::mp3(32).encode(&signal::constant(RATE, 9000, &[0, 0]))]);
    let times = 135_000_000 / track.samples + 1;
    let track = track
        .with(|it| (it.data, it.samples) = (it.data.repeat(times as usize), it.samples * times));
    let refusal = Bank::from_bytes(track.bank()).unwrap().decode(0).unwrap_err();
    assert!(matches!(refusal, Error::Limit { max: 1024, .. }), "{refusal}");
}

#[test]
fn a_sounds_defaults_override_the_bank_and_a_play_overrides_them() {
    let sound = steady(&[8000]);
    let defaults = Defaults::new().volume(0.5).pan(1.0).pitch(2.0).priority(9).distances(2.0, 10.0);
    let defaults = defaults.rolloff(Rolloff::Linear).looping(Looping::Passes(2));
    sound.clone().set_defaults(defaults.loop_points(LoopPoints::new(0, 1999))).unwrap();
    let plays = [
        (Play::new(), [0.0, 0.5]),
        (Play::as_game(&sound).volume(1.0).pan(-1.0), [1.0, 0.0]),
        (Play::new().position([-6.0, 0.0, 0.0]), [0.25, 0.0]),
    ];
    for (play, gains) in plays {
        let mut rig = Rig::stereo();
        assert_eq!(play.output_frames(&sound, RATE).unwrap(), Some(221_500));
        let voice = rig.play(&sound, play);
        assert_gains(&rig.settle(), 8000, &gains);
        assert_eq!((rig.timeline(&voice), voice.priority()), (vec!["1000 loop to 0".into()], 9));
    }
    for wrong in [defaults.volume(-1.0), defaults.priority(257), defaults.max_instances(0)] {
        assert!(sound.set_defaults(wrong).is_err() && sound.defaults().volume == Some(0.5));
    }
}

#[test]
fn one_voice_over_a_sounds_cap_steals_its_oldest_and_no_other_sounds() {
    let mut rig = Rig::stereo();
    let capped = steady(&[100, 0]);
    capped.set_defaults(Defaults::new().max_instances(2)).unwrap();
    rig.play(&steady(&[0, 500]), Play::new());
    let voices = [(); 3].map(|()| rig.play(&capped, Play::new()));
    assert_eq!(rig.settle(), [200, 500]);
    assert!(matches!(rig.end_of(&voices[0]), Some(EndReason::Stolen)));
    let unimportant = rig.engine.play(&capped, Play::new().priority(256));
    assert!(matches!(unimportant, Err(Error::NoFreeVoice { limit: 2, .. })));
}

#[test]
fn stopping_a_sound_stops_all_of_its_voices_and_no_others() {
    let mut rig = Rig::stereo();
    let sound = steady(&[100, 0]);
    let first = rig.play(&sound, Play::new());
    let waiting = [Play::new().after(&first), Play::new().at(2000), Play::new().paused()];
    waiting.into_iter().for_each(|play| _ = rig.play(&sound.clone(), play));
    let other = rig.play(&steady(&[0, 500]), Play::new());
    rig.run(500);
    rig.engine.stop_sound(&sound).unwrap();
    assert_eq!(rig.engine.voices(), [other]);
    assert_eq!(rig.run(3000).cut(128..).samples, [0, 500].repeat(2872));
}

/// A stereo ramp of `frames` that steps by one 16-bit step, and how many frames it has given.
fn counting(frames: usize) -> (Sound, Arc<AtomicUsize>) {
    let given = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&given);
    let fill = move |out: &mut [f32]| {
        let first = count.load(Relaxed);
        let filled = out.chunks_mut(2).zip(first..frames).map(|(frame, n)| {
            frame.copy_from_slice(&[(n % 30_000) as f32 / 32_768.0, -0.5]);
        });
        let filled = filled.count();
        count.store(first + filled, Relaxed);
        2 * filled
    };
    (Sound::from_callback(2, RATE, Duration::from_millis(100), fill).unwrap(), given)
}

#[test]
fn a_callbacks_samples_are_played_in_order_until_it_gives_fewer() {
    for frames in [0, 512, 300_001] {
        let heard = raw(&counting(frames).0, Play::new());
        let expected = (0..frames).flat_map(|n| [(n % 30_000) as i16, -16_384]);
        assert!(heard.samples == Vec::from_iter(expected), "{frames}");
    }
}

#[test]
fn a_callback_is_called_a_buffer_ahead_and_never_by_render() {
    let (sound, given) = counting(usize::MAX);
    let mut rig = Rig::new(Config::new(RATE).without_threads());
    let voice = rig.play(&sound, Play::new());
    assert_eq!((rig.render(500).samples, given.load(Relaxed)), (vec![0; 1000], 0));
    for played in (0..20_000).step_by(1000) {
        while rig.engine.load() {}
        let ahead = given.load(Relaxed);
        assert!((4410..6000).contains(&(ahead - played)), "{ahead} after {played}");
        assert_eq!(rig.render(1000).frame(999), [played as i16 + 999, -16_384]);
        assert_eq!(given.load(Relaxed), ahead);
    }
    rig.render(10_000);
    assert!(voice.starved_frames() > 0 && rig.timeline(&voice).concat().contains("starved"));
}

#[test]
fn a_loader_thread_feeds_a_callback_and_a_new_voice_takes_over_from_the_old() {
    let (mut rig, (sound, _)) = (Rig::stereo(), counting(usize::MAX));
    let first = rig.play(&sound, Play::new());
    render_until(&mut rig, "the callback is heard", |_, block| block.frame(63)[1] == -16_384);
    for refusal in [first.seek(0), first.set_loop_points(LoopPoints::new(0, 9))] {
        assert!(matches!(refusal, Err(Error::Invalid { kind: InvalidKind::WrongKind, .. })));
    }
    let second = rig.play(&sound, Play::new());
    let [left, right] = rig.settle()[..] else { panic!() };
    assert!(left > 4410 && right == -16_384 && !first.is_alive() && second.is_alive());
}

#[test]
fn preparing_more_than_a_callbacks_ring_holds_is_an_error() {
    let (mut rig, (sound, _)) = (Rig::stereo(), counting(usize::MAX));
    let voice = rig.play(&sound, Play::new());
    assert!(matches!(rig.renderer.prepare(3 * RATE as usize), Err(Error::Limit { .. })));
    rig.block = 2 * RATE as usize;
    rig.run(6 * RATE as usize);
    assert_eq!(voice.starved_frames(), 0);
}
