//! Writes audio out of a bank, with its loops and startpoints.
//!
//! [`Export`] turns tracks into files. [`WavWriter`] takes any samples, such as an
//! [`Offline`](crate::Offline) render's. Both write through [`PendingFile`].

mod destination;
mod looping;
mod markers;
mod mpeg;
mod name;
mod pending;
mod sink;
mod stems;
mod track;
mod wav;

pub use pending::PendingFile;
pub use track::{Export, Exported};
pub use wav::{SampleFormat, WavSpec, WavWriter};
