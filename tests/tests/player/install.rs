//! The player as `cargo install` gives it.

use std::{fs, process::Command};

use fsbplay_tests::{
    Ran, Wav,
    program::{repository, stdout_of},
};

use crate::{folder_with, song};

#[test]
#[ignore = "compiles the last commit from nothing; .ci/run runs it"]
fn installed_from_a_git_url_it_works_outside_the_checkout() {
    let track = song(6, 1);
    let folder = folder_with(track.bank());
    stdout_of(
        Command::new("git").args(["clone", "--quiet"]).arg(repository()).arg(folder.join("clone")),
    );
    let url = format!("file://{}", folder.join("clone").display());
    let install = ["install", "--locked", "--debug", "--root", ".", "--git", &url, "fsbplay"];
    stdout_of(folder.command(env!("CARGO")).args(install));
    fs::remove_dir_all(folder.join("clone")).unwrap();

    let mut installed = folder.command(folder.join("bin/fsbplay"));
    Ran::of(installed.args(["bank.fsb", "--raw", "-o", "out.wav"])).succeeded();
    Wav::read(folder.join("out.wav")).pcm().assert_within(1, &track.decoded, "installed");
}
