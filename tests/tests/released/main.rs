//! Programs written against each release, run against today's product.
//!
//! A release's folder is frozen: when one of its tests fails, mend the product. This file is not
//! frozen. It tells those programs where the product is, and keeps the formatter and lints off them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fsbplay_tests::program::{self, fsbplay as player, repository, stdout_of};

#[rustfmt::skip]
#[allow(warnings, clippy::all, reason = "frozen code cannot follow later lints or deprecations")]
mod v0_1 {
    mod c_library;
    mod command_line;
    mod inputs;
    mod rust_calls;
    mod rust_items;
}

/// The folder of today's `fsbplay.h`.
fn c_include_folder() -> PathBuf {
    repository().join("engine/capi/include")
}

/// The folder of today's static and shared C libraries, which are brought up to date.
fn c_library_folder() -> PathBuf {
    program::build(&["--lib"], "fsbplay_c")[0].parent().unwrap().into()
}

/// Each `RELEASE.sha256` lists the files of the folder `RELEASE`.
#[test]
fn no_frozen_file_has_changed() {
    let here = repository().join("tests/tests/released");
    let releases = Vec::from_iter(entries(&here).filter(|path| path.is_dir()));
    assert!(!releases.is_empty());
    for release in releases {
        let list = release.with_extension("sha256");
        stdout_of(Command::new("sha256sum").arg("--check").arg(&list).current_dir(&release));
        let listed = fs::read_to_string(&list).unwrap().lines().count();
        assert_eq!(count_files(&release), listed, "{list:?} does not list every file");
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn count_files(path: &Path) -> usize {
    if path.is_dir() { entries(path).map(|entry| count_files(&entry)).sum() } else { 1 }
}
