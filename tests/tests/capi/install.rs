//! What `scripts/install-c` leaves under a prefix.

use std::fs;
use std::process::Command;

use fsbplay_tests::program::{repository, stdout_of};
use fsbplay_tests::{Ran, Scratch};

use crate::{assert_is_the_players_render, capi, folder_with_song};

/// A folder with a song, and the library under "the prefix".
fn installed() -> Scratch {
    let folder = folder_with_song();
    let mut install = folder.command(repository().join("scripts/install-c"));
    install.env("PROFILE", if cfg!(debug_assertions) { "dev" } else { "release" });
    stdout_of(install.args(["the prefix", "--workspace"]));
    folder
}

/// Nothing of the checkout is named but the example, and the prefix has a space in it.
#[test]
fn the_example_builds_from_an_installed_prefix_alone() {
    let folder = installed();
    fs::copy(capi("examples/render.c"), folder.join("render.c")).unwrap();

    // The plain `.so` is only for linking: the program runs by the soname.
    let shared = "eval cc render.c $(pkg-config --cflags --libs fsbplay) && rm */lib/*.so";
    let fixed =
        "rm */lib/*.so.0 && eval cc render.c $(pkg-config --static --cflags --libs fsbplay)";
    for build in [shared, fixed] {
        let mut shell = folder.command("sh");
        shell.env("PKG_CONFIG_PATH", folder.join("the prefix/lib/pkgconfig"));
        shell.env_remove("LD_LIBRARY_PATH");
        let raw = stdout_of(shell.args(["-c", &format!("{build} && ./a.out song.fsb 1")]));
        assert_is_the_players_render(&folder, &raw);
    }
}

#[test]
fn the_notices_cover_every_dependency() {
    let notices = installed().read("the prefix/share/doc/fsbplay/THIRD-PARTY-NOTICES");
    let notices = String::from_utf8_lossy(&notices);
    let notice = |title: &str| {
        let found = notices.split("=====\n").find(|notice| notice.starts_with(title));
        found.unwrap_or_else(|| panic!("there is no notice for {title}"))
    };
    assert!(notice("minimp3:").contains("CC0 1.0 Universal"));
    assert!(notice("The Rust standard library").contains("Copyright"));
    assert!(notice("cpal ").contains("Apache License"));

    let mut tree = Command::new(env!("CARGO"));
    tree.current_dir(repository()).args(["tree", "--locked", "--package=fsbplay-capi"]);
    let tree = Ran::of(tree.args(["--edges=normal", "--prefix=none"])).succeeded().text();
    assert!(tree.lines().count() > 20);
    for package in tree.lines().filter(|line| !line.starts_with("fsbplay")) {
        let (name, version) = package.split_once(" v").unwrap();
        let title = format!("{name} {}: ", version.split(' ').next().unwrap());
        assert!(notice(&title).lines().count() > 5, "{title}has no text");
    }
}
