//! Programs that link straight against cargo's target folder.

use std::process::Command;

use fsbplay_tests::Ran;
use fsbplay_tests::program::{repository, stdout_of};

use crate::{assert_is_the_players_render, capi, compile, folder_with_song, library};

#[test]
fn a_games_own_minimp3_for_floats_does_not_replace_ours() {
    let folder = folder_with_song();
    let game = format!(
        "#define MINIMP3_IMPLEMENTATION\n#define MINIMP3_FLOAT_OUTPUT\n#include {:?}\n#include {:?}\n",
        repository().join("engine/minimp3/minimp3.h"),
        capi("examples/render.c"),
    );
    compile(&folder, &folder.write("game.c", game), &[]);
    let raw = stdout_of(folder.command("./program").args(["song.fsb", "1"]));
    assert_is_the_players_render(&folder, &raw);
}

#[test]
fn neither_library_defines_or_needs_a_name_of_minimp3() {
    for (extension, table) in [("a", "--extern-only"), ("so", "--dynamic")] {
        let symbols = Ran::of(Command::new("nm").arg(table).arg(library(extension))).text();
        assert!(symbols.contains(" T fsbplay_bank_open"), "nm did not read the .{extension}");
        assert_eq!(symbols.lines().find(|line| line.contains(" mp3dec_")), None);
        assert!(extension == "a" || !symbols.contains("minimp3"));
    }
}

#[test]
fn the_shared_library_has_a_soname_that_is_found_in_the_target_folder() {
    let (folder, target) = (folder_with_song(), library("so").parent().unwrap());
    let mut cc = folder.command("cc");
    cc.arg(capi("examples/render.c")).arg("-I").arg(capi("include"));
    stdout_of(cc.arg("-L").arg(target).arg("-lfsbplay_c"));
    let needed = Ran::of(folder.command("readelf").args(["--dynamic", "a.out"])).text();
    assert!(needed.contains("[libfsbplay_c.so.0]"), "{needed}");

    let mut program = folder.command("./a.out");
    let raw = stdout_of(program.env("LD_LIBRARY_PATH", target).args(["song.fsb", "1"]));
    assert_is_the_players_render(&folder, &raw);
}
