//! Huffman decoding, from a granule's bits to its lines before their gains.
//!
//! The lines come as three regions of pairs, each with its own table, then as quads of small
//! values until the granule's bits are used up. The rest are zero.

mod codes;
mod lookup;

use std::array;

use self::lookup::{ESCAPE, INDEX_BITS, POWERS, PairEntry, PairLookup, QUAD_LOOKUPS};
use crate::codec::mpeg::layer3::bands::LINES;
use crate::codec::mpeg::layer3::bits::highest;
use crate::codec::mpeg::layer3::reservoir::{MainBits, MainData};
use crate::codec::mpeg::layer3::side_info::Granule;
use crate::dsp::simd::LANES;

/// A granule's lines, and room for a quad or a vector that begins on the last of them.
pub(super) type Lines = [f32; LINES + 2 * LANES];

/// A granule's codes run past its data, so the frame is damaged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Overrun;

/// Sets each line of a granule to its sign times its magnitude to the power of 4/3.
pub(super) struct LineReader<'a> {
    granule: &'a Granule,
    /// Where its codes begin in the main data, and where its bits end.
    first_code: usize,
    end: usize,
    /// After the scale factors, and the codes so far.
    bits: MainBits<'a>,
    lines: &'a mut Lines,
    /// The lines that have been set.
    done: usize,
    region: usize,
}

impl<'a> LineReader<'a> {
    /// The codes begin `skipped_bits` into the granule, after its scale factors.
    #[inline(always)]
    pub(super) fn new(
        granule: &'a Granule,
        main_data: &'a MainData,
        skipped_bits: usize,
        lines: &'a mut Lines,
    ) -> Self {
        let bits = main_data.bits_from(granule.first_bit + skipped_bits);
        let end = main_data.bits_from(granule.first_bit + granule.part2_3_length).position;
        Self { granule, first_code: bits.position, end, bits, lines, done: 0, region: 0 }
    }

    /// Reads pairs of both granules in turn, for as long as both have some. Each code must wait
    /// for the length of the one before it, so a processor can read two granules almost as fast as
    /// one.
    #[inline(always)]
    pub(super) fn read_in_step(&mut self, other: &mut Self) {
        while let (Some(our), Some(their)) = (self.region(), other.region()) {
            let count = our.pairs.min(their.pairs);
            let (mut ours, mut theirs) = (self.pair_reader(our), other.pair_reader(their));
            // With one buffer for both, the loop has a register more.
            theirs.bits.bytes = ours.bits.bytes;
            let (our_twos, our_last) = self.next_pairs(count).as_chunks_mut();
            let (their_twos, their_last) = other.next_pairs(count).as_chunks_mut();
            for (our_two, their_two) in our_twos.iter_mut().zip(their_twos) {
                ours.read::<2>(our_two);
                theirs.read::<2>(their_two);
            }
            if let ([our_last], [their_last]) = (our_last, their_last) {
                ours.read(array::from_mut(our_last));
                theirs.read(array::from_mut(their_last));
            }
            (self.bits, other.bits) = (ours.bits, theirs.bits);
        }
    }

    /// Reads the rest of the granule.
    #[inline(always)]
    pub(super) fn finish(mut self) -> Result<(), Overrun> {
        while let Some(region) = self.region() {
            let mut reader = self.pair_reader(region);
            for pair in self.next_pairs(region.pairs) {
                reader.read(array::from_mut(pair));
            }
            self.bits = reader.bits;
        }
        // Some encoders give a silent granule no bits, though it names scale factors.
        if self.bits.position > self.end.max(self.first_code) {
            return Err(Overrun);
        }
        self.read_quads();
        self.lines[self.done..].fill(0.0);
        Ok(())
    }

    /// What is left of the current region. Passes over those that have no codes.
    #[inline(always)]
    fn region(&mut self) -> Option<Region> {
        loop {
            let end = *self.granule.region_ends.get(self.region)?;
            if self.done < end {
                match PairLookup::select(self.granule.table_select[self.region]) {
                    Some((lookup, linbits)) => {
                        return Some(Region { lookup, linbits, pairs: (end - self.done) / 2 });
                    }
                    None => self.lines[self.done..end].fill(0.0),
                }
            }
            (self.done, self.region) = (end, self.region + 1);
        }
    }

    #[inline(always)]
    fn pair_reader(&self, Region { lookup, linbits, .. }: Region) -> PairReader<'a> {
        PairReader { lookup, linbits, bits: self.bits, word: self.bits.peek() }
    }

    #[inline(always)]
    fn next_pairs(&mut self, count: usize) -> &mut [[f32; 2]] {
        let first = self.done;
        self.done += 2 * count;
        &mut self.lines[first..].as_chunks_mut().0[..count]
    }

    #[inline(always)]
    fn read_quads(&mut self) {
        let lookup = &QUAD_LOOKUPS[usize::from(self.granule.count1_table_select)];
        let mut ahead = self.bits.peek();
        for quad in self.lines[self.done..LINES + 2].as_chunks_mut().0 {
            let (entry, word) = (lookup[highest(ahead, INDEX_BITS)], self.bits.peek());
            let next = self.bits.position + usize::from(entry.length);
            // Encoders may fill a granule up with bits that make only part of a code.
            if next > self.end && next - entry.sign_bits() > self.end {
                break;
            }
            (self.bits.position, ahead, *quad) = (next, word << entry.length, entry.values());
            self.done += quad.len();
        }
    }
}

#[derive(Clone, Copy)]
struct Region {
    lookup: &'static PairLookup,
    linbits: usize,
    pairs: usize,
}

struct PairReader<'a> {
    lookup: &'static PairLookup,
    linbits: usize,
    bits: MainBits<'a>,
    /// The next bits, from the highest down. Those that are taken rotate to the bottom.
    word: u64,
}

impl PairReader<'_> {
    /// A plain pair takes at most 21 bits. So a peek lasts for two, and leaves enough to look up
    /// the next entry without waiting for the next peek to load.
    #[inline(always)]
    fn read<const PAIRS: usize>(&mut self, pairs: &mut [[f32; 2]; PAIRS]) {
        let entry = self.lookup.entry(self.word);
        self.word = self.bits.peek();
        self.read_pair(entry, &mut pairs[0]);
        if let Some(second) = pairs.get_mut(1) {
            self.read_pair(self.lookup.entry(self.word), second);
        }
    }

    #[inline(always)]
    fn read_pair(&mut self, mut entry: &PairEntry, pair: &mut [f32; 2]) {
        if !entry.is_plain() {
            std::hint::cold_path();
            if entry.is_link() {
                entry = self.lookup.linked(*entry, self.word);
            }
            if !entry.is_plain() {
                self.bits.position += entry.length();
                let [x, y] = entry.magnitudes();
                pair[0] = self.escaped(x);
                pair[1] = self.escaped(y);
                self.word = self.bits.peek();
                return;
            }
        }
        self.bits.position += entry.plain_length();
        self.word = self.word.rotate_left(entry.plain_length() as u32);
        *pair = *entry.values(self.word as usize % 4);
    }

    /// Reads the linbits and the sign that a value of this `magnitude` has.
    #[inline(always)]
    fn escaped(&mut self, magnitude: usize) -> f32 {
        let count = usize::from(magnitude == ESCAPE) * self.linbits + usize::from(magnitude != 0);
        let field = self.bits.take(count);
        f32::from_bits(POWERS[magnitude + field / 2].to_bits() | (field as u32) << 31)
    }
}
