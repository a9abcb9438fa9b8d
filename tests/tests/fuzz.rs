//! Replays the fuzz targets' seeds, and each input that once broke one.

use std::fs;

use fsbplay_tests::fuzz::{TARGETS, seeds};
use fsbplay_tests::program::repository;

#[test]
fn no_seed_and_no_past_finding_breaks_its_target() {
    for (name, target) in TARGETS {
        seeds(name).iter().for_each(|seed| target(seed));
        for entry in
            fs::read_dir(repository().join("tests/fuzz/found").join(name)).into_iter().flatten()
        {
            let path = entry.unwrap().path();
            println!("{}", path.display());
            target(&fs::read(path).unwrap());
        }
    }
}
