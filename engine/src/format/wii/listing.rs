//! The public listing of an archive's tables.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::format::wii::archive::{Archive, FILE_PATH, GROUP_PATH, external_path, group_items};
use crate::format::wii::record::{Record, Table};
use crate::format::wii::sound::Detail;
use crate::format::wii::symbols::Item;

/// The tables of a Wii archive. A record that cannot be read is left out, so each carries its
/// index. Names are empty where there are none, and may hold anything: print them as
/// [`Printable`](crate::Printable).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ArchiveInfo {
    /// The major and the minor version.
    pub version: (u8, u8),
    /// What the archive says of its sounds beyond their [`TrackInfo`](crate::TrackInfo).
    pub sounds: Vec<SoundInfo>,
    /// The banks of instruments.
    pub banks: Vec<BankInfo>,
    /// The players.
    pub players: Vec<PlayerInfo>,
    /// The groups. The last usually has no name, and holds what is in no other.
    pub groups: Vec<GroupInfo>,
    /// The files, inside the archive and outside it.
    pub files: Vec<FileInfo>,
    /// The sizes of the console's pools.
    pub limits: Option<Limits>,
}

/// A sound's references to the rest of its archive.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SoundInfo {
    /// The sound's track index.
    pub index: usize,
    /// The index of its file.
    pub file: usize,
    /// The index of its player.
    pub player: Option<usize>,
    /// The index of its bank, if it is a sequence.
    pub bank: Option<usize>,
    /// How a game would place it in 3D.
    pub spatial: Option<Spatial>,
}

/// A sound's 3D record. Its unit of distance is the game's, so the engine does not apply it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spatial {
    /// A bit for each parameter that the 3D position does not affect: 0 volume, 1 pan, 2 surround
    /// pan, 3 priority.
    pub exempt: u32,
    /// How the gain falls with distance: 1 is exponential and 2 linear.
    pub curve: u8,
    /// The curve's rate for each unit of distance, in 256ths.
    pub ratio: u8,
    /// The strength of the Doppler effect.
    pub doppler: u8,
}

/// A bank of instruments.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BankInfo {
    /// The bank's index.
    pub index: usize,
    /// The bank's name.
    pub name: String,
    /// The index of its file.
    pub file: usize,
}

/// A player: a set of sounds with a shared polyphony limit.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PlayerInfo {
    /// The player's index.
    pub index: usize,
    /// The player's name.
    pub name: String,
    /// The most sounds at once.
    pub limit: usize,
}

/// Files that a game loads together.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct GroupInfo {
    /// The group's index.
    pub index: usize,
    /// The group's name.
    pub name: String,
    /// The number of its files.
    pub files: usize,
    /// The total size of its files, including their wave data.
    pub bytes: u64,
    /// The group's disk file, if it is outside the archive.
    pub external: Option<External>,
}

/// A sequence, stream, bank or set of wave sounds.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FileInfo {
    /// The file's index.
    pub index: usize,
    /// The size that the archive records for it, without its wave data.
    pub bytes: u64,
    /// The size of its wave data.
    pub wave_bytes: u64,
    /// The disk file, if it is outside the archive.
    pub external: Option<External>,
}

/// A disk file that an archive names.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct External {
    /// The path as the archive gives it.
    pub path: String,
    /// The file, if it is there and inside the game's folder.
    pub found: Option<PathBuf>,
}

/// The sizes of the console's playback pools. They are not counts of what the archive holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the most of its kind that can play at once")]
pub struct Limits {
    pub sequences: u16,
    pub sequence_tracks: u16,
    pub streams: u16,
    pub stream_tracks: u16,
    pub stream_channels: u16,
    pub waves: u16,
    pub wave_tracks: u16,
}

impl Archive {
    pub(crate) fn listing(&self) -> ArchiveInfo {
        let name = |record| self.symbols.name_of(record).unwrap_or_default();
        ArchiveInfo {
            version: (self.file.major_version, self.file.minor_version),
            sounds: list(self.items(Item::Sound), |index, record| self.sound_info(index, record)),
            banks: list(self.items(Item::Bank), |index, record| {
                Ok(BankInfo { index, name: name(record), file: self.bank_file(index)? })
            }),
            players: list(self.items(Item::Player), |index, record| {
                Ok(PlayerInfo { index, name: name(record), limit: self.player(index)?.limit })
            }),
            groups: list(self.items(Item::Group), |index, record| {
                Ok(GroupInfo {
                    index,
                    name: name(record),
                    files: group_items(record)?.len(),
                    bytes: u64::from(record.u32(0x14)?) + u64::from(record.u32(0x1C)?),
                    external: self.external_info(record, GROUP_PATH)?,
                })
            }),
            files: list(self.files(), |index, _| self.file_info(index)),
            limits: self.limits().ok(),
        }
    }

    fn sound_info(&self, index: usize, record: Record<'_>) -> Result<SoundInfo> {
        let sound = self.sound(index)?;
        let bank =
            if let Detail::Sequence { entry, .. } = sound.detail { entry.bank } else { None };
        let spatial = record.optional(0x0C).ok().flatten().and_then(|record| {
            let [curve, ratio, doppler] = record.bytes(4).ok()?;
            Some(Spatial { exempt: record.u32(0).ok()?, curve, ratio, doppler })
        });
        Ok(SoundInfo { index, file: sound.file, player: sound.player, bank, spatial })
    }

    pub(crate) fn file_info(&self, index: usize) -> Result<FileInfo> {
        let record = self.files()?.follow(index)?;
        Ok(FileInfo {
            index,
            bytes: record.u32(0)?.into(),
            wave_bytes: record.u32(4)?.into(),
            external: self.external_info(record, FILE_PATH)?,
        })
    }

    fn external_info(&self, record: Record<'_>, field: usize) -> Result<Option<External>> {
        let path = external_path(record, field)?;
        Ok(path.map(|path| External { found: self.place.resolve(&path).ok(), path }))
    }

    fn limits(&self) -> Result<Limits> {
        let record = self.info.at(0).follow(0x28, "the limits")?;
        Ok(Limits {
            sequences: record.u16(0)?,
            sequence_tracks: record.u16(2)?,
            streams: record.u16(4)?,
            stream_tracks: record.u16(6)?,
            stream_channels: record.u16(8)?,
            waves: record.u16(10)?,
            wave_tracks: record.u16(12)?,
        })
    }
}

fn list<'a, T>(table: Result<Table<'a>>, read: impl Fn(usize, Record<'a>) -> Result<T>) -> Vec<T> {
    let Ok(table) = table else { return Vec::new() };
    (0..table.len()).filter_map(|index| read(index, table.follow(index).ok()?).ok()).collect()
}
