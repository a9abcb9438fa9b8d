//! The archive, in each of its five versions.

use super::files::File;
use super::layout::{Body, block_bytes, container, null, record, reference, table, zeros};
use super::names::symbols;

/// What a sound plays of its file.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the fields are those of the format")]
pub enum Detail {
    Sequence { start: usize, bank: usize, track_mask: u16, keeps_priority: bool },
    Stream { channels: u16, track_mask: u16 },
    Wave { entry: usize },
}

impl Detail {
    /// A sequence from its first command, on bank 0, with every track.
    pub const SEQUENCE: Self =
        Self::Sequence { start: 0, bank: 0, track_mask: 0xFFFF, keeps_priority: false };
    /// A stream's first track, in stereo.
    pub const STREAM: Self = Self::Stream { channels: 2, track_mask: 1 };

    /// Its type and its record.
    fn record(self, minor_version: u8) -> (u8, Vec<u8>) {
        match self {
            Self::Sequence { start, bank, track_mask, keeps_priority } => (
                1,
                record![start, bank, 0_u16, track_mask, [64, u8::from(keeps_priority)], zeros(6)],
            ),
            Self::Stream { channels, track_mask } => {
                let channels = if minor_version >= 4 { channels } else { (1 << channels) - 1 };
                (2, record![0, channels, track_mask, 0])
            }
            Self::Wave { entry } => (3, record![entry, 1, 64_u8, zeros(7)]),
        }
    }
}

/// A sound of an archive.
#[derive(Debug, Clone)]
#[expect(missing_docs, reason = "the fields are those of the format")]
pub struct Sound {
    pub name: String,
    pub file: usize,
    pub detail: Detail,
    pub player: usize,
    pub volume: u8,
    pub priority: u8,
    pub pan_mode: u8,
    pub pan_curve: u8,
}

impl Sound {
    /// At full volume, on player 0.
    pub fn new(name: &str, file: usize, detail: Detail) -> Self {
        Self {
            name: name.into(),
            file,
            detail,
            player: 0,
            volume: 127,
            priority: 64,
            pan_mode: 0,
            pan_curve: 0,
        }
    }

    fn put(&self, string: usize, minor_version: u8, body: &mut Body) -> Vec<u8> {
        let (kind, detail) = self.detail.record(minor_version);
        let spatial = body.link(&record![8, [1_u8, 128, 0, 0], 0]);
        let common = record![string, self.file, self.player, spatial, self.volume, self.priority];
        if minor_version == 0 {
            return reference(kind, body.put(&record![common, zeros(6), detail]));
        }
        let detail = reference(kind, body.put(&detail));
        body.link(&record![
            common,
            [kind, 0],
            detail,
            zeros(8),
            [self.pan_mode, self.pan_curve, 0, 0]
        ])
    }
}

/// An archive whose files are in one named group, which is followed by the usual empty one.
#[derive(Debug, Clone)]
pub struct Archive {
    /// 0 to 4.
    pub minor_version: u8,
    /// Their names must differ.
    pub sounds: Vec<Sound>,
    /// The file of each. They are named `BANK_0` and so on.
    pub banks: Vec<usize>,
    /// The limit of each. They are named `PLAYER_0` and so on.
    pub players: Vec<u8>,
    /// Those inside are stored last first, since a real group's order is not theirs either.
    pub files: Vec<File>,
    /// Where the group is, if outside the archive. [`Self::group`] gives that file.
    pub group_path: Option<String>,
    /// Whether it has strings and trees.
    pub has_names: bool,
}

impl Archive {
    /// With one player, which has room for 32 sounds.
    pub fn new(minor_version: u8, sounds: Vec<Sound>, files: Vec<File>) -> Self {
        Self {
            minor_version,
            sounds,
            banks: Vec::new(),
            players: vec![32],
            files,
            group_path: None,
            has_names: true,
        }
    }

    /// The `.brsar` file.
    pub fn build(&self) -> Vec<u8> {
        let numbered = |kind, count| Vec::from_iter((0..count).map(|n| format!("{kind}_{n}")));
        let (players, banks) =
            (numbered("PLAYER", self.players.len()), numbered("BANK", self.banks.len()));
        let names = [
            &Vec::from_iter(self.sounds.iter().map(|sound| sound.name.as_str()))[..],
            &Vec::from_iter(players.iter().map(String::as_str)),
            &["GROUP_0"],
            &Vec::from_iter(banks.iter().map(String::as_str)),
        ];
        let symbols = if self.has_names { symbols(names) } else { zeros(20) };
        let (start, files) = match self.group_path {
            Some(_) => (0, zeros(24)),
            None => {
                let start = 0x40 + block_bytes(&symbols) + block_bytes(&self.info(0)) + 0x20;
                (start, [zeros(24), self.group()].concat())
            }
        };
        let blocks = [("SYMB", &symbols[..]), ("INFO", &self.info(start)), ("FILE", &files)];
        container("RSAR", self.minor_version, &blocks)
    }

    /// The group's main area, then its wave area.
    pub fn group(&self) -> Vec<u8> {
        self.areas().0.concat()
    }

    /// The two areas, and the group's items.
    fn areas(&self) -> ([Vec<u8>; 2], Vec<Vec<u8>>) {
        let (mut mains, mut wave_data, mut items) = (Body::new(0), Body::new(0), Vec::new());
        for (id, file) in self.files.iter().enumerate().rev() {
            if let File::Inside { main, waves } = file {
                items.push(record![
                    id,
                    mains.put(main),
                    main.len(),
                    wave_data.put(waves),
                    waves.len(),
                    0
                ]);
            }
        }
        ([mains.finish(&[]), wave_data.finish(&[])], items)
    }

    fn info(&self, group_start: usize) -> Vec<u8> {
        let mut body = Body::new(0x30);
        let mut strings = (0..).map(|string| if self.has_names { string } else { usize::MAX });
        let sounds = self.sounds.iter().zip(&mut strings);
        let sounds = sounds
            .map(|(sound, string)| sound.put(string, self.minor_version, &mut body))
            .collect();
        let sounds = body.link(&table(sounds));
        let players = body.link_all(
            self.players
                .iter()
                .zip(&mut strings)
                .map(|(limit, string)| record![string, limit, zeros(11)]),
        );

        let ([mains, wave_data], items) = self.areas();
        let mut items_left = items.len();
        let path = self.group_path.as_ref().map_or(null(), |path| link_text(path, &mut body));
        let areas = [group_start, mains.len(), group_start + mains.len(), wave_data.len()];
        let group = record![strings.next().unwrap(), -1, path, areas, body.link_all(items)];
        let last_group = record![[-1; 2], zeros(24), body.link_all([])];
        let groups = body.link_all([group, last_group]);
        let banks = body.link_all(
            self.banks.iter().zip(strings).map(|(file, string)| record![string, file, 0]),
        );

        let files = Vec::from_iter(self.files.iter().map(|file| match file {
            File::Inside { main, waves } => {
                items_left -= 1;
                record![
                    main.len(),
                    waves.len(),
                    -1,
                    null(),
                    body.link_all([record![0, items_left]])
                ]
            }
            File::Outside { path, bytes } => {
                record![bytes, 0, -1, link_text(path, &mut body), body.link_all([])]
            }
        }));
        let files = body.link_all(files);
        let limits = body.link(&record![[1_u16, 2, 3, 4, 5, 6, 7]]);
        body.finish(&record![sounds, banks, players, files, groups, limits])
    }
}

fn link_text(text: &str, body: &mut Body) -> Vec<u8> {
    body.link(&record![text.as_bytes(), 0_u8])
}
