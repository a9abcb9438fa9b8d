//! Checks a stream against the console's requirements, which are stricter than fsbplay's.

use crate::base::text::counted;
use crate::check::finding::{Finding, Rule};
use crate::check::words::duration;
use crate::format::wii::listing::FileInfo;
use crate::format::wii::rstm::WiiStream;

pub(super) fn loop_block(stream: &WiiStream) -> Option<Finding> {
    let (audio, block) = (stream.wave.storage.audio, stream.block_samples);
    let start = audio.loop_points.start;
    let early = start % block;
    if !stream.wave.loops || early == 0 || start >= audio.samples {
        return None;
    }
    let message = format!(
        "the loop of {} starts at sample {start}, {early} samples into a block of {block}",
        stream.name
    );
    let effect = format!(
        "by public notes on the console, it goes back to the block's start, {} too early",
        duration(early as f64, audio.rate)
    );
    let fix =
        format!("move both ends of the loop {} samples later, and encode it again", block - early);
    Some(Finding::warning(Rule::LoopBlock, message).effect(effect).fix(fix))
}

pub(super) fn size(stream: &WiiStream, record: &FileInfo) -> Option<Finding> {
    let (found, recorded) = (stream.file_bytes, record.bytes);
    (record.external.is_some() && found > recorded).then(|| {
        let message =
            format!("{} is {found} bytes, but the archive records {recorded}", stream.name);
        Finding::error(Rule::StreamSize, message)
            .effect("by community notes, the console stops the stream at the recorded size")
            .fix(format!("record at least {found} bytes for file {} in the archive", record.index))
    })
}

pub(super) fn absent_channel(stream: &WiiStream) -> Option<Finding> {
    let message = format!(
        "a track of {} names channel {}, but the stream has {}",
        stream.name,
        stream.absent_channel?,
        counted(stream.wave.storage.audio.channels, "channel")
    );
    let finding = Finding::warning(Rule::StreamTracks, message);
    Some(finding.effect("that part of the track is silent").fix("encode the stream again"))
}

pub(super) fn tracks(stream: &WiiStream, channels: usize, track_mask: u16) -> Option<Finding> {
    let tracks = (u16::BITS - track_mask.leading_zeros()) as usize;
    let has_channels = stream.wave.storage.audio.channels;
    if has_channels >= channels && stream.tracks.len() >= tracks {
        return None;
    }
    let shape = |channels, tracks| {
        format!("{} in {}", counted(channels, "channel"), counted(tracks, "track"))
    };
    let (has, asked) = (shape(has_channels, stream.tracks.len()), shape(channels, tracks.max(1)));
    let message = format!("{} has {has}, but its sound asks for {asked}", stream.name);
    let finding = Finding::warning(Rule::StreamTracks, message);
    let effect = "the layers that the game fades in are silent";
    Some(finding.effect(effect).fix(format!("encode the stream with {asked}")))
}
