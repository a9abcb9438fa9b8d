//! A safe wrapper for libvorbis.
#![expect(unsafe_code, reason = "libvorbis is a C library")]

use std::ffi::c_long;
use std::sync::Arc;
use std::{mem, ptr, slice};

use ogg_sys::ogg_packet;
use vorbis_sys as ffi;

/// No vendor and no comments. libvorbis takes a setup header only after a comment header.
const EMPTY_COMMENTS: &[u8] = b"\x03vorbis\0\0\0\0\0\0\0\0\x01";

/// libvorbis only reads the bytes. With no granule position, it trims nothing.
fn ogg_packet(bytes: &[u8]) -> ogg_packet {
    ogg_packet {
        packet: bytes.as_ptr().cast_mut(),
        bytes: c_long::try_from(bytes.len()).unwrap_or(c_long::MAX),
        b_o_s: 1,
        e_o_s: 0,
        granulepos: -1,
        packetno: 0,
    }
}

/// A stream's unpacked headers.
pub(super) struct Codebooks(ffi::vorbis_info);

// SAFETY: it owns all that it points to.
unsafe impl Send for Codebooks {}
// SAFETY: only the first `vorbis_synthesis_init` writes to it, and `new` makes that call.
unsafe impl Sync for Codebooks {}

impl Codebooks {
    /// Returns `None` if libvorbis refuses a header.
    pub(super) fn new(identification: &[u8], setup: &[u8]) -> Option<Self> {
        // SAFETY: zeros are valid for these structs of numbers and pointers, and each is
        // initialised before use. A failed call leaves its struct cleared, and clearing twice is
        // harmless.
        unsafe {
            let (mut this, mut comments) = (Self(mem::zeroed()), mem::zeroed());
            ffi::vorbis_info_init(&mut this.0);
            ffi::vorbis_comment_init(&mut comments);
            let is_read = [identification, EMPTY_COMMENTS, setup].into_iter().all(|header| {
                ffi::vorbis_synthesis_headerin(&mut this.0, &mut comments, &mut ogg_packet(header))
                    == 0
            });
            ffi::vorbis_comment_clear(&mut comments);

            let mut state = mem::zeroed();
            let is_usable = is_read && ffi::vorbis_synthesis_init(&mut state, &mut this.0) == 0;
            ffi::vorbis_dsp_clear(&mut state);
            is_usable.then_some(this)
        }
    }

    /// For functions that take a mutable pointer, and only read.
    fn as_ptr(&self) -> *mut ffi::vorbis_info {
        ptr::from_ref(&self.0).cast_mut()
    }

    fn channels(&self) -> usize {
        self.0.channels as usize
    }

    pub(super) fn long_block_size(&self) -> usize {
        // SAFETY: the headers have been read, and 1 is the long block's number.
        unsafe { ffi::vorbis_info_blocksize(self.as_ptr(), 1) as usize }
    }

    /// `None` if the packet is not audio, or is in no mode of this stream.
    pub(super) fn block_size(&self, packet: &[u8]) -> Option<usize> {
        // SAFETY: the headers have been read, and the packet is not kept.
        let size = unsafe { ffi::vorbis_packet_blocksize(self.as_ptr(), &mut ogg_packet(packet)) };
        size.try_into().ok()
    }
}

impl Drop for Codebooks {
    fn drop(&mut self) {
        // SAFETY: it was initialised, and every `Synthesis` that pointed to it is gone.
        unsafe { ffi::vorbis_info_clear(&mut self.0) }
    }
}

/// One decoder's state.
pub(super) struct Synthesis {
    /// From a `Box`. It is a raw pointer because `block` points to it too.
    state: *mut ffi::vorbis_dsp_state,
    block: ffi::vorbis_block,
    /// Whether `block` holds a packet that has not been overlapped.
    is_unpacked: bool,
    codebooks: Arc<Codebooks>,
}

// SAFETY: it owns all that it points to, apart from the codebooks, which are `Sync`.
unsafe impl Send for Synthesis {}

impl Synthesis {
    /// `floor_bytes` is the most scratch that one channel's floor may need.
    pub(super) fn new(codebooks: Arc<Codebooks>, floor_bytes: usize) -> Self {
        // SAFETY: zeros are valid for these structs. `Codebooks::new` has seen the first call
        // succeed, and the `Arc` keeps the codebooks in place for as long as the state exists.
        let (state, mut block) = unsafe {
            let (state, mut block) = (Box::into_raw(Box::new(mem::zeroed())), mem::zeroed());
            ffi::vorbis_synthesis_init(state, codebooks.as_ptr());
            ffi::vorbis_block_init(state, &mut block);
            (state, block)
        };
        // libvorbis takes a packet's scratch from one arena, which it enlarges by `totaluse` before
        // the next packet. A channel needs a block of floats, its floor, at most a pointer for each
        // of half a block of residue partitions, and a few bytes of pointers and alignment.
        let channel_bytes = codebooks.long_block_size() * (4 + 8 / 2) + floor_bytes + 64;
        block.totaluse = (codebooks.channels() * channel_bytes) as c_long;
        Self { state, block, is_unpacked: false, codebooks }
    }

    /// Forgets the previous block.
    pub(super) fn restart(&mut self) {
        // SAFETY: the state is initialised.
        unsafe { ffi::vorbis_synthesis_restart(self.state) };
    }

    /// Decodes a packet's block, and returns its mode; or `None` if the packet is refused.
    pub(super) fn unpack(&mut self, packet: &[u8]) -> Option<u8> {
        // SAFETY: the block is initialised, and the packet is not read after this call.
        self.is_unpacked =
            unsafe { ffi::vorbis_synthesis(&mut self.block, &mut ogg_packet(packet)) } == 0;
        debug_assert!(self.block.reap.is_null(), "libvorbis outgrew its arena, and allocated");
        self.is_unpacked.then_some(self.block.mode as u8)
    }

    /// Overlaps the unpacked block with the previous one, and gives each channel's finished
    /// samples. There are no channels after a restart.
    pub(super) fn overlap(&mut self) -> impl Iterator<Item = &[f32]> {
        let (mut planes, mut samples) = (ptr::null_mut(), 0);
        if mem::take(&mut self.is_unpacked) {
            // SAFETY: the block holds a whole packet, and all earlier samples were marked as read.
            unsafe {
                ffi::vorbis_synthesis_blockin(self.state, &mut self.block);
                samples = ffi::vorbis_synthesis_pcmout(self.state, &mut planes);
                ffi::vorbis_synthesis_read(self.state, samples);
            }
        }
        let channels = if samples > 0 { self.codebooks.channels() } else { 0 };
        // SAFETY: there is a plane of `samples` for each channel. They last until the next block is
        // overlapped, which the borrow of `self` prevents.
        (0..channels).map(move |it| unsafe { slice::from_raw_parts(*planes.add(it), samples as _) })
    }
}

impl Drop for Synthesis {
    fn drop(&mut self) {
        // SAFETY: both were initialised, and `state` came from a `Box` that nothing else frees.
        unsafe {
            ffi::vorbis_block_clear(&mut self.block);
            ffi::vorbis_dsp_clear(self.state);
            drop(Box::from_raw(self.state));
        }
    }
}
