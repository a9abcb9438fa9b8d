//! Ordinary audio files, as other programs write and read them.

use std::ops::Range;
use std::process::Command;

use crc::{Algorithm, CRC_32_CKSUM, Crc};

use crate::program::stdout_of;
use crate::{Pcm, scratch};

/// Runs `script` on `pcm` as `in.wav`, and returns what it writes to `$out`, which has `extension`.
#[track_caller]
pub fn written_by(script: &str, extension: &str, pcm: &Pcm) -> Vec<u8> {
    let (folder, name) = (scratch(), format!("out.{extension}"));
    folder.write("in.wav", pcm.to_wav());
    stdout_of(folder.command("sh").args(["-ec", script]).env("out", &name));
    folder.read(name)
}

/// The file that FFmpeg writes with these `options`.
#[track_caller]
pub fn ffmpeg(options: &str, extension: &str, pcm: &Pcm) -> Vec<u8> {
    written_by(&format!("ffmpeg -v error -i in.wav {options} $out"), extension, pcm)
}

/// What FFmpeg writes to a pipe, where it cannot go back to fill in a length.
#[track_caller]
pub fn ffmpeg_piped(options: &str, pcm: &Pcm) -> Vec<u8> {
    written_by(&format!("ffmpeg -v error -i in.wav {options} - | cat >$out"), "bin", pcm)
}

/// The file that LAME writes with these `options`.
#[track_caller]
pub fn lame(options: &str, pcm: &Pcm) -> Vec<u8> {
    written_by(&format!("lame --quiet {options} in.wav $out"), "mp3", pcm)
}

/// The file that libsndfile writes with these `options`.
#[track_caller]
pub fn sndfile(options: &str, extension: &str, pcm: &Pcm) -> Vec<u8> {
    written_by(&format!("sndfile-convert {options} in.wav $out"), extension, pcm)
}

