//! An engine with a device of its own.

use std::ops::{Deref, RangeInclusive};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{fmt, thread};

use super::card::Supervisor;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::control::engine::Engine;
use crate::control::voice::Voice;
use crate::output::config::{Device, PlayerConfig};
use crate::output::mixer::MixerThread;
use crate::output::null::Null;
use crate::output::scheduling::Scheduling;
use crate::output::worker::{StopSignal, Worker};

const BUFFER_FRAMES: RangeInclusive<u64> = 16..=65_536;

/// Extra buffers to wait for before closing. A device discards its queue when closed, and queues
/// more than it reports.
const TAIL_BUFFERS: u64 = 3;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// An [`Engine`] that plays on a sound card. It dereferences to the engine.
///
/// If the card goes away, the engine reports [`DeviceLost`](crate::EventKind::DeviceLost) and its
/// clock stands still. The player tries that card and the default one until either plays, reports
/// [`DeviceRestored`](crate::EventKind::DeviceRestored), and carries on where it was.
///
/// Dropping it cuts the sound at once; [`finish`](Self::finish) lets it be heard first.
///
/// Any thread but an audio callback may call its methods.
pub struct Player {
    // Dropped first, so that the device never drains a ring that nothing fills.
    _device: Worker,
    mix: MixerThread,
}

impl Player {
    /// Opens the device and starts playing silence. Blocks until the device is open.
    ///
    /// # Errors
    ///
    /// [`Error::Device`] if the device is missing or refuses the settings. [`Error::Limit`] if the
    /// rate, buffer size or voice count is out of range. [`Error::Io`] if a thread cannot be
    /// started.
    pub fn open(config: PlayerConfig) -> Result<Self> {
        if let Some(frames) = config.buffer_frames {
            limits::require("the buffer's length in frames", frames.into(), BUFFER_FRAMES)?;
        }
        if let Some(rate) = config.rate {
            limits::require("the output rate", rate.into(), limits::RATE_HZ)?;
        }
        match config.device {
            Device::Null => Self::start(config, Null::open, Null::run),
            _ => Self::start(config, Supervisor::open, Supervisor::run),
        }
    }

    /// One thread opens, runs and closes the device, since some systems tie a device to a thread.
    fn start<D: 'static>(
        config: PlayerConfig,
        open: fn(&PlayerConfig) -> Result<(D, MixerThread)>,
        run: fn(D, &StopSignal),
    ) -> Result<Self> {
        let (reply, opened) = crossbeam_channel::bounded(1);
        let device = Worker::spawn("fsbplay device", move |stop| match open(&config) {
            Ok((device, mix)) => {
                drop(reply.send(Ok(mix)));
                run(device, stop);
            }
            Err(error) => drop(reply.send(Err(error))),
        })?;
        let crashed = |_| Error::Device { problem: "the sound driver crashed".into() };
        Ok(Self { mix: opened.recv().map_err(crashed)??, _device: device })
    }

    /// The name of the device in use, or of the last one while there is none.
    pub fn device_name(&self) -> String {
        self.mix.shared.device_name.lock().clone()
    }

    /// The number of underruns: times that the device needed frames that were not ready. Each time
    /// it played silence, and the mix then continued from the same position.
    pub fn underruns(&self) -> u64 {
        self.mix.shared.underruns.load(Relaxed)
    }

    /// How the system schedules the mixer thread at present. The player asks for real time, and
    /// failing that for the highest normal priority that is allowed. It gives real time up while
    /// the mixer is overloaded, and on Linux while `RLIMIT_RTTIME` is set.
    pub fn scheduling(&self) -> Scheduling {
        self.mix.shared.scheduling.get()
    }

    /// The longest time until a command that is sent now is heard: the ring buffer's length plus
    /// the device's last reported latency.
    pub fn latency(&self) -> Duration {
        let shared = &self.mix.shared;
        shared.mix_format.duration_of(shared.fill_frames())
            + Duration::from_micros(shared.device_latency_us.load(Relaxed))
    }

    /// Blocks until `voice` has ended and its end has been heard. A voice that loops for ever or
    /// is paused has to be stopped from another thread, and none ends while the device is lost.
    pub fn wait(&self, voice: &Voice) {
        while !voice.is_finished() {
            thread::sleep(POLL_INTERVAL);
        }
        self.drain();
    }

    /// Closes the device after a [`drain`](Self::drain).
    pub fn finish(self) {
        self.drain();
    }

    /// Blocks until all that has been rendered so far has been heard, or the device is lost. It
    /// does not wait for voices that are still playing.
    pub fn drain(&self) {
        let shared = &self.mix.shared;
        let end = self.now() + TAIL_BUFFERS * shared.callback_frames() as u64;
        while self.audible_frame() < end && !shared.is_lost.load(Relaxed) {
            thread::sleep(POLL_INTERVAL);
        }
    }
}

impl Deref for Player {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.mix.engine
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut player = f.debug_struct("Player");
        player
            .field("device", &self.device_name())
            .field("shape", &self.mix.shared.mix_format)
            .finish()
    }
}
