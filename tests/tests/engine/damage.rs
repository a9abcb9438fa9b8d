//! Damaged and cut banks never panic, hang, or get memory on their own word.

use fastrand::Rng;
use fsbplay_engine::{Bank, Config, Layout, Looping, Play, Result};
use fsbplay_tests::fsb::{Entry, Fsb, Placement, Version, flag, mode};
use fsbplay_tests::{mpeg::Encoder, signal};

use crate::{
    rig::{RATE, Rig, raw, sound},
    tracks::EVERY_CODEC,
};

/// The most that opening, listing and starting may hold, for files of 2 to 50 KB.
const HEAP_BYTES: u64 = 8 << 20;

fn any_bank(rng: &mut Rng) -> Vec<u8> {
    let tracks = (0..rng.usize(1..4)).map(|_| {
        let track = &EVERY_CODEC[rng.usize(..EVERY_CODEC.len())].1;
        let samples = (12_000 * track.samples as usize / track.data.len()).min(20_000) as u32;
        let short = |t: &mut Entry| {
            (t.samples, t.data) = (samples, t.data[..t.data.len().min(12_000)].to_vec())
        };
        let bits = [0, mode::LOOP_FORWARD, mode::LOOP_PING_PONG, mode::STARTPOINTS_UNNAMED];
        track.clone().with(short).with_startpoints(&[0, 700]).with_mode(bits[rng.usize(..4)])
    });
    let mut fsb = Fsb::new(tracks)
        .with_version([Version::Fsb30, Version::Fsb31, Version::Fsb4][rng.usize(..3)])
        .with_placement([Placement::Aligned, Placement::Packed][rng.usize(..2)]);
    fsb.flags |= [0, 0, flag::BASIC_HEADERS][rng.usize(..3)];
    fsb.bytes()
}

/// Most harm goes to the header and the first entry, where the numbers are.
pub fn harm(rng: &mut Rng, file: &mut Vec<u8>) {
    let reach = [128, 128, 1000, usize::MAX][rng.usize(..4)];
    let at = rng.usize(..file.len().min(reach));
    let extreme = [0, 1, 0x7FFF_FFFF, 0x8000_0000, u32::MAX, rng.u32(..70_000)][rng.usize(..6)];
    match rng.u8(..8) {
        0 => file.truncate(rng.usize(1..=file.len())),
        1 => drop(file.drain(at + 1..file.len().min(at + rng.usize(1..600)))),
        2 => file[at..].iter_mut().take(rng.usize(..2000)).for_each(|byte| *byte = rng.u8(..)),
        3 | 4 => file[at] ^= 1 << rng.u8(..8),
        _ => {
            file[at & !3..].iter_mut().zip(extreme.to_le_bytes()).for_each(|(old, new)| *old = new)
        }
    }
}

fn play(rig: &mut Rig, bank: &Bank, track: usize, rng: &mut Rng) -> Result<()> {
    let sound = bank.sound(track)?;
    let start = rng.u64(..=sound.samples().unwrap_or(0).min(30_000));
    let play = Play::new().layout(Layout::Stems).looping(Looping::Forever).seek(start);
    let voice = rig.engine.play(&sound, play.duration(3000))?;
    rig.run(3001);
    assert!(voice.is_finished());
    sound.scan()
}

#[test]
fn opening_listing_and_playing_survive_seeded_damage() {
    let (mut played, mut refused) = (0, 0);
    for seed in 0..2000 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let mut file = any_bank(rng);
        (0..rng.u8(1..5)).for_each(|_| harm(rng, &mut file));
        let mut rig = Rig::new(Config::new(48_000).voices(2));
        let heap = allocation_counter::measure(|| {
            let Ok(bank) = Bank::from_bytes(file) else { return refused += 1 };
            for track in 0..bank.len().min(8) {
                bank.info(track).unwrap();
                played += usize::from(play(&mut rig, &bank, track, rng).is_ok());
            }
        });
        assert!(heap.bytes_max < HEAP_BYTES, "seed {seed}: {heap:?}");
    }
    assert!(played > 1000 && refused > 100, "{played} played and {refused} were refused");
}

#[test]
fn a_frame_whose_codes_run_past_its_end_sounds_the_same_however_it_is_reached() {
    let music = signal::music(RATE, 2, 50_000, 1);
    let stream = Encoder::mp3(160).no_reservoir().encode(&music).with_overrun(30);
    let (sound, start) = (sound(&Entry::mpeg(&[stream])), 30 * 1152);
    let straight = raw(&sound, Play::new()).cut(start..);
    raw(&sound, Play::new().seek(start as u64)).assert_within(0, &straight, "a seek");
}
