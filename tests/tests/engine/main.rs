//! The engine, through its public API alone. Every block is rendered under a watch on the heap.

mod block_size;
mod clock;
mod codecs;
mod containers;
mod damage;
mod disk;
mod groups;
mod limits;
mod loops;
mod mistakes;
mod mixing;
mod music;
mod ramps;
mod read_errors;
mod real_time;
mod refusals;
mod refused_commands;
mod relay;
mod resampling;
mod rig;
mod spatial;
mod stealing;
mod streaming;
mod threads;
mod tracks;
mod unused_bits;
