//! Compiles minimp3.

fn main() {
    println!("cargo::rerun-if-changed=minimp3");
    cc::Build::new()
        .file("minimp3/minimp3.c")
        // In a debug build too: unoptimised, it cannot keep up with a sound card.
        .opt_level(3)
        .flag_if_supported("-fvisibility=hidden")
        .compile("fsbplay_minimp3");
}
