//! Ogg files that were cut, joined, multiplexed or damaged.

use fsbplay_engine::Warning;
use fsbplay_tests::loose::{ffmpeg, ogg_pages, seal_ogg_pages, written_by};

use crate::rig::{decoded, music, open, refusal, warnings};

const FRAMES: usize = 60_000;

/// Mono, in pages of a tenth of a second. The first two pages are the headers.
fn short_pages() -> Vec<u8> {
    ffmpeg("-page_duration 100000", "ogg", &music(1, FRAMES))
}

#[test]
fn a_lost_page_is_silent_and_the_rest_keep_their_time() {
    let whole = short_pages();
    let (pages, expected) = (ogg_pages(&whole), decoded(&whole));
    let flipped = |page: usize| {
        let at = pages[page].end - 1;
        [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat()
    };
    let left_out = [&whole[..pages[5].start], &whole[pages[5].end..]].concat();
    for file in [flipped(2), flipped(5), left_out] {
        let heard = decoded(&file);
        assert_eq!(heard.len(), FRAMES);
        let wrong = Vec::from_iter(heard.iter().zip(&expected).filter(|(a, b)| a != b));
        assert!((3000..8000).contains(&wrong.len()), "{} samples are wrong", wrong.len());
        assert!(wrong.iter().all(|&(&sample, _)| sample == 0.0));
        assert!(matches!(warnings(&open(&file))[..], [Warning::DamagedPackets { packets: 1, .. }]));
    }
}

#[test]
fn a_recording_of_a_broadcast_starts_at_its_first_packet() {
    let whole = short_pages();
    let pages = ogg_pages(&whole);
    let late = [&whole[..pages[2].start], &whole[pages[7].start..]].concat();
    let heard = decoded(&late);
    assert!((20_000..45_000).contains(&heard.len()) && decoded(&whole).ends_with(&heard));
    assert_eq!(warnings(&open(&late)), []);
}

#[test]
fn a_first_position_that_is_too_low_cuts_the_start() {
    let mut file = short_pages();
    let whole = decoded(&file);
    for page in ogg_pages(&file).into_iter().skip(2) {
        let granule = file[page.start + 6..].first_chunk_mut().unwrap();
        *granule = (i64::from_le_bytes(*granule) - 77).to_le_bytes();
    }
    seal_ogg_pages(&mut file);
    assert!(decoded(&file) == whole[77..]);
}

#[test]
fn joined_files_play_the_first_with_a_warning() {
    let long = ffmpeg("-q:a 10", "ogg", &music(2, 250_000));
    let short = short_pages();
    for (first, second) in [(&short, &long), (&long, &short), (&long, &long), (&short, &short)] {
        let (sound, end) = (open(&[&first[..], second].concat()), first.len() as u64);
        assert_eq!(sound.samples(), open(first).samples());
        assert!(
            matches!(warnings(&sound)[..], [Warning::ChainedStreams { start, .. }] if start == end)
        );
    }
}

#[test]
fn a_video_and_a_comment_of_several_pages_are_passed_over() {
    let pcm = music(1, FRAMES);
    let video = "ffmpeg -v error -f lavfi -i testsrc=d=2:s=64x64 -i in.wav -c:a libvorbis $out";
    let comment = "-metadata x=$(head -c 100000 /dev/zero | tr '\\0' x)";
    for file in [written_by(video, "ogv", &pcm), ffmpeg(comment, "ogg", &pcm)] {
        assert!(decoded(&file) == decoded(&short_pages()));
        assert_eq!(warnings(&open(&file)), []);
    }
}

#[test]
fn other_codecs_and_broken_headers_are_refused_by_name() {
    let (pcm, whole) = (music(1, 5000), short_pages());
    for (file, words) in [
        (ffmpeg("-c:a libopus", "ogg", &pcm), "Opus"),
        (ffmpeg("-c:a flac", "ogg", &pcm), "FLAC"),
        (whole[..40].to_vec(), "first page"),
        (whole[..1000].to_vec(), "inside its headers"),
        (whole[..ogg_pages(&whole)[2].end - 1].to_vec(), "before its first sample"),
    ] {
        assert!(refusal(&file).contains(words), "{:?} lacks {words:?}", refusal(&file));
    }
}
