//! Finds a bank's faults while it plays, and reports each once.

use std::collections::HashSet;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::plan::Plan;

/// Some damage shows only when it is decoded.
const INTERVAL: Duration = Duration::from_secs(1);

pub struct WarningScan {
    /// Scans the whole sound in the background, which also makes its length final.
    scan: JoinHandle<()>,
    next_poll: Instant,
    reported: HashSet<String>,
}

impl WarningScan {
    pub fn start(plan: &Plan) -> Self {
        let sound = plan.sound.clone();
        // A read that fails here fails the voice too, which reports it.
        let scan = thread::spawn(move || _ = sound.scan());
        Self { scan, next_poll: Instant::now(), reported: HashSet::new() }
    }

    /// The new warnings, once per interval. None come during the scan, while their counts grow.
    pub fn poll(&mut self, plan: &Plan) -> Vec<String> {
        if !self.scan.is_finished() || Instant::now() < self.next_poll {
            return Vec::new();
        }
        self.next_poll = Instant::now() + INTERVAL;
        self.take_new(plan)
    }

    pub fn take_new(&mut self, plan: &Plan) -> Vec<String> {
        plan.warnings()
            .into_iter()
            .filter(|warning| self.reported.insert(warning.clone()))
            .collect()
    }
}
