//! MPEG as FMOD Ex 4.44 streams it, faults included. `docs/formats.md` has the rules.
//!
//! FMOD keeps a byte position and a count of samples, and nothing ties the two together. So unlike
//! the exact reader's, these samples depend on how play came to them.

mod bytes;
mod model;
pub(crate) mod probe;
mod reader;
mod recent;
pub(crate) mod source;
pub(crate) mod track;
