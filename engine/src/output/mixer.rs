//! The thread that renders into the ring.

use std::sync::Arc;
use std::time::Duration;

use ringbuf::HeapProd;
use ringbuf::traits::{Observer, Producer};

use crate::base::error::Result;
use crate::control::engine::Engine;
use crate::mix::renderer::Renderer;
use crate::output::config::{MixFormat, PlayerConfig};
use crate::output::scheduling::PriorityManager;
use crate::output::shared::OutputShared;
use crate::output::worker::Worker;

/// The most frames that are rendered before being pushed to the ring.
const BLOCK_FRAMES: usize = 512;

/// How often the mixer wakes in the time that a filled ring takes to play.
const WAKES_PER_FILL: u32 = 8;

/// An engine that is being rendered into a ring, for a device to drain.
pub(super) struct MixerThread {
    pub engine: Engine,
    pub shared: Arc<OutputShared>,
    _thread: Worker,
}

impl MixerThread {
    /// Returns with the ring filled, and the thread's scheduling settled.
    pub fn start(
        config: &PlayerConfig,
        mix_format: MixFormat,
        device_name: String,
    ) -> Result<Self> {
        let (engine, renderer) = Engine::new(config.for_engine(mix_format))?;
        let shared = Arc::new(OutputShared::new(mix_format, renderer.output_clock(), device_name));
        // Holds the audible position at 0 until the device's first callback.
        shared.clock.report(0, 0, Duration::ZERO);
        let mut mixer = Mixer::new(renderer, &shared);
        mixer.top_up(|| {});
        let (starting, started) = crossbeam_channel::bounded::<()>(0);
        let thread_shared = Arc::clone(&shared);
        let thread = Worker::spawn("fsbplay mixer", move |stop| {
            let mut scheduler = PriorityManager::new(mix_format, &thread_shared.scheduling);
            drop(starting);
            // Polls on a timer, because waking this thread would need a system call in the audio
            // callback.
            while !stop.is_requested() {
                mixer.top_up(|| scheduler.review());
                scheduler
                    .sleep(mix_format.duration_of(thread_shared.fill_frames()) / WAKES_PER_FILL);
            }
        })?;
        // Returns when `starting` is dropped.
        let _ = started.recv();
        Ok(Self { engine, shared, _thread: thread })
    }
}

struct Mixer {
    renderer: Renderer,
    shared: Arc<OutputShared>,
    ring: HeapProd<f32>,
    block: Box<[f32]>,
}

impl Mixer {
    fn new(renderer: Renderer, shared: &Arc<OutputShared>) -> Self {
        Self {
            renderer,
            shared: Arc::clone(shared),
            ring: HeapProd::new(Arc::clone(&shared.ring)),
            block: vec![0.0; BLOCK_FRAMES * shared.channels()].into(),
        }
    }

    /// Renders until the ring is at its target level. Always calls `render`, even for no frames, so
    /// that commands do not pile up while the device is lost.
    fn top_up(&mut self, mut before_block: impl FnMut()) {
        let fill = self.shared.fill_frames() * self.shared.channels();
        let mut lacking = fill.saturating_sub(self.ring.occupied_len());
        loop {
            before_block();
            let samples = lacking.min(self.block.len());
            let block = &mut self.block[..samples];
            self.renderer.render(block);
            self.ring.push_slice(block);
            lacking -= samples;
            if lacking == 0 {
                return;
            }
        }
    }
}
