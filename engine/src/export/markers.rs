//! A track's loop and startpoints, as the WAV chunks that samplers and editors read.

use super::wav::{chunk, words};
use crate::{LoopMode, LoopPoints, Sound, StartpointInfo, TrackKind};

/// The key at which a sampler plays the sound unchanged.
const MIDDLE_C: u32 = 60;

/// The `smpl`, `cue ` and label chunks of `sound`, as far as it has anything to put in them.
pub(super) fn chunks(sound: &Sound) -> Vec<u8> {
    let info = sound.info();
    let is_mpeg = info.audio.is_some_and(|audio| audio.codec.is_mpeg());
    let mut chunks = match sound.loop_points() {
        // An FSB track has loop points whatever its bits say, but a Wii sound may have none.
        Some(_) if info.loop_mode == LoopMode::Off && info.kind != TrackKind::Subsound => {
            Vec::new()
        }
        Some(points) => {
            sampler(points, info.loop_mode == LoopMode::PingPong && !is_mpeg, sound.rate())
        }
        None => Vec::new(),
    };
    if !info.startpoints.is_empty() {
        chunks.extend(cues(&info.startpoints));
        chunks.extend(labels(&info.startpoints));
    }
    chunks
}

fn sampler(points: LoopPoints, is_ping_pong: bool, rate: u32) -> Vec<u8> {
    let (period_ns, loops, endless) = (1_000_000_000 / rate, 1, 0);
    let header = words([0, 0, period_ns, MIDDLE_C, 0, 0, 0, loops, 0]);
    // The loop's id is 0, which no cue has.
    let the_loop =
        words([0, is_ping_pong.into(), points.start as u32, points.end as u32, 0, endless]);
    chunk(b"smpl", &[header, the_loop].concat())
}

fn cues(startpoints: &[StartpointInfo]) -> Vec<u8> {
    let mut body = words([startpoints.len() as u32]);
    for (id, point) in (1..).zip(startpoints) {
        // Readers differ on which of the two positions they take.
        let sample = point.sample as u32;
        body.extend(words([id, sample, u32::from_le_bytes(*b"data"), 0, 0, sample]));
    }
    chunk(b"cue ", &body)
}

fn labels(startpoints: &[StartpointInfo]) -> Vec<u8> {
    let mut body = b"adtl".to_vec();
    for (id, point) in (1..).zip(startpoints) {
        let label = match point.name.as_str() {
            "" => &format!("startpoint {}", id - 1),
            name => name,
        };
        body.extend(chunk(b"labl", &[&words([id]), label.as_bytes(), &[0]].concat()));
    }
    chunk(b"LIST", &body)
}
