//! The `fsbplay` command.

fn main() {}
