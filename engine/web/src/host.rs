//! The functions that the host provides.
#![expect(unsafe_code, reason = "the host's functions are foreign")]

use std::io::{self, Write};

use serde::Serialize;

mod imports {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        pub fn read(file: u32, offset: f64, into: *mut u8, bytes: usize) -> bool;
        pub fn write(from: *const u8, bytes: usize);
        pub fn reply(from: *const u8, bytes: usize);
        pub fn event(from: *const u8, bytes: usize);
        pub safe fn progress(fraction: f64);
    }
}

/// Reports the fraction of a long request that is done.
pub fn report_progress(fraction: f64) {
    imports::progress(fraction);
}

/// Fills `into` from the host's `file`.
pub fn read(file: u32, offset: u64, into: &mut [u8]) -> io::Result<()> {
    // SAFETY: the host writes only to this slice, and keeps no pointer.
    let is_read = unsafe { imports::read(file, offset as f64, into.as_mut_ptr(), into.len()) };
    is_read.then_some(()).ok_or_else(|| {
        io::Error::other("the browser cannot read the file; if it has changed, open it again")
    })
}

pub fn send_reply(reply: &impl Serialize) {
    let json = to_json(reply);
    // SAFETY: the host copies this slice, and keeps no pointer.
    unsafe { imports::reply(json.as_ptr(), json.len()) }
}

pub fn send_event(event: &impl Serialize) {
    let json = to_json(event);
    // SAFETY: as in `send_reply`.
    unsafe { imports::event(json.as_ptr(), json.len()) }
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("every map in a message has strings for keys")
}

/// The file that a request makes. The host collects it.
pub struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: as in `send_reply`.
        unsafe { imports::write(bytes.as_ptr(), bytes.len()) };
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
