//! WAV files: RIFF, its big-endian twin RIFX, and RF64 and BW64 with their 64-bit sizes.

use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::format::loose::chunks::{ChunkWalker, Endian, Fields};
use crate::format::loose::contents::Contents;
use crate::format::loose::mp3;
use crate::format::loose::wav_format::WavFormat;
use crate::format::loose::wav_marks::WavMarks;

pub(super) fn read(file: &Source) -> Result<Contents> {
    let endian = if file.read_up_to(0..4)? == b"RIFX" { Endian::Big } else { Endian::Little };
    let mut chunks = ChunkWalker::of_file(file, endian, *b"data");
    let (mut format, mut data, mut stated_samples) = (None, None, None);
    let (mut marks, mut missing_marks) = (WavMarks::default(), 0);
    while let Some(chunk) = chunks.next()? {
        let start = || chunk.body.read_up_to(0..16);
        match &chunk.tag {
            b"ds64" => chunks.audio_bytes = Some(Fields(&start()?, endian).u64(8)),
            b"fact" => stated_samples = Some(u64::from(Fields(&start()?, endian).u32(0))),
            b"fmt " if format.is_none() => format = Some(chunk),
            b"data" if data.is_none() => data = Some(chunk),
            _ if marks.take(&chunk, endian)? => missing_marks = chunk.missing_bytes,
            _ => {}
        }
    }
    let lacks = |what| Error::corrupt("the WAV file", format!("it is cut off or has no {what}"));
    let format = WavFormat::read(&format.ok_or_else(|| lacks("format chunk"))?, endian)?;
    let data = data.ok_or_else(|| lacks("data chunk"))?;

    let mut contents = match format.coding {
        Some(coding) => {
            let block_samples = coding.codec.decoder().frame_samples() as u64;
            let storage = coding.storage(format.spec, data.body, data.missing_bytes);
            let samples = storage.audio.samples;
            // Writers disagree on this count, so it is believed only inside the last block.
            let last_block = samples.saturating_sub(block_samples) + 1..samples;
            let unpadded_samples = stated_samples.filter(|stated| last_block.contains(stated));
            Contents { unpadded_samples, ..Contents::new(storage, marks.finish()) }
        }
        None => Contents { marks: marks.finish(), ..mp3::read(&data.body)? },
    };
    let missing = &mut contents.storage.missing_bytes;
    *missing = data.missing_bytes.max(missing_marks).max(*missing);
    Ok(Contents { has_no_speakers: format.channel_mask == Some(0), ..contents })
}
