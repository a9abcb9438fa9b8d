//! Closed and blocked pipes, signals and rewritten banks lose nothing and leave nothing behind.

use std::{
    fs,
    io::Read,
    os::unix::process::ExitStatusExt,
    process::{Child, Stdio},
};

use fsbplay_tests::{
    Scratch, Wav,
    fsb::{Entry, mode},
    program::{fsbplay, json_lines},
    signal, wait_until,
};

use crate::{RATE, folder_with, noise};

/// A render that takes minutes.
const LONG: &str = "bank.fsb -q --loop --duration 20:00:00 --rate 1000";

/// Starts the player with pipes that nothing reads, behind `launcher`.
fn start(folder: &Scratch, launcher: &str, arguments: &str) -> Child {
    let mut command = folder.command(launcher);
    command.arg(fsbplay()).args(arguments.split(' '));
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn wait_for_part_file(folder: &Scratch) {
    wait_until("it writes", || folder.list("").iter().any(|name| name.ends_with(".part")));
}

fn send(folder: &Scratch, player: &Child, signals: &str) {
    // The first may already have ended it.
    folder.shell(&format!("for name in {signals}; do kill -$name {}; done", player.id()));
}

fn cause_of_death(mut player: Child) -> Option<i32> {
    wait_until("it ends", || player.try_wait().unwrap().is_some());
    player.wait().unwrap().signal()
}

#[test]
fn one_output_is_finished_after_the_reader_of_the_other_has_gone() {
    let folder = folder_with(noise(2, 10).bank());
    folder.shell("fsbplay bank.fsb --loops 20000 -o out.wav --events - | head -1").succeeded();
    assert_eq!(Wav::read(folder.join("out.wav")).pcm().frames(), 200_000);
    folder.shell("fsbplay bank.fsb --loops 50000 -o - --events log | head -c 1").succeeded();
    assert_eq!(json_lines(&folder.read("log")).len(), 50_000);
}

#[test]
fn the_standard_streams_are_appended_to_under_any_name() {
    let folder = folder_with(noise(2, 10).bank());
    let outputs =
        ["- >>log", "/dev/stdout >>log", "/dev/fd/1 >>log", "/dev/stderr 2>>log", "log >>log"];
    for output in outputs.into_iter().chain(["/dev/fd/3 3>>log"]) {
        folder.write("log", "\"old\"\n");
        folder.shell(&format!("fsbplay bank.fsb -q -o out.wav --events {output}")).succeeded();
        let lines = json_lines(&folder.read("log"));
        assert!(lines.len() == 2 && lines[0] == "old" && lines[1]["event"] == "end", "{output}");
    }
    folder.fsbplay("bank.fsb -o /dev/fd/1 --events -").exited(2).said(&["both"]);
    folder.shell("fsbplay bank.fsb -o /dev/null --events - >/dev/null").succeeded();
}

#[test]
fn a_signal_ends_it_while_a_pipe_is_blocked() {
    let outputs = ["-o - --events log", "-o out.wav --events -", "-o out.wav --events unopened"];
    for (outputs, (name, number)) in
        outputs.into_iter().zip([("TERM", 15), ("INT", 2), ("TERM", 15)])
    {
        let folder = folder_with(noise(2, 10).bank());
        folder.shell("mkfifo unopened").succeeded();
        let player = start(&folder, "env", &format!("bank.fsb --loop --duration 3600 {outputs}"));
        wait_for_part_file(&folder);
        let state = || fs::read_to_string(format!("/proc/{}/status", player.id())).unwrap();
        wait_until("it blocks", || state().contains("(sleeping)"));
        send(&folder, &player, name);
        assert_eq!(cause_of_death(player), Some(number), "{outputs}");
        assert_eq!(folder.list(""), ["bank.fsb", "unopened"], "{outputs}");
    }
}

#[test]
fn a_hang_up_or_a_repeated_interrupt_leaves_no_file() {
    for command in [format!("{LONG} -o out.wav"), format!("{LONG} -o - --events log")] {
        for (signals, number) in [("HUP", 1), ("INT INT INT INT INT", 2)] {
            let folder = folder_with(noise(2, 1000).with_startpoints(&[0]).bank());
            let player = start(&folder, "env", &command);
            wait_for_part_file(&folder);
            send(&folder, &player, signals);
            assert_eq!(cause_of_death(player), Some(number), "{command}");
            assert_eq!(folder.list(""), ["bank.fsb"], "{command}");
        }
    }
}

#[test]
fn a_signal_leaves_no_file_of_a_blocked_export() {
    for (signals, number) in [("HUP", 1), ("INT INT", 2), ("TERM", 15)] {
        let folder = folder_with(noise(4, 1000).named("a").bank());
        folder.shell("mkfifo 000_a_stem1.wav").succeeded();
        let player = start(&folder, "env", "export bank.fsb --stems -o .");
        wait_for_part_file(&folder);
        send(&folder, &player, signals);
        assert_eq!(cause_of_death(player), Some(number));
        assert_eq!(folder.list(""), ["000_a_stem1.wav", "bank.fsb"]);
    }
}

#[test]
fn under_nohup_a_hang_up_is_ignored() {
    let folder = folder_with(noise(2, 1000).bank());
    let player = start(&folder, "nohup", "bank.fsb --loops 500 -o - --events log");
    wait_for_part_file(&folder);
    send(&folder, &player, "HUP");
    assert!(player.wait_with_output().unwrap().status.success());
    assert_eq!(json_lines(&folder.read("log")).len(), 500);
}

#[test]
fn a_bank_rewritten_during_a_render_is_an_error_and_one_renamed_over_is_not() {
    let bank = |level| Entry::pcm16(&signal::constant(RATE, 3_000_000, &[level, level])).bank();
    for is_renamed in [false, true] {
        let folder = folder_with(bank(0x0101));
        let mut player = start(&folder, "env", "bank.fsb --raw -o -");
        // The full pipe holds the render up while the bank changes.
        player.stdout.as_mut().unwrap().read_exact(&mut [0; 1000]).unwrap();
        let new = folder.write(if is_renamed { "new" } else { "bank.fsb" }, bank(0x0202));
        fs::rename(new, folder.join("bank.fsb")).unwrap();
        let output = player.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(i32::from(!is_renamed)), "{stderr}");
        assert_eq!(stderr.contains("has changed"), !is_renamed, "{stderr}");
        assert!(output.stdout.iter().all(|&byte| byte == 1));
    }
}

