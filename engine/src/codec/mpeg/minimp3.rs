//! A safe wrapper for minimp3.
#![expect(unsafe_code, reason = "minimp3 is a C library")]

mod ffi;

use ffi::{mp3dec_decode_frame, mp3dec_frame_info_t, mp3dec_t};

use crate::codec::mpeg::header::{Header, MAX_FRAME_BYTES, MAX_FRAME_SAMPLES};

/// One frame's samples, interleaved if the frame is stereo.
pub(crate) type FramePcm = [i16; 2 * MAX_FRAME_SAMPLES];

/// The result of decoding one frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DecodeResult {
    Decoded,
    /// The frame needs bit-reservoir bytes from frames that the decoder was not given. Its own
    /// bytes are still added to the reservoir.
    LacksReservoir,
    Broken,
}

/// The state of one MPEG stream. It is plain data, so a copy restores it exactly.
#[derive(Clone, Copy)]
pub(crate) struct Decoder(mp3dec_t);

impl Decoder {
    pub(crate) fn new() -> Self {
        // SAFETY: the struct holds only numbers. All zeros is what minimp3 itself resets it to.
        Self(unsafe { std::mem::zeroed() })
    }

    /// Resets the decoder. Clearing the saved header is enough: minimp3 wipes its state when a
    /// header differs from the last.
    pub(crate) fn reset(&mut self) {
        self.0.header[0] = 0;
    }

    /// Decodes exactly one frame. `frame` must exclude any padding, or minimp3 fails to sync.
    pub(crate) fn decode(&mut self, frame: &[u8], pcm: &mut FramePcm) -> DecodeResult {
        let mut buffer = [0; MAX_FRAME_BYTES];
        let (Some(header), Some(copy)) = (Header::parse(frame), buffer.get_mut(..frame.len()))
        else {
            return DecodeResult::Broken;
        };
        // minimp3 does not ignore the unused bits, so they are cleared in a copy.
        copy.copy_from_slice(frame);
        header.clear_unused_bits(copy);
        let frame = &*copy;
        // SAFETY: the struct holds only numbers.
        let mut info: mp3dec_frame_info_t = unsafe { std::mem::zeroed() };
        let frame_bytes = frame.len() as i32;
        clear_stack();
        // SAFETY: `frame` is valid for `frame_bytes`, and `pcm` has room for the largest frame.
        // minimp3 keeps none of the pointers.
        let samples = unsafe {
            mp3dec_decode_frame(
                &mut self.0,
                frame.as_ptr(),
                frame_bytes,
                pcm.as_mut_ptr(),
                &mut info,
            )
        };
        if info.frame_offset != 0 || self.0.header[0] == 0 {
            DecodeResult::Broken
        } else if samples == 0 {
            DecodeResult::LacksReservoir
        } else {
            DecodeResult::Decoded
        }
    }
}

/// Zeroes the stack that minimp3 is about to use. Its 16 KB of scratch is uninitialised, and a
/// damaged frame can make it read there. With zeros, such a frame decodes the same each time and
/// leaks no memory contents.
#[inline(never)]
fn clear_stack() {
    std::hint::black_box(&mut [0u8; 20 << 10]);
}
