//! The C library, as C programs meet it.

mod install;
mod linking;
mod scene;
mod windows;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use fsbplay_tests::program::{self, repository, stdout_of};
use fsbplay_tests::{
    Card, Ran, Scratch, Wav, fsb::Entry, fsb::Fsb, mpeg::Encoder, scratch, signal,
};

const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];

fn capi(file: &str) -> PathBuf {
    repository().join("engine/capi").join(file)
}

/// The library that cargo built, by its extension.
fn library(extension: &str) -> &'static Path {
    static FILES: LazyLock<Vec<PathBuf>> =
        LazyLock::new(|| program::build(&["--lib"], "fsbplay_c"));
    FILES.iter().find(|file| file.extension().unwrap() == extension).unwrap()
}

/// Builds `./program` against the static library, with the libraries that the guide names.
fn compile(folder: &Scratch, source: &Path, more: &[&str]) {
    let mut cc = folder.command("cc");
    cc.args(WARNINGS).args(["-g", "-o", "program", "-I"]).args([
        &capi("include"),
        source,
        library("a"),
    ]);
    stdout_of(cc.args(["-lm", "-lpthread", "-ldl", "-lasound"]).args(more));
}

fn compile_with_sdl2(folder: &Scratch, example: &str) {
    let flags = Ran::of(Command::new("pkg-config").args(["--cflags", "--libs", "sdl2"])).text();
    compile(folder, &capi(example), &Vec::from_iter(flags.split_whitespace()));
}

fn under_valgrind(folder: &Scratch, arguments: &[&str]) -> Ran {
    let mut valgrind = folder.command("valgrind");
    valgrind.args(["-q", "--leak-check=full", "--error-exitcode=99"]);
    Ran::of(valgrind.args(arguments))
}

/// A folder with `song.fsb`: a LittleBigPlanet song of two layers, which the game would loop.
fn folder_with_song() -> Scratch {
    let layer = |seed| {
        Entry::mpeg(&Encoder::mp3(128).encode_pairs(&signal::music(44_100, 6, 30_000, seed)))
    };
    let folder = scratch();
    let first = layer(1).with_startpoints(&[0, 10_001, 20_000]);
    folder.write("song.fsb", Fsb::new([first, layer(2)]).bytes());
    folder
}

#[track_caller]
fn assert_is_the_players_render(folder: &Scratch, raw: &[u8]) {
    folder.fsbplay("song.fsb --startpoint 1 --format f32 -o song.wav").succeeded();
    let wav = Wav::read(folder.join("song.wav"));
    assert!(!raw.is_empty() && raw == wav.chunk(b"data").unwrap(), "the samples differ");
}

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file(capi("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(capi("src/lib.rs"));
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(capi("include/fsbplay.h"), &generated).unwrap();
    }
    let current = fs::read(capi("include/fsbplay.h")).unwrap() == generated;
    assert!(current, "run this test with UPDATE_HEADER=1");
}

#[test]
fn the_header_is_clean_c99_and_cpp11() {
    for (compiler, language, standard) in [("cc", "c", "-std=c99"), ("c++", "c++", "-std=c++11")] {
        let mut check = Command::new(compiler);
        check.args(WARNINGS).args([standard, "-fsyntax-only", "-x", language]);
        stdout_of(check.arg(capi("include/fsbplay.h")));
    }
}

#[test]
fn render_writes_the_players_samples_and_is_clean_under_valgrind() {
    let folder = folder_with_song();
    compile(&folder, &capi("examples/render.c"), &[]);
    let rendered = under_valgrind(&folder, &["./program", "song.fsb", "1"]).succeeded();
    assert_is_the_players_render(&folder, &rendered.stdout);
    under_valgrind(&folder, &["./program", "song.fsb", "7"]).exited(1).said(&["no startpoint 7"]);
    under_valgrind(&folder, &["./program", "lost.fsb", "0"])
        .exited(1)
        .said(&["lost.fsb: No such file"]);
}

