//! An engine can play with no thread and no clock, as it must in a browser.
//!
//! This program defines the two C functions that start a thread and read a clock, so that it sees
//! every call of either.
#![cfg(target_os = "linux")]
#![expect(unsafe_code, reason = "standing in for two functions of the C library")]

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use fsbplay_engine::{Bank, Config, Engine, Looping, Play};
use fsbplay_tests::{Pcm, fsb::Entry, mpeg::Encoder, signal};

type Pointer = *mut c_void;

thread_local! {
    /// The threads that this thread has started, and the times that it has read a clock.
    static CALLS: Cell<[u32; 2]> = const { Cell::new([0; 2]) };
}

/// Counts a call, and finds the C library's own function.
fn count(counter: usize, name: &CStr) -> Pointer {
    unsafe extern "C" {
        fn dlsym(handle: Pointer, name: *const c_char) -> Pointer;
    }
    const RTLD_NEXT: Pointer = -1_isize as Pointer;
    let mut calls = CALLS.get();
    calls[counter] += 1;
    CALLS.set(calls);
    // SAFETY: `name` ends in a NUL.
    unsafe { dlsym(RTLD_NEXT, name.as_ptr()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_create(a: Pointer, b: Pointer, c: Pointer, d: Pointer) -> c_int {
    type Real = unsafe extern "C" fn(Pointer, Pointer, Pointer, Pointer) -> c_int;
    // SAFETY: the real function has this signature, and gets the caller's own arguments.
    unsafe { mem::transmute::<Pointer, Real>(count(0, c"pthread_create"))(a, b, c, d) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clock_gettime(clock: c_int, time: Pointer) -> c_int {
    type Real = unsafe extern "C" fn(c_int, Pointer) -> c_int;
    // SAFETY: the real function has this signature, and gets the caller's own arguments.
    unsafe { mem::transmute::<Pointer, Real>(count(1, c"clock_gettime"))(clock, time) }
}

fn calls_during(work: impl FnOnce()) -> [u32; 2] {
    CALLS.set([0; 2]);
    work();
    CALLS.get()
}

/// Plays from sample 5000, seeks to 60,000 and crossfades. Returns the 1000 frames after the seek.
fn play(bank: &Bank, config: Config) -> Pcm {
    let (engine, mut renderer) = Engine::new(config).unwrap();
    let play = Play::new().raw().seek(5000).looping(Looping::Forever);
    let voice = engine.play(&bank.sound(0).unwrap(), play).unwrap();
    let mut render = || {
        let mut out = [0.0; 2000];
        while engine.load() {}
        renderer.render(&mut out);
        Pcm::from_f32(44_100, 2, &out)
    };
    render();
    voice.seek(60_000).unwrap();
    let after_seek = render();
    assert_eq!(voice.audible().unwrap().sample, 60_999);
    voice.fade_out(Duration::from_millis(10)).unwrap();
    render();
    assert!(voice.is_finished() && engine.next_heard_event().is_some());
    after_seek
}

#[test]
fn the_counters_see_a_thread_and_a_clock() {
    assert_eq!(calls_during(|| thread::spawn(|| ()).join().unwrap())[0], 1);
    assert_eq!(calls_during(|| _ = Instant::now()), [0, 1]);
}

#[test]
fn a_bank_in_memory_plays_with_no_thread_and_no_clock() {
    let track = Entry::mpeg(&[Encoder::mp3(160).encode(&signal::music(44_100, 2, 70_000, 1))]);
    let (file, expected) = (track.bank(), track.decoded.cut(60_000..61_000));
    let calls = calls_during(|| {
        let bank = Bank::from_bytes(file).unwrap();
        play(&bank, Config::new(44_100)).assert_within(3, &expected, "after the seek");
    });
    assert_eq!(calls, [0, 0]);
}

#[test]
fn a_streamed_bank_does_too_when_the_host_loads() {
    let track = Entry::pcm16(&signal::noise(44_100, 2, 400_000, 1));
    let (file, expected) = (track.bank(), track.decoded.cut(60_000..61_000));
    let calls = calls_during(|| {
        let bank = Bank::from_reader(io::Cursor::new(file)).unwrap();
        let config = Config::new(44_100).without_threads();
        play(&bank, config).assert_within(0, &expected, "after the seek");
    });
    assert_eq!(calls, [0, 0]);
}
