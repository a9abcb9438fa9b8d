//! Tells whether a bank will load, loop and stay in sync, and mends what can be mended.
//!
//! A [`Checker`] works in two stages. A format's own rules read the bank's structure, and end in an
//! inspection: their findings, and what is really true of each track. The rest know no format. They
//! listen to what the engine renders, and keep away from audio that a known fault has spoiled, so
//! that one cause gives one finding.

mod beats;
mod changed;
mod checker;
mod ensemble;
mod finding;
mod fmod;
mod fsb;
mod fsb5;
mod inspection;
mod levels;
mod loose;
mod mus;
mod report;
mod seam;
mod sync;
mod timeline;
mod wii;
mod words;

pub use checker::Checker;
pub use finding::{Finding, Level, Rule};
pub use fsb::repair::{Change, Repair, repair};
pub use report::{CloseUp, Profile, Report, StemReport, TrackReport};
pub use sync::lag::Lag;
pub use sync::wav::SourceWav;

use crate::format::info::Codec;

/// -80 dBFS: above a dither's peaks.
const SILENCE: f32 = 1e-4;
/// How late a Layer III decoder's output is. Until then it depends on the frame before the first.
const DECODER_LAG_SAMPLES: usize = 1105;

/// The samples that a decoder gives before the first one that was encoded.
fn lead_in_samples(codec: Codec) -> u64 {
    match codec {
        Codec::Mp3 => DECODER_LAG_SAMPLES as u64,
        Codec::Mp2 => 481,
        _ => 0,
    }
}
