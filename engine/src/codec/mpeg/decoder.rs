//! Decodes one MPEG stream, frame by frame, with whichever decoder suits it.
//!
//! The bit reservoir and the verdict on each frame are the same for both decoders.

use crate::codec::mpeg::Undecodable;
use crate::codec::mpeg::header::{Header, Layer, MAX_FRAME_SAMPLES};
use crate::codec::mpeg::layer3::huffman::Overrun;
use crate::codec::mpeg::layer3::reservoir::{MainData, Reservoir};
use crate::codec::mpeg::layer3::side_info::SideInfo;
use crate::codec::mpeg::layer3::{Layer3, verify};
use crate::codec::mpeg::minimp3::Minimp3;
use crate::dsp::simd::dispatch;

/// Which decoder plays MPEG audio. On what encoders make, the two agree to within one step once
/// rounded to 16 bits. Both clip at full scale, as FMOD does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MpegDecoder {
    /// The engine's own for Layer III at 32, 44.1 and 48 kHz, and minimp3 for Layer II and the
    /// lower rates. The engine's is about three times as fast, and does not round to 16 bits.
    #[default]
    Auto,
    /// minimp3 for every frame.
    Minimp3,
}

/// One frame's left and right samples. A mono frame has only the left.
pub(crate) type FramePcm = [[f32; MAX_FRAME_SAMPLES]; 2];

impl From<Overrun> for Undecodable {
    fn from(_: Overrun) -> Self {
        Self::Damaged
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Work {
    Decode,
    Verify,
}

#[derive(Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "the audio thread changes it, and cannot allocate")]
enum FilterBanks {
    Layer3(Layer3),
    Minimp3(Minimp3),
}

impl FilterBanks {
    /// Those that suit a stream of such frames, with nothing carried over.
    fn silent(choice: MpegDecoder, header: Header) -> Self {
        match (choice, header.layer, header.is_mpeg1()) {
            (MpegDecoder::Auto, Layer::Three, true) => Self::Layer3(Layer3::SILENT),
            _ => Self::Minimp3(Minimp3::new()),
        }
    }

    /// A mono frame does not touch the right channel. What it holds would sound at the next stereo
    /// frame, but not after a seek to there.
    fn silence_right(&mut self) {
        match self {
            Self::Layer3(layer3) => layer3.silence_right(),
            Self::Minimp3(minimp3) => minimp3.silence_right(),
        }
    }
}

/// The state of one MPEG stream. It is plain data, so a copy restores it exactly.
#[derive(Clone, Copy)]
pub(crate) struct Decoder {
    choice: MpegDecoder,
    last: Option<Header>,
    reservoir: Reservoir,
    filter_banks: FilterBanks,
}

impl Decoder {
    pub(crate) fn new(choice: MpegDecoder) -> Self {
        Self {
            choice,
            last: None,
            reservoir: Reservoir::EMPTY,
            filter_banks: FilterBanks::Layer3(Layer3::SILENT),
        }
    }

    /// Forgets every frame so far.
    pub(crate) fn reset(&mut self) {
        self.last = None;
    }

    /// Decodes exactly one frame, without its padding, and returns its header.
    ///
    /// A frame that fails leaves silence to overlap the next. If its side information is sound, its
    /// bytes still go into the reservoir.
    pub(crate) fn decode(
        &mut self,
        frame: &[u8],
        pcm: &mut FramePcm,
    ) -> Result<Header, Undecodable> {
        self.take(frame, Work::Decode, pcm)
    }

    /// Gives the verdict that [`decode`](Self::decode) would, in a third of the time. A stream's
    /// frames must all go through the one or the other.
    pub(crate) fn verify(
        &mut self,
        frame: &[u8],
        scratch: &mut FramePcm,
    ) -> Result<Header, Undecodable> {
        self.take(frame, Work::Verify, scratch)
    }

    fn take(
        &mut self,
        frame: &[u8],
        work: Work,
        pcm: &mut FramePcm,
    ) -> Result<Header, Undecodable> {
        let last = self.last.take();
        let header = Header::parse(frame).filter(|header| header.frame_bytes() == frame.len());
        let header = header.ok_or(Undecodable::Damaged)?;
        if !last.is_some_and(|last| last.agrees_with(header)) {
            self.reservoir = Reservoir::EMPTY;
            self.filter_banks = FilterBanks::silent(self.choice, header);
        }
        if last.is_some_and(|last| last.channels > header.channels) {
            self.filter_banks.silence_right();
        }
        let result = match header.layer {
            Layer::Two => match &mut self.filter_banks {
                FilterBanks::Minimp3(minimp3) => minimp3.decode(header, frame, &[], pcm),
                FilterBanks::Layer3(_) => Err(Undecodable::Damaged),
            },
            Layer::Three => {
                let side_info = SideInfo::parse(header, frame).ok_or(Undecodable::Damaged)?;
                self.layer3(&side_info, frame, work, pcm)
            }
        };
        if result.is_err() {
            self.filter_banks = FilterBanks::silent(self.choice, header);
        }
        self.last = Some(header);
        result.map(|()| header)
    }

    fn layer3(
        &mut self,
        side_info: &SideInfo,
        frame: &[u8],
        work: Work,
        pcm: &mut FramePcm,
    ) -> Result<(), Undecodable> {
        let (header, mut main_data) = (side_info.header, MainData::EMPTY);
        if !self.reservoir.admit(side_info.usage, &frame[header.payload_start()..], &mut main_data)
        {
            return Err(Undecodable::LacksReservoir);
        }
        let verify = || dispatch!(simd => verify(simd, side_info, &main_data));
        match (work, &mut self.filter_banks) {
            (Work::Verify, _) => Ok(verify()?),
            (Work::Decode, FilterBanks::Layer3(layer3)) => {
                Ok(dispatch!(simd => layer3.decode(simd, side_info, &main_data, pcm))?)
            }
            (Work::Decode, FilterBanks::Minimp3(minimp3)) => {
                // minimp3 would follow codes that run past their data into uninitialised memory.
                verify()?;
                minimp3.decode(header, frame, main_data.borrowed(), pcm)
            }
        }
    }
}
