//! Damaged and cut Wii files never panic, hang, or get memory on their own word.

use fastrand::Rng;
use fsbplay_engine::check::Checker;
use fsbplay_engine::{Bank, Config, Engine, Looping, Play, Result};
use fsbplay_tests::wii::{self, Coding, File, Instrument, Program};

use crate::archive::{one_of_each, stream_file};
use crate::rig::*;

/// The most that listing and playing may hold, for files of up to 10 KB.
const HEAP_BYTES: u64 = 8 << 20;

const COMMANDS: &str = "FE 0003  88 01 @other  C7 00  top: A0 81 0000 0001  A3 C1 40 0010  D4 03  3C 7F 05  80 02  FC \
    8A @call  F0 81 00 0001  F0 92 00 0009  A2 FF  89 @top  call: C9 30  CF 08  40 60 00  FD \
    other: CA 40  D8 20  B4 03  B5 40  C8 01  30 7F 04  A1 80 00  FF";

fn archive(minor_version: u8) -> Vec<u8> {
    let split = Program::Ranges(vec![
        (50, Instrument::of(0).into()),
        (127, Program::Indexed(96, vec![Instrument::of(1).into(); 32])),
    ]);
    let waves = [noise(Coding::Dsp, 2, 100).looping(15), noise(Coding::Pcm8, 1, 100)];
    let mut archive = one_of_each(minor_version);
    archive.files[1] = File::inside(wii::rseq(COMMANDS));
    archive.files[2] = wii::rbnk(minor_version.min(2), &[split, Instrument::of(0).into()], &waves);
    archive.files[3] = File::inside(noise(Coding::Dsp, 2, 200).looping(14).stream().rstm());
    archive.build()
}

fn harm(rng: &mut Rng, file: &mut Vec<u8>) {
    let reach = [0x120, usize::MAX, usize::MAX][rng.usize(..3)];
    let at = rng.usize(..file.len().min(reach));
    let extreme = [0, 1, 0x7FFF_FFFF, 0x8000_0000, u32::MAX, rng.u32(..3_000)][rng.usize(..6)];
    match rng.u8(..12) {
        0 => file.truncate(rng.usize(1..=file.len())),
        1..5 => file[at] = rng.u8(..),
        _ => {
            file[at & !3..].iter_mut().zip(extreme.to_be_bytes()).for_each(|(old, new)| *old = new)
        }
    }
}

fn play(bank: &Bank, track: usize, rng: &mut Rng) -> Result<()> {
    let (engine, mut renderer) = Engine::new(Config::new(48_000).voices(1))?;
    let play = Play::new().looping(Looping::Forever).seek(rng.u64(..100)).duration(4_000);
    let voice = engine.play(&bank.sound(track)?, play)?;
    assert!(render(&mut renderer, 4_001).iter().all(|sample| sample.is_finite()));
    assert!(voice.is_finished());
    Ok(())
}

#[test]
fn listing_playing_and_checking_survive_seeded_damage() {
    let mut files = Vec::from_iter((0..=4).map(archive));
    let waves = Coding::ALL.map(|coding| noise(coding, 2, 100).looping(3));
    files.extend([stream_file(), waves[2].rwav(), wii::rwar(&waves), wii::rseq(COMMANDS)]);
    let (mut played, mut failed) = (0, 0);
    for seed in 0..2_000 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let mut file = files[rng.usize(..files.len())].clone();
        (0..rng.u8(1..9)).for_each(|_| harm(rng, &mut file));
        let heap = allocation_counter::measure(|| {
            let Ok(bank) = Bank::from_bytes(file) else { return };
            bank.archive();
            _ = bank.find("SEQ_FANFARE");
            for track in 0..bank.len().min(4) {
                bank.info(track).unwrap();
                *if play(&bank, track, rng).is_ok() { &mut played } else { &mut failed } += 1;
            }
            if seed % 8 == 0 {
                Checker::new().check(&bank).unwrap();
            }
        });
        assert!(heap.bytes_max < HEAP_BYTES, "seed {seed}: {heap:?}");
    }
    assert!(played > 1_000 && failed > 300, "{played} played and {failed} failed");
}

#[test]
fn random_commands_never_panic_on_either_stage() {
    let programs = [Instrument::of(0).into(), Instrument::of(1).into()];
    let waves = [noise(Coding::Dsp, 2, 30).looping(29), noise(Coding::Pcm16, 1, 1)];
    let mut exported = 0;
    for seed in 0..500 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let command = |_| match rng.u8(..8) {
            0 | 1 => format!("{:02X} {:02X} {:02X} ", rng.u8(..0x80), rng.u8(..), rng.u8(..2)),
            2 => format!("F0 {:02X} {:02X} {:04X} ", rng.u8(0x80..0x96), rng.u8(..50), rng.u16(..)),
            3 => format!("E{} {:04X} ", [0, 3][rng.usize(..2)], rng.u16(..)),
            4 => format!("A4 A0 {:02X} {:016X} ", rng.u8(0xB1..0xE0), rng.u64(..)),
            _ => format!("{:02X} {:02X} ", rng.u8(0xB1..0xE0), rng.u8(..)),
        };
        let commands = format!("E1 03FF  B0 FF  {} FF", String::from_iter((0..60).map(command)));
        let bank = Bank::from_bytes(wii::song(&commands, &programs, &waves).build()).unwrap();
        _ = play(&bank, 0, rng);
        exported += usize::from(fsbplay_engine::wii::midi(&bank, 0).is_ok());
    }
    assert_eq!(exported, 500);
}
