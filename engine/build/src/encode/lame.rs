//! The boundary with LAME.

#![expect(unsafe_code, reason = "LAME is a C library")]

use std::ffi::c_int;
use std::ptr::NonNull;
use std::sync::{Mutex, PoisonError};

use mp3lame_sys as sys;

use crate::error::{Error, Result};
use crate::source::Planes;

/// An encoder at a constant bitrate and the quality that `lame` has by default, with no bit
/// reservoir and no Info frame.
pub(super) struct Lame(NonNull<sys::lame_global_flags>);

impl Lame {
    pub(super) fn new(rate: u32, channels: usize, kbps: u32) -> Result<Self> {
        // Starting an encoder fills LAME's global tables, always with the same values.
        static STARTING: Mutex<()> = Mutex::new(());
        let _starting = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: it takes no arguments, and returns null if it fails.
        let lame = Self(NonNull::new(unsafe { sys::lame_init() }).ok_or_else(|| failed(-2))?);
        let flags = lame.0.as_ptr();
        // SAFETY: `flags` is live until `drop`, and LAME checks the values.
        let status = unsafe {
            sys::lame_set_in_samplerate(flags, rate as c_int);
            sys::lame_set_out_samplerate(flags, rate as c_int);
            sys::lame_set_num_channels(flags, channels as c_int);
            sys::lame_set_brate(flags, kbps as c_int);
            sys::lame_set_disable_reservoir(flags, 1);
            sys::lame_set_bWriteVbrTag(flags, 0);
            sys::lame_init_params(flags)
        };
        if status < 0 { Err(failed(status)) } else { Ok(lame) }
    }

    /// The frames that one or two channels complete. Full scale is 1.
    pub(super) fn encode(self, mut planes: Planes) -> Result<Vec<u8>> {
        // SAFETY: the encoder is live.
        let scale = unsafe { sys::lame_get_scale(self.0.as_ptr()) };
        // LAME lowers its input by up to 5%, depending on the bitrate.
        planes.iter_mut().flatten().for_each(|sample| *sample /= scale);
        let (left, right) = (&planes[0], &planes[planes.len() - 1]);
        let samples = left.len().min(right.len());
        // The worst case, by `lame.h`.
        let mut coded = vec![0; samples * 5 / 4 + 7200];
        // SAFETY: both channels hold `samples`, and LAME writes no more than the length it is given.
        let written = unsafe {
            sys::lame_encode_buffer_ieee_float(
                self.0.as_ptr(),
                left.as_ptr(),
                right.as_ptr(),
                samples as c_int,
                coded.as_mut_ptr(),
                coded.len() as c_int,
            )
        };
        coded.truncate(written.try_into().map_err(|_| failed(written))?);
        Ok(coded)
    }
}

impl Drop for Lame {
    fn drop(&mut self) {
        // SAFETY: the encoder is live, and is not used again.
        unsafe { sys::lame_close(self.0.as_ptr()) };
    }
}

fn failed(status: c_int) -> Error {
    Error::setting(format!("the MP3 encoder failed, with LAME's status {status}"))
}
