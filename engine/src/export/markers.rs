//! A track's loop and startpoints, as the WAV chunks that samplers and editors read.

use crate::base::error::Result;
use crate::base::limits;
use crate::export::wav::{chunk, words};
use crate::format::info::{LoopMode, LoopPoints, StartpointInfo, TrackKind};
use crate::sound::handle::Sound;

/// The key at which a sampler plays the sound unchanged.
const MIDDLE_C: u32 = 60;

/// The loop and startpoints to write into a WAV.
pub(super) struct Markers {
    pub loop_points: Option<LoopPoints>,
    pub startpoints: Vec<StartpointInfo>,
    is_ping_pong: bool,
    rate: u32,
}

impl Markers {
    pub(super) fn for_sound(sound: &Sound) -> Self {
        let info = sound.info();
        let is_mpeg = info.audio.is_some_and(|audio| audio.codec.is_mpeg());
        Self {
            loop_points: sound.loop_points().filter(|&points| !is_one_shot(sound, points)),
            startpoints: info.startpoints.clone(),
            is_ping_pong: info.loop_mode == LoopMode::PingPong && !is_mpeg,
            rate: sound.rate(),
        }
    }

    /// The `smpl`, `cue ` and label chunks. Empty ones are omitted.
    pub(super) fn chunks(&self) -> Result<Vec<u8>> {
        let sampler = |points| sampler(points, self.is_ping_pong, self.rate);
        let mut chunks = self.loop_points.map(sampler).unwrap_or_default();
        if let Some(last) = self.startpoints.iter().map(|point| point.sample).max() {
            limits::require("the sample of a WAV's cue", last, 0..=u32::MAX.into())?;
            chunks.extend(cues(&self.startpoints));
            chunks.extend(labels(&self.startpoints));
        }
        Ok(chunks)
    }
}

/// A game can loop an FSB track whatever its bits say, so startpoints or a loop of part of the
/// track outweigh the loop-off bit.
fn is_one_shot(sound: &Sound, points: LoopPoints) -> bool {
    let info = sound.info();
    let is_whole = points.start == 0 && sound.samples().is_some_and(|all| points.end + 1 >= all);
    info.loop_mode == LoopMode::Off
        && (info.kind != TrackKind::Subsound || info.startpoints.is_empty() && is_whole)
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
