//! Any mixture of mendable mistakes.

use fsbplay_engine::check::{Level, Profile, Rule};
use fsbplay_tests::fsb::{DirectoryPadding, Entry, Fsb, Placement, Version, mode};
use fsbplay_tests::song;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{decoded, repaired};

#[derive(Debug, Clone)]
struct Mistakes {
    stems: usize,
    padding: usize,
    tag_bytes: Option<usize>,
    length_times: u32,
    has_info_frames: bool,
    has_wrong_rate: bool,
    has_wrong_bit: bool,
    has_duplicate: bool,
    loop_points: Option<(u32, u32)>,
}

fn mistakes() -> impl Strategy<Value = Mistakes> {
    let tag = proptest::option::of(10..700usize);
    let loop_points = proptest::option::of((0..60_000u32, 0..200_000u32));
    (1..=3usize, select(&[1, 2, 4, 16]), tag, select(&[1, 1, 3]), any::<[bool; 4]>(), loop_points)
        .prop_map(|(stems, padding, tag_bytes, length_times, flags, loop_points)| {
            let [has_info_frames, has_wrong_rate, has_wrong_bit, has_duplicate] = flags;
            Mistakes {
                stems,
                padding,
                tag_bytes,
                length_times,
                has_info_frames,
                has_wrong_rate,
                has_wrong_bit,
                has_duplicate,
                loop_points,
            }
        })
}

impl Mistakes {
    fn entries(&self, has_startpoints: bool) -> Vec<Entry> {
        let mut streams = song::streams(self.stems);
        if self.has_info_frames {
            streams = streams.into_iter().map(song::with_info_frame).collect();
        }
        let mut entry = Entry::mpeg_padded(&streams, self.padding);
        if has_startpoints {
            entry = entry.with_startpoints(&song::STARTPOINTS);
        }
        if let Some(bytes) = self.tag_bytes {
            entry = entry.with_tag(bytes);
        }
        entry.samples *= self.length_times;
        (entry.loop_start, entry.loop_end) = self.loop_points.unwrap_or((0, entry.samples - 1));
        entry.rate = if self.has_wrong_rate { 48_000 } else { entry.rate };
        entry.mode ^= if self.has_wrong_bit { mode::STARTPOINTS } else { 0 };
        let duplicate = self.has_duplicate.then(|| entry.duplicate());
        [entry].into_iter().chain(duplicate).collect()
    }
}

/// Requires every frame of the song's first `stems`, byte for byte and in order. Returns the rest.
/// Frames that `have_one_size` must all have the padding bit.
fn after_frames(mut file: &[u8], stems: usize, have_one_size: bool) -> &[u8] {
    let mut streams = song::streams(stems);
    let frames = streams.iter_mut().flat_map(|stream| &mut stream.frames);
    for frame in frames.filter(|_| have_one_size) {
        frame[2] |= 2;
        frame.resize(523, 0);
    }
    for row in 0..streams[0].frames.len() {
        for frame in streams.iter().map(|stream| &stream.frames[row]) {
            let at =
                (0..file.len()).find(|&at| file[at..].starts_with(frame)).expect("a frame is lost");
            file = &file[at + frame.len()..];
        }
    }
    file
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_repair_is_complete_final_and_keeps_every_frame(
        tracks in proptest::collection::vec(mistakes(), 1..=2),
        flags in select(&[0, 0x20, 0x40, 0x60]),
        version in select(&[Version::Fsb4, Version::Fsb4, Version::Fsb31, Version::Fsb30]),
        placement in select(&[Placement::Aligned, Placement::Packed]),
        directory_padding in select(&[DirectoryPadding::Counted, DirectoryPadding::Uncounted, DirectoryPadding::None]),
        profile in select(&[Profile::Fmod, Profile::LittleBigPlanet]),
    ) {
        let entries = tracks.iter().enumerate().flat_map(|(index, it)| it.entries(index == 0)).collect();
        let file = Fsb { version, flags, placement, directory_padding, entries }.bytes();
        let repair = repaired(&file, Some(profile));
        for finding in &repair.remaining {
            let is_own = finding.level == Level::Error && finding.rule.id() != "layer-length";
            prop_assert!(!finding.mendable && !is_own, "{finding:?}");
        }
        prop_assert!(repaired(&repair.bytes, Some(profile)).bytes == repair.bytes);

        let (mut rest, mut index) = (&repair.bytes[..], 0);
        for track in &tracks {
            let is_resized = repair.changes.iter().any(|it| (it.rule, it.track) == (Rule::FmodLoop, Some(index)));
            rest = after_frames(rest, track.stems, is_resized);
            let faultless = decoded(&Entry::mpeg(&song::streams(track.stems)).bank(), 0);
            for _ in 0..=usize::from(track.has_duplicate) {
                prop_assert!(decoded(&repair.bytes, index) == faultless, "track {index}");
                index += 1;
            }
        }
    }
}
