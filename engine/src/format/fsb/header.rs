//! The first bytes of a bank.

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::source::Source;
use crate::format::fsb::fields::u32_at;
use crate::format::fsb::flags::BankFlags;
use crate::format::fsb::{DATA_ALIGNMENT, read_part};
use crate::format::info::Format;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Version {
    V3_0,
    V3_1,
    V4,
}

impl Version {
    pub(crate) fn format(self) -> Format {
        if self == Self::V4 { Format::Fsb4 } else { Format::Fsb3 }
    }

    pub(crate) fn header_bytes(self) -> u64 {
        if self == Self::V4 { 48 } else { 24 }
    }

    /// What the header's version field should hold.
    pub(crate) fn field(self) -> u32 {
        match self {
            Self::V3_0 => 0x3_0000,
            Self::V3_1 => 0x3_0001,
            Self::V4 => 0x4_0000,
        }
    }

    /// The size of a directory entry without its extras.
    pub(crate) fn entry_bytes(self) -> usize {
        if self == Self::V3_0 { 64 } else { 80 }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct BankHeader {
    pub version: Version,
    /// The version as stored. An FSB4 is read whatever its value.
    pub version_field: u32,
    pub tracks: usize,
    pub directory_bytes: u64,
    pub data_bytes: u64,
    pub flags: BankFlags,
}

impl BankHeader {
    pub(super) fn read(source: &Source) -> Result<Self> {
        let kind = if source.read_up_to(0..4)? == b"FSB4" { Version::V4 } else { Version::V3_0 };
        let bytes = read_part(source, 0..kind.header_bytes(), "the header")?;
        let version_field = u32_at(&bytes, 0x10);
        let version = match (bytes[3], version_field) {
            (b'4', _) => Version::V4,
            (_, 0x3_0000) => Version::V3_0,
            (_, 0x3_0001) => Version::V3_1,
            (_, other) => {
                let problem = format!("FSB3 has versions 0x30000 and 0x30001, not {other:#x}");
                return Err(Error::corrupt("the header", problem));
            }
        };
        let tracks = u32_at(&bytes, 0x04);
        limits::require("the track count", tracks.into(), limits::TRACKS)?;
        Ok(Self {
            version,
            version_field,
            tracks: tracks as usize,
            directory_bytes: u32_at(&bytes, 0x08).into(),
            data_bytes: u32_at(&bytes, 0x0C).into(),
            flags: BankFlags::from_bits_retain(u32_at(&bytes, 0x14)),
        })
    }

    pub(crate) fn stated_data_start(&self) -> u64 {
        self.version.header_bytes() + self.directory_bytes
    }

    /// Where the data really starts: some builders pad the directory and leave that out of its
    /// length.
    pub(super) fn find_data_start(&self, source: &Source) -> Result<u64> {
        let padded = self.padded_data_start(source)?;
        let fitting = padded.filter(|padded| source.len() == padded + self.data_bytes);
        Ok(fitting.unwrap_or(self.stated_data_start()))
    }

    /// The directory's end rounded up to a multiple of 32, if the bytes in between are all zero.
    pub(crate) fn padded_data_start(&self, source: &Source) -> Result<Option<u64>> {
        let stated = self.stated_data_start();
        let padded = stated.next_multiple_of(DATA_ALIGNMENT);
        Ok(source.read_up_to(stated..padded)?.iter().all(|&byte| byte == 0).then_some(padded))
    }
}
