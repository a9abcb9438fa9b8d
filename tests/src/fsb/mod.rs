//! Builds FSB banks, right and wrong. It shares no code with the engine's reader.
//!
//! | Builder's mistake | How to make it |
//! |---|---|
//! | wrong frame padding | [`Entry::mpeg_padded`] under other [`Fsb::with_flags`] |
//! | a tag before the frames | [`Entry::with_tag`], [`Entry::with_tag_on_each`] |
//! | a damaged frame | [`Entry::with_damaged_frame`] |
//! | a directory length without its padding | [`DirectoryPadding::Uncounted`] |
//! | data that is not on a multiple of 32 | [`DirectoryPadding::None`] |
//! | a wrong length, rate or mode | [`Entry::with`] |
//! | a cut-off file | truncate [`Fsb::bytes`] |

mod bits;
mod codecs;
mod entry;

pub use bits::{flag, mode};
pub use codecs::{Channels, PcmForm};
pub use entry::Entry;

/// The container's version.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Version {
    /// FSB3 with 64-byte entries.
    Fsb30,
    /// FSB3 with 80-byte entries.
    Fsb31,
    /// FSB4.
    Fsb4,
}

/// Where each track's data begins.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Placement {
    /// On a multiple of 32 from the first, as FMOD's builder writes it.
    Aligned,
    /// Where the one before ends, as FSB3 and fan builders write it.
    Packed,
}

/// The zeros that bring the data to a multiple of 32.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DirectoryPadding {
    /// They are there, and in the directory's length.
    Counted,
    /// They are there, but the directory's length leaves them out.
    Uncounted,
    /// The data follows the last entry at once.
    None,
}

/// A bank to be written.
#[derive(Debug, Clone)]
pub struct Fsb {
    /// The container's version.
    pub version: Version,
    /// Bits from [`flag`]. [`flag::BASIC_HEADERS`] shortens the later entries.
    pub flags: u32,
    /// Where each track's data begins.
    pub placement: Placement,
    /// What follows the last entry.
    pub directory_padding: DirectoryPadding,
    /// The tracks.
    pub entries: Vec<Entry>,
}

impl Fsb {
    /// An aligned FSB4 bank with the flags that its tracks ask for.
    pub fn new(entries: impl IntoIterator<Item = Entry>) -> Self {
        let entries = Vec::from_iter(entries);
        Self {
            version: Version::Fsb4,
            flags: entries.iter().fold(0, |flags, entry| flags | entry.bank_flags),
            placement: Placement::Aligned,
            directory_padding: DirectoryPadding::Counted,
            entries,
        }
    }

    /// Replaces the bank flags.
    pub fn with_flags(self, flags: u32) -> Self {
        Self { flags, ..self }
    }

    /// Sets the version.
    pub fn with_version(self, version: Version) -> Self {
        Self { version, ..self }
    }

    /// Sets where the tracks' data begins.
    pub fn with_placement(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }

    /// Sets what follows the last entry.
    pub fn with_directory_padding(self, directory_padding: DirectoryPadding) -> Self {
        Self { directory_padding, ..self }
    }

    /// The file.
    pub fn bytes(&self) -> Vec<u8> {
        let (magic, version, header_bytes) = match self.version {
            Version::Fsb30 => (b"FSB3", 0x3_0000, 24),
            Version::Fsb31 => (b"FSB3", 0x3_0001, 24),
            Version::Fsb4 => (b"FSB4", 0x4_0000, 48),
        };
        let (directory, data) = (self.directory(), self.data());
        let unpadded = header_bytes + directory.len();
        let (stated_start, data_start) = match self.directory_padding {
            DirectoryPadding::Counted => {
                (unpadded.next_multiple_of(32), unpadded.next_multiple_of(32))
            }
            DirectoryPadding::Uncounted => (unpadded, unpadded.next_multiple_of(32)),
            DirectoryPadding::None => (unpadded, unpadded),
        };
        let lengths = [self.entries.len(), stated_start - header_bytes, data.len()];

        let mut file = magic.to_vec();
        file.extend(lengths.map(|length| (length as u32).to_le_bytes()).concat());
        file.extend([version, self.flags].map(u32::to_le_bytes).concat());
        file.resize(header_bytes, 0);
        file.extend(directory);
        file.resize(data_start, 0);
        file.extend_from_slice(&data);
        file
    }

    fn directory(&self) -> Vec<u8> {
        let bytes = |(index, entry): (usize, &Entry)| {
            if index > 0 && self.flags & flag::BASIC_HEADERS != 0 {
                entry.basic_bytes()
            } else {
                entry.bytes(self.version == Version::Fsb30)
            }
        };
        self.entries.iter().enumerate().flat_map(bytes).collect()
    }

    fn data(&self) -> Vec<u8> {
        let mut data = Vec::new();
        for entry in self.entries.iter().filter(|entry| entry.mode & mode::DUPLICATE == 0) {
            data.extend_from_slice(&entry.data);
            if self.placement == Placement::Aligned {
                data.resize(data.len().next_multiple_of(32), 0);
            }
        }
        data
    }
}

impl Entry {
    /// The file of a bank that holds this track alone.
    pub fn bank(&self) -> Vec<u8> {
        Fsb::new([self.clone()]).bytes()
    }

    /// What stands before the data in a bank too large to hold: this track's data `times` in a row.
    pub fn head_of_bank(&self, times: u32) -> Vec<u8> {
        let (samples, data_bytes) = (self.samples * times, self.data.len() as u32 * times);
        let entry = Self { samples, loop_end: samples - 1, data: Vec::new(), ..self.clone() };
        let mut head = entry.bank();
        for data_length_at in [0x0C, 48 + 0x24] {
            head[data_length_at..][..4].copy_from_slice(&data_bytes.to_le_bytes());
        }
        head
    }
}

/// The two forms of encryption, named by how they are undone.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cipher {
    /// `plain = reverse_bits(byte) ^ key`
    ReverseThenXor,
    /// `plain = reverse_bits(byte ^ key)`
    XorThenReverse,
}

impl Cipher {
    /// Encrypts a whole file.
    pub fn encrypt(self, file: &[u8], key: &[u8]) -> Vec<u8> {
        let encrypt = |(plain, key): (&u8, &u8)| match self {
            Self::ReverseThenXor => (plain ^ key).reverse_bits(),
            Self::XorThenReverse => plain.reverse_bits() ^ key,
        };
        file.iter().zip(key.iter().cycle()).map(encrypt).collect()
    }
}
