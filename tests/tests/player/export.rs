//! `fsbplay export`, read back by FFmpeg and libsndfile.

use std::fs;

use fsbplay_tests::{
    Pcm, Ran, Scratch, Wav,
    fsb::{Channels, Entry, Fsb, PcmForm, mode},
    mpeg::Encoder,
    program::{fsbplay, json_contains},
    scratch, signal, wii,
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
    let (bank, folder) = (noise(1, 100).bank(), scratch());
    folder.write("000_track.wav", &bank);
    folder.fsbplay("export 000_track.wav -o .").exited(1).said(&["input"]);
    assert_eq!(folder.read("000_track.wav"), bank);
}

#[test]
fn each_of_several_banks_gets_a_folder_of_its_own() {
    let folder = scratch();
    let banks = ["in/song.fsb", "in/Song.sbk", "in/song/a.fsb", "in/...fsb", "song.fsb"];
    fs::create_dir_all(folder.join("in/song")).unwrap();
    for (index, name) in banks.iter().enumerate() {
        folder.write(name, noise(1, 100 + index).bank());
    }
    folder.write("in/loose.wav", noise(1, 9).decoded.to_wav());
    let bank_in =
        |name: &str| Wav::read(folder.join(name).join("000_track.wav")).pcm().frames() - 100;

    let ran = folder.fsbplay("export in/ -o one").succeeded();
    assert_eq!((&*ran.text(), &*ran.stderr), ("exported 4 of 4 tracks to 4 files in one\n", ""));
    assert_eq!(["one/song-3", "one/Song", "one/song-2/a", "one/bank"].map(bank_in), [0, 1, 2, 3]);

    let ran = folder.fsbplay("export song.fsb gone.fsb in/song.fsb in/song -o two");
    assert!(ran.exited(1).said(&["gone.fsb"]).text().contains("nothing from 1 input"));
    assert_eq!(["two/song", "two/song-2", "two/song-3/a"].map(bank_in), [4, 0, 2]);
    folder.fsbplay("export two -o three").exited(1).said(&["holds no bank"]);
}

#[test]
fn loops_and_fades_are_as_in_play_for_the_tracks_that_loop() {
    let (looped, plain) = (marked(noise(2, 16_000)), noise(2, 16_000));
    let folder = folder_with(Fsb::new([looped, plain.clone()]).bytes());
    for options in
        ["--loops 3", "--loops 2 --fade 0.1", "--fade 0.1", "--loops 2 --loop-points 0..0.2"]
    {
        folder.fsbplay(&format!("export bank.fsb -o out {options}")).succeeded();
        let wav = Wav::read(folder.join("out/000_theme.wav"));
        assert!(wav.pcm() == folder.render(&format!("bank.fsb -t 0 --raw {options}")), "{options}");
        assert_eq!(wav.chunk(b"smpl"), None, "{options}");
        assert!(Wav::read(folder.join("out/001_track.wav")).pcm() == plain.decoded, "{options}");
    }
    folder.fsbplay("export bank.fsb -t 1 -o out --loops 2").succeeded().said(&["no track loops"]);
}

#[test]
fn a_cue_behind_the_loop_moves_with_the_repeats() {
    let track = noise(1, 1000).with_loop(100, 499).with_startpoints(&[200, 700]);
    let folder = folder_with(track.bank());
    let cues = |options| {
        folder.fsbplay(&format!("export bank.fsb -o out {options}")).succeeded();
        let wav = Wav::read(folder.join("out/000_track.wav"));
        let cues = wav.chunk(b"cue ").unwrap()[4..].chunks(24);
        Vec::from_iter(cues.map(|cue| u32::from_le_bytes(*cue.last_chunk().unwrap())))
    };
    assert_eq!(cues("--loops 3"), [200, 1500]);
    assert_eq!(cues("--loops 3 --fade 10smp"), [200]);
}

#[test]
fn given_loop_points_are_marked_and_must_lie_in_the_track() {
    let folder = folder_with(noise(1, 1000).bank());
    let export = |points| folder.fsbplay(&format!("export bank.fsb -o out --loop-points {points}"));
    export("10smp..5000smp").succeeded().said(&["ends at sample 999"]);
    let wav = Wav::read(folder.join("out/000_track.wav"));
    assert_eq!(wav.chunk(b"smpl").unwrap()[44..52], [10u32, 999].map(u32::to_le_bytes).concat());
    export("1000smp..5000smp").exited(1).said(&["no loop from sample 1000"]);
    export("0.2..0.1").exited(2).said(&["before its end"]);
}

#[test]
fn copied_frames_say_that_they_are_not_looped() {
    let folder = folder_with(marked(song(2, 1)).bank());
    folder.fsbplay("export bank.fsb -o out --mp3 --loops 2").succeeded().said(&["only to WAVs"]);
}

