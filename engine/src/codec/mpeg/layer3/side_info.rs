//! The side information: where a frame's main data is, and how each granule of it is coded.

use crate::codec::mpeg::header::Header;
use crate::codec::mpeg::layer3::bands::{Bands, LINES, Layout, WINDOWS};
use crate::codec::mpeg::layer3::bits::{Bits, PEEK_BYTES};
use crate::codec::mpeg::layer3::reservoir::ReservoirUse;

const MAX_BYTES: usize = 32;
type SideBits<'a> = Bits<'a, { MAX_BYTES + PEEK_BYTES }>;

/// The shape of a granule's window. `Start` and `Stop` lead into and out of `Short`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum BlockType {
    #[default]
    Normal,
    Start,
    Short,
    Stop,
}

/// How one granule of one channel is coded. Fields have the standard's names.
#[derive(Clone, Copy, Default)]
pub(super) struct Granule {
    /// Where it begins in the frame's main data.
    pub first_bit: usize,
    /// The bits of its scale factors and Huffman codes.
    pub part2_3_length: usize,
    /// The line at which each of the three regions of pairs ends.
    pub region_ends: [usize; 3],
    /// Each region's Huffman table.
    pub table_select: [u8; 3],
    pub count1_table_select: u8,
    pub global_gain: u8,
    pub subblock_gain: [u8; WINDOWS],
    pub scalefac_compress: u16,
    pub scalefac_scale: u8,
    pub preflag: bool,
    /// A bit for each of four groups of bands, from bit 3 down: it keeps the scale factors of the
    /// first granule.
    pub scfsi: u8,
    pub block_type: BlockType,
    /// The lowest subbands have a normal window, whatever the block type.
    pub mixed_block: bool,
}

pub(crate) struct SideInfo {
    pub header: Header,
    pub usage: ReservoirUse,
    /// By time, then by channel. MPEG-2 has only one granule, and mono only one channel.
    pub(super) granules: [[Granule; 2]; 2],
}

impl SideInfo {
    /// `None` if no valid frame could have it.
    pub(crate) fn parse(mut header: Header, frame: &[u8]) -> Option<Self> {
        let coded = frame.get(header.side_info_start()..header.payload_start())?;
        let mut bytes = [0; _];
        bytes[..coded.len()].copy_from_slice(coded);
        let mut bits = SideBits { bytes: &bytes, position: 0 };

        let channels = header.channels;
        let (borrowed_bytes, mut scfsi) = (header.reservoir_bytes(frame), [0; 2]);
        // Skips `main_data_begin` and the private bits.
        if header.is_mpeg1() {
            bits.position = if channels == 1 { 9 + 5 } else { 9 + 3 };
            scfsi[..channels].fill_with(|| bits.take(4) as u8);
        } else {
            bits.position = 8 + channels;
        }

        let (mut granules, mut used_bits) = ([[Granule::default(); 2]; 2], 0);
        for pair in &mut granules[..header.samples() / LINES] {
            for granule in &mut pair[..channels] {
                *granule = Granule { first_bit: used_bits, ..Granule::parse(header, &mut bits)? };
                used_bits += granule.part2_3_length;
            }
        }
        // Intensity stereo is undefined between channels with different bands, so such a frame
        // plays without it. In MPEG-2 it must stay, since it changes how scale factors are coded.
        let differ = |[left, right]: &[Granule; 2]| left.layout() != right.layout();
        header.has_intensity_stereo &= !(header.is_mpeg1() && granules.iter().any(differ));
        let [first, second] = &mut granules;
        for ((first, second), scfsi) in first.iter().zip(second).zip(scfsi) {
            if [first.layout(), second.layout()] == [Layout::Long; 2] {
                second.scfsi = scfsi;
            }
        }
        let usage = ReservoirUse::new(borrowed_bytes, header.payload_bytes(), used_bits)?;
        Some(Self { header, usage, granules })
    }
}

impl Granule {
    #[inline(always)]
    fn parse(header: Header, bits: &mut SideBits) -> Option<Self> {
        let mut granule = Self { part2_3_length: bits.take(12), ..Self::default() };
        let paired_lines = 2 * bits.take(9);
        granule.global_gain = bits.take(8) as u8;
        granule.scalefac_compress = bits.take(if header.is_mpeg1() { 4 } else { 9 }) as u16;

        let switches_window = bits.flag();
        let second_region = if switches_window {
            granule.block_type = match bits.take(2) {
                1 => BlockType::Start,
                2 => BlockType::Short,
                3 => BlockType::Stop,
                _ => return None,
            };
            granule.mixed_block = bits.flag();
            granule.table_select[..2].fill_with(|| bits.take(5) as u8);
            granule.subblock_gain.fill_with(|| bits.take(3) as u8);
            if granule.layout() == Layout::Short { 9 } else { 8 }
        } else {
            granule.table_select.fill_with(|| bits.take(5) as u8);
            bits.take(4) + 1
        };
        let bands = Bands::of(header.rate, granule.layout());
        let third_region =
            if switches_window { bands.count } else { second_region + bits.take(3) + 1 };
        granule.region_ends = [second_region, third_region, bands.count]
            .map(|band| bands.start(band).min(paired_lines));

        granule.preflag = header.is_mpeg1() && bits.flag();
        granule.scalefac_scale = bits.take(1) as u8;
        granule.count1_table_select = bits.take(1) as u8;
        // At 8 kHz no short band starts where a mixed block's long part ends.
        let has_bands = header.rate != 8_000 || granule.layout() != Layout::Mixed;
        (paired_lines <= LINES && has_bands).then_some(granule)
    }

    #[inline(always)]
    pub(super) fn layout(&self) -> Layout {
        match (self.block_type, self.mixed_block) {
            (BlockType::Short, false) => Layout::Short,
            (BlockType::Short, true) => Layout::Mixed,
            _ => Layout::Long,
        }
    }
}
