//! Tells whether a bank will load, loop and stay in sync, and mends what can be mended.
//!
//! A [`Checker`] works in two stages. First a format's own rules read the bank's structure, and
//! measure each track. The other rules apply to every format: they analyse what the engine renders.
//! They skip audio that a known fault has spoiled, so that one cause gives one finding.

mod beats;
mod changed;
mod checker;
mod finding;
mod fmod;
mod fsb;
mod fsb5;
mod inspection;
mod layers;
mod levels;
mod loose;
mod measure;
mod mus;
#[cfg(feature = "svg")]
pub mod picture;
mod progress;
mod report;
mod seam;
mod summary;
mod sync;
mod timeline;
mod wii;
mod words;

pub use checker::Checker;
pub use finding::{Finding, Level, Rule};
pub use fsb::repair::{Change, Repair, repair};
pub use measure::measure_stems;
pub use report::{CloseUp, Profile, Report, StemReport, TrackReport};
pub use summary::tally;
pub use sync::lag::Lag;
pub use sync::wav::SourceWav;

use crate::format::info::Codec;

/// -80 dBFS: above a dither's peaks.
const SILENCE: f32 = 1e-4;
/// How late a Layer III decoder's output is. Earlier samples depend on a frame before the first.
const DECODER_LAG_SAMPLES: usize = 1105;

/// The samples that a decoder gives before the first one that was encoded.
fn lead_in_samples(codec: Codec) -> u64 {
    match codec {
        Codec::Mp3 => DECODER_LAG_SAMPLES as u64,
        Codec::Mp2 => 481,
        _ => 0,
    }
}
