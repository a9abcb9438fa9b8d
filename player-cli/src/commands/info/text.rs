//! A bank's contents, for people.

use std::io::{self, Write};
use std::path::Path;

use fsbplay_engine::wii::ArchiveInfo;
use fsbplay_engine::{Audio, Bank, Printable, Timestamp, counted};

use crate::base::failure::shown;
use crate::base::table::Table;
use crate::base::words::of_track;
use crate::commands::info::{ListedTrack, Listing};

pub(super) fn write(out: &mut impl Write, file: &Path, listing: &Listing) -> io::Result<()> {
    write_tracks(out, file, &listing.bank, listing.tracks())?;
    let mut labels = Table::new([">offset", "label"]);
    for label in listing.labels.iter().flatten() {
        labels.push([label.offset.to_string(), Printable(&label.name).to_string()]);
    }
    write_table(out, &labels)?;
    listing.archive.as_ref().map_or(Ok(()), |archive| write_archive(out, archive))
}

pub(super) fn write_tracks(
    out: &mut impl Write,
    file: &Path,
    bank: &Bank,
    tracks: impl Iterator<Item = ListedTrack>,
) -> io::Result<()> {
    writeln!(out, "{}: {}, {}", shown(file), bank.format(), counted(bank.len(), "track"))?;
    let mut table = Table::new([
        ">track", "name", "type", "codec", ">ch", ">rate", ">length", ">samples", "loop",
    ]);
    let mut startpoints = Table::new([">track", ">startpoint", ">time", ">sample", "name"]);
    let mut problems = Table::new(["will not play"]);
    for track in tracks {
        let index = track.index;
        table.push(track_row(&track));
        if let Some(problem) = &track.problem {
            problems.push([of_track(index, problem)]);
        }
        let Some(info) = &track.info else { continue };
        for (number, point) in info.startpoints.iter().enumerate() {
            let time = info.audio.map(|audio| Timestamp::new(point.sample, audio.rate).to_string());
            startpoints.push([
                index.to_string(),
                number.to_string(),
                time.unwrap_or_default(),
                point.sample.to_string(),
                Printable(&point.name).to_string(),
            ]);
        }
    }
    write_table(out, &table)?;
    write_table(out, &startpoints)?;
    write_table(out, &problems)
}

fn track_row(track: &ListedTrack) -> [String; 9] {
    let audio = track.info.as_ref().and_then(|info| info.audio);
    let cell = |of: fn(Audio) -> String| audio.map(of).unwrap_or_default();
    let timed =
        |of: fn(Audio) -> String| audio.filter(|audio| audio.rate > 0).map(of).unwrap_or_default();
    let mut loop_points =
        cell(|audio| format!("{}..{}", audio.loop_points.start, audio.loop_points.end));
    if let Some(mode) = track.loop_mode() {
        loop_points = format!("{loop_points} {mode}").trim_start().into();
    }
    [
        track.index.to_string(),
        Printable(&track.name).to_string(),
        track.kind().unwrap_or_default().into(),
        cell(|audio| audio.codec.to_string()),
        cell(|audio| audio.channels.to_string()),
        timed(|audio| audio.rate.to_string()),
        timed(|audio| Timestamp::new(audio.samples, audio.rate).to_string()),
        cell(|audio| audio.samples.to_string()),
        loop_points,
    ]
}

fn write_archive(out: &mut impl Write, archive: &ArchiveInfo) -> io::Result<()> {
    let safe = |name: &str| Printable(name).to_string();
    let mut banks = Table::new([">bank", "name", ">file"]);
    for bank in &archive.banks {
        banks.push([bank.index.to_string(), safe(&bank.name), bank.file.to_string()]);
    }
    let mut players = Table::new([">player", "name", ">sounds at once"]);
    for player in &archive.players {
        players.push([player.index.to_string(), safe(&player.name), player.limit.to_string()]);
    }
    let mut groups = Table::new([">group", "name", ">files", ">bytes", "external file"]);
    for group in &archive.groups {
        groups.push([
            group.index.to_string(),
            safe(&group.name),
            group.files.to_string(),
            group.bytes.to_string(),
            group.external.as_ref().map(|external| safe(&external.path)).unwrap_or_default(),
        ]);
    }
    write_table(out, &banks)?;
    write_table(out, &players)?;
    write_table(out, &groups)
}

fn write_table<const N: usize>(out: &mut impl Write, table: &Table<N>) -> io::Result<()> {
    if table.is_empty() { Ok(()) } else { write!(out, "\n{table}") }
}
