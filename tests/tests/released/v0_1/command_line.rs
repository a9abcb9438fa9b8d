//! Scripts that use the player: every command, option, exit status and field of its JSON.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::inputs::{self, Wav, chunk, word};

/// In expected JSON, stands for any text meant for people.
const TEXT: &str = "any text";

/// Runs the player in a folder of the inputs.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        Self(inputs::folder())
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(crate::player());
        command.args(line.split_whitespace()).current_dir(&self.0).stdin(Stdio::null());
        command.env("ALSA_CONFIG_PATH", "./asound.conf");
        command
    }

    #[track_caller]
    fn exits(&self, status: i32, line: &str) -> Output {
        let ran = self.command(line).output().unwrap();
        assert_eq!(ran.status.code(), Some(status), "fsbplay {line}\n{}", String::from_utf8_lossy(&ran.stderr));
        ran
    }

    #[track_caller]
    fn json(&self, status: i32, line: &str) -> Value {
        serde_json::from_slice(&self.exits(status, line).stdout).unwrap()
    }

    #[track_caller]
    fn render(&self, line: &str) -> Wav {
        self.exits(0, &format!("{line} -o out.wav"));
        Wav::parse(&self.read("out.wav"))
    }

    #[track_caller]
    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).expect(name)
    }
}

/// Whether `found` has all of `expected`. Objects may gain fields, and arrays may gain items
/// anywhere, but what is expected keeps its order.
fn has(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => {
            expected.iter().all(|(key, value)| found.get(key).is_some_and(|found| has(found, value)))
        }
        (Value::Array(found), Value::Array(expected)) => {
            let mut found = found.iter();
            expected.iter().all(|value| found.any(|found| has(found, value)))
        }
        (Value::String(found), _) if expected == TEXT => !found.is_empty(),
        _ => found == expected,
    }
}

#[track_caller]
fn assert_has(found: Value, expected: Value) {
    assert!(has(&found, &expected), "{found}\nlacks some of\n{expected}");
}

fn json_lines(bytes: &[u8]) -> Value {
    bytes.lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap()).collect()
}

#[test]
fn options_of_time_choose_the_samples() {
    let shell = Shell::new();
    for (options, parts) in [
        ("", &[0..4800][..]),
        ("--startpoint 0", &[2000..4800]),
        ("--seek 4000smp", &[4000..4800]),
        ("--seek 0.05 --duration 0:00.01", &[2400..2880]),
        ("--loops 2", &[0..3000, 1000..4800]),
        ("--loop --duration 5500smp", &[0..3000, 1000..3000, 1000..1500]),
        ("--loops 2 --loop-points 10smp..19smp", &[0..20, 10..4800]),
    ] {
        let expected = Vec::from_iter(parts.iter().cloned().flatten().map(|n| n as f32));
        assert!(shell.render(&format!("ramp.fsb -t 0 --raw {options}")).samples == expected, "{options}");
    }
    let faded = shell.render("play ramp.fsb --track level --raw --duration 4000smp --fade 2000smp");
    assert_eq!((faded.frames(), faded.samples[1999]), (4000, 8192.0));
    assert!((faded.samples[3000] - 4096.0).abs() < 10.0);
    let seam = shell.render("ramp.fsb -t up.wav --raw --seam").samples;
    assert!(seam.windows(2).any(|pair| pair == [2999.0, 1000.0]));
}

#[test]
fn options_of_the_mix_and_the_output_shape_the_wav() {
    let shell = Shell::new();
    for (options, frame) in [
        ("flat.fsb --raw", &[8192.0, 8192.0, 4096.0, 4096.0][..]),
        ("flat.fsb --layout stems", &[12_288.0; 2]),
        ("flat.fsb --layout stems --mix 0,0.5", &[2048.0; 2]),
        ("flat.fsb --layout stems --volume 0.5 --pan -1", &[6144.0, 0.0]),
        ("flat.fsb --layout mono-stems --mix 0,0,0,0", &[0.0; 2]),
        ("flat.fsb --layout surround --speakers quad", &[8192.0, 8192.0, 4096.0, 4096.0]),
        ("ramp.fsb -t 1 -t 0 --raw", &[8192.0, 1000.0]),
        ("sound/game.brsar -t STREAM --root . --raw --loops 3", &[8192.0; 2]),
    ] {
        assert_eq!(shell.render(options).frame(1000), frame, "{options}");
    }
    for (options, shape) in [
        ("", (2, 48_000, 16, 4800)),
        ("--format s16 --speakers mono --layout protools", (1, 48_000, 16, 4800)),
        ("--format f32 --speakers stereo", (2, 48_000, 32, 4800)),
        ("--speakers 5.1 --rate 24000 --resampler sinc", (6, 24_000, 16, 2400)),
        ("--speakers 7.1 --rate 96000 --resampler linear", (8, 96_000, 16, 9600)),
    ] {
        let wav = shell.render(&format!("ramp.fsb -t 1 {options}"));
        assert_eq!((wav.channels, wav.rate, wav.bits, wav.frames()), shape, "{options}");
    }
    let piped = shell.exits(0, "noise.fsb --output - --quiet");
    assert!(piped.stderr.is_empty() && Wav::parse(&piped.stdout) == shell.render("noise.fsb"));
    assert!(shell.render("secret.fsb --key sesame") == shell.render("secret.fsb --key-file key.txt"));
    let seeded = |seed| shell.render(&format!("sound/game.brsar -t SEQUENCE --seed {seed}"));
    assert!(seeded(1) == seeded(1) && seeded(1) != seeded(1_000_000));
}

