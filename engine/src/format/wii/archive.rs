//! RSAR: the tables of an archive, and the way from a file's index to its bytes.
//!
//! Opening reads the SYMB and INFO blocks and parses nothing. A record is read when it is asked
//! for, so a broken one fails only what needs it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::text::Printable;
use crate::format::description::Polyphony;
use crate::format::info::LoopMode;
use crate::format::wii::budget::{SequenceCache, WorkBudget};
use crate::format::wii::place::FileLocation;
use crate::format::wii::rbnk::InstrumentBank;
use crate::format::wii::record::{Record, Table, WiiBlock};
use crate::format::wii::rseq::Commands;
use crate::format::wii::rstm::WiiStream;
use crate::format::wii::rwsd::WaveSounds;
use crate::format::wii::sections::{Part, Sections};
use crate::format::wii::sound::SoundRecord;
use crate::format::wii::symbols::{Item, Symbols};

/// The offsets of the external path in a file's record and in a group's.
pub(super) const FILE_PATH: usize = 0x0C;
pub(super) const GROUP_PATH: usize = 0x08;
/// Where a group's record has the offset and the size of each of its areas.
const MAIN_AREA: usize = 0x10;
const WAVE_AREA: usize = 0x18;

pub(crate) struct Archive {
    pub(super) file: Sections,
    pub(super) place: FileLocation,
    pub(super) symbols: Symbols,
    pub(super) info: WiiBlock,
    /// The loop mode of each sequence that has been listed.
    pub(super) loop_modes: Mutex<SequenceCache<LoopMode>>,
    wave_sounds: Cache<WaveSounds>,
    sequences: Cache<Commands>,
    banks: Cache<InstrumentBank>,
}

impl Archive {
    pub(super) fn open(part: Part, place: FileLocation) -> Result<Self> {
        let file = Sections::open(part, "RSAR")?;
        let (major, minor) = (file.major_version, file.minor_version);
        if major != 1 || minor > 4 {
            return Err(Error::unsupported(format!(
                "this is a Wii archive of version {major}.{minor}, and fsbplay reads 1.0 to 1.4"
            )));
        }
        let archive = Self {
            symbols: Symbols(file.optional_block(0, "SYMB")?),
            info: file.block(1, "INFO")?,
            loop_modes: SequenceCache::new(WorkBudget::for_bytes(file.part.bytes.len())).into(),
            file,
            place,
            wave_sounds: Cache::default(),
            sequences: Cache::default(),
            banks: Cache::default(),
        };
        let sounds = archive.items(Item::Sound)?.len() as u64;
        limits::require("the number of sounds", sounds, limits::TRACKS).map(|()| archive)
    }

    fn table(&self, field: usize, noun: &'static str) -> Result<Table<'_>> {
        match self.info.at(0).optional(field)? {
            Some(table) => table.references(noun),
            None => self.info.at(0).reference_array(0, noun),
        }
    }

    pub(super) fn items(&self, item: Item) -> Result<Table<'_>> {
        let field = match item {
            Item::Sound => 0x00,
            Item::Bank => 0x08,
            Item::Player => 0x10,
            Item::Group => 0x20,
        };
        self.table(field, item.noun())
    }

