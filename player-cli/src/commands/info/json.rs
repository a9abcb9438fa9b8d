//! A bank's contents, for scripts. Numbers are as the bank stores them.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use fsbplay_engine::wii::{self, ArchiveInfo};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::args::play::layout_name;
use crate::base::failure::Outcome;
use crate::base::json::write_line;
use crate::commands::info::{ListedTrack, Listing};

#[derive(Serialize)]
struct ListingJson<'a> {
    format: &'static str,
    tracks: TracksJson<'a>,
    #[serde(flatten)]
    archive: Option<Value>,
}

impl<'a> From<&'a Listing> for ListingJson<'a> {
    fn from(listing: &'a Listing) -> Self {
        let (format, archive) = (listing.bank.format().name(), listing.archive.as_ref());
        Self { format, tracks: TracksJson(listing), archive: archive.map(tables) }
    }
}

/// Reads each track only when it is serialised.
struct TracksJson<'a>(&'a Listing);

impl Serialize for TracksJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let label = |it: &wii::Label| LabelJson { name: it.name.clone(), offset: it.offset };
        let labels = || self.0.labels.as_ref().map(|labels| labels.iter().map(label).collect());
        serializer
            .collect_seq(self.0.tracks().map(|it| TrackJson { labels: labels(), ..it.into() }))
    }
}

#[derive(Serialize)]
struct TrackJson {
    index: usize,
    name: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    codec: Option<&'static str>,
    channels: Option<usize>,
    rate: Option<u32>,
    samples: Option<u64>,
    #[serde(rename = "loop")]
    loop_points: Option<LoopJson>,
    startpoints: Vec<StartpointJson>,
    loop_mode: Option<&'static str>,
    layout: Option<&'static str>,
    volume: Option<f32>,
    pan: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<Vec<LabelJson>>,
}

#[derive(Serialize)]
struct LabelJson {
    name: String,
    offset: usize,
}

#[derive(Serialize)]
struct LoopJson {
    start: u64,
    end: u64,
}

#[derive(Serialize)]
struct StartpointJson {
    index: usize,
    sample: u64,
    name: String,
}

impl From<ListedTrack> for TrackJson {
    fn from(track: ListedTrack) -> Self {
        let info = track.info.as_ref();
        let audio = info.and_then(|info| info.audio);
        Self {
            index: track.index,
            kind: track.kind(),
            codec: audio.map(|audio| audio.codec.name()),
            channels: audio.map(|audio| audio.channels),
            rate: audio.map(|audio| audio.rate),
            samples: audio.map(|audio| audio.samples),
            loop_points: audio.map(|audio| LoopJson {
                start: audio.loop_points.start,
                end: audio.loop_points.end,
            }),
            loop_mode: track.loop_mode(),
            layout: info.map(|info| layout_name(info.layout)),
            volume: info.map(|info| info.volume),
            pan: info.map(|info| info.pan),
            problem: track.problem.map(|problem| problem.to_string()),
            labels: None,
            name: track.name,
            startpoints: (track.info.into_iter().flat_map(|info| info.startpoints).enumerate())
                .map(|(index, point)| StartpointJson {
                    index,
                    sample: point.sample,
                    name: point.name,
                })
                .collect(),
        }
    }
}

pub(super) fn write(out: &mut impl Write, listing: &Listing) -> io::Result<()> {
    write_line(out, &ListingJson::from(listing))
}

/// Writes `{"banks": [...]}` a bank at a time, so that only one file is open.
#[derive(Default)]
pub(super) struct BankListWriter {
    has_begun: bool,
}

#[derive(Serialize)]
struct ListedBankJson<'a> {
    path: Cow<'a, str>,
    /// Why the file could not be listed.
    error: Option<String>,
    #[serde(flatten)]
    contents: Option<ListingJson<'a>>,
}

impl BankListWriter {
    pub(super) fn write(
        &mut self,
        out: &mut impl Write,
        path: &Path,
        listing: &Outcome<Listing>,
    ) -> io::Result<()> {
        let has_begun = std::mem::replace(&mut self.has_begun, true);
        out.write_all(if has_begun { b"," } else { br#"{"banks":["# })?;
        let error = listing.as_ref().err().map(ToString::to_string);
        let contents = listing.as_ref().ok().map(ListingJson::from);
        write_line(out, &ListedBankJson { path: path.to_string_lossy(), error, contents })
    }

    /// Call this after at least one bank.
    pub(super) fn finish(self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "]}}")
    }
}

fn tables(archive: &ArchiveInfo) -> Value {
    let banks = archive
        .banks
        .iter()
        .map(|bank| json!({"index": bank.index, "name": bank.name, "file": bank.file}));
    let players = archive
        .players
        .iter()
        .map(|player| json!({"index": player.index, "name": player.name, "limit": player.limit}));
    let groups = archive.groups.iter().map(|group| {
        json!({"index": group.index, "name": group.name, "files": group.files, "bytes": group.bytes,
            "external": group.external.as_ref().map(|external| &external.path)})
    });
    json!({
        "version": format!("{}.{}", archive.version.0, archive.version.1),
        "banks": Vec::from_iter(banks),
        "players": Vec::from_iter(players),
        "groups": Vec::from_iter(groups),
    })
}
