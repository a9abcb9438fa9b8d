//! A decoder for MPEG-1 Layer III (ISO/IEC 11172-3), in vector code.
//!
//! A frame has two *granules* of 576 spectral *lines* for each channel. These are the stages:
//!
//! | Module | Gives | A vector holds |
//! |---|---|---|
//! | [`side_info`] | How each granule is coded | |
//! | [`reservoir`] | The frame's main data | |
//! | [`scale_factors`], [`huffman`] | Lines before their gains | |
//! | [`requantise`], [`stereo`] | The left and the right spectrum | 8 lines |
//! | [`reorder`], [`alias`] | 18 lines for each of 32 subbands | 8 lines |
//! | [`imdct`] | 18 time *slots*, each a sample of every subband | 8 subbands |
//! | [`synthesis`] | 32 samples for each slot | 8 slots, then 8 samples |
//!
//! The stages up to the Huffman codes read MPEG-2 as well, so that [`verify`] can tell whether any
//! Layer III frame is safe to give to minimp3.
//!
//! Scratch is 28 KB of stack. A thread-local would save clearing it, but in a shared library the
//! first use of one on a thread may allocate.

mod alias;
mod bands;
mod bits;
mod dct4;
pub(crate) mod huffman;
mod imdct;
mod reorder;
mod requantise;
pub(crate) mod reservoir;
mod scale_factors;
pub(crate) mod side_info;
mod stereo;
mod synthesis;
mod tables;
#[cfg(test)]
mod tests;

use fearless_simd::Simd;

use self::bands::{Bands, SUBBANDS};
use self::huffman::{LineReader, Lines, Overrun};
use self::imdct::GranuleSlots;
use self::reorder::reorder;
use self::requantise::requantise;
use self::reservoir::MainData;
use self::scale_factors::ScaleFactors;
use self::side_info::{Granule, SideInfo};
use self::synthesis::{FrameSlots, History};
use crate::codec::mpeg::header::MAX_FRAME_SAMPLES;
use crate::dsp::simd::Aligned;

/// What each channel's filter banks carry from one frame to the next. It depends only on the last
/// frame.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Layer3 {
    overlaps: [GranuleSlots; 2],
    histories: [History; 2],
}

impl Layer3 {
    pub(crate) const SILENT: Self =
        Self { overlaps: [[[0.0; SUBBANDS]; _]; 2], histories: [[[0.0; SUBBANDS]; _]; 2] };

    pub(crate) fn silence_right(&mut self) {
        (self.overlaps[1], self.histories[1]) =
            (Self::SILENT.overlaps[1], Self::SILENT.histories[1]);
    }

    /// Decodes an MPEG-1 frame into as many channels of `pcm` as it has.
    pub(crate) fn decode<S: Simd>(
        &mut self,
        simd: S,
        side_info: &SideInfo,
        main_data: &MainData,
        pcm: &mut [[f32; MAX_FRAME_SAMPLES]; 2],
    ) -> Result<(), Overrun> {
        let (header, granules) = (side_info.header, &side_info.granules);
        let mut coded = [Aligned(Coded::ZERO); 2];
        for (channel, Aligned(coded)) in coded[..header.channels].iter_mut().enumerate() {
            coded.read(simd, [&granules[0][channel], &granules[1][channel]], main_data)?;
        }
        let [Aligned(left), Aligned(right)] = &mut [Aligned([0.0; _]); 2];
        let mut slots = FrameSlots::SILENT;
        simd.vectorize(
            #[inline(always)]
            || {
                for (time, granules) in granules.iter().enumerate() {
                    let bands = |channel: usize| Bands::of(header.rate, granules[channel].layout());
                    let mut spectra = [&mut *left, &mut *right];
                    for (channel, lines) in spectra.iter_mut().enumerate().take(header.channels) {
                        let Coded { unscaled, factors } = &coded[channel].0;
                        let (granule, bands) = (&granules[channel], bands(channel));
                        requantise(simd, granule, bands, &factors[time], &unscaled[time], lines);
                    }
                    stereo::separate(header, bands(0), &coded[1].0.factors[time], &mut spectra);
                    for (channel, lines) in spectra.iter_mut().enumerate().take(header.channels) {
                        let (granule, overlap) = (&granules[channel], &mut self.overlaps[channel]);
                        reorder(bands(channel), lines, &mut coded[channel].0.unscaled[time]);
                        alias::reduce(simd, granule.layout(), lines);
                        let slots = slots.granule_mut(channel, time);
                        imdct::transform(simd, granule, lines, overlap, slots);
                    }
                }
            },
        );
        slots.synthesise(simd, &mut self.histories, &mut pcm[..header.channels]);
        Ok(())
    }
}

/// Reads a frame's codes, of any MPEG version, only to see that they stay within its data.
pub(crate) fn verify<S: Simd>(
    simd: S,
    side_info: &SideInfo,
    main_data: &MainData,
) -> Result<(), Overrun> {
    let (header, [first, second], mut coded) = (side_info.header, &side_info.granules, Coded::ZERO);
    // minimp3 takes an intensity position from the right channel for each band of the left.
    let [left, right] = first.map(|granule| Bands::of(header.rate, granule.layout()).count);
    if header.has_intensity_stereo && left > right {
        return Err(Overrun);
    }
    (0..header.channels).try_for_each(|channel| {
        if header.is_mpeg1() {
            return coded.read(simd, [&first[channel], &second[channel]], main_data);
        }
        let are_positions = header.has_intensity_stereo && channel == 1;
        let skipped_bits = scale_factors::mpeg2_bits(&first[channel], are_positions);
        LineReader::new(&first[channel], main_data, skipped_bits, &mut coded.unscaled[0]).finish()
    })
}

/// What the main data holds for the two granules of one channel.
#[derive(Clone, Copy)]
#[repr(C)]
struct Coded {
    unscaled: [Lines; 2],
    factors: [ScaleFactors; 2],
}

impl Coded {
    const ZERO: Self = Self { unscaled: [[0.0; _]; 2], factors: [[0; _]; 2] };

    /// It has no vector code, but gains from the shifts that come with AVX2.
    #[inline(never)]
    fn read<S: Simd>(
        &mut self,
        simd: S,
        granules: [&Granule; 2],
        main_data: &MainData,
    ) -> Result<(), Overrun> {
        simd.vectorize(
            #[inline(always)]
            || {
                let Self { unscaled: [first_lines, second_lines], factors } = self;
                let skipped_bits = scale_factors::read(granules[0], main_data, &mut factors[0]);
                let mut first = LineReader::new(granules[0], main_data, skipped_bits, first_lines);
                factors[1] = factors[0];
                let skipped_bits = scale_factors::read(granules[1], main_data, &mut factors[1]);
                let mut second =
                    LineReader::new(granules[1], main_data, skipped_bits, second_lines);
                first.read_in_step(&mut second);
                first.finish().and(second.finish())
            },
        )
    }
}