    pub(super) fn files(&self) -> Result<Table<'_>> {
        self.table(0x18, "file")
    }

    pub(crate) fn count(&self, item: Item) -> Result<usize> {
        self.items(item).map(Table::len)
    }

    pub(crate) fn name(&self, item: Item, index: usize) -> Result<String> {
        self.symbols.name_of(self.items(item)?.follow(index)?)
    }

    /// Looks a name up in its tree.
    pub(crate) fn find(&self, item: Item, name: &str) -> Result<Option<usize>> {
        let index = self.symbols.find(item, name)?;
        index.map(|index| self.items(item)?.get(index).map(|_| index)).transpose()
    }

    pub(crate) fn sound(&self, index: usize) -> Result<SoundRecord> {
        SoundRecord::parse(self.items(Item::Sound)?.get(index)?, self.file.minor_version)
    }

    pub(crate) fn player(&self, index: usize) -> Result<Polyphony> {
        let limit = self.items(Item::Player)?.follow(index)?.u8(4)?;
        Ok(Polyphony { set: index as u32, limit: limit.into() })
    }

    pub(crate) fn bank_file(&self, index: usize) -> Result<usize> {
        self.items(Item::Bank)?.follow(index)?.usize(4)
    }

    pub(crate) fn bank(&self, index: usize) -> Result<Arc<InstrumentBank>> {
        let file = self.bank_file(index)?;
        self.banks.get(file, || {
            let (main, wave_data) = self.parts(file)?;
            InstrumentBank::open(main, wave_data)
        })
    }

    pub(super) fn wave_sounds(&self, file: usize) -> Result<Arc<WaveSounds>> {
        self.wave_sounds.get(file, || {
            let (main, wave_data) = self.parts(file)?;
            WaveSounds::open(main, wave_data)
        })
    }

    pub(super) fn sequence(&self, file: usize) -> Result<Arc<Commands>> {
        self.sequences.get(file, || Commands::read(self.parts(file)?.0))
    }

    pub(crate) fn stream(&self, file: usize) -> Result<WiiStream> {
        WiiStream::open(self.parts(file)?.0)
    }

    pub(crate) fn file_count(&self) -> Result<usize> {
        self.files().map(Table::len)
    }

    /// The main part and the wave data of a file.
    fn parts(&self, file: usize) -> Result<(Part, Part)> {
        let wave_name = format!("the wave data of file {file}");
        if let Some(main) = self.external(self.files()?.follow(file)?, FILE_PATH)? {
            let no_wave_data = main.slice(wave_name, 0..0);
            return Ok((main, no_wave_data));
        }
        let (group, item) = self.position(file)?;
        let group_file = self.group_file(group)?;
        let [main, wave_data] = item_ranges(group, item)?;
        if main.start >= group_file.bytes.len() {
            return Err(self.past_the_end(group, &group_file, main));
        }
        // An external group has no header with its length, so any missing bytes count as
        // truncation.
        let group_file = Part { stated_len: u64::MAX, ..group_file };
        Ok((group_file.slice(format!("file {file}"), main), group_file.slice(wave_name, wave_data)))
    }

    /// The disk file that a group's bytes are in.
    fn group_file(&self, group: Record<'_>) -> Result<Part> {
        Ok(self.external(group, GROUP_PATH)?.unwrap_or_else(|| self.file.part.clone()))
    }

    /// The error for a range of a group that lies past the end of `group_file`: either the file is
    /// truncated or the range is wrong. The message omits the range, so that `check` can merge
    /// errors with one cause.
    fn past_the_end(&self, group: Record<'_>, group_file: &Part, range: Range<u64>) -> Error {
        let stated_len = match external_path(group, GROUP_PATH) {
            Ok(Some(_)) => group_end(group).unwrap_or(0),
            _ => group_file.stated_len,
        };
        let (name, len) = (&group_file.name, group_file.bytes.len());
        if stated_len > len && range.end <= stated_len {
            return group_file.truncated(name, 0..stated_len);
        }
        self.info.corrupt(format!("a group's item reaches past the {len} bytes of {name}"))
    }

    fn require_item(&self, group: Record<'_>, group_file: &Part, item: Record<'_>) -> Result<()> {
        let is_lacking =
            |range: &Range<u64>| !range.is_empty() && range.end > group_file.bytes.len();
        let lacking = item_ranges(group, item)?.into_iter().find(is_lacking);
        lacking.map_or(Ok(()), |range| Err(self.past_the_end(group, group_file, range)))
    }

    /// The group that holds a file, and its item there. Further positions are copies of the first.
    fn position(&self, file: usize) -> Result<(Record<'_>, Record<'_>)> {
        let record = self.files()?.follow(file)?;
        let positions = record.follow(0x14, "a file's positions")?.references("position")?;
        if positions.len() == 0 {
            return Err(self.info.corrupt(format!("file {file} is in no group and has no path")));
        }
        let position = positions.follow(0)?;
        let group = self.items(Item::Group)?.follow(position.usize(0)?)?;
        Ok((group, group_items(group)?.follow(position.usize(4)?)?))
    }

    /// The disk file that the path at `field` of a file's or a group's record names, if any.
    fn external(&self, record: Record<'_>, field: usize) -> Result<Option<Part>> {
        let Some(path) = external_path(record, field)? else { return Ok(None) };
        Ok(Some(Part::whole(Printable(&path).to_string(), self.place.open(&path)?)))
    }

    /// Checks that a file with an external path exists on disk.
    pub(crate) fn require_on_disk(&self, file: usize) -> Result<()> {
        self.external(self.files()?.follow(file)?, FILE_PATH).map(drop)
    }

    /// The error, if the file's group holds only part of the file.
    pub(crate) fn truncation(&self, file: usize) -> Option<Error> {
        let (group, item) = self.position(file).ok()?;
        self.require_item(group, &self.group_file(group).ok()?, item).err()
    }

    /// Checks that a group exists, is complete, and lists only files that the archive has.
    pub(crate) fn require_group(&self, index: usize, budget: &mut WorkBudget) -> Result<()> {
        let group = self.items(Item::Group)?.follow(index)?;
        let (group_file, items, files) =
            (self.group_file(group)?, group_items(group)?, self.files()?);
        budget.spend(items.len() as u64);
        (0..items.len()).try_for_each(|item| {
            let item = items.follow(item)?;
            files.get(item.usize(0)?)?;
            self.require_item(group, &group_file, item)
        })
    }
}

/// Where the main part and the wave data of a group's item are.
fn item_ranges(group: Record<'_>, item: Record<'_>) -> Result<[Range<u64>; 2]> {
    let range = |area_field, item_field| -> Result<_> {
        let start = u64::from(group.u32(area_field)?) + u64::from(item.u32(item_field)?);
        Ok(start..start + u64::from(item.u32(item_field + 4)?))
    };
    Ok([range(MAIN_AREA, 0x04)?, range(WAVE_AREA, 0x0C)?])
}

/// Where the later of a group's two areas ends.
fn group_end(group: Record<'_>) -> Result<u64> {
    let end =
        |area| -> Result<_> { Ok(u64::from(group.u32(area)?) + u64::from(group.u32(area + 4)?)) };
    Ok(end(MAIN_AREA)?.max(end(WAVE_AREA)?))
}

pub(super) fn external_path(record: Record<'_>, field: usize) -> Result<Option<String>> {
    let path = record.optional(field)?.map(Record::text).transpose()?;
    Ok(path.filter(|path| !path.is_empty()))
}

pub(super) fn group_items(group: Record<'_>) -> Result<Table<'_>> {
    match group.optional(0x20)? {
        Some(items) => items.references("group item"),
        None => group.reference_array(0, "group item"),
    }
}

/// Recently parsed files, kept because many sounds share each one.
struct Cache<T>(Mutex<HashMap<usize, Arc<T>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Cache<T> {
    /// Kept small, because each entry may hold a file descriptor.
    const CAPACITY: usize = 64;

    fn get(&self, file: usize, parse: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut files = self.0.lock();
        if let Some(parsed) = files.get(&file) {
            return Ok(Arc::clone(parsed));
        }
        if files.len() == Self::CAPACITY {
            files.clear();
        }
        Ok(Arc::clone(files.entry(file).or_insert(Arc::new(parse()?))))
    }
}
