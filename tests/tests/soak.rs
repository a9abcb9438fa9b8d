//! The short form of the soak. It has a process to itself, since it reads that process's memory.

#[test]
fn a_minute_of_random_commands_leaves_memory_flat_and_positions_exact() {
    let outcome = fsbplay_tests::soak::soak_offline(60);
    assert!(outcome.commands > 100 && outcome.verified_voices >= 3, "{outcome:?}");
    assert!(outcome.is_clean(), "{outcome:?}");
}
