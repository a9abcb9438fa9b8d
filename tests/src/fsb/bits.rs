//! The numbers in an FSB header and directory entry.

/// Bank flags.
#[allow(missing_docs, reason = "the names are the format's")]
pub mod flag {
    pub const SOURCE_FORMAT: u32 = 0x01;
    pub const BASIC_HEADERS: u32 = 0x02;
    pub const ENCRYPTED: u32 = 0x04;
    pub const BIG_ENDIAN_PCM: u32 = 0x08;
    pub const NOT_INTERLEAVED: u32 = 0x10;
    pub const MPEG_PADDED_2: u32 = 0x20;
    pub const MPEG_PADDED_4: u32 = 0x40;
}

/// An entry's mode bits.
#[allow(missing_docs, reason = "the names are the format's")]
pub mod mode {
    pub const LOOP_OFF: u32 = 0x1;
    pub const LOOP_FORWARD: u32 = 0x2;
    pub const LOOP_PING_PONG: u32 = 0x4;
    pub const PCM_8: u32 = 0x8;
    pub const PCM_16: u32 = 0x10;
    pub const MONO: u32 = 0x20;
    pub const STEREO: u32 = 0x40;
    pub const UNSIGNED: u32 = 0x80;
    pub const SIGNED: u32 = 0x100;
    pub const MPEG: u32 = 0x200;
    pub const ALL_MONO: u32 = 0x400;
    pub const ALL_STEREO: u32 = 0x800;
    pub const STARTPOINTS_UNNAMED: u32 = 0x4000;
    pub const DUPLICATE: u32 = 0x8000;
    pub const PRO_TOOLS: u32 = 0x1_0000;
    pub const LAYER_2: u32 = 0x4_0000;
    pub const PCM_FLOAT: u32 = 0x20_0000;
    pub const IMA: u32 = 0x40_0000;
    pub const VAG: u32 = 0x80_0000;
    pub const XMA: u32 = 0x100_0000;
    pub const DSP: u32 = 0x200_0000;
    pub const MULTICHANNEL: u32 = 0x400_0000;
    pub const CELT: u32 = 0x800_0000;
    pub const LAYER_3: u32 = 0x1000_0000;
    pub const IMA_STEREO: u32 = 0x2000_0000;
    pub const STARTPOINTS: u32 = 0x8000_0000;
}
