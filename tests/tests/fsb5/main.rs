//! FSB5 banks and FMOD Studio `.bank` files.

mod check;
mod command;
mod container;
mod damage;
mod playing;
#[expect(dead_code, reason = "some of it is for loose files alone")]
#[path = "../loose/rig.rs"]
mod rig;
mod vorbis;

use fsbplay_engine::Sound;
use fsbplay_tests::Pcm;

/// All of a sound, once through.
fn heard(sound: &Sound) -> Pcm {
    Pcm::from_f32(sound.rate(), sound.channels(), &rig::raw(sound, rig::once()))
}
