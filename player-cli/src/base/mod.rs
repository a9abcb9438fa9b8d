//! Plumbing for every layer: failures, signals, standard streams and text.

pub mod builder;
pub mod failure;
pub mod findings;
pub mod json;
pub mod progress;
pub mod signals;
pub mod stderr_mute;
pub mod stdio;
pub mod table;
pub mod words;