#[test]
fn a_bank_rewritten_during_an_export_is_an_error() {
    let bank = |level| Entry::pcm16(&signal::constant(RATE, 3_000_000, &[level])).named("a").bank();
    let folder = folder_with(bank(1));
    folder.shell("mkfifo 000_a.wav").succeeded();
    let player = start(&folder, "env", "export bank.fsb -o .");
    let mut wav = fs::File::open(folder.join("000_a.wav")).unwrap();
    folder.write("bank.fsb", bank(2));
    wav.read_to_end(&mut Vec::new()).unwrap();
    let output = player.wait_with_output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && stderr.contains("has changed"), "{stderr}");
}

#[test]
fn events_that_come_too_fast_for_a_device_get_a_warning_and_it_still_ends() {
    // The end is in the same block as the startpoints, so its event is lost too.
    let track = noise(1, 10).with_startpoints(&[5; 9000]).with_mode(mode::STARTPOINTS_UNNAMED);
    let folder = folder_with(track.bank());
    let mut player = start(&folder, "env", "bank.fsb -q --device null --loops 1 --events log");
    wait_until("it ends", || player.try_wait().unwrap().is_some());
    let stderr = String::from_utf8(player.wait_with_output().unwrap().stderr).unwrap();
    assert!(stderr.starts_with("warning") && stderr.contains("too fast"), "{stderr}");
}

#[test]
fn a_render_logs_every_event_however_close_they_are() {
    for samples in [vec![5; 16_000], Vec::from_iter(0..16_000)] {
        let track = noise(1, 20_000).with_startpoints(&samples);
        let folder = folder_with(track.with_mode(mode::STARTPOINTS_UNNAMED).bank());
        folder.fsbplay("bank.fsb --loops 2 -o out.wav --events log").succeeded();
        assert_eq!(json_lines(&folder.read("log")).len(), 32_002);
    }
}
