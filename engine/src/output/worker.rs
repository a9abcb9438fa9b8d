//! A thread that ends when its handle is dropped.

use std::convert::Infallible;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, TryRecvError, bounded};

use crate::base::error::Result;

/// How long a drop waits for the thread. A call into a frozen sound server never returns, so after
/// this time the thread is detached and the program can still exit.
const JOIN_TIMEOUT: Duration = Duration::from_secs(3);

/// The channels are signals only: dropping a sender wakes the receiver.
pub(super) struct Worker {
    running: Option<(Sender<Infallible>, JoinHandle<()>)>,
    ended: Receiver<Infallible>,
}

impl Worker {
    pub fn spawn(name: &str, work: impl FnOnce(&StopSignal) + Send + 'static) -> Result<Self> {
        // Capacity 1, because polling a zero-capacity channel takes a lock, and the mixer polls
        // this one.
        let (keep_going, stop) = bounded(1);
        let (alive, ended) = bounded(0);
        let thread = thread::Builder::new().name(name.into()).spawn(move || {
            let _alive = alive;
            work(&StopSignal(stop));
        })?;
        Ok(Self { running: Some((keep_going, thread)), ended })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let Some((keep_going, thread)) = self.running.take() else { return };
        drop(keep_going);
        if self.ended.recv_timeout(JOIN_TIMEOUT) == Err(RecvTimeoutError::Disconnected) {
            // A panic there has been reported already.
            let _ = thread.join();
        }
    }
}

/// Tells a worker that its handle is gone.
pub(super) struct StopSignal(Receiver<Infallible>);

impl StopSignal {
    pub fn is_requested(&self) -> bool {
        self.0.try_recv() == Err(TryRecvError::Disconnected)
    }

    /// Sleeps for `time`, unless the request comes first.
    pub fn is_requested_within(&self, time: Duration) -> bool {
        self.0.recv_timeout(time) == Err(RecvTimeoutError::Disconnected)
    }
}