/// The interleaved samples that FFmpeg decodes from `file`.
#[track_caller]
pub fn decoded_by_ffmpeg(file: &[u8]) -> Vec<f32> {
    let (folder, mut ffmpeg) = (scratch(), Command::new("ffmpeg"));
    ffmpeg.args(["-v", "error", "-i"]).arg(folder.write("in", file)).args(["-f", "f32le", "-"]);
    stdout_of(&mut ffmpeg).as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

/// The 16-bit samples that libsndfile decodes from `file`, with a full scale of 1. This is not for
/// Vorbis or floats, which its converter normalises.
#[track_caller]
pub fn decoded_by_sndfile(file: &[u8]) -> Vec<f32> {
    let folder = scratch();
    folder.write("in", file);
    stdout_of(folder.command("sndfile-convert").args(["-pcm16", "in", "out.wav"]));
    crate::Wav::read(folder.join("out.wav")).floats()
}

/// Where each page of an Ogg file is.
pub fn ogg_pages(file: &[u8]) -> Vec<Range<usize>> {
    let page_at = |start: usize| {
        let count = usize::from(*file.get(start + 26)?);
        let sizes = file.get(start + 27..start + 27 + count)?.iter();
        let end = start + 27 + count + sizes.map(|&size| usize::from(size)).sum::<usize>();
        (file[start..].starts_with(b"OggS") && end <= file.len()).then_some(start..end)
    };
    std::iter::successors(page_at(0), |page| page_at(page.end)).collect()
}

/// Gives each page of an Ogg file its right checksum, so that changed bytes reach the decoder.
pub fn seal_ogg_pages(file: &mut [u8]) {
    const OGG: Crc<u32> = Crc::<u32>::new(&Algorithm { xorout: 0, ..CRC_32_CKSUM });
    for page in ogg_pages(file) {
        let page = &mut file[page];
        page[22..26].fill(0);
        let checksum = OGG.checksum(page);
        page[22..26].copy_from_slice(&checksum.to_le_bytes());
    }
}

/// A RIFF chunk, padded to an even size.
pub fn chunk(tag: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [tag, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

/// A `smpl` chunk with one loop. Kind 0 is forward and 1 ping-pong.
pub fn sampler(kind: u32, start: u32, last: u32) -> Vec<u8> {
    let words = [0, 0, 0, 60, 0, 0, 0, 1, 0, 0, kind, start, last, 0, 0];
    chunk(b"smpl", &words.map(u32::to_le_bytes).concat())
}

/// A `cue ` chunk with these samples, and a list of the labels that are not empty.
pub fn cues(points: &[(u32, &str)]) -> Vec<u8> {
    let (mut table, mut labels) = ((points.len() as u32).to_le_bytes().to_vec(), b"adtl".to_vec());
    for (id, &(sample, label)) in (7u32..).zip(points) {
        let words = [id, 0, u32::from_le_bytes(*b"data"), 0, 0, sample];
        table.extend(words.map(u32::to_le_bytes).concat());
        if !label.is_empty() {
            labels.extend(chunk(b"labl", &[&id.to_le_bytes(), label.as_bytes(), &[0]].concat()));
        }
    }
    [chunk(b"cue ", &table), chunk(b"LIST", &labels)].concat()
}

/// An AIFF's `MARK` chunk, whose ids count from 1, and an `INST` whose sustain loop has this
/// `mode` and runs from the first marker to the second.
pub fn aiff_marks(mode: u16, markers: &[(u32, &str)]) -> Vec<u8> {
    let mut body = (markers.len() as u16).to_be_bytes().to_vec();
    for (id, &(sample, name)) in (1u16..).zip(markers) {
        body.extend([&id.to_be_bytes()[..], &sample.to_be_bytes(), &[name.len() as u8]].concat());
        body.extend(name.as_bytes());
        body.resize(body.len().next_multiple_of(2), 0);
    }
    let instrument = [0x3C00, 0x7F, 0x17F, 0, mode, 1, 2, 0, 0, 0].map(u16::to_be_bytes).concat();
    let size = (body.len() as u32).to_be_bytes();
    [b"MARK", &size[..], &body, b"INST\0\0\0\x14", &instrument].concat()
}

/// `pcm`, which is stereo, with each way of storing it. Where it can be, the loop is 300 to 1499.
pub fn every_kind(pcm: &Pcm) -> Vec<(&'static str, Vec<u8>)> {
    const LOOP_COMMENTS: &str = "-metadata LOOPSTART=300 -metadata LOOPLENGTH=1200";
    let marked = |wav| [wav, sampler(0, 300, 1499), cues(&[(700, "verse")])].concat();
    let marks = aiff_marks(1, &[(300, "in"), (1500, "out"), (700, "verse")]);
    vec![
        ("24-bit WAV", marked(ffmpeg("-c:a pcm_s24le", "wav", pcm))),
        ("RF64", marked(ffmpeg("-c:a pcm_f64le -rf64 always", "wav", pcm))),
        ("IMA WAV", marked(sndfile("-ima-adpcm", "wav", pcm))),
        ("MS ADPCM WAV", marked(sndfile("-ms-adpcm", "wav", pcm))),
        ("AIFF", [ffmpeg("", "aiff", pcm), marks.clone()].concat()),
        ("IMA AIFC", [ffmpeg("-c:a adpcm_ima_qt", "aiff", pcm), marks].concat()),
        ("FLAC", ffmpeg(LOOP_COMMENTS, "flac", pcm)),
        ("piped FLAC", ffmpeg_piped(&format!("{LOOP_COMMENTS} -frame_size 300 -f flac"), pcm)),
        ("Ogg", ffmpeg(&format!("{LOOP_COMMENTS} -q:a 8 -page_duration 30000"), "ogg", pcm)),
        ("MP3", lame("-V2 --tt title", pcm)),
        ("MP3 with no tag", lame("-t -b 128", pcm)),
    ]
}
