//! `fsbplay export`, read back by FFmpeg and libsndfile.

use std::fs;

use fsbplay_tests::{
    Pcm, Ran, Scratch, Wav,
    fsb::{Channels, Entry, Fsb, PcmForm, mode},
    mpeg::Encoder,
    program::{fsbplay, json_contains},
    signal,
};
use serde_json::json;

use crate::{RATE, bad_input::on_full_disk, folder_with, noise, song};

fn tool(folder: &Scratch, command: &str) -> Ran {
    let (program, arguments) = command.split_once(' ').unwrap();
    Ran::of(folder.command(program).args(arguments.split(' '))).succeeded()
}

fn marked(track: Entry) -> Entry {
    let points = [(9000, "chorus"), (0, "intro"), (4001, "odd")];
    track.named("theme.wav").with_loop(1234, 15_000).with_named_startpoints(&points)
}

/// Requires both readers to find `expected` in a file, with the loop and points of [`marked`].
#[track_caller]
fn assert_read_back(folder: &Scratch, file: &str, expected: &Pcm) {
    let by_ffmpeg = tool(folder, &format!("ffmpeg -v error -i {file} -f s16le -")).stdout;
    assert!(by_ffmpeg == expected.to_le_bytes(), "{file}: FFmpeg's samples");
    tool(folder, &format!("sndfile-convert -pcm16 {file} samples.raw"));
    assert!(folder.read("samples.raw") == expected.to_le_bytes(), "{file}: libsndfile's samples");

    let probed =
        tool(folder, &format!("ffprobe -v error -show_streams -show_chapters -of json {file}"));
    let chapters = [(0, "intro"), (4001, "odd"), (9000, "chorus")]
        .map(|(start, title)| json!({"start": start, "tags": {"title": title}}));
    let stream = json!({"channels": expected.channels, "sample_rate": expected.rate.to_string()});
    let facts = json!({"streams": [stream], "chapters": chapters});
    assert!(json_contains(&probed.json(), &facts), "{file}: {}", probed.text());

    // Its log shows the loop as stored, where its API would add one to the end.
    let log = tool(folder, &format!("sndfile-info {file}")).text();
    let log = Vec::from_iter(log.split_whitespace()).join(" ");
    assert!(log.contains("Loop Count : 1") && log.contains("Start : 1234 End : 15000"), "{log}");
}

#[test]
fn each_track_becomes_a_wav_with_its_samples_loop_and_cues() {
    let music = signal::music(22_050, 1, 16_001, 1);
    let tracks = [
        song(6, 1).with(|track| track.volume = 10),
        noise(2, 16_000),
        Entry::pcm(&music, PcmForm::U8, Channels::Interleaved),
        Entry::ima(&music),
        Entry::dsp(&music, Channels::Interleaved),
    ];
    let folder = folder_with(Fsb::new(tracks.map(marked)).bytes());
    let summary = folder.fsbplay("export bank.fsb -o new/folder").succeeded().text();
    assert!(summary.contains('5'), "{summary}");
    let files = folder.list("new/folder");
    assert_eq!(files, Vec::from_iter((0..5).map(|track| format!("00{track}_theme.wav"))));
    for (track, file) in files.iter().enumerate() {
        let raw = folder.render(&format!("bank.fsb --raw -t {track}"));
        assert_read_back(&folder, &format!("new/folder/{file}"), &raw);
    }
}

#[test]
fn each_stem_becomes_a_wav_with_the_loop_and_cues() {
    let folder = folder_with(marked(song(6, 1)).bank());
    folder.fsbplay("export bank.fsb --stems -o out").succeeded();
    assert_eq!(folder.list("out").len(), 3);
    let raw = folder.render("bank.fsb --raw");
    for stem in 0..3 {
        let file = format!("out/000_theme_stem{stem}.wav");
        assert_read_back(&folder, &file, &raw.pick(&[2 * stem, 2 * stem + 1]));
    }
}

