//! The audio thread's half of the engine.
//!
//! [`Renderer::render`](crate::Renderer::render) applies the waiting [`command`]s and changed
//! [`controls`], has each [`voice`] add itself to its [`bus`], and sends back events. The control
//! side watches through the atomics in [`status`] and [`timeline`].
//!
//! Nothing that `render` reaches may lock, allocate, free, read a file or panic. Everything that it
//! owns is built and dropped on the control side.

pub(crate) mod bus;
pub(crate) mod clock;
pub(crate) mod command;
pub(crate) mod controls;
pub(crate) mod cue;
pub(crate) mod emitter;
pub(crate) mod event;
pub(crate) mod groups;
pub(crate) mod latest;
pub(crate) mod message;
mod mixer;
pub(crate) mod packed;
pub(crate) mod panner;
mod ranking;
pub(crate) mod renderer;
pub(crate) mod routing;
pub(crate) mod space;
pub(crate) mod speakers;
pub(crate) mod status;
pub(crate) mod timeline;
pub(crate) mod voice;
mod voice_list;

/// Output frames over which a sudden change is spread, so that it makes no click.
pub(crate) const DECLICK_FRAMES: u64 = 128;
