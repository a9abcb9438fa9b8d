//! `fsbplay repair`: what it promises of any bank, and what it does to particular ones.

mod examples;
mod fmod_loop;
#[cfg(target_os = "linux")]
mod memory;
mod properties;
mod several_banks;

use fsbplay_engine::check::{Profile, Repair, repair};
use fsbplay_engine::{Bank, Offline, Play};

fn repaired(file: &[u8], profile: Option<Profile>) -> Repair {
    repair(&Bank::from_bytes(file.to_vec()).unwrap(), profile).unwrap()
}

/// A track's samples, straight through.
fn decoded(file: &[u8], track: usize) -> Vec<f32> {
    let sound = Bank::from_bytes(file.to_vec()).unwrap().load(track).unwrap();
    let (mut offline, mut samples) = (Offline::raw(&sound, Play::new()).unwrap(), Vec::new());
    while let Some(block) = offline.next_block().unwrap() {
        samples.extend(block);
    }
    samples
}
