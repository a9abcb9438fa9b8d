//! The Windows libraries, under Wine. `scripts/test-windows` runs this test.

use std::path::PathBuf;
use std::{env, fs};

use fsbplay_tests::Ran;
use fsbplay_tests::program::stdout_of;

use crate::{WARNINGS, assert_is_the_players_render, capi, folder_with_song};

#[test]
#[ignore = "needs Wine"]
fn render_writes_the_players_samples_with_the_dll_and_with_the_static_library() {
    let libraries = PathBuf::from(env::var_os("FSBPLAY_LIBRARIES").unwrap());
    // As docs/platforms.md has it.
    let system = "-lntdll -luserenv -lws2_32";
    for (library, more) in [("libfsbplay_c.dll.a", ""), ("libfsbplay_c.a", system)] {
        let folder = folder_with_song();
        let mut cc = folder.command("x86_64-w64-mingw32-gcc");
        cc.args(WARNINGS).args(["-o", "render.exe", "-I"]).arg(capi("include"));
        cc.args([capi("examples/render.c"), libraries.join(library)]);
        stdout_of(cc.args(more.split_whitespace()));
        if library.contains("dll") {
            fs::copy(libraries.join("fsbplay_c.dll"), folder.join("fsbplay_c.dll")).unwrap();
        }
        let rendered = Ran::of(folder.command("wine").args(["./render.exe", "song.fsb", "1"]));
        assert_is_the_players_render(&folder, &rendered.succeeded().stdout);
    }
}
