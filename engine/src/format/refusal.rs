//! Builds the error for a file that the engine cannot open, naming its format where possible.

use crate::base::error::Error;
use crate::base::source::Source;
use crate::codec::mpeg::header::Header;

pub(crate) fn refusal(source: &Source) -> Error {
    let start = match source.read_up_to(0..4096) {
        Ok(bytes) => bytes,
        Err(cause) => return cause.into(),
    };
    let what = match start[..] {
        [] => "the file is empty",
        [b'F', b'S', b'B', version @ b'1'..=b'9', ..] => {
            let version = char::from(version);
            return Error::unsupported(format!(
                "this is an FSB{version} bank, and fsbplay reads only FSB3, FSB4 and FSB5"
            ));
        }
        [b'F', b'E', b'V', b'1', ..] => {
            "it is an FMOD event file; the audio is in the .fsb beside it"
        }
        [_, _, _, _, _, _, _, _, b'W', b'A', b'V', b'E', ..] => "it is a WAV file",
        [b'F', b'O', b'R', b'M', _, _, _, _, b'A', b'I', b'F', ..] => "it is an AIFF file",
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => "it is an MP4 or M4A file; convert it to WAV",
        [b'c', b'a', b'f', b'f', ..] => "it is a CAF file; convert it to WAV",
        [b'r', b'i', b'f', b'f', 0x2E, ..] => "it is a Wave64 file; convert it to WAV or RF64",
        [b'O', b'g', b'g', b'S', ..] => "it is an Ogg file",
        [b'f', b'L', b'a', b'C', ..] => "it is a FLAC file",
        [b'P', b'K', 3, 4, ..] => "it is a ZIP archive",
        _ if Header::is_free_format(&start) => {
            "it is a free-format MP3 file; encode it at a standard bitrate"
        }
        _ if start.starts_with(b"ID3") || begins_with_mpeg_frames(&start) => "it is an MP3 file",
        _ if start.iter().all(|&byte| byte == 0) => {
            "it begins with nothing but zeros, as after a failed copy or download"
        }
        _ if looks_encrypted(&start) => return Error::NeedsKey,
        _ => "it does not begin as one does",
    };
    Error::NotABank { what }
}

fn begins_with_mpeg_frames(bytes: &[u8]) -> bool {
    Header::parse(bytes).is_some_and(|first| {
        bytes.get(first.frame_bytes()..).is_none_or(|rest| Header::parse(rest).is_some())
    })
}

/// Plain binary files begin with many zeros, and text has few control bytes. An encrypted bank
/// begins with neither: its zeros have turned into the key.
fn looks_encrypted(bytes: &[u8]) -> bool {
    let Some(start) = bytes.first_chunk::<96>() else { return false };
    start.iter().filter(|&&byte| byte == 0).count() < 8
        && std::str::from_utf8(start).is_err_and(|error| error.error_len().is_some())
}