#[test]
fn a_track_that_loops_by_its_bit_is_written_once_through() {
    let track = noise(2, 1000).with_loop(10, 99_999).with_mode(mode::LOOP_FORWARD);
    let folder = folder_with(track.bank());
    folder.fsbplay("export bank.fsb -o out").succeeded();
    let wav = Wav::read(folder.join("out/000_track.wav"));
    assert_eq!(wav.pcm(), track.decoded);
    assert_eq!(wav.chunk(b"smpl").unwrap()[44..52], [10u32, 999].map(u32::to_le_bytes).concat());
}

#[test]
fn mp3_copies_each_streams_frames_without_their_padding() {
    let streams = Encoder::mp3(160).encode_pairs(&signal::music(RATE, 5, 20_000, 1));
    let folder = folder_with(Entry::mpeg(&streams).bank());
    folder.fsbplay("export bank.fsb --mp3 -o out").succeeded();
    let files = folder.list("out");
    assert!(files.iter().all(|file| file.ends_with(".mp3")), "{files:?}");
    let copied = files.iter().map(|file| folder.read(format!("out/{file}")));
    assert!(copied.eq(streams.iter().map(|stream| stream.bytes())));
}

#[test]
fn floats_that_clip_are_warned_of_unless_they_stay_floats() {
    let loud = Entry::pcm(&signal::constant(RATE, 100, &[0]), PcmForm::F32, Channels::Interleaved)
        .with(|track| track.data[..4].copy_from_slice(&2f32.to_le_bytes()));
    let folder = folder_with(loud.bank());
    folder.fsbplay("export bank.fsb -o out").succeeded().said(&["warning", "+6.0 dB", "f32"]);
    assert_eq!(folder.fsbplay("export bank.fsb -o out --format f32").succeeded().stderr, "");
}

#[test]
fn tracks_can_be_picked() {
    let tracks = ["a", "b", "c"].map(|name| noise(1, 100).named(name));
    let folder = folder_with(Fsb::new(tracks).bytes());
    folder.fsbplay("export bank.fsb -t c -t 0 -t 2 -o out").succeeded();
    assert_eq!(folder.list("out"), ["000_a.wav", "002_c.wav"]);
    folder.fsbplay("export bank.fsb -t 0 -t 3 -o other").exited(1).said(&["no track 3"]);
}

#[test]
fn a_track_that_fails_is_reported_and_the_others_are_written() {
    let tracks =
        [noise(1, 100).with_mode(mode::XMA), noise(1, 100), noise(2, 100_000), noise(1, 9)];
    let folder = folder_with(Fsb::new(tracks).bytes());
    let ran = on_full_disk(&folder, "export bank.fsb -o out");
    ran.exited(1).said(&["XMA", "002_track.wav", "too large"]);
    assert_eq!(folder.list("out"), ["001_track.wav", "003_track.wav"]);
}

#[test]
fn the_bank_is_not_overwritten_even_if_it_has_an_exported_files_name() {
    let (bank, folder) = (noise(1, 100).bank(), fsbplay_tests::scratch());
    folder.write("000_track.wav", &bank);
    folder.fsbplay("export 000_track.wav -o .").exited(1).said(&["input"]);
    assert_eq!(folder.read("000_track.wav"), bank);
}

/// The bank is a sparse file, and only the start of the WAV is kept.
#[test]
fn a_wav_past_4_gib_is_rf64_with_its_true_length() {
    const BYTES: u32 = 3 << 30;
    let track = Entry::pcm(&signal::noise(RATE, 1, 32, 1), PcmForm::U8, Channels::Interleaved);
    let folder = folder_with(track.head_of_bank(BYTES / 32));
    let file = fs::File::options().write(true).open(folder.join("bank.fsb")).unwrap();
    file.set_len(128 + u64::from(BYTES)).unwrap();

    let script = r#""$0" bank.fsb --raw -o - | head -c 100000 >start.wav"#;
    Ran::of(folder.command("sh").args(["-c", script]).arg(fsbplay())).succeeded();
    let log = tool(&folder, "sndfile-info start.wav").text();
    assert!(log.contains("RF64") && log.contains(&(2 * u64::from(BYTES)).to_string()), "{log}");
}
