//! Plays Wii sequences as the console does: in stereo at 32,000 Hz, in frames of 3 ms.
//!
//! A [`Conductor`](conductor::Conductor) runs the commands on a [`Stage`](stage::Stage), which is
//! voices, a MIDI file or a [`Rehearsal`]'s empty one. A [`Sequencer`] ties the first to a clock.

mod clock;
mod conductor;
mod controls;
mod filter;
pub(crate) mod midi;
mod modulation;
mod oscillator;
pub(crate) mod rehearsal;
pub(crate) mod sequencer;
pub(crate) mod settings;
pub(crate) mod song;
mod stage;
mod track;
mod variables;
mod voice;
mod voices;

use crate::dsp::envelope::Envelope;

pub(crate) const RATE_HZ: u32 = 32_000;
pub(crate) const FRAME_SAMPLES: usize = 96;
/// How many variables a game may set: the sound's 16, then the 16 that the console's sounds share.
pub(crate) const VARIABLES: usize = 32;

/// Left, then right.
pub(crate) type Frame = [[f32; FRAME_SAMPLES]; 2];

const FRAME_MS: u32 = Envelope::STEP_MS;
const TRACKS: usize = 16;
/// The console's.
const DEFAULT_SEED: u32 = 0x1234_5678;
/// How long a loop is given to lead to something new, before it is taken to be endless.
const PATIENCE_MS: u32 = 3 * 60_000;
/// A longer pass is refused unless it is played for a set time, so that every render ends.
const LONGEST_PASS_HOURS: u32 = 2;
const LONGEST_PASS_MS: u32 = LONGEST_PASS_HOURS * 3_600_000;
/// The work that a rehearsal may take. A command is one step, and a busy song takes some 100,000.
const MOST_REHEARSAL_STEPS: u64 = 4_000_000;
