//! Several threads play, move, filter, seek and stop voices at random for a long time. Afterwards
//! every voice must be exactly where arithmetic puts it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;
use std::{fs, thread};

use fastrand::Rng;
use fsbplay_engine::{
    Bank, Engine, Listener, LoopPoints, Looping, Play, Position, Sound, Voice, When,
};

use crate::fsb::{Channels, Entry, Fsb};
use crate::fuzz::{Dice, Game, RESERVED_PRIORITY};
use crate::mpeg::Encoder;
use crate::{scratch, signal};

/// The engine must have this many: the players fight over those that the witnesses leave.
pub const VOICES: usize = 16;
const THREADS: u64 = 3;
/// How far the heap in use varies with the scene. One leaked voice in a hundred would exceed it
/// within minutes.
const MEMORY_SLACK_KIB: u64 = 4 << 10;
/// The heap in use is taken as its least over so many seconds.
const HEAP_SECONDS: u64 = 10;
/// Its ends are on no frame or block boundary.
const LOOP: std::ops::RangeInclusive<u64> = 10_007..=200_002;

/// What a soak did.
#[derive(Debug)]
pub struct Outcome {
    /// Plays and commands that the engine took.
    pub commands: u64,
    /// The heap in use after the first quarter, and at the end.
    pub heap_kib: [u64; 2],
    /// Resident memory at those times. It includes what the allocator keeps of freed memory.
    pub resident_kib: [u64; 2],
    /// Voices whose position was checked.
    pub verified_voices: usize,
    /// The frames for which the voices that no thread touched were starved.
    pub untouched_starved_frames: u64,
}

impl Outcome {
    /// Whether memory stayed level, and no untouched voice starved.
    pub fn is_clean(&self) -> bool {
        let [early, last] = self.heap_kib;
        last <= early + MEMORY_SLACK_KIB && self.untouched_starved_frames == 0
    }
}

/// Soaks `engine` for `seconds` of its clock. `pass_time` renders or waits for a moment, and each
/// thread rests for `pause` between commands.
pub fn soak(
    engine: &Engine,
    seconds: u64,
    pause: Duration,
    mut pass_time: impl FnMut(),
) -> Outcome {
    let folder = scratch();
    let bank = Bank::open(folder.write("soak.fsb", bank())).unwrap();
    let each_way = |track| [bank.sound(track), bank.load(track), bank.decode(track)];
    let sounds =
        Vec::from_iter((0..bank.len()).flat_map(each_way).chain([hum()]).map(Result::unwrap));
    build_every_kernel(engine, &sounds[0]);
    let second = u64::from(engine.rate());
    let mut run_until = |frame: u64| {
        while engine.audible_frame() < frame {
            pass_time();
            while engine.next_event().is_some() {}
        }
    };

    let start = engine.now() + second;
    let witness =
        Play::new().at(start).looping(Looping::Forever).volume(0.05).priority(RESERVED_PRIORITY);
    // They have sounds of their own, which the threads cannot stop or cap.
    let play_witness = |track| engine.play(&bank.sound(track).unwrap(), witness.clone()).unwrap();
    let witnesses = Vec::from_iter((0..bank.len()).map(play_witness));
    let (is_over, commands) = (AtomicBool::new(false), AtomicU64::new(0));
    let (memory, survivors) = thread::scope(|scope| {
        let (sounds, is_over, commands) = (&sounds, &is_over, &commands);
        let player =
            |seed| scope.spawn(move || meddle(engine, sounds, seed, pause, is_over, commands));
        let players = Vec::from_iter((0..THREADS).map(player));
        let memory = [seconds / 4, seconds].map(|end| {
            let heap = (end.saturating_sub(HEAP_SECONDS)..=end).map(|seconds| {
                run_until(start + seconds * second);
                heap_kib()
            });
            (heap.min().unwrap(), resident_kib())
        });
        is_over.store(true, Relaxed);
        (memory, Vec::from_iter(players.into_iter().flat_map(|player| player.join().unwrap())))
    });

    // Whatever they have been through, the survivors must still obey to the sample.
    engine.set_listener(Listener::default()).unwrap();
    let rally = engine.now() + second;
    let survivors =
        Vec::from_iter(survivors.into_iter().filter(|voice| send_to_start(voice, rally).is_ok()));
    run_until(rally + second);
    let placed = witnesses
        .iter()
        .map(|voice| (voice, start))
        .chain(survivors.iter().map(|voice| (voice, rally)));
    let alive =
        Vec::from_iter(placed.filter(|(voice, since)| *since == start || !voice.is_finished()));
    alive.iter().for_each(|(voice, since)| assert_in_place(engine, voice, *since));
    Outcome {
        commands: commands.into_inner(),
        heap_kib: memory.map(|(heap, _)| heap),
        resident_kib: memory.map(|(_, resident)| resident),
        verified_voices: alive.len(),
        untouched_starved_frames: witnesses.iter().map(Voice::starved_frames).sum(),
    }
}

