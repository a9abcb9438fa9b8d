//! The audio thread's half of the engine. Nothing that [`Renderer::render`] reaches may lock,
//! allocate, free, read a file or panic; what it owns is built, and dropped, on the control side.

mod clock;
mod command;
mod deck;
mod event;
mod fader;
mod groups;
mod ramp;
mod renderer;
mod resample;
mod routing;
mod space;
mod speakers;
mod status;
mod timeline;
mod voice;

pub use clock::OutputClock;
pub use command::When;
pub(crate) use command::{Change, Command, Cue, Fade, Garbage, GroupChange, Jump, Level, Start};
pub(crate) use deck::Deck;
pub use event::{EndReason, Event, EventKind, VoiceId};
pub(crate) use fader::Fader;
pub(crate) use groups::{MASTER_GROUP, MAX_GROUPS};
pub use renderer::Renderer;
pub(crate) use renderer::{EVENTS, Queues, RendererSetup};
pub use resample::Resampler;
pub(crate) use resample::{PITCH, Tuning};
pub(crate) use routing::{Placement, Role, RoleKind};
pub(crate) use space::Emitter;
pub use space::{Listener, Rolloff};
pub(crate) use speakers::Speaker;
pub use speakers::Speakers;
pub(crate) use status::{EngineStatus, VoiceStatus};
pub use timeline::Progress;
pub(crate) use voice::{Gains, MAX_SCHEDULED, Shape, Voice, VoiceSetup};

/// Output frames mixed at a time: few enough to stay in the first-level cache.
const BLOCK_FRAMES: usize = 256;

/// Output frames over which a sudden change is spread, so that it makes no click.
pub(crate) const DECLICK_FRAMES: u64 = 128;

/// The most channels in one voice, over all its layers, and in a raw output.
pub(crate) const MAX_CHANNELS: usize = 256;
