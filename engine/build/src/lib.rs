//! Builds FSB4 banks that loop and stay in sync under FMOD Ex, from an audio editor's files.
//!
//! ```no_run
//! use fsbplay_build::{Builder, Options, Tempo};
//!
//! let mut options = Options::default();
//! options.length = Some(Tempo { bpm: 128.0, meter: 4 }.bars(16.0));
//! let built = Builder::new(options).song(&["drums.wav", "bass.wav", "pad.wav"], "song.wav")?;
//! std::io::copy(&mut built.bytes()?, &mut std::fs::File::create("song.fsb")?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A build places the music in the track, and so defines each channel as a function of the track's
//! sample number. It renders and encodes that function in segments of a fixed size, on every core,
//! so the bytes do not depend on the number of cores and no source is held in memory. Then it
//! decodes the bank, compares it with the sources, and checks it.
//!
//! This crate links LAME, which is under the GNU LGPL.

mod builder;
mod built;
mod encode;
mod error;
mod marks;
mod mus;
mod options;
mod plan;
mod progress;
mod remark;
mod replace;
mod resample;
mod signal;
mod source;
mod timeline;
mod verify;

pub use builder::Builder;
pub use built::{Built, BuiltSound};
pub use error::{Error, Mark, Result};
pub use options::{Fit, Gain, Options, Startpoints, Tempo, Time};
pub use remark::Remark;
pub use timeline::Timeline;