/// The resampler keeps each kernel that it has built, 10 MiB in all. Random pitches would take
/// minutes to reach them, and that would look like a leak.
fn build_every_kernel(engine: &Engine, sound: &Sound) {
    let voice = engine.play(sound, Play::new().paused()).unwrap();
    for step in 0..=400 {
        voice.set_pitch((step as f32 / 100.0).exp2()).unwrap();
    }
    voice.stop().unwrap();
}

fn hum() -> fsbplay_engine::Result<Sound> {
    Sound::from_callback(1, 22_050, Duration::from_millis(200), |out| {
        out.iter_mut().zip(0u16..).for_each(|(sample, n)| *sample = f32::from(n % 128) / 256.0);
        out.len()
    })
}

/// Tracks that are large enough to be streamed.
fn bank() -> Vec<u8> {
    let music = |rate, channels| signal::music(rate, channels, 300_000, 1);
    let stems = Vec::from_iter(
        Encoder::mp3(160).encode_pairs(&music(44_100, 6)).iter().map(|stem| stem.repeat(3)),
    );
    let entries = [
        Entry::mpeg(&stems),
        Entry::pcm16(&music(48_000, 2)),
        Entry::dsp(&music(32_000, 2), Channels::Interleaved),
    ];
    let marked = |entry: Entry| {
        entry
            .with_loop(*LOOP.start() as u32, *LOOP.end() as u32)
            .with_startpoints(&[0, 50_001, 150_000])
    };
    Fsb::new(entries.map(marked)).bytes()
}

/// Plays and commands at random until it is over, and gives back the voices that it still has.
fn meddle(
    engine: &Engine,
    sounds: &[Sound],
    seed: u64,
    pause: Duration,
    is_over: &AtomicBool,
    commands: &AtomicU64,
) -> Vec<Voice> {
    let mut rng = Rng::with_seed(seed);
    let dice = &mut Dice(&mut || rng.u8(..));
    let (mut game, mut voices) = (Game::new(engine, 2), Vec::<Voice>::new());
    let mut next_new_group = 0;
    while !is_over.load(Relaxed) {
        voices.retain(|voice| !voice.is_finished());
        let other = (!voices.is_empty()).then(|| dice.pick(&voices));
        let outcome = match (dice.below(200), other) {
            // By the engine's clock, since a dropped group is kept while its reverb rings.
            _ if engine.now() >= next_new_group => {
                next_new_group += 4 * u64::from(engine.rate());
                game.replace_group(dice)
            }
            (..40, _) => game.change_mix(dice),
            (40..160, Some(voice)) => game.command(&voice, dice),
            (_, other) => {
                game.play(&dice.pick(sounds), other.as_ref(), dice).map(|it| voices.push(it))
            }
        };
        commands.fetch_add(outcome.is_ok().into(), Relaxed);
        thread::sleep(pause);
    }
    // Its groups are about to be dropped, and may stop their voices.
    voices.retain(|voice| voice.set_group(&engine.master()).is_ok());
    voices
}

fn send_to_start(voice: &Voice, frame: u64) -> fsbplay_engine::Result<()> {
    voice.set_velocity([0.0; 3])?;
    voice.set_pitch(1.0)?;
    voice.set_loop_points(LoopPoints::new(*LOOP.start(), *LOOP.end()))?;
    voice.set_looping(Looping::Forever)?;
    voice.resume()?;
    voice.jump(Position::Sample(0), When::At(frame))
}

/// Holds a voice that was on sample 0 at frame `since` to where it must be now.
fn assert_in_place(engine: &Engine, voice: &Voice, since: u64) {
    // On a device the clock moves, so the reading is taken between two that agree.
    let (frame, progress) = loop {
        let (before, progress) = (engine.audible_frame(), voice.audible());
        if engine.audible_frame() == before {
            break (before - 1, progress);
        }
    };
    // One that still waits for its leader has no place yet.
    let (Some(progress), Some(first_frame)) = (progress, voice.first_frame()) else { return };
    let played = (frame - since.max(first_frame)) * u64::from(voice.sound().rate())
        / u64::from(engine.rate());
    let expected = played
        .checked_sub(*LOOP.start())
        .map_or(played, |looped| LOOP.start() + looped % LOOP.count() as u64);
    // One that followed another may have begun between two samples.
    let allowed = u64::from(first_frame > since);
    assert!(
        progress.sample.abs_diff(expected) <= allowed,
        "{voice:?} is at {progress:?}, not {expected}"
    );
}

#[expect(unsafe_code, reason = "only the C library knows how much of its heap is in use")]
fn heap_kib() -> u64 {
    // SAFETY: it takes no argument, and any thread may call it.
    let info = unsafe { libc::mallinfo2() };
    (info.uordblks + info.hblkhd) as u64 >> 10
}

fn resident_kib() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim().trim_end_matches(" kB").parse().unwrap()
}

/// The soak with no device, as fast as it renders.
pub fn soak_offline(seconds: u64) -> Outcome {
    let (engine, mut renderer) =
        Engine::new(fsbplay_engine::Config::new(48_000).voices(VOICES)).unwrap();
    let mut block = [0.0; 2 * 480];
    soak(&engine, seconds, Duration::from_millis(1), || {
        renderer.prepare(480).unwrap();
        renderer.render(&mut block);
        assert!(block.iter().all(|sample| sample.is_finite()));
    })
}
