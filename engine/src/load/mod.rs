//! Keeps the bytes of streamed voices in memory, and prepares their starts and jumps.
//!
//! A [`loader::Loader`] does this work in steps, and may wait for the disk. Either the pool in
//! [`threads`] calls those steps, or the host does, through [`Engine::load`](crate::Engine::load).

pub(crate) mod loader;
pub(crate) mod threads;
