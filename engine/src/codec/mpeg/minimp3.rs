//! A safe wrapper for minimp3.
#![expect(unsafe_code, reason = "minimp3 is a C library")]

mod ffi;

use ffi::{mp3dec_decode_frame, mp3dec_frame_info_t, mp3dec_t};

use crate::codec::mpeg::Undecodable;
use crate::codec::mpeg::header::{Header, Layer, MAX_FRAME_BYTES, MAX_FRAME_SAMPLES};
use crate::codec::to_float;
use crate::dsp::simd::vectorised;

/// minimp3 reads past a Layer III frame's data: by up to 21 bytes for the scale factors of an empty
/// granule, and then by a word. It is given this many zeros there, in place of its uninitialised
/// scratch.
const LOOK_AHEAD_BYTES: usize = 32;

/// minimp3's filter banks for one stream. They are plain data.
#[derive(Clone, Copy)]
pub(super) struct Minimp3(mp3dec_t);

impl Minimp3 {
    pub(super) fn new() -> Self {
        // SAFETY: the struct holds only numbers. All zeros is what minimp3 itself resets it to.
        Self(unsafe { std::mem::zeroed() })
    }

    pub(super) fn silence_right(&mut self) {
        self.0.mdct_overlap[1].fill(0.0);
        self.0.qmf_state.as_chunks_mut().0.iter_mut().for_each(|[_, right]| *right = 0.0);
    }

    /// Decodes exactly one frame. A Layer III frame comes with the
    /// bytes that it `borrowed` from the reservoir, and must have passed
    /// [`verify`](crate::codec::mpeg::layer3::verify) with them.
    pub(super) fn decode(
        &mut self,
        header: Header,
        frame: &[u8],
        borrowed: &[u8],
        [left, right]: &mut [[f32; MAX_FRAME_SAMPLES]; 2],
    ) -> Result<(), Undecodable> {
        let spare = if header.layer == Layer::Three { LOOK_AHEAD_BYTES } else { 0 };
        let copy = &mut [0; MAX_FRAME_BYTES][..frame.len() + spare];
        copy[..frame.len()].copy_from_slice(frame);
        // minimp3 does not ignore the unused bits.
        header.clear_unused_bits(copy);
        if header.layer == Layer::Three {
            if !header.has_intensity_stereo {
                copy[3] &= !0b0001_0000;
            }
            // As a "free format" frame with no padding byte, it may have any size.
            copy[2] &= 0b0000_1101;
            self.0.free_format_bytes = copy.len() as _;
        }
        // With a header unlike this one as its last, minimp3 would wipe the reservoir.
        self.0.header.copy_from_slice(&copy[..4]);
        self.0.reserv_buf[..borrowed.len()].copy_from_slice(borrowed);
        self.0.reserv = borrowed.len() as _;

        let mut pcm = [0; 2 * MAX_FRAME_SAMPLES];
        // SAFETY: the struct holds only numbers.
        let mut info: mp3dec_frame_info_t = unsafe { std::mem::zeroed() };
        // SAFETY: `copy` is valid for its length, and `pcm` has room for the largest frame.
        // minimp3 keeps none of the pointers.
        let samples = unsafe {
            let bytes = copy.len() as _;
            mp3dec_decode_frame(&mut self.0, copy.as_ptr(), bytes, pcm.as_mut_ptr(), &mut info)
        };
        let pcm = &pcm[..header.samples() * header.channels];
        vectorised(
            #[inline(always)]
            || match header.channels {
                1 => left.iter_mut().zip(pcm).for_each(|(left, &only)| *left = to_float(only)),
                _ => {
                    for ((left, right), pair) in left.iter_mut().zip(right).zip(pcm.as_chunks().0) {
                        [*left, *right] = pair.map(to_float);
                    }
                }
            },
        );
        if samples > 0 { Ok(()) } else { Err(Undecodable::Damaged) }
    }
}
