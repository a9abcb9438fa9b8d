//! Streaming as a host does it, with no `prepare`: whatever is heard is the right sample.

use std::{thread, time::Duration};

use fastrand::Rng;
use fsbplay_engine::{Bank, EventKind, LoopPoints, Looping, Play, Position, When};
use fsbplay_tests::{
    fsb::{Channels, Entry},
    scratch, signal,
};

use crate::{
    rig::{RATE, Rig, START_RAMP, raw, sound},
    tracks::song,
};

const SAMPLES: usize = 900_000;

/// Plays with random jumps and loops, and follows the events to know which sample is due.
fn assert_exact_whenever_it_sounds(track: Entry) {
    let track = track.with_startpoints(&[0, 200_001, 555_555]);
    let (folder, mut rng) = (scratch(), Rng::with_seed(1));
    let straight = raw(&sound(&track), Play::new());
    let streamed = Bank::open(folder.write("bank.fsb", track.bank())).unwrap().sound(0).unwrap();
    let mut rig = Rig::stereo();
    let voice = rig.play(&streamed, Play::new().raw().looping(Looping::Forever).startpoint(1));

    let (mut position, mut exact_from, mut compared, mut jumps) = (None, 0, 0, 0);
    while compared < 1_000_000 || jumps < 60 {
        let sample = rng.u64(1..SAMPLES as u64 - 200_000);
        let soon = When::At(rig.engine.now() + rng.u64(..5000));
        match rng.u8(..40) {
            0 => voice.seek(sample),
            1 => voice.jump(Position::Sample(sample), soon),
            2 => voice.jump(Position::Startpoint(rng.usize(..3)), When::Now),
            3 => voice.set_loop_points(LoopPoints::new(sample, SAMPLES as u64)),
            4 => voice.seek(SAMPLES as u64 - 9000),
            _ => Ok(()),
        }
        .unwrap();

        let (start, starved_before) = (rig.engine.now(), rig.engine.stats().starved_frames);
        let block = rig.render(rng.usize(1..2000));
        if rig.engine.stats().starved_frames > starved_before {
            exact_from = rig.engine.now() + START_RAMP as u64;
        }
        for (n, frame) in (start..rig.engine.now()).enumerate() {
            for event in rig.events.iter().filter(|event| event.frame == frame) {
                use EventKind::{Jump, Loop, Startpoint};
                if let Jump { sample, .. } | Loop { sample, .. } | Startpoint { sample, .. } =
                    event.kind
                {
                    position = Some(sample as usize);
                }
                jumps += usize::from(matches!(event.kind, Jump { .. }));
            }
            if let Some(sample) = position.filter(|_| frame >= exact_from) {
                assert_eq!(
                    block.frame(n),
                    straight.frame(sample),
                    "sample {sample}, frame {frame}"
                );
                compared += 1;
            }
            position = position.map(|sample| sample + 1);
        }
        assert!(rig.engine.now() < 100_000_000, "it has stopped sounding");
        rig.events.clear();
        rig.output.clear();
        thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn mpeg() {
    assert_exact_whenever_it_sounds(song(2, SAMPLES));
}

#[test]
fn adpcm() {
    let music = signal::music(RATE, 2, SAMPLES, 1);
    assert_exact_whenever_it_sounds(Entry::dsp(&music, Channels::Runs));
}
