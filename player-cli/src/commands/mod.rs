//! One module for each command.

pub mod build;
pub mod check;
pub mod devices;
pub mod export;
pub mod info;
pub mod manual;
pub mod play;
mod render;
pub mod repair;