#[test]
fn events_keep_their_fields() {
    let shell = Shell::new();
    let expected = json!([
        {"event": "startpoint", "index": 0, "frame": 2000, "sample": 2000},
        {"event": "loop", "frame": 3000, "sample": 1000},
        {"event": "startpoint", "index": 0, "frame": 4000, "sample": 2000},
        {"event": "end", "frame": 6800, "sample": 4800},
    ]);
    assert_has(json_lines(&shell.exits(0, "ramp.fsb -t 0 --loops 2 -o out.wav --events -").stdout), expected.clone());
    let live = shell.exits(0, "ramp.fsb -t 0 --loops 2 -q --device null --buffer 512 --rate 48000 --events log");
    assert!(live.stderr.is_empty());
    assert_has(json_lines(&shell.read("log")), expected);
}

/// `--seam` on a device jumps back 3 s after the wrap, and `--watch` plays until it is ended.
#[test]
fn a_watched_seam_logs_its_jump() {
    let shell = Shell::new();
    let mut command = shell.command("flat.fsb --watch --seam --device null --events - -q");
    let mut player = command.stdout(Stdio::piped()).spawn().unwrap();
    let (lines, (sender, found)) = (BufReader::new(player.stdout.take().unwrap()).lines(), mpsc::channel());
    let mut events = lines.flat_map(|line| serde_json::from_str::<Value>(&line.unwrap()));
    thread::spawn(move || sender.send(events.find(|it| it["event"] == "jump")));
    // The limit only turns a hang into a failure.
    let jump = found.recv_timeout(Duration::from_secs(120)).ok().flatten();
    player.kill().unwrap();
    player.wait().unwrap();
    assert!(jump.is_some_and(|jump| jump["frame"].is_u64() && jump["sample"].is_u64()));
}

#[test]
fn info_keeps_its_fields() {
    let shell = Shell::new();
    assert!(!shell.exits(0, "info ramp.fsb").stdout.is_empty());
    assert_has(shell.json(0, "info ramp.fsb --json"), json!({"format": "FSB4", "tracks": [
        {"index": 0, "name": "up.wav", "codec": "pcm16", "channels": 1, "rate": 48_000, "samples": 4800,
         "loop": {"start": 1000, "end": 2999}, "startpoints": [{"index": 0, "sample": 2000, "name": "middle"}],
         "loop_mode": null, "layout": "surround", "volume": 1.0, "pan": 0.0},
        {"index": 1, "loop_mode": "off", "startpoints": []},
    ]}));
    let picked = shell.json(0, "info ramp.fsb --json -t 1 --track level");
    assert!(picked["tracks"][0]["index"] == 1 && picked["tracks"][0].get("problem").is_none());
    assert_has(shell.json(0, "info cut.fsb --json"), json!({"tracks": [{"index": 1, "problem": TEXT}]}));
    assert_has(shell.json(0, "info mp3.fsb --json"), json!({"tracks": [{"codec": "mp3", "rate": 44_100}]}));
    assert_has(shell.json(0, "info sound/game.brsar --root . --json"), json!({
        "format": "RSAR", "version": "1.4",
        "tracks": [
            {"name": "WAVE", "type": "wave", "samples": 300},
            {"type": "sequence", "codec": null, "channels": null, "rate": null, "samples": null, "loop": null},
            {"type": "stream", "channels": 2, "samples": 400},
        ],
        "banks": [{"index": 0, "name": "BANK_0", "file": 2}],
        "players": [{"index": 0, "name": "PLAYER_0", "limit": 32}],
        "groups": [{"index": 0, "name": "GROUP_0", "files": 3, "bytes": 1728, "external": null}],
    }));
}

#[test]
fn export_keeps_its_options_and_file_names() {
    let shell = Shell::new();
    shell.exits(0, "export ramp.fsb -o all");
    let (up, level) = (shell.read("all/000_up.wav"), shell.read("all/001_level.wav"));
    assert_eq!((Wav::parse(&up).samples[4799], Wav::parse(&level).bits), (4799.0, 16));
    let (smpl, cue) = (chunk(&up, b"smpl").unwrap(), chunk(&up, b"cue ").unwrap());
    assert_eq!([&smpl[44..], &smpl[48..], &cue[24..]].map(word), [1000, 2999, 2000]);

    assert!(shell.exits(0, "export ramp.fsb --output one --track 1 --format f32 --quiet").stderr.is_empty());
    assert!(Wav::parse(&shell.read("one/001_level.wav")).bits == 32 && !shell.0.path().join("one/000_up.wav").exists());
    shell.exits(0, "export flat.fsb -o out --stems --format s16 -q");
    assert_eq!(Wav::parse(&shell.read("out/000_flat_stem1.wav")).frame(0), [4096.0; 2]);
    shell.exits(0, "export sound/game.brsar -o out --midi --root . -t SEQUENCE -t STREAM");
    assert!(shell.read("out/001_SEQUENCE.mid").starts_with(b"MThd") && shell.read("out/002_STREAM.wav").starts_with(b"RIFF"));
    shell.exits(0, "export mp3.fsb -o out --mp3");
    assert_eq!(shell.read("out/000_s0.mp3")[0], 0xFF);
}

