//! Small valid inputs for a fuzzer to start from.

use super::KEY;
use crate::fsb::{
    Channels, Cipher, DirectoryPadding, Entry, Fsb, PcmForm, Placement, Version, flag, mode,
};
use crate::mpeg::Encoder;
use crate::wii::{self, Archive, Coding, Detail, File, Instrument, Sound, Wave, WaveEntry};
use crate::{Pcm, fsb5, loose, signal};

const SONG: &str = "FE 0003  88 01 @other  C7 00  top: A0 81 0000 0001  A3 C1 40 0010  D4 03  3C 7F 05  80 02  FC \
    8A @call  F0 81 00 0001  F0 92 00 0009  A2 FF  89 @top  call: C9 30  CF 08  40 60 00  FD \
    other: CA 40  D8 20  C8 01  30 7F 04  A1 80 00  FF";

/// The inputs for the target called `name`.
pub fn seeds(name: &str) -> Vec<Vec<u8>> {
    match name {
        "fsb" => banks(),
        "fsb5" => fsb5::every_form(),
        "vorbis" => vorbis_tracks(),
        "mpeg" => super::mpeg::seeds(),
        "wii" => wii_files(),
        "loose" => loose_files(),
        "check" => [banks(), fsb5::every_form(), wii_files()].concat(),
        // The commands stand between the file's headers and its labels.
        "sequence" => vec![wii::rseq(SONG)[0x2C..].to_vec()],
        "source_wav" => vec![source().to_wav(), source().pick(&[0, 0]).to_wav()],
        _ => (0..200).map(|seed| signal::noise(8_000, 1, 200, seed).to_le_bytes()).collect(),
    }
}

pub(super) fn source() -> Pcm {
    signal::music(8_000, 1, 3_000, 1)
}

pub(super) fn every_codec() -> Fsb {
    let music = |channels, frames| signal::music(44_100, channels, frames, 1);
    let entries = [
        Entry::mpeg(&Encoder::mp3(32).encode_pairs(&music(6, 5_000))),
        Entry::mpeg(&[Encoder::mp3(16).crc().encode(&signal::music(22_050, 1, 3_000, 2))]),
        Entry::mpeg(&[Encoder::mp2(64).encode(&music(2, 2_000))]),
        Entry::pcm(&music(2, 300), PcmForm::F32, Channels::Interleaved),
        Entry::pcm(&music(3, 900), PcmForm::U8, Channels::Interleaved)
            .with_mode(mode::LOOP_PING_PONG),
        Entry::ima_stereo(&music(2, 640)),
        Entry::vag(&music(2, 560), Channels::Interleaved),
        Entry::dsp(&music(2, 560), Channels::Interleaved),
    ];
    Fsb::new(entries.map(|entry| entry.with_loop(100, 289).with_startpoints(&[0, 150])))
}

fn banks() -> Vec<Vec<u8>> {
    let entries = every_codec().entries;
    let stream = Encoder::vbr().info_frame().encode(&signal::music(44_100, 2, 2_500, 3));
    let faulty = Entry::mpeg_padded(&[stream], 4).with_tag(20).with_damaged_frame(2);
    let pair = || Fsb::new(entries[5..7].to_vec());
    let forms = [
        Fsb::new([faulty]).with_directory_padding(DirectoryPadding::Uncounted),
        Fsb::new([entries[0].clone(), entries[0].duplicate()]),
        pair().with_version(Version::Fsb30),
        pair().with_placement(Placement::Packed).with_flags(flag::NOT_INTERLEAVED),
        Fsb::new(vec![Entry::pcm16(&source().cut(..50)); 3]).with_flags(flag::BASIC_HEADERS),
    ];
    let mut files =
        Vec::from_iter(entries.iter().map(Entry::bank).chain(forms.iter().map(Fsb::bytes)));
    files.push(Cipher::ReverseThenXor.encrypt(&pair().bytes(), KEY));
    files
}

fn loose_files() -> Vec<Vec<u8>> {
    let kinds = loose::every_kind(&signal::music(22_050, 2, 1_600, 1));
    kinds.into_iter().map(|(_, file)| file).collect()
}

fn vorbis_tracks() -> Vec<Vec<u8>> {
    let of = |(rate, channels): (u32, u8)| {
        let stream = fsb5::vorbis::Stream::encode(&signal::music(rate, channels.into(), 6_000, 1));
        [&stream.setup_crc.to_le_bytes()[..], &[channels - 1], &stream.track().data].concat()
    };
    [(32_000, 1), (44_100, 2), (48_000, 2), (48_000, 5)].map(of).into()
}

fn waves() -> [Wave; 3] {
    Coding::ALL.map(|coding| Wave::new(coding, &signal::noise(32_000, 2, 200, 1)).looping(14))
}

/// One sound of each kind.
pub(super) fn archive(minor_version: u8) -> Vec<u8> {
    let files = vec![
        File::inside(wii::rseq(SONG)),
        wii::rbnk(minor_version.min(2), &vec![Instrument::of(2).into(); 2], &waves()),
        wii::rwsd(minor_version.min(3), &[WaveEntry::of(1)], &waves()),
        File::inside(waves()[2].clone().stream().rstm()),
    ];
    let sounds = vec![
        Sound::new("SONG", 0, Detail::SEQUENCE),
        Sound::new("WAVE", 2, Detail::Wave { entry: 0 }),
        Sound::new("STREAM", 3, Detail::STREAM),
    ];
    Archive { banks: vec![1], ..Archive::new(minor_version, sounds, files) }.build()
}

fn wii_files() -> Vec<Vec<u8>> {
    let loose = waves().into_iter().flat_map(|wave| [wave.rwav(), wave.stream().rstm()]);
    (0..=4).map(archive).chain(loose).chain([wii::rwar(&waves()), wii::rseq(SONG)]).collect()
}
