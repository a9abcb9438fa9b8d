//! The thread that renders into the ring.

use std::sync::Arc;
use std::time::Duration;

use ringbuf::HeapProd;
use ringbuf::traits::{Observer, Producer};

use crate::base::error::Result;
use crate::control::engine::Engine;
use crate::mix::renderer::Renderer;
use crate::output::config::{PlayerConfig, Shape};
use crate::output::link::Link;
use crate::output::scheduling::Scheduler;
use crate::output::worker::Worker;

/// The most that is rendered before the device can have any of it.
const BLOCK_FRAMES: usize = 512;

/// How often the mixer looks at the ring in the time that the ring lasts.
const WAKES_PER_FILL: u32 = 8;

/// An engine that is being rendered into a ring, for a device to drain.
pub(super) struct Mix {
    pub engine: Engine,
    pub link: Arc<Link>,
    _thread: Worker,
}

impl Mix {
    /// Returns with the ring filled, and the thread's scheduling settled.
    pub fn start(config: &PlayerConfig, shape: Shape, device_name: String) -> Result<Self> {
        let (engine, renderer) = Engine::new(config.for_engine(shape))?;
        let link = Arc::new(Link::new(shape, renderer.output_clock(), device_name));
        // Nothing is heard until the device says so.
        link.clock.report(0, 0, Duration::ZERO);
        let mut mixer = Mixer::new(renderer, &link);
        mixer.top_up(|| {});
        let (starting, started) = crossbeam_channel::bounded::<()>(0);
        let shared = Arc::clone(&link);
        let thread = Worker::spawn("fsbplay mixer", move |stop| {
            let mut scheduler = Scheduler::new(shape, &shared.scheduling);
            drop(starting);
            // On a timer, because a signal from the callback would be a system call there.
            while !stop.is_requested() {
                mixer.top_up(|| scheduler.review());
                scheduler.sleep(shape.duration_of(shared.fill_frames()) / WAKES_PER_FILL);
            }
        })?;
        // Returns when `starting` is dropped.
        let _ = started.recv();
        Ok(Self { engine, link, _thread: thread })
    }
}

struct Mixer {
    renderer: Renderer,
    link: Arc<Link>,
    ring: HeapProd<f32>,
    block: Box<[f32]>,
}

impl Mixer {
    fn new(renderer: Renderer, link: &Arc<Link>) -> Self {
        Self {
            renderer,
            link: Arc::clone(link),
            ring: HeapProd::new(Arc::clone(&link.ring)),
            block: vec![0.0; BLOCK_FRAMES * link.channels()].into(),
        }
    }

    /// Renders what the ring lacks. Even an empty block takes the waiting commands, so they do
    /// not pile up while the device is away.
    fn top_up(&mut self, mut before_block: impl FnMut()) {
        let fill = self.link.fill_frames() * self.link.channels();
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
