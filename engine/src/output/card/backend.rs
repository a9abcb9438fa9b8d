//! How the systems' sound interfaces differ, as cpal presents them.

use std::sync::Once;
use std::thread;

use cpal::traits::HostTrait;

use crate::output::card::speaker_order::Order;

/// A system's sound interface. It is a value, so that every system's rules can be tested on any.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Backend {
    Alsa,
    Wasapi,
    CoreAudio,
}

impl Backend {
    pub const NATIVE: Self = if cfg!(windows) {
        Self::Wasapi
    } else if cfg!(target_vendor = "apple") {
        Self::CoreAudio
    } else {
        Self::Alsa
    };

    /// `None` where each device has an order of its own, which cpal does not report.
    pub fn speaker_order(self) -> Option<Order> {
        match self {
            Self::Alsa => Some(Order::Alsa),
            Self::Wasapi => Some(Order::Wav),
            Self::CoreAudio => None,
        }
    }

    /// Whether opening a stream sets the hardware's rate for every program, and leaves it so.
    pub fn sets_hardware_rate(self) -> bool {
        self == Self::CoreAudio
    }

    /// Whether a buffer may be larger than cpal reports. For WASAPI it reports only the period.
    pub fn takes_any_larger_buffer(self) -> bool {
        self == Self::Wasapi
    }

    /// The cpal host for this backend.
    pub fn host(self) -> Result<cpal::Host, cpal::Error> {
        if self == Self::Wasapi {
            // cpal keeps one COM enumerator for the whole process, made by the first thread that
            // needs it. It shuts COM down when that thread ends, which frees the enumerator.
            static ENUMERATOR: Once = Once::new();
            ENUMERATOR.call_once(|| on_permanent_thread(|| drop(cpal::default_host().devices())));
        }
        // Asked for by name, because `default_host` panics on a mistake in ALSA's configuration.
        #[cfg(target_os = "linux")]
        return cpal::host_from_id(cpal::HostId::Alsa);
        #[cfg(not(target_os = "linux"))]
        Ok(cpal::default_host())
    }
}

/// Runs `work` on a new thread that never ends, and waits for `work` to finish.
fn on_permanent_thread(work: fn()) {
    let (working, finished) = crossbeam_channel::bounded::<()>(0);
    // If the thread cannot start, `working` is dropped and the caller carries on without it.
    let _ = thread::Builder::new().name("fsbplay COM".into()).spawn(move || {
        work();
        drop(working);
        loop {
            thread::park();
        }
    });
    let _ = finished.recv();
}

#[cfg(test)]
mod tests {
    use std::cell::OnceCell;
    use std::sync::{Arc, LazyLock};
    use std::time::Duration;

    use super::*;

    /// cpal holds COM open in a thread-local value, as `HELD` holds `COM` here.
    #[test]
    fn what_a_lasting_thread_holds_outlives_the_thread_that_asked() {
        static COM: LazyLock<Arc<()>> = LazyLock::new(Arc::default);
        thread_local!(static HELD: OnceCell<Arc<()>> = const { OnceCell::new() });
        let hold = || HELD.with(|held| _ = held.set(Arc::clone(&COM)));
        thread::spawn(move || on_permanent_thread(hold)).join().unwrap();
        thread::sleep(Duration::from_millis(50));
        assert_eq!(Arc::strong_count(&COM), 2);
    }
}
