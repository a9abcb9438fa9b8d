//! Every fuzz target. Each binary runs the one of its own name in `tests/src/fuzz`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fsbplay_tests::fuzz::run(env!("CARGO_BIN_NAME"), bytes));
