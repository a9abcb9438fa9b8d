//! Opening a bank, and listing its tracks.

use fsbplay_engine::{Bank, OpenOptions, Printable, TrackInfo, TrackKind};
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Outcome};
use crate::files::{self, HostFile};

/// A bank, and the files that go with it.
#[derive(Deserialize)]
pub struct BankFiles {
    file: HostFile,
    companions: Vec<HostFile>,
    key: Option<Vec<u8>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BankJson {
    format: &'static str,
    track_count: usize,
    game_tracks: Vec<usize>,
}

#[derive(Serialize)]
pub struct TrackJson {
    index: usize,
    name: String,
    /// The codec's name, or `sequence`.
    codec: Option<&'static str>,
    channels: Option<usize>,
    rate: Option<u32>,
    samples: Option<u64>,
    problem: Option<String>,
}

#[derive(Serialize)]
pub struct FoundJson {
    total: usize,
    tracks: Vec<TrackJson>,
}

impl BankFiles {
    pub fn open(self) -> Outcome<Bank> {
        let Self { file, companions: mut all, key } = self;
        let path = file.path.clone();
        all.retain(|other| other.path != path);
        all.push(file);
        let options = key.into_iter().fold(OpenOptions::new(), OpenOptions::key);
        options.open_with(path, move |path| files::open(&all, path)).map_err(Failure::unopened)
    }
}

impl From<&Bank> for BankJson {
    fn from(bank: &Bank) -> Self {
        let game_tracks = if bank.is_empty() { Vec::new() } else { bank.game_tracks() };
        Self { format: bank.format().name(), track_count: bank.len(), game_tracks }
    }
}

impl From<&TrackInfo> for TrackJson {
    fn from(track: &TrackInfo) -> Self {
        let (audio, is_sequence) = (track.audio, track.kind == TrackKind::Sequence);
        Self {
            index: track.index,
            name: Printable(&track.name).to_string(),
            codec: audio.map(|it| it.codec.name()).or(is_sequence.then_some("sequence")),
            channels: audio.map(|it| it.channels),
            rate: audio.map(|it| it.rate),
            samples: audio.map(|it| it.samples),
            problem: track.problem.as_ref().map(ToString::to_string),
        }
    }
}

/// The tracks whose names hold every word of `query`, in any case. Those that have `query` as their
/// index or their whole name come first. It describes up to `limit` of them, after `skip`.
pub fn search(bank: &Bank, query: &str, skip: usize, limit: usize) -> Outcome<FoundJson> {
    let query = query.trim().to_lowercase();
    let (mut exact, mut partial) = (Vec::new(), Vec::new());
    for index in 0..bank.len() {
        let name = bank.name(index)?.to_lowercase();
        if !query.is_empty() && (name == query || query.parse() == Ok(index)) {
            exact.push(index);
        } else if query.split_whitespace().all(|word| name.contains(word)) {
            partial.push(index);
        }
    }
    let page = exact.iter().chain(&partial).skip(skip).take(limit);
    let tracks =
        page.map(|&index| Ok(TrackJson::from(&bank.info(index)?))).collect::<Outcome<_>>()?;
    Ok(FoundJson { total: exact.len() + partial.len(), tracks })
}