#[test]
fn minimp3_reads_nothing_uninitialised_even_in_a_damaged_frame() {
    for rate in [44_100, 22_050] {
        // At a low bitrate and with no reservoir, the codes fill their frames to the last byte.
        let stream = Encoder::mp3(32).no_reservoir().encode(&signal::noise(rate, 2, 20_000, 1));
        let folder = scratch();
        folder.write("bank.fsb", Entry::mpeg(&[stream.with_overrun(9)]).bank());
        let player = fsbplay_tests::program::fsbplay().to_str().unwrap();
        let line = [player, "bank.fsb", "--decoder", "minimp3", "--raw", "-o", "out.wav"];
        let mut valgrind = folder.command("valgrind");
        Ran::of(valgrind.args(["-q", "--error-exitcode=99"]).args(line)).succeeded();
    }
}

#[test]
fn sdl2_sends_the_card_the_players_samples() {
    let folder = folder_with_song();
    compile_with_sdl2(&folder, "examples/sdl2.c");
    let mut play = Card::STEREO.command(&folder, "./program");
    let ran = Ran::of(play.args(["song.fsb", "16384"]).env("SDL_AUDIODRIVER", "pulseaudio"));
    assert!(ran.succeeded().text().ends_with("startpoint 2 at sample 20000\n"));
    let expected = folder.render("song.fsb").trimmed();
    Card::STEREO.recording(&folder).assert_within(1, &expected, "the card");
}

/// `calls.c` and `game.c` say what they prove.
#[test]
fn every_call_does_what_the_header_says() {
    let sources =
        ["calls.c", "game.c", "rig.h"].map(|it| repository().join("tests/tests/capi").join(it));
    let programs = sources.each_ref().map(|source| fs::read_to_string(source).unwrap()).concat();
    for (name, _) in prototypes() {
        assert!(programs.contains(&format!("{name}(")), "no C test calls {name}");
    }

    let folder = scratch();
    let flat = signal::constant(48_000, 48_000, &[8192, 8192, 4096, 4096]);
    let points = [(0, "intro"), (12_000, "verse"), (24_000, "chorus")];
    let track = Entry::pcm16(&flat).named("flat.wav").with_named_startpoints(&points);
    let track = track.with_loop(6000, 35_999);
    folder.write("bank.fsb", track.bank());
    folder.write("cut.fsb", &track.bank()[..100_000]);
    let early = repository().join("tests/cases/as-fmod/startpoint_lands_early.fsb");
    folder.write("early.fsb", fs::read(early).unwrap());
    folder.write("asound.conf", "");
    for source in &sources[..2] {
        compile(&folder, source, &["-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free"]);
        // The threads that decode on every core live on, and look like possible leaks.
        let certain = ["--errors-for-leak-kinds=definite", "--show-leak-kinds=definite"];
        under_valgrind(&folder, &[&certain[..], &["./program"]].concat()).succeeded();
    }
}

/// The name and the parameters of each function in the header.
fn prototypes() -> Vec<(String, String)> {
    let header = fs::read_to_string(capi("include/fsbplay.h")).unwrap();
    let code: String = header.lines().filter(|line| !line.trim().starts_with("//")).collect();
    let prototypes = Vec::from_iter(code.split(';').filter_map(|declaration| {
        let (name, parameters) = declaration[declaration.find("fsbplay_")?..].split_once('(')?;
        Some((name.into(), parameters.into()))
    }));
    assert!(prototypes.len() > 80);
    prototypes
}

/// The program is made from the header, so a new call cannot be forgotten.
#[test]
fn every_call_refuses_null_pointers() {
    let mut calls = String::new();
    for (name, parameters) in prototypes() {
        if !parameters.contains('*') {
            continue;
        }
        // A callback's own parameters are none of the call's.
        let mut depth = 0;
        let nulls = parameters.split(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && depth == 0
        });
        let nulls =
            nulls.map(|p| if p.contains("FsbplayVector") { "(FsbplayVector){0}" } else { "0" });
        let call = format!("{name}({})", Vec::from_iter(nulls).join(", "));
        calls += &match name.rsplit('_').next() {
            Some("free") => format!("{call};\n"),
            Some("alive") => format!("assert(!{call});\n"),
            _ => format!("assert({call} == FSBPLAY_STATUS_NULL_POINTER);\n"),
        };
    }
    let folder = scratch();
    let program =
        format!("#include <assert.h>\n#include <fsbplay.h>\nint main(void) {{\n{calls}}}\n");
    compile(&folder, &folder.write("nulls.c", program), &[]);
    stdout_of(&mut folder.command("./program"));
}
