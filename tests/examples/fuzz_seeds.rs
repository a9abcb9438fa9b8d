//! Writes each fuzz target's starting inputs: `fuzz_seeds FOLDER`.

use std::fs;
use std::path::PathBuf;

use fsbplay_tests::fuzz::{TARGETS, seeds};

fn main() -> std::io::Result<()> {
    let corpus = PathBuf::from(std::env::args_os().nth(1).expect("usage: fuzz_seeds FOLDER"));
    for (target, _) in TARGETS {
        fs::create_dir_all(corpus.join(target))?;
        for (number, seed) in seeds(target).iter().enumerate() {
            fs::write(corpus.join(target).join(format!("seed-{number}")), seed)?;
        }
    }
    Ok(())
}
