//! Times work and whole processes.

use std::{
    fs,
    path::Path,
    process::Stdio,
    time::{Duration, Instant},
};

use fsbplay_tests::{Ran, Scratch};
use nix::sys::{
    resource::{UsageWho, getrusage},
    time::TimeValLike,
};

/// Each figure is the median of at least so many runs, after one that warms the caches.
pub const RUNS: usize = 9;
/// Short work is run more often, for this long: a machine's speed can drift for seconds at a time.
const LEAST_TIME: Duration = Duration::from_secs(30);
const MOST_RUNS: usize = 31;

#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: Duration,
    /// User and system time of all threads and child processes.
    pub cpu: Duration,
}

impl Cost {
    pub fn of(work: impl FnOnce()) -> Self {
        let (start, cpu_before) = (Instant::now(), cpu_time());
        work();
        Self { wall: start.elapsed(), cpu: cpu_time() - cpu_before }
    }
}

fn cpu_time() -> Duration {
    let usage =
        [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN].map(|who| getrusage(who).unwrap());
    let microseconds =
        usage.map(|usage| (usage.user_time() + usage.system_time()).num_microseconds());
    Duration::from_micros(microseconds.iter().sum::<i64>() as u64)
}

pub fn median<T: Ord + Copy>(values: impl IntoIterator<Item = T>) -> T {
    let mut values = Vec::from_iter(values);
    values.sort();
    values[values.len() / 2]
}

/// Runs the rivals in turn, so that a change in the machine's load falls on all alike.
pub fn in_turn<T, const N: usize>(rivals: [T; N], run: impl Fn(&T) -> Cost) -> [Cost; N] {
    let start = Instant::now();
    let numbers = (0..=MOST_RUNS).take_while(|&run| run <= RUNS || start.elapsed() < LEAST_TIME);
    let rounds = Vec::from_iter(numbers.map(|_| rivals.each_ref().map(&run)));
    std::array::from_fn(|rival| Cost {
        wall: median(rounds[1..].iter().map(|round| round[rival].wall)),
        cpu: median(rounds[1..].iter().map(|round| round[rival].cpu)),
    })
}

/// A program and its arguments, which are split at spaces.
pub type Process<'a> = (&'a Path, &'a str);

/// Times a whole process in `folder`. Any `out.wav` is deleted first.
pub fn process(folder: &Scratch, (program, arguments): Process) -> Cost {
    fs::remove_file(folder.join("out.wav")).ok();
    let mut command = folder.command(program);
    command.args(arguments.split(' ')).stdout(Stdio::null());
    Cost::of(|| drop(Ran::of(&mut command).succeeded()))
}

pub fn processes<const N: usize>(folder: &Scratch, rivals: [Process; N]) -> [Cost; N] {
    in_turn(rivals, |&rival| process(folder, rival))
}

/// The peak resident memory. It goes through GNU time because Linux starts a child's peak at its
/// parent's, and this process holds the inputs.
pub fn peak_bytes(folder: &Scratch, (program, arguments): Process) -> f64 {
    let mut command = folder.command("time");
    command.args(["--format=%M", "--output=peak"]).arg(program).args(arguments.split(' '));
    let kibibytes = median((0..3).map(|_| {
        Ran::of(&mut command).succeeded();
        String::from_utf8(folder.read("peak")).unwrap().trim().parse::<u32>().unwrap()
    }));
    f64::from(kibibytes) * 1024.0
}
