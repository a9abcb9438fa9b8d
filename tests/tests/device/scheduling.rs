//! The mixer thread's scheduling, checked against what the kernel says. Each test has a process of
//! its own, and expects the best that this user is allowed.

use std::process::Command;
use std::{fs, process};

use fsbplay_engine::{Device, Looping, Play, Player, PlayerConfig, Scheduling, Voice};
use fsbplay_tests::{Card, Ran, Scratch, program::stdout_of, wait_until};

use crate::rig::*;

const VOICES: usize = 500;

fn directly(folder: &Scratch, test: &str) -> Command {
    folder.command(test)
}

fn null_player() -> Player {
    Player::open(PlayerConfig::new().device(Device::Null).rate(384_000).voices(VOICES)).unwrap()
}

/// Starts far more resampling than one core can do.
fn overload(player: &Player) -> Vec<Voice> {
    let sound = sound_of(&stereo_noise(10_000));
    let start = |_| player.play(&sound, Play::new().looping(Looping::Forever).pitch(16.0)).unwrap();
    (0..VOICES).map(start).collect()
}

/// The kernel's view of the thread with this name.
fn scheduling_of(name: &str) -> Scheduling {
    let tasks = fs::read_dir("/proc/self/task").unwrap();
    let mut stats = tasks.flat_map(|task| fs::read_to_string(task?.path().join("stat")));
    let stat = stats.find(|stat| stat.contains(&format!("({name})"))).unwrap();
    // proc(5) numbers the fields from 1, and the name is the second.
    let field =
        |number: usize| stat.rsplit(") ").next().unwrap().split(' ').nth(number - 3).unwrap();
    match (field(41), field(19).starts_with('-')) {
        ("0", false) => Scheduling::Normal,
        ("0", true) => Scheduling::Raised,
        _ => Scheduling::RealTime,
    }
}

fn best_without_real_time() -> Scheduling {
    let nice = Ran::of(Command::new("nice").args(["-n", "-1", "nice"])).text();
    if nice.starts_with('-') { Scheduling::Raised } else { Scheduling::Normal }
}

fn best() -> Scheduling {
    let is_granted = Ran::of(Command::new("chrt").args(["--rr", "1", "true"])).status == Some(0);
    let limit = Ran::of(Command::new("prlimit").args(["--rttime", "--output=SOFT"])).text();
    let is_safe = limit.contains("unlimited");
    if is_granted && is_safe { Scheduling::RealTime } else { best_without_real_time() }
}

fn wait_for(player: &Player, expected: Scheduling) {
    wait_until(&format!("the mixer's scheduling is {expected:?}"), || {
        (player.scheduling(), scheduling_of("fsbplay mixer")) == (expected, expected)
    });
}

/// cpal's thread spins when a sound server dies.
#[test]
fn the_mixer_takes_the_best_and_the_drivers_thread_is_never_real_time() {
    on_card(Card::STEREO, || {
        let player = patient_player();
        wait_for(&player, best());
        wait_until("the card plays", || player.audible_frame() > 0);
        assert_eq!(scheduling_of("cpal_alsa_out"), best_without_real_time());
    });
}

#[test]
fn a_user_with_no_rights_is_told_so() {
    let without_rights = |folder: &Scratch, test: &str| {
        let mut command = folder.command("prlimit");
        command.args(["--nice=0", "--rtprio=0"]);
        if stdout_of(Command::new("id").arg("-u")) == b"0\n" {
            command.args(["setpriv", "--bounding-set=-sys_nice"]);
        }
        command.arg(test);
        command
    };
    apart(without_rights, || wait_for(&null_player(), Scheduling::Normal));
}

#[test]
fn an_overloaded_mixer_gives_up_real_time_until_it_has_recovered() {
    apart(directly, || {
        let player = null_player();
        wait_for(&player, best());
        let voices = overload(&player);
        wait_for(&player, best_without_real_time());
        voices.iter().for_each(|voice| voice.stop().unwrap());
        wait_for(&player, best());
    });
}

/// The limit is set while the player runs, as a sound server's client library may do.
#[test]
fn a_limit_on_real_time_does_not_kill_an_overloaded_mixer() {
    apart(directly, || {
        let player = null_player();
        wait_for(&player, best());
        let this = format!("--pid={}", process::id());
        stdout_of(Command::new("prlimit").args([&this, "--rttime=20000"]));
        wait_for(&player, best_without_real_time());

        overload(&player);
        let end = player.now() + 8192;
        wait_until("the overload has been rendered", || player.now() > end);
    });
}
