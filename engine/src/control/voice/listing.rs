//! Lists of an engine's and a group's voices.

use std::sync::Arc;

use crate::control::engine::Engine;
use crate::control::group::Group;
use crate::control::voice::Voice;
use crate::control::voice_table::VoiceSlot;

impl Engine {
    /// The voices that are [alive](Voice::is_alive), oldest first.
    pub fn voices(&self) -> Vec<Voice> {
        live_voices(self, |_| true)
    }
}

impl Group {
    /// The voices in this group or below it that are [alive](Voice::is_alive), oldest first.
    pub fn voices(&self) -> Vec<Voice> {
        live_voices(&self.engine, |slot| slot.group.is_within(&self.slot))
    }
}

fn live_voices(engine: &Engine, wanted: impl Fn(&VoiceSlot) -> bool) -> Vec<Voice> {
    let state = engine.0.queue.lock();
    let slots = state.voices.iter().filter(|slot| wanted(slot));
    let voices = slots.map(|slot| Voice::new(engine.clone(), Arc::clone(&slot.state)));
    voices.filter(Voice::is_alive).collect()
}
