//! Each option of `play`.

use std::{io::Read, process::Stdio};

use fsbplay_tests::{
    Pcm, Ran, Wav,
    fsb::{Cipher, Entry, Fsb, mode},
    program::{fsbplay, json_lines, stdout_of},
    signal,
};
use serde_json::json;

use crate::{RATE, folder_with, noise};

/// Scales each frame by `gain(frame)`.
fn shaped(pcm: &Pcm, gain: impl Fn(usize) -> f64) -> Pcm {
    Pcm::from_fn(pcm.rate, pcm.channels, pcm.frames(), |n, channel| {
        (f64::from(pcm.frame(n)[channel]) * gain(n)).round() as i16
    })
}

#[test]
fn at_unity_a_render_is_the_track_but_for_the_start_ramp() {
    let track = noise(2, 5000).with(|track| track.samples -= 1);
    let folder = folder_with(track.bank());
    let expected = shaped(&track.decoded.cut(..4999), |n| n.min(64) as f64 / 64.0);
    for command in ["bank.fsb", "play bank.fsb"] {
        let heard = folder.render(command);
        heard.assert_within(1, &expected, command);
        assert_eq!(heard.cut(64..), expected.cut(64..));
    }
}

#[test]
fn a_place_is_a_startpoint_or_a_time_in_any_spelling() {
    let track = Entry::pcm16(&signal::noise(1000, 1, 70_000, 1)).with_startpoints(&[66_500, 5]);
    let folder = folder_with(track.bank());
    for place in ["--startpoint 1", "--seek 66.5", "--seek 1:06.5", "--seek 66500smp"] {
        assert_eq!(folder.render(&format!("bank.fsb --raw {place}")), track.decoded.cut(66_500..));
    }
}

#[test]
fn loops_lengths_and_fades_combine_as_the_manual_says() {
    let track = noise(2, 1000).with_loop(200, 699);
    let folder = folder_with(track.bank());
    let (pcm, body) = (&track.decoded, track.decoded.cut(200..700));
    let endless = pcm.cut(..200).then(&body.repeat(9));
    let own_points = pcm.cut(..20).then(&pcm.cut(10..));
    let plays = [
        ("--loops 1", pcm.clone(), 1),
        ("--loops 3", endless.cut(..1700).then(&pcm.cut(700..)), 1),
        ("--loops 2 --loop-points 10smp..19smp", own_points, 1),
        ("--loop --duration 2345smp", endless.cut(..2345), 1),
        ("--duration 5", pcm.clone(), 1),
        ("--fade 300smp", pcm.clone(), 300),
        ("--loop --duration 2000smp --fade 800smp", endless.cut(..2000), 800),
        ("--loops 2 --fade 900smp", endless.cut(..2100), 900),
    ];
    for (options, unfaded, fade) in plays {
        let gain = |n: usize| (unfaded.frames() - n).min(fade) as f64 / fade as f64;
        let heard = folder.render(&format!("bank.fsb --raw {options}"));
        heard.assert_within((fade > 1).into(), &shaped(&unfaded, gain), options);
    }
}

#[test]
fn a_position_counts_the_tracks_samples_and_a_length_output_frames() {
    let folder = folder_with(noise(2, 50_000).bank());
    let lengths =
        [("--seek 5900smp", 48_000), ("--duration 5900smp", 5900), ("--duration 0.5", 24_000)];
    for (options, frames) in lengths {
        let heard = folder.render(&format!("bank.fsb --rate 48000 {options}"));
        assert_eq!((heard.rate, heard.frames()), (48_000, frames), "{options}");
    }
}

#[test]
fn the_resampler_is_sinc_unless_linear_is_asked_for() {
    let folder = folder_with(noise(2, 5000).bank());
    let [default, sinc, linear] = ["", "--resampler sinc", "--resampler linear"]
        .map(|option| folder.render(&format!("bank.fsb --rate 48000 {option}")));
    assert!(default == sinc && default != linear);
}

#[test]
fn layout_mix_volume_pan_and_speakers_set_the_gains() {
    let track = Entry::pcm16(&signal::constant(RATE, 100, &[100, 200, 400, 800, 1600, 3200]));
    let folder = folder_with(track.bank());
    let plays: [(&str, &[i16], Option<u32>); 9] = [
        ("", &[1500, 2400], None),
        ("--layout stems", &[2100, 4200], None),
        ("--layout stems --mix 0,0.5", &[1800, 3600], None),
        ("--layout stems --volume 0.5 --pan -0.5", &[1050, 1050], None),
        ("--speakers mono", &[6300], None),
        ("--speakers quad", &[500, 600, 1800, 3400], Some(0x33)),
        ("--speakers 5.1", &[100, 200, 400, 800, 1600, 3200], Some(0x3F)),
        ("--speakers 5.1 --layout protools", &[100, 400, 200, 3200, 800, 1600], Some(0x3F)),
        ("--speakers 7.1", &[100, 200, 400, 800, 0, 0, 1600, 3200], Some(0x63F)),
    ];
    for (options, frame, mask) in plays {
        assert_eq!(folder.render(&format!("bank.fsb {options}")).frame(99), frame, "{options}");
        assert_eq!(Wav::read(folder.join("render.wav")).channel_mask(), mask, "{options}");
    }
}

