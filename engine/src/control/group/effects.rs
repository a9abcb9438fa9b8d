//! A group's effects. The first one gives the group a [bus](crate::mix::bus).

use std::sync::Arc;

use parking_lot::MutexGuard;

use crate::base::error::Result;
use crate::base::ring::SampleRing;
use crate::base::valid;
use crate::control::group::Group;
use crate::control::group_slot::SentParts;
use crate::control::monitor::{Monitor, RING_FRAMES};
use crate::dsp::filter::Pass;
use crate::dsp::reverb::{DECAY_SECONDS, Reverb};
use crate::mix::bus::{Bus, BusPart};
use crate::mix::command::GroupCommand;
use crate::mix::message::Command;

impl Group {
    /// Filters the group with a second-order Butterworth low-pass, which is 3 dB down at `hz`. 0
    /// turns it off. A change glides over 20 ms. A cutoff is limited to 0.49 of the output's rate.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a cutoff that is negative or not finite.
    pub fn set_lowpass(&self, hz: f32) -> Result<()> {
        self.set_cutoff(Pass::Low, hz)
    }

    /// As [`set_lowpass`](Self::set_lowpass), for a high-pass.
    ///
    /// # Errors
    /// The same.
    pub fn set_highpass(&self, hz: f32) -> Result<()> {
        self.set_cutoff(Pass::High, hz)
    }

    /// The low-pass's cutoff in Hz, or 0.
    pub fn lowpass(&self) -> f32 {
        self.controls().cutoffs[Pass::Low as usize].get()
    }

    /// The high-pass's cutoff in Hz, or 0.
    pub fn highpass(&self) -> f32 {
        self.controls().cutoffs[Pass::High as usize].get()
    }

    /// Adds reverberation to the group. `decay_seconds` is the time in which it falls by 60 dB, and
    /// `wet` is its gain: 0.2 suits a room. The tail rings on after the voices end, and through a
    /// pause. A `wet` of 0 fades it out in 20 ms, and turns the reverb off.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a `wet` outside 0 to
    /// [`MAX_GAIN`](crate::MAX_GAIN), or if it is above 0, for a decay outside 0.1 to 60 s.
    pub fn set_reverb(&self, wet: f32, decay_seconds: f32) -> Result<()> {
        let wet = valid::gain(wet)?;
        if wet == 0.0 {
            return self.set(&self.controls().reverb, [wet, self.reverb().1]);
        }
        let decay_seconds =
            valid::within("a reverb's decay in seconds", decay_seconds, DECAY_SECONDS)?;
        let mut parts = self.bus_parts()?;
        if !parts.has_reverb {
            let reverb = Reverb::new(self.engine.rate(), self.engine.speakers().lfe());
            self.send(GroupCommand::Attach(BusPart::Reverb(Some(reverb.into()))))?;
            parts.has_reverb = true;
        }
        self.set(&self.controls().reverb, [wet, decay_seconds])
    }

    /// The reverb's `wet` and `decay_seconds`, both 0 until it is first used.
    pub fn reverb(&self) -> (f32, f32) {
        self.controls().reverb.get().into()
    }

    /// Keeps the group's samples within `ceiling`, after its volume. Put it on the
    /// [master](crate::Engine::master), with a ceiling of 1 or a little less, and the mix cannot
    /// clip. 0 turns it off.
    ///
    /// It adds no delay, and changes nothing while the signal stays below the ceiling. A peak turns
    /// all channels down at once, for 30 ms, and they come back by 60 dB a second.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a ceiling outside 0 to
    /// [`MAX_GAIN`](crate::MAX_GAIN).
    pub fn set_limiter(&self, ceiling: f32) -> Result<()> {
        let ceiling = valid::gain(ceiling)?;
        let _parts = (ceiling > 0.0).then(|| self.bus_parts()).transpose()?;
        self.set(&self.controls().limiter_ceiling, ceiling)
    }

    /// The limiter's ceiling, or 0.
    pub fn limiter(&self) -> f32 {
        self.controls().limiter_ceiling.get()
    }

    /// Passes the group's sound through `callback`, in place of any earlier one. It comes after the
    /// filters and the reverb, and before the group's volume.
    ///
    /// The callback changes up to 256 interleaved frames in place, one sample for each
    /// [speaker](crate::Engine::speakers). It runs inside [`render`](crate::Renderer::render), so it
    /// must not lock, allocate, panic or call the engine. A sample that it leaves not finite becomes
    /// 0. Once it is replaced or its group is gone, it is dropped inside a later call to the engine,
    /// and so its `Drop` must not call the engine either.
    pub fn set_callback(&self, callback: impl FnMut(&mut [f32]) + Send + 'static) -> Result<()> {
        let mut parts = self.bus_parts()?;
        self.send(GroupCommand::Attach(BusPart::Callback(Some(Box::new(callback)))))?;
        parts.has_callback = true;
        Ok(())
    }

    /// Removes the [callback](Self::set_callback), if there is one.
    pub fn clear_callback(&self) -> Result<()> {
        let mut parts = self.slot.parts.lock();
        if parts.has_callback {
            self.send(GroupCommand::Attach(BusPart::Callback(None)))?;
            parts.has_callback = false;
        }
        Ok(())
    }

    /// Whether the group has a [callback](Self::set_callback).
    pub fn has_callback(&self) -> bool {
        self.slot.parts.lock().has_callback
    }

    /// Starts to keep the group's latest samples, after its effects and its volume, for pictures.
    /// That ends when the last of its monitors is dropped.
    pub fn monitor(&self) -> Result<Monitor> {
        let mut parts = self.bus_parts()?;
        let ring = match parts.monitored.upgrade() {
            Some(ring) => ring,
            None => {
                let ring =
                    Arc::new(SampleRing::new(self.engine.speakers().channels(), RING_FRAMES));
                self.send(GroupCommand::Attach(BusPart::Monitor(Some(Arc::clone(&ring)))))?;
                Arc::new(ring)
            }
        };
        parts.monitored = Arc::downgrade(&ring);
        Ok(Monitor::new(ring, self.engine.0.clock.clone()))
    }

    fn set_cutoff(&self, pass: Pass, hz: f32) -> Result<()> {
        let hz = valid::cutoff(hz)?;
        let _parts = (hz > 0.0).then(|| self.bus_parts()).transpose()?;
        self.set(&self.controls().cutoffs[pass as usize], hz)
    }

    /// Gives the group a bus if it has none, and locks the record of that bus's parts.
    fn bus_parts(&self) -> Result<MutexGuard<'_, SentParts>> {
        let mut parts = self.slot.parts.lock();
        if !parts.has_bus {
            let bus = Bus::new(self.engine.speakers().channels(), self.engine.rate());
            let mut state = self.engine.0.queue.reserve(1)?;
            state.push(Command::Group(self.slot.index, GroupCommand::AddBus(bus.into())));
            state.hold_bus(Arc::clone(&self.slot));
            parts.has_bus = true;
        }
        Ok(parts)
    }
}
