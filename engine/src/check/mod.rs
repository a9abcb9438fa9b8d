//! Tells whether a bank will load, loop and stay in sync, and mends what can be mended.
//!
//! A format's own rules read the bank's structure and return their findings. The rest listen to
//! what the engine renders and know no format: `loop-range`, `loop-gap` and `loop-click` are among
//! those, and run on every track that the format's rules found no error in.

mod finding;

pub use finding::{Finding, Level, Rule};
