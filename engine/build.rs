//! Compiles minimp3.

fn main() {
    println!("cargo::rerun-if-changed=minimp3");
    let mut build = cc::Build::new();
    build
        .file("minimp3/minimp3.c")
        // In a debug build too: unoptimised, it cannot keep up with a sound card.
        .opt_level(3)
        .flag_if_supported("-fvisibility=hidden");
    if std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|all| all.contains("simd128")) {
        // For WebAssembly, clang 14's SLP vectoriser turns Layer III into code that decodes wrongly.
        build.include("minimp3/wasm").flag("-msimd128").flag("-fno-slp-vectorize");
    }
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "aarch64") {
        // A fused multiply-add rounds once where x86 rounds twice.
        build.include("minimp3/neon").flag_if_supported("-ffp-contract=off");
    }
    build.compile("fsbplay_minimp3");
}
