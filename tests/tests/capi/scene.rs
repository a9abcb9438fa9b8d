//! The playable example, with no screen and no sound card. SDL writes its sound to a file.

use fsbplay_tests::{Ran, program::repository, scratch};

use crate::compile_with_sdl2;

const RATE: usize = 48_000;

fn decibels(samples: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = samples.len() as f32;
    10.0 * (samples.map(|it| it * it).sum::<f32>() / count).log10()
}

#[test]
fn the_scene_plays_itself_and_each_place_sounds_as_it_should() {
    let folder = scratch();
    compile_with_sdl2(&folder, "examples/scene.c");
    let mut scene = folder.command("./program");
    scene.arg(repository().join("demo/demo.fsb")).arg("--autoplay");
    scene.envs([
        ("SDL_VIDEODRIVER", "dummy"),
        ("SDL_AUDIODRIVER", "disk"),
        ("SDL_DISKAUDIOFILE", "out.raw"),
    ]);
    let log = Ran::of(&mut scene).succeeded().text();
    let frame_of = |what: &str| {
        let line =
            log.lines().filter_map(|line| line.split_once(' ')).find(|it| it.1.starts_with(what));
        line.unwrap_or_else(|| panic!("no {what} in {log}")).0.parse::<usize>().unwrap()
    };
    let raw = folder.read("out.raw");
    let frames = raw.as_chunks::<8>().0.iter();
    let left = Vec::from_iter(frames.map(|frame| f32::from_le_bytes(frame.as_chunks().0[0])));
    // Half a second, from a little after a line was printed.
    let after = |what, tenths: usize| &left[frame_of(what) + tenths * RATE / 10..][..RATE / 2];
    let level = |samples: &[f32]| decibels(samples.iter().copied());
    let treble =
        |samples: &[f32]| decibels(samples.windows(3).map(|it| it[0] - 2.0 * it[1] + it[2]));

    assert!(left.iter().all(|sample| sample.abs() <= 0.9));
    assert!(level(after("section 0", 1)) > -30.0);
    assert!(treble(after("dive", 2)) < treble(after("surface", 2)) - 25.0);
    // The jump was asked for in the first section, and is made where the second would begin.
    assert!(
        frame_of("section 2") - frame_of("section 0") == 201_600 * 480 / 441 + 1
            && !log.contains("section 1")
    );
    // In the pause only the hall still rings, by 24 dB less each second.
    assert!(frame_of("indoors") < frame_of("clap") && frame_of("clap") < frame_of("pause"));
    let fall = level(after("pause", 3)) - level(after("pause", 8));
    assert!((9.0..16.0).contains(&fall), "{fall} dB");
    assert!(level(after("resume", 2)) > level(after("pause", 8)) + 20.0);
    let real: usize = log.rsplit(' ').nth(3).unwrap().parse().unwrap();
    assert!(log.contains("quit with 204 voices") && (4..=24).contains(&real), "{log}");
}
