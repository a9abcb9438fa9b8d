//! Finds a bank's mistakes while it plays, and tells each once.

use std::collections::HashSet;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::play::Plan;

/// Some damage shows only when it is decoded.
const INTERVAL: Duration = Duration::from_secs(1);

pub struct Warnings {
    /// Reads the sound through beside the playing, which also settles its length.
    scan: JoinHandle<()>,
    next_look: Instant,
    told: HashSet<String>,
}

impl Warnings {
    pub fn of(plan: &Plan) -> Self {
        let sound = plan.sound.clone();
        // A read that fails here fails the voice too, which reports it.
        let scan = thread::spawn(move || _ = sound.scan());
        Self { scan, next_look: Instant::now(), told: HashSet::new() }
    }

    /// Those not told yet, if it is time to look. Counts still grow during the scan.
    pub fn due(&mut self, plan: &Plan) -> Vec<String> {
        if !self.scan.is_finished() || Instant::now() < self.next_look {
            return Vec::new();
        }
        self.next_look = Instant::now() + INTERVAL;
        self.untold(plan)
    }

    pub fn untold(&mut self, plan: &Plan) -> Vec<String> {
        plan.warnings().into_iter().filter(|warning| self.told.insert(warning.clone())).collect()
    }
}
