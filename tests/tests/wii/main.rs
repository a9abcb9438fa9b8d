//! Wii archives, waves, streams and sequences, through the library and the command line.
//!
//! Expected values are worked out from the format's description, never read off the engine.

mod archive;
mod bad_input;
mod check;
mod command_line;
mod damage;
mod flow;
mod instruments;
mod labels;
mod limits;
mod midi;
mod notes;
mod passes;
mod rig;
mod samples;
mod shaping;