#[test]
fn a_one_shot_has_no_loop() {
    let off = || noise(1, 1000).with_loop(0, 999).with_mode(mode::LOOP_OFF);
    let tracks = [off(), off().with_loop(1, 999), off().with_startpoints(&[5]), noise(1, 1000)];
    let folder = folder_with(Fsb::new(tracks).bytes());
    folder.fsbplay("export bank.fsb -o out").succeeded();
    let wav = |track| Wav::read(folder.join(format!("out/00{track}_track.wav")));
    assert_eq!([0, 1, 2, 3].map(|n| wav(n).chunk(b"smpl").is_some()), [false, true, true, true]);
}

#[test]
fn stems_include_the_channels_that_a_streams_track_list_leaves_out() {
    let (pcm, folder) = (signal::noise(RATE, 6, 1000, 1), scratch());
    let stream = wii::Wave::new(wii::Coding::Pcm16, &pcm).stream();
    folder.write("a.brstm", wii::Stream { tracks: vec![(vec![2], 127, 64)], ..stream }.rstm());
    folder.fsbplay("export a.brstm --stems -o out").succeeded();
    let stems =
        folder.list("out").into_iter().map(|it| Wav::read(folder.join("out").join(it)).pcm());
    assert!(stems.eq([&[2][..], &[0, 1], &[3], &[4, 5]].map(|channels| pcm.pick(channels))));
}

#[test]
fn the_command_in_the_pro_tools_warning_puts_the_channels_in_wav_order() {
    let track = noise(6, 1000).with_mode(mode::PRO_TOOLS);
    for format in ["s16", "f32"] {
        let folder = folder_with(track.bank());
        let ran = folder.fsbplay(&format!("export bank.fsb -o . --format {format}")).succeeded();
        assert_eq!(Wav::read(folder.join("000_track.wav")).pcm(), track.decoded);
        let command = &ran.stderr[ran.stderr.find("ffmpeg").unwrap()..];
        fs::rename(folder.join("000_track.wav"), folder.join("IN.wav")).unwrap();
        Ran::of(folder.command("sh").args(["-c", command])).succeeded();
        let wav = Wav::read(folder.join("OUT.wav"));
        assert_eq!((wav.channel_mask(), wav.is_float()), (Some(0x3F), format == "f32"));
        assert_eq!(wav.pcm(), track.decoded.pick(&[0, 2, 1, 5, 3, 4]));
    }
}

#[test]
fn one_cause_gets_one_line_however_many_tracks_and_banks_meet_it() {
    let bank = Fsb::new(vec![noise(1, 9); 2000]).bytes();
    let folder = folder_with(bank.clone());
    folder.write("other.fsb", bank);
    // A limit on file size stops root too, which a read-only folder does not.
    let script = r#"trap '' XFSZ; ulimit -f 0; exec "$0" export bank.fsb other.fsb -o out"#;
    let ran = Ran::of(folder.command("sh").args(["-c", script]).arg(fsbplay()));
    let ran = ran.exited(1).said(&["2000 tracks (0-1999)", "too large"]);
    assert!(ran.stderr.lines().count() == 1 && ran.text().contains("4000 failed"), "{ran:?}");
}

#[test]
fn each_kind_of_error_and_warning_gets_its_own_line() {
    let short = |frames| noise(1, frames).with(|track| track.samples = 5000);
    let xma = || noise(1, 100).with_mode(mode::XMA);
    let folder = folder_with(Fsb::new([short(96), xma(), short(128), short(160), xma()]).bytes());
    let stderr = folder.fsbplay("export bank.fsb -o out").exited(1).stderr;
    let [warning, error] = Vec::from_iter(stderr.lines())[..] else { panic!("{stderr}") };
    assert!(warning.contains("3 tracks (0, 2-3); the first: track 0: the length"), "{warning}");
    assert!(error.contains("2 tracks (1, 4)") && error.contains("XMA"), "{error}");
}

#[test]
fn one_file_can_go_to_stdout_and_several_cannot() {
    let folder = folder_with(Fsb::new([noise(1, 9), marked(noise(4, 16_000))]).bytes());
    let piped = folder.fsbplay("export bank.fsb -t 1 -o -").succeeded().stdout;
    for (options, status) in [("", 2), ("bank.fsb -t 1", 2), ("-t 1 --stems", 1)] {
        let ran = folder.fsbplay(&format!("export bank.fsb {options} -o -"));
        assert!(ran.exited(status).said(&["only one", "folder"]).stdout.is_empty());
    }
    assert_eq!(folder.list(""), ["bank.fsb"]);
    folder.fsbplay("export bank.fsb -t 1 -o out").succeeded();
    assert!(piped == folder.read("out/001_theme.wav"));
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
