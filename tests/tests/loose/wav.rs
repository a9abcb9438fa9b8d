//! WAV files as careless writers leave them, and those that cannot be played.

use fsbplay_engine::{Bank, Warning};
use fsbplay_tests::loose::{chunk, ffmpeg, sampler, sndfile};

use crate::rig::{decoded, music, open, refusal, warnings};

/// A plain file's own header, its format chunk and its data chunk.
fn parts(wav: &[u8]) -> [&[u8]; 3] {
    [&wav[..12], &wav[12..36], &wav[36..]]
}

fn patched(file: &[u8], at: usize, bytes: &[u8]) -> Vec<u8> {
    [&file[..at], bytes, &file[at + bytes.len()..]].concat()
}

#[test]
fn a_careless_header_changes_nothing() {
    let pcm = music(2, 1000);
    let wav = pcm.to_wav();
    let [riff, format, data] = parts(&wav);
    let odd = chunk(b"junk", b"odd");
    let with_size = |size: u32| patched(&wav, 40, &size.to_le_bytes());
    for (what, file) in [
        ("odd chunks", [riff, &odd, format, &odd, data, &odd].concat()),
        ("no padding", [riff, &odd[..11], format, &odd[..11], data].concat()),
        ("the format last", [riff, data, format].concat()),
        ("no RIFF size", patched(&wav, 4, &[0; 4])),
        ("a data size of 0", with_size(0)),
        ("the size that SoX pipes", with_size(0x7FFF_F000)),
        ("the size that LAME pipes", with_size(0x7FFF_FFFF)),
        ("a block of one channel", patched(&wav, 32, &[2, 0])),
        ("12 bits in 16", patched(&wav, 34, &[12, 0])),
        ("zeros behind it", [&wav[..], &[0; 999]].concat()),
        ("an ID3v1 tag behind it", [&wav[..], b"TAG", &[b'x'; 125]].concat()),
        ("an ID3v2 tag before it", [b"ID3\x03\0\0\0\0\0\x02\0\0", &wav[..]].concat()),
    ] {
        assert!(decoded(&file) == pcm.to_f32(), "{what}");
        assert_eq!(warnings(&open(&file)), [], "{what}");
    }
}

#[test]
fn an_empty_data_chunk_does_not_swallow_the_next() {
    let file = [music(2, 0).to_wav(), chunk(b"junk", &[1; 400])].concat();
    assert_eq!(open(&file).samples(), Some(0));
}

#[test]
fn a_cut_in_the_marks_behind_the_audio_is_a_cut() {
    let file = [music(2, 1000).to_wav(), sampler(0, 1, 500)].concat();
    let sound = open(&file[..file.len() - 20]);
    assert!(matches!(warnings(&sound)[..], [Warning::Truncated { missing_bytes: 20, .. }]));
    assert_eq!(sound.samples(), Some(1000));
}

#[test]
fn a_loop_of_all_an_adpcm_file_leaves_out_the_padding_of_its_last_block() {
    let mut file = sndfile("-ima-adpcm", "wav", &music(1, 5000));
    let fact = file.windows(4).position(|tag| tag == b"fact").unwrap();
    file = patched(&file, fact + 8, &5000u32.to_le_bytes());
    let sound = open(&file);
    assert!(sound.samples() > Some(5000));
    assert_eq!(sound.loop_points().unwrap().end, 4999);
}

#[test]
fn what_cannot_be_played_is_refused_by_name() {
    let pcm = music(1, 1000);
    let wav = pcm.to_wav();
    let [riff, format, data] = parts(&wav);
    let ima = sndfile("-ima-adpcm", "wav", &pcm);
    for (file, words) in [
        ([riff, format].concat(), "no data chunk"),
        ([riff, data].concat(), "no format chunk"),
        (patched(&wav, 22, &[0, 0]), "channels is 0"),
        (patched(&wav, 22, &[33, 0]), "1 to 32"),
        (patched(&wav, 24, &[99, 0, 0, 0]), "rate is 99"),
        (patched(&ima, 32, &[4, 0]), "block of 4 bytes"),
        (sndfile("-gsm610", "wav", &pcm), "codec 0x0031"),
        (sndfile("-gsm610", "aifc", &pcm), "\"GSM \""),
        (sndfile("", "caf", &pcm), "CAF"),
        (sndfile("", "w64", &pcm), "Wave64"),
        (ffmpeg("", "m4a", &pcm), "M4A"),
        (wav[..44].to_vec(), "cut off before its first sample"),
    ] {
        assert!(refusal(&file).contains(words), "{:?} lacks {words:?}", refusal(&file));
    }
    assert!(Bank::from_bytes(wav).unwrap().sound(1).is_err());
}