#[test]
fn tracks_are_picked_by_index_or_name_and_layered_side_by_side() {
    let tracks = [noise(1, 900).named("1"), noise(2, 800).named("Drums.wav")];
    let folder = folder_with(Fsb::new(tracks.clone()).bytes());
    let [first, drums] = tracks.map(|track| track.decoded);
    assert_eq!(folder.render("bank.fsb --raw"), first);
    assert_eq!(folder.render("bank.fsb --raw -t 1"), drums, "digits are an index");
    assert_eq!(
        folder.render("bank.fsb --raw --track drums -t 0"),
        Pcm::side_by_side(&[drums, first])
    );
}

#[test]
fn clipping_is_reported_with_a_volume_that_avoids_it_and_floats_keep_the_peak() {
    let track =
        Entry::pcm16(&signal::constant(RATE, 500, &[16_384; 6])).with_mode(mode::ALL_STEREO);
    let folder = folder_with(track.bank());
    let ran = folder.fsbplay("bank.fsb -o out.wav").succeeded().said(&["clip", "--volume"]);
    assert_eq!(Wav::read(folder.join("out.wav")).pcm().frame(499), [i16::MAX; 2]);

    let advice = ran.stderr.rsplit("--volume ").next().unwrap();
    let volume = advice.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap();
    let again = folder.fsbplay(&format!("bank.fsb --volume {volume} -o out.wav")).succeeded();
    assert!(!again.stderr.contains("clip"), "{}", again.stderr);
    assert!((30_000..i16::MAX).contains(&Wav::read(folder.join("out.wav")).pcm().frame(499)[0]));

    folder.fsbplay("bank.fsb --format f32 -o out.wav").succeeded();
    assert_eq!(Wav::read(folder.join("out.wav")).floats().last(), Some(&1.5));
}

#[test]
fn events_are_json_lines_in_a_file_or_on_the_standard_output() {
    let folder =
        folder_with(noise(2, 1000).with_loop(200, 699).with_startpoints(&[200, 600]).bank());
    let expected = [
        json!({"event": "startpoint", "index": 1, "frame": 0, "sample": 600}),
        json!({"event": "loop", "frame": 100, "sample": 200}),
        json!({"event": "startpoint", "index": 0, "frame": 100, "sample": 200}),
        json!({"event": "end", "frame": 450, "sample": 550}),
    ];
    let play = "bank.fsb --startpoint 1 --loops 2 --duration 450smp";
    folder.fsbplay(&format!("{play} -o out.wav --events log")).succeeded();
    assert_eq!(json_lines(&folder.read("log")), expected);
    for output in ["-o out.wav", "--device null"] {
        let ran = folder.fsbplay(&format!("{play} {output} --events -")).succeeded();
        assert_eq!(json_lines(&ran.stdout), expected, "{output}");
    }
}

#[test]
fn no_event_of_a_very_short_loop_is_lost() {
    let folder = folder_with(noise(1, 2).with_startpoints(&[0, 1]).bank());
    let ran = folder.fsbplay("bank.fsb --loops 10000 -o out.wav --events -").succeeded();
    assert_eq!(json_lines(&ran.stdout).len(), 30_000);
}

#[test]
fn a_wav_goes_to_the_standard_output_or_a_named_pipe_as_to_a_file() {
    let folder = folder_with(noise(2, 5000).bank());
    folder.fsbplay("bank.fsb --rate 48000 -o out.wav").succeeded();
    assert!(
        folder.fsbplay("bank.fsb --rate 48000 -o -").succeeded().stdout == folder.read("out.wav")
    );

    let script = r#"mkfifo pipe; timeout 60 cat pipe & "$0" bank.fsb --rate 48000 -o pipe; wait"#;
    let piped = Ran::of(folder.command("sh").args(["-c", script]).arg(fsbplay())).succeeded();
    assert!(piped.stdout == folder.read("out.wav"), "{}", piped.stderr);
}

