//! The page of `--report`, as a browser reads it.

use std::os::unix::fs::MetadataExt;

use fsbplay_tests::fsb::{Entry, mode};
use fsbplay_tests::mpeg::Encoder;
use fsbplay_tests::song::{self, stem};
use fsbplay_tests::{Ran, Scratch, scratch, signal};

/// The document that Chromium makes of `page.html`.
fn loaded_in_chromium(folder: &Scratch) -> String {
    let mut chromium = folder.command("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.arg(format!("--user-data-dir={}", folder.join("profile").display()));
    // Chromium refuses to run its sandbox as root, who then owns the folder.
    chromium.args((folder.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    Ran::of(chromium.arg("--dump-dom").arg(folder.join("page.html"))).succeeded().text()
}

#[test]
fn the_page_draws_every_stem_and_shows_names_as_text() {
    let streams = [0, 1, 2].map(|index| Encoder::mp3(160).encode(&stem(index)));
    let track = Entry::mpeg(&streams).named("<img src=x onerror=a()>");
    let folder = scratch();
    folder.write(
        "song.fsb",
        track.with_named_startpoints(&[(9_000, "</title><script>a()</script>")]).bank(),
    );
    folder.fsbplay("check song.fsb --report page.html").succeeded();

    let page = loaded_in_chromium(&folder);
    assert_eq!(page.matches("<svg role=\"img\"").count(), 12);
    assert_eq!(page.matches("class=\"mark\"").count(), 3);
    assert_eq!(page.matches("class=\"finding warning\"").count(), 3);
    assert!(page.contains("&lt;img src=x onerror=a()&gt;"));
    for loads_something in ["<img", "<script", "<link", "url(", "http:", "https:"] {
        assert!(!page.contains(loads_something), "{loads_something}");
    }
}

#[test]
fn the_page_does_not_grow_with_the_song() {
    let folder = scratch();
    let bytes = [1, 40].map(|times| {
        let track = Entry::pcm16(&signal::noise(44_100, 2, song::SAMPLES, 1).repeat(times));
        folder.write("song.fsb", track.with_mode(mode::LOOP_FORWARD).bank());
        folder.fsbplay("check song.fsb --report page.html").succeeded();
        folder.read("page.html").len()
    });
    assert!(bytes[1] < bytes[0] * 11 / 10 && bytes[1] < 40_000, "{bytes:?}");
}

#[test]
fn close_labels_take_rows_and_a_quiet_stem_fills_its_picture() {
    let quiet = signal::tones(44_100, song::SAMPLES, 0.003, &[441.0, 441.0]);
    let track = Entry::mpeg(&[Encoder::mp3(160).info_frame().encode(&quiet)]);
    let folder = scratch();
    folder.write("song.fsb", track.with_startpoints(&[9_000, 9_100, 30_000]).bank());
    folder.fsbplay("check song.fsb --report page.html").succeeded();

    let page = String::from_utf8(folder.read("page.html")).unwrap();
    for label in ["y=\"13\">0<", "y=\"26\">1<", "y=\"13\">2<"] {
        assert!(page.contains(label), "{label}");
    }
    let (waveform, _) = page.split_once("class=\"mark\"").unwrap();
    assert!(waveform.contains(",95 ") || waveform.contains(",-95 "));
    assert!(page.contains("<code>fsbplay build") && !page.contains('`'));
}
