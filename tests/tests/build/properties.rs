//! What holds for any bank and any sources.

use fsbplay_build::{Builder, Fit, Gain, Startpoints, Time};
use fsbplay_engine::{Codec, OpenOptions};
use fsbplay_tests::fsb::{
    Channels, Cipher, DirectoryPadding, Entry, Fsb, PcmForm, Placement, Version, flag, mode,
};
use fsbplay_tests::mpeg::Encoder;
use fsbplay_tests::{scratch, signal};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{RATE, bytes, decoded, error_db, options, write_sources};

const KEY: &[u8] = b"a key";

#[derive(Debug, Clone)]
struct OldBank {
    /// Each track's codec, channels and length, and whether it is a duplicate.
    tracks: Vec<(Codec, usize, usize, bool)>,
    version: Version,
    placement: Placement,
    padding: DirectoryPadding,
    flags: u32,
    cipher: Option<Cipher>,
}

fn old_banks() -> impl Strategy<Value = OldBank> {
    let codec = select(&[Codec::Mp3, Codec::Ima, Codec::Pcm8, Codec::Pcm16, Codec::PcmFloat]);
    let track = (codec, select(&[1, 2, 6]), 700..3000usize, prop::bool::weighted(0.25));
    (
        prop::collection::vec(track, 1..5),
        select(&[Version::Fsb30, Version::Fsb31, Version::Fsb4]),
        select(&[Placement::Aligned, Placement::Packed]),
        select(&[DirectoryPadding::Counted, DirectoryPadding::None]),
        select(&[0, flag::MPEG_PADDED_2, flag::MPEG_PADDED_4, flag::BIG_ENDIAN_PCM]),
        select(&[None, Some(Cipher::ReverseThenXor), Some(Cipher::XorThenReverse)]),
    )
        .prop_map(|(tracks, version, placement, padding, flags, cipher)| OldBank {
            tracks,
            version,
            placement,
            padding,
            flags,
            cipher,
        })
}

impl OldBank {
    fn entry(&self, index: usize) -> Entry {
        let (codec, channels, frames, is_duplicate) = self.tracks[index];
        if is_duplicate && index > 0 {
            return self.entry(index - 1).duplicate();
        }
        let pcm = signal::noise(RATE, channels, frames, index as u64);
        let is_big = self.flags == flag::BIG_ENDIAN_PCM;
        let of_form = |form| Entry::pcm(&pcm, form, Channels::Interleaved);
        let padding = match self.flags {
            _ if channels > 2 => 16,
            flag::MPEG_PADDED_2 => 2,
            flag::MPEG_PADDED_4 => 4,
            _ => 1,
        };
        let entry = match codec {
            Codec::Mp3 => Entry::mpeg_padded(&Encoder::mp3(128).encode_pairs(&pcm), padding),
            Codec::Ima => Entry::ima(&pcm),
            Codec::Pcm8 => of_form(PcmForm::U8),
            Codec::Pcm16 => of_form(if is_big { PcmForm::S16Be } else { PcmForm::S16 }),
            _ => of_form(if is_big { PcmForm::F32Be } else { PcmForm::F32 }),
        };
        entry.named(format!("track {index}")).with(|it| (it.volume, it.pan) = (200, index as u16))
    }

    /// A file whose lengths fit both placements counts as packed in FSB3, and as aligned in FSB4.
    fn is_packed(&self) -> bool {
        let owners = (0..self.tracks.len()).filter(|&index| index == 0 || !self.tracks[index].3);
        let lengths = Vec::from_iter(owners.map(|index| self.entry(index).data.len()));
        let fits_packed = word(&self.file(), 0x0C) as usize == lengths.iter().sum::<usize>();
        let fits_aligned = lengths.iter().rev().skip(1).all(|length| length % 32 == 0);
        fits_packed && !(fits_aligned && self.version == Version::Fsb4)
    }

    fn file(&self) -> Vec<u8> {
        let bank = Fsb::new((0..self.tracks.len()).map(|index| self.entry(index)));
        let bank = bank.with_version(self.version).with_placement(self.placement);
        bank.with_directory_padding(self.padding).with_flags(self.flags).bytes()
    }

    fn encrypted(&self, plain: &[u8]) -> Vec<u8> {
        self.cipher.map_or(plain.into(), |cipher| cipher.encrypt(plain, KEY))
    }

    fn decrypted(&self, file: &[u8]) -> Vec<u8> {
        let decrypt = |(&byte, &key): (&u8, &u8)| match self.cipher {
            None => byte,
            Some(Cipher::ReverseThenXor) => byte.reverse_bits() ^ key,
            Some(Cipher::XorThenReverse) => (byte ^ key).reverse_bits(),
        };
        file.iter().zip(KEY.iter().cycle()).map(decrypt).collect()
    }

