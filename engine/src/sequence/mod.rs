//! Plays Wii sequences as the console does: in stereo at 32,000 Hz, in frames of 3 ms. A *frame* in
//! this module is such a block of 96 samples, and a *track* is one of a sequence's 16 command
//! streams.
//!
//! The [`Interpreter`](interpreter::Interpreter) runs the commands and sends notes to a
//! [`NoteSink`](sink::NoteSink): the voice pool, a MIDI file, or a [`DryRun`](dry_run::DryRun) that
//! analyses the loops. The [`Sequencer`](sequencer::Sequencer) drives the interpreter and the voice
//! pool from a clock.

mod clock;
mod controls;
pub(crate) mod dry_run;
mod filter;
mod interpreter;
pub(crate) mod midi;
mod modulation;
mod oscillator;
pub(crate) mod sequencer;
pub(crate) mod settings;
mod sink;
pub(crate) mod song;
mod track;
mod variables;
mod voice;
mod voices;

use crate::dsp::envelope::Envelope;

pub(crate) const RATE_HZ: u32 = 32_000;
pub(crate) const FRAME_SAMPLES: usize = 96;
/// How many variables a game may set: the sound's 16, then the 16 that the console's sounds share.
pub(crate) const VARIABLES: usize = 32;

/// One 3 ms frame of planar samples: left, then right.
pub(crate) type StereoFrame = [[f32; FRAME_SAMPLES]; 2];

const FRAME_MS: u32 = Envelope::STEP_MS;
const TRACKS: usize = 16;
/// The console's random seed.
const DEFAULT_SEED: u32 = 0x1234_5678;
/// A loop that makes no progress for this long is taken to be endless.
const PROGRESS_TIMEOUT_MS: u32 = 3 * 60_000;
/// A longer pass is refused unless it is played for a set time, so that every render ends.
const LONGEST_PASS_HOURS: u32 = 2;
const LONGEST_PASS_MS: u32 = LONGEST_PASS_HOURS * 3_600_000;
/// The work limit of a dry run. A command is one step, and a busy song takes about 100,000.
const MAX_DRY_RUN_STEPS: u64 = 4_000_000;