#[test]
fn a_reader_that_goes_away_ends_the_render_without_a_panic() {
    let folder = folder_with(noise(2, 5000).bank());
    let mut command = folder.command(fsbplay());
    command.args("bank.fsb --loop --duration 3600 -o -".split(' '));
    let mut player = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    player.stdout.take().unwrap().read_exact(&mut [0; 1000]).unwrap();
    let stderr = String::from_utf8(player.wait_with_output().unwrap().stderr).unwrap();
    assert!(!stderr.contains("panic"), "{stderr}");
}

#[test]
fn a_key_comes_from_the_command_line_or_a_file_in_every_command() {
    let track = noise(2, 1000).named("secret");
    let folder = folder_with(Cipher::XorThenReverse.encrypt(&track.bank(), b"sesame"));
    folder.write("key", "sesame");
    folder.write("typed", "\u{feff}sesame \r\n\n");
    for key in ["--key sesame", "--key-file key", "--key-file typed"] {
        assert_eq!(folder.render(&format!("bank.fsb --raw {key}")), track.decoded);
        let info = folder.fsbplay(&format!("info bank.fsb {key}")).succeeded();
        assert!(info.text().contains("secret"));
        folder.fsbplay(&format!("export bank.fsb -o out {key}")).succeeded();
        assert_eq!(Wav::read(folder.join("out/000_secret.wav")).pcm(), track.decoded);
    }
    folder.fsbplay("info bank.fsb").exited(1).said(&["bank.fsb", "encrypted", "--key"]);
    folder.fsbplay("info bank.fsb --key simsim").exited(1).said(&["key is wrong"]);
}

#[test]
fn values_take_units_and_choices_any_letter_case() {
    let folder = folder_with(noise(4, 5000).bank());
    let spellings = [
        ("--seek 0.05s --duration 20ms", "--seek 0.05 --duration 0.02"),
        ("--rate 48k --resampler Linear", "--rate 48000 --resampler linear"),
        ("--volume -20dB --speakers QUAD", "--volume 0.1 --speakers quad"),
        ("--mix -20dB,0dB --layout Stems", "--mix 0.1,1 --layout stems"),
    ];
    for (typed, plain) in spellings {
        let [heard, expected] = [typed, plain].map(|it| folder.render(&format!("bank.fsb {it}")));
        assert_eq!(heard, expected, "{typed}");
    }
    let commands = ["play --device NULL", "export -o out --format F32", "check --profile FMOD"];
    for command in commands {
        folder.fsbplay(&format!("{command} bank.fsb")).succeeded();
    }
    folder.fsbplay("completions Bash").succeeded();
}

#[test]
fn a_first_layer_that_cuts_a_longer_one_short_gets_a_warning_with_a_better_order() {
    let folder =
        folder_with(Fsb::new([noise(1, 100), noise(1, 200), noise(1, 300), noise(1, 300)]).bytes());
    for output in ["-o out.wav", "--device null"] {
        let ran = folder.fsbplay(&format!("bank.fsb -t 0 -t 1 -t 2 {output}")).succeeded();
        ran.said(&["warning", "cuts track 2", "-t 2 -t 0 -t 1"]);
        let ran = folder.fsbplay(&format!("bank.fsb -t 2 -t 0 -t 3 {output}")).succeeded();
        assert!(!ran.stderr.contains("cuts"), "{}", ran.stderr);
    }
}

#[test]
fn an_output_named_as_another_format_is_a_wav_with_a_warning() {
    let folder = folder_with(noise(2, 100).bank());
    for name in ["a.mp3", "a.FLAC", "a.ogg", "a.fsb", "a.brstm"] {
        folder.fsbplay(&format!("bank.fsb -o {name}")).succeeded().said(&["warning", name, "WAV"]);
        assert_eq!(Wav::read(folder.join(name)).pcm().frames(), 100);
    }
    for name in ["a.wav", "a.mp3.wav", "a"] {
        assert!(!folder.fsbplay(&format!("bank.fsb -o {name}")).stderr.contains("warning"));
    }
}

#[test]
fn minimp3_is_used_when_it_is_asked_for() {
    let folder = folder_with(crate::song(2, 1).bank());
    for command in ["play --raw", "export"] {
        let is_rounded_to_16_bits = ["auto", "minimp3"].map(|decoder| {
            let line = format!("{command} bank.fsb -o - --format f32 --decoder {decoder}");
            let wav = stdout_of(folder.command(fsbplay()).args(line.split(' ')));
            let data = wav.windows(4).position(|tag| tag == b"data").unwrap() + 8;
            let samples = wav[data..][..100_000].as_chunks().0.iter();
            samples.map(|&bytes| f32::from_le_bytes(bytes)).all(|it| (it * 32_768.0).fract() == 0.0)
        });
        assert_eq!(is_rounded_to_16_bits, [false, true], "{command}");
    }
}
