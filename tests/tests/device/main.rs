//! The player on a real sound server, and on the null device.

mod examples;
mod fixed_period;
mod loss;
mod null;
mod playback;
mod rig;
mod scheduling;