#[test]
fn check_keeps_its_options_and_fields() {
    let shell = Shell::new();
    assert_has(shell.json(2, "check faulty.fsb missing.fsb --json --profile fmod"), json!({"banks": [
        {"path": "faulty.fsb", "error": null, "profile": "fmod", "findings": [
            {"id": "startpoint-flag", "level": "error", "track": 0, "stem": null,
             "message": TEXT, "effect": TEXT, "fix": TEXT, "mendable": true}]},
        {"path": "missing.fsb", "error": TEXT, "profile": null, "findings": [], "tracks": []},
    ]}));
    assert_has(shell.json(0, "check flat.fsb --json"), json!({"banks": [{"tracks": [
        {"index": 0, "name": "flat.wav", "seam_skipped": null,
         "stems": [{"peak": 0.25, "seam_skipped": null, "lag": null}, {"peak": 0.125}]}]}]}));
    for (status, options, bank) in [
        (0, "noise.fsb --source noise.wav", json!({"tracks": [{"seam_skipped": TEXT, "stems": [{"lag": 100}]}]})),
        (0, "noise.fsb --loop", json!({"tracks": [{"seam_skipped": null}]})),
        (0, "flat.fsb --bpm 100", json!({"findings": [{"id": "off-beat", "level": "warning"}]})),
        (0, "doubtful.fsb", json!({"findings": [{"id": "loop-range", "level": "warning"}]})),
        (1, "doubtful.fsb --strict --profile lbp", json!({"profile": "lbp"})),
        (1, "flat.fsb --against ramp.fsb", json!({"findings": [{"id": "changed", "level": "error"}]})),
        (0, "sound --root .", json!({"error": null, "tracks": [{"name": "WAVE"}]})),
    ] {
        assert_has(shell.json(status, &format!("check --json {options}")), json!({"banks": [bank]}));
    }
    shell.exits(0, "check flat.fsb --report page.html");
    assert!(String::from_utf8(shell.read("page.html")).unwrap().contains("<html"));
}

#[test]
fn repair_writes_a_bank_that_passes() {
    let shell = Shell::new();
    shell.exits(0, "repair faulty.fsb -o mended.fsb --profile fmod");
    assert!(shell.read("mended.fsb") == shell.read("flat.fsb"));
    shell.exits(0, "repair noise.fsb --output other.fsb --profile lbp --root .");
    shell.exits(0, "check other.fsb");
}

#[test]
fn every_command_takes_a_key_and_gives_help() {
    let shell = Shell::new();
    for command in ["play -o out.wav", "info", "export -o out", "check", "repair -o out.fsb"] {
        shell.exits(0, &format!("{command} secret.fsb --key sesame"));
        shell.exits(0, &format!("{command} secret.fsb --key-file key.txt"));
    }
    let commands = ["", "play", "info", "export", "check", "repair", "devices", "completions", "man"];
    let help = commands.iter().flat_map(|it| [format!("{it} -h"), format!("{it} --help"), format!("help {it}")]);
    let completions = ["bash", "zsh", "fish", "elvish", "powershell"].map(|it| format!("completions {it}"));
    for line in help.chain(completions).chain(["-V", "--version", "man", "devices"].map(String::from)) {
        assert!(!shell.exits(0, &line).stdout.is_empty(), "{line}");
    }
}

#[test]
fn exit_statuses_tell_failure_from_wrong_usage() {
    let shell = Shell::new();
    for (status, line) in [
        (1, "missing.fsb -o out.wav"),
        (1, "flat.fsb -t 9 -o out.wav"),
        (1, "flat.fsb -o flat.fsb"),
        (1, "secret.fsb -o out.wav"),
        (1, "info text.txt"),
        (1, "export cut.fsb -o out"),
        (1, "repair cut.fsb -o out.fsb"),
        (1, "check faulty.fsb"),
        (2, "check text.txt"),
        (2, "check"),
        (2, "flat.fsb --no-such-option"),
        (2, "flat.fsb --seek nonsense -o out.wav"),
        (2, "flat.fsb --loop -o out.wav"),
    ] {
        shell.exits(status, line);
    }
    let warned = shell.exits(0, "cut.fsb -t 0 -o out.wav");
    assert!(warned.stdout.is_empty() && warned.stderr.lines().any(|line| line.unwrap().starts_with("warning")));
}
