//! The declarations of `engine/minimp3/minimp3.h`, under its own names.

use std::ffi::c_int;

#[repr(C)]
pub(super) struct mp3dec_frame_info_t {
    pub frame_bytes: c_int,
    pub frame_offset: c_int,
    pub channels: c_int,
    pub hz: c_int,
    pub layer: c_int,
    pub bitrate_kbps: c_int,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct mp3dec_t {
    pub mdct_overlap: [[f32; 9 * 32]; 2],
    pub qmf_state: [f32; 15 * 2 * 32],
    pub reserv: c_int,
    pub free_format_bytes: c_int,
    pub header: [u8; 4],
    pub reserv_buf: [u8; 511],
}

unsafe extern "C" {
    /// Renamed in `engine/minimp3/minimp3.c`, which says why.
    #[link_name = "fsbplay_minimp3_decode_frame"]
    pub(super) fn mp3dec_decode_frame(
        dec: *mut mp3dec_t,
        mp3: *const u8,
        mp3_bytes: c_int,
        pcm: *mut i16,
        info: *mut mp3dec_frame_info_t,
    ) -> c_int;
}
