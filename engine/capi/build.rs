//! Gives the shared library a soname.

use std::path::Path;
use std::{env, io};

const LIBRARY: &str = "libfsbplay_c.so";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("linux") {
        return;
    }
    let soname = format!("{LIBRARY}.{}", env!("CARGO_PKG_VERSION_MAJOR"));
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,{soname}");

    // A program asks for the soname when it starts, so that name must exist in target/PROFILE too.
    // Cargo does not name that folder. OUT_DIR is target/PROFILE/build/PACKAGE/out.
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let build = Path::new(&out).ancestors().find(|folder| folder.ends_with("build"));
    match build.map(|build| link_to_library(&build.with_file_name(soname))) {
        Some(Err(error)) if error.kind() != io::ErrorKind::AlreadyExists => {
            println!("cargo::warning=cannot make the soname's link ({error}): install the library");
        }
        _ => {}
    }
}

fn link_to_library(link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(LIBRARY, link);
    #[cfg(windows)]
    return std::os::windows::fs::symlink_file(LIBRARY, link);
}
