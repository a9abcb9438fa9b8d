//! A group's latest samples and spectrum.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fsbplay_engine::{Error, Play};

use crate::measure::{assert_near, peak, tone};
use crate::rig::{Rig, noise, sound};

#[test]
fn a_monitor_gives_the_last_samples_of_its_group_alone() {
    let mut rig = Rig::stereo();
    let group = rig.engine.master().child().unwrap();
    let monitors = [&group, &rig.engine.master()].map(|group| group.monitor().unwrap());
    rig.play(&sound(&noise(100_000, 1)), Play::new().group(&group).pan(-1.0));
    rig.play(&sound(&noise(100_000, 2)), Play::new().pan(1.0));
    let mut latest = [1.0; 500];
    let heard = rig.left(300);
    monitors[0].samples(0, &mut latest).unwrap();
    assert!(latest[..200] == [0.0; 200] && latest[200..] == heard);

    let heard = rig.left(65_400);
    for (monitor, has_right) in monitors.iter().zip([false, true]) {
        monitor.samples(0, &mut latest).unwrap();
        assert!(latest == heard[64_900..]);
        monitor.samples(1, &mut latest).unwrap();
        assert_eq!(peak(&latest) > 0.0, has_right);
    }
    assert!(matches!(monitors[0].samples(2, &mut latest), Err(Error::NoSuchIndex { .. })));
    assert!(matches!(monitors[0].samples(0, &mut [0.0; 16_385]), Err(Error::Limit { .. })));
}

#[test]
fn the_spectrum_shows_each_tone_at_its_frequency_and_level() {
    let mut rig = Rig::stereo();
    let mut monitor = rig.engine.master().monitor().unwrap();
    rig.play(&tone(1000), Play::new());
    rig.play(&tone(5000), Play::new().volume(0.1));
    rig.run(5000);
    // 50 Hz to a bin.
    let mut bins = [0.0; 441];
    monitor.spectrum(1, &mut bins).unwrap();
    assert_near(bins[20].into(), 0.5, 1e-4);
    assert_near(bins[100].into(), 0.05, 1e-4);
    assert!(peak(&bins[22..99]) < 1e-4);
}

#[test]
fn a_new_monitor_shows_nothing_that_an_old_one_kept() {
    let mut rig = Rig::stereo();
    let voice = rig.play(&tone(1000), Play::new());
    let old = rig.engine.master().monitor().unwrap();
    rig.run(2000);
    drop(old);
    voice.stop().unwrap();
    rig.run(200);
    let (monitor, mut latest) = (rig.engine.master().monitor().unwrap(), [1.0; 2000]);
    rig.run(100);
    monitor.samples(0, &mut latest).unwrap();
    assert_eq!(peak(&latest), 0.0);
}

#[test]
fn a_monitor_and_a_callback_get_their_group_though_it_is_muted_further_up() {
    let mut rig = Rig::stereo();
    let [monitored, called] = [(); 2].map(|()| rig.engine.master().child().unwrap());
    let voices = [&monitored, &called].map(|it| rig.play(&tone(1000), Play::new().group(it)));
    rig.engine.master().set_muted(true).and(called.set_volume(0.0)).unwrap();
    rig.run(2000);
    assert!(voices.iter().all(|voice| voice.is_virtual()));

    let (monitor, mut latest) = (monitored.monitor().unwrap(), [0.0; 500]);
    let has_heard = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_heard);
    called.set_callback(move |block| _ = flag.fetch_or(peak(block) > 0.4, Relaxed)).unwrap();
    assert_eq!(peak(&rig.left(500)), 0.0);
    monitor.samples(0, &mut latest).unwrap();
    assert!(peak(&latest[..50]) > 0.4 && has_heard.load(Relaxed));
}