    /// Each track's record and data in a plain `file` of this kind.
    fn split<'a>(&self, file: &'a [u8]) -> Vec<(Vec<u8>, &'a [u8])> {
        let mut entry = if self.version == Version::Fsb4 { 48 } else { 24 };
        let (data, mut own) = (&file[entry + word(file, 8) as usize..], 0..0_usize);
        assert_eq!(data.len(), word(file, 0x0C) as usize);
        let alignment = if self.is_packed() { 1 } else { 32 };
        let next = |_| {
            let record = &file[entry..][..word(file, entry) as usize & 0xFFFF];
            entry += record.len();
            if word(record, 0x30) & mode::DUPLICATE == 0 {
                let start = own.end.next_multiple_of(alignment);
                own = start..start + word(record, 0x24) as usize;
            }
            (record.to_vec(), &data[own.clone()])
        };
        (0..word(file, 4)).map(next).collect()
    }
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn replacing_leaves_every_other_entry_and_its_audio(
        old in old_banks(),
        track: Index,
        frames in 2000..6000usize,
        startpoints in 0..3u64,
    ) {
        let (track, plain) = (track.index(old.tracks.len()), old.file());
        let bank = OpenOptions::new().key(KEY).open_bytes(old.encrypted(&plain)).unwrap();
        let (was, folder) = (bank.info(track).unwrap(), scratch());
        let hertz = &[300.0, 410.0, 520.0, 630.0, 740.0, 850.0][..was.audio.unwrap().channels];
        let source = signal::tones(RATE, frames, 0.3, hertz);
        let paths = write_sources(&folder, std::slice::from_ref(&source));
        let startpoints = Startpoints::At((0..startpoints).map(Time::Samples).collect());
        let builder = Builder::new(options(|it| it.startpoints = Some(startpoints)));
        let built = builder.replace(&bank, track, &paths).unwrap();

        let new = old.decrypted(&bytes(&built));
        prop_assert_eq!([&new[..8], &new[0x10..0x18]], [&plain[..8], &plain[0x10..0x18]]);
        let (mut before, mut after) = (old.split(&plain), old.split(&new));
        if let Some((record, _)) = before.get_mut(track + 1) {
            // A duplicate of the replaced track becomes the owner of its data.
            record[0x31] &= !(mode::DUPLICATE >> 8) as u8;
        }
        let ((old_record, _), (new_record, _)) = (before.remove(track), after.remove(track));
        prop_assert!(before == after);
        for other in (0..bank.len()).filter(|&other| other != track) {
            prop_assert_eq!(decoded(&built.bank, other), decoded(&bank, other));
        }

        // The name, and all from the rate on.
        prop_assert_eq!(&new_record[2..0x20], &old_record[2..0x20]);
        prop_assert_eq!(&new_record[0x34..old_record.len()], &old_record[0x34..]);
        let codec = built.bank.info(track).unwrap().audio.unwrap().codec;
        prop_assert_eq!(codec, was.audio.unwrap().codec);
        prop_assert_eq!(built.sounds[0].bitrate, (codec == Codec::Mp3).then_some(128));
        let first = built.sounds[0].timeline.first_sample as usize;
        let error = error_db(&decoded(&built.bank, track).cut(first..first + frames), &source);
        prop_assert!(error < -25.0, "{} dB", error);
    }
}

#[test]
fn a_bank_with_one_tracks_data_takes_the_placement_of_its_version() {
    for (version, is_packed) in [(Version::Fsb30, true), (Version::Fsb4, false)] {
        let tracks = [false, true, true].map(|is_duplicate| (Codec::Pcm8, 1, 701, is_duplicate));
        let (placement, padding) = (Placement::Packed, DirectoryPadding::Counted);
        let old =
            OldBank { tracks: tracks.into(), version, placement, padding, flags: 0, cipher: None };
        let (bank, folder) = (OpenOptions::new().open_bytes(old.file()).unwrap(), scratch());
        let paths = write_sources(&folder, &[signal::tones(RATE, 2000, 0.3, &[300.0])]);
        let built = Builder::new(options(|_| {})).replace(&bank, 1, &paths).unwrap();
        assert_eq!(old.is_packed(), is_packed);
        assert_eq!(old.split(&bytes(&built))[2].1, old.entry(0).data);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(4))]

    /// The first stem is longer than the segments that the threads share out.
    #[test]
    fn the_bytes_are_the_same_on_any_number_of_cores(
        seed: u64,
        stems in 1..=2usize,
        rate in select(&[44_100, 48_000]),
        codec in select(&[Codec::Mp3, Codec::Mp3, Codec::Ima]),
        fit in select(&[Fit::Stretch, Fit::Exact]),
        threads in 2..9usize,
    ) {
        let folder = scratch();
        let stem = |n| signal::music(rate, 2, if n == 0 { 500_000 } else { 30_000 }, seed ^ n as u64);
        let paths = write_sources(&folder, &Vec::from_iter((0..stems).map(stem)));
        let options = options(|it| (it.codec, it.fit, it.gain) = (Some(codec), Some(fit), Gain::Auto));
        let [alone, together] = [1, threads].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| bytes(&Builder::new(options.clone()).song(&paths, "").unwrap()))
        });
        prop_assert!(alone == together);
    }
}
