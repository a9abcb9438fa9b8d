//! A bank's contents, for scripts. Numbers are as the bank stores them.

use std::io::{self, Write};

use fsbplay_engine::Bank;
use fsbplay_engine::wii::ArchiveInfo;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Listed;
use crate::play::layout_name;

#[derive(Serialize)]
struct Contents<'a> {
    format: &'static str,
    tracks: Tracks<'a>,
    #[serde(flatten)]
    archive: Option<Value>,
}

/// Read one at a time, as they are written.
struct Tracks<'a>(&'a Bank, &'a [usize]);

impl Serialize for Tracks<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|&index| Track::from(Listed::new(self.0, index))))
    }
}

#[derive(Serialize)]
struct Track {
    index: usize,
    name: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    codec: Option<&'static str>,
    channels: Option<usize>,
    rate: Option<u32>,
    samples: Option<u64>,
    #[serde(rename = "loop")]
    loop_points: Option<Loop>,
    startpoints: Vec<Startpoint>,
    loop_mode: Option<&'static str>,
    layout: Option<&'static str>,
    volume: Option<f32>,
    pan: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

#[derive(Serialize)]
struct Loop {
    start: u64,
    end: u64,
}

#[derive(Serialize)]
struct Startpoint {
    index: usize,
    sample: u64,
    name: String,
}

impl From<Listed> for Track {
    fn from(track: Listed) -> Self {
        let info = track.info.as_ref();
        let audio = info.and_then(|info| info.audio);
        Self {
            index: track.index,
            kind: track.kind(),
            codec: audio.map(|audio| audio.codec.name()),
            channels: audio.map(|audio| audio.channels),
            rate: audio.map(|audio| audio.rate),
            samples: audio.map(|audio| audio.samples),
            loop_points: audio
                .map(|audio| Loop { start: audio.loop_points.start, end: audio.loop_points.end }),
            loop_mode: track.loop_mode(),
            layout: info.map(|info| layout_name(info.layout)),
            volume: info.map(|info| info.volume),
            pan: info.map(|info| info.pan),
            problem: track.problem.map(|problem| problem.to_string()),
            name: track.name,
            startpoints: (track.info.into_iter().flat_map(|info| info.startpoints).enumerate())
                .map(|(index, point)| Startpoint { index, sample: point.sample, name: point.name })
                .collect(),
        }
    }
}

pub fn write(
    out: &mut impl Write,
    bank: &Bank,
    tracks: &[usize],
    archive: Option<&ArchiveInfo>,
) -> io::Result<()> {
    let (format, tracks) = (bank.format().name(), Tracks(bank, tracks));
    crate::json::write_line(out, &Contents { format, tracks, archive: archive.map(tables) })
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
