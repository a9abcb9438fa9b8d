//! The Huffman codes as tables that are indexed by the next bits, and the values that they give.

use crate::codec::mpeg::layer3::bits::highest;
use crate::codec::mpeg::layer3::huffman::codes::{self, PairCodes, QuadCodes};
use crate::codec::mpeg::layer3::tables::{root, table};

/// The bits that index a table. About one code in thirty is longer.
pub(super) const INDEX_BITS: usize = 10;
const ENTRIES: usize = 1 << INDEX_BITS;
/// In a table with linbits, this magnitude is followed by a number to add to it.
pub(super) const ESCAPE: usize = 15;
const MAX_MAGNITUDE: usize = ESCAPE + (1 << 13) - 1;

/// What some bits decode to. It is small, so that the tables stay in the first-level cache.
///
/// | Kind | `length` | `target` |
/// |---|---|---|
/// | Plain pair | Of the code and its signs | Two magnitudes of four bits |
/// | Pair with an escape | Of the code, plus `ESCAPES` | The same |
/// | Link to longer codes | Of their index, plus `LINKS` | Their place in `long`, in fours |
#[derive(Clone, Copy)]
pub(super) struct PairEntry {
    length: u8,
    target: u8,
}

impl PairEntry {
    const UNUSED: Self = Self { length: 0, target: 0 };
    const ESCAPES: u8 = 1 << 6;
    const LINKS: u8 = 1 << 7;

    const fn pair(x: usize, y: usize, code_length: usize, has_linbits: bool) -> Self {
        let escapes = has_linbits && (x == ESCAPE || y == ESCAPE);
        let added = if escapes { Self::ESCAPES } else { (x != 0) as u8 + (y != 0) as u8 };
        Self { length: code_length as u8 + added, target: (x << 4 | y) as u8 }
    }

    const fn link(first: usize, bits: usize) -> Self {
        assert!(first.is_multiple_of(4) && first < ENTRIES);
        Self { length: bits as u8 + Self::LINKS, target: (first / 4) as u8 }
    }

    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        self.length < Self::ESCAPES
    }

    #[inline(always)]
    pub(super) const fn is_link(&self) -> bool {
        self.length >= Self::LINKS
    }

    #[inline(always)]
    pub(super) const fn length(&self) -> usize {
        (self.length % Self::ESCAPES) as usize
    }

    /// A plain pair's length has no flag to remove.
    #[inline(always)]
    pub(super) fn plain_length(&self) -> usize {
        self.length.into()
    }

    #[inline(always)]
    const fn first_linked(&self) -> usize {
        self.target as usize * 4
    }

    #[inline(always)]
    pub(super) fn magnitudes(&self) -> [usize; 2] {
        [usize::from(self.target >> 4), usize::from(self.target & 15)]
    }

    /// A plain pair's values, given the last two bits of its code and signs.
    #[inline(always)]
    pub(super) fn values(&self, last_bits: usize) -> &'static [f32; 2] {
        &SIGNED_PAIRS[4 * usize::from(self.target) + last_bits]
    }
}

pub(super) struct PairLookup {
    short: [PairEntry; ENTRIES],
    /// For the codes that are longer than [`INDEX_BITS`].
    long: [PairEntry; ENTRIES],
}

impl PairLookup {
    const fn new<const N: usize>(table: &PairCodes<N>, has_linbits: bool) -> Self {
        let (lengths, codes) = (table.lengths.as_flattened(), table.codes.as_flattened());
        let (mut short, mut long) = ([PairEntry::UNUSED; ENTRIES], [PairEntry::UNUSED; ENTRIES]);

        // Codes with the same first bits share a part of `long`, sized for the longest of them.
        let (mut extra_bits, mut pair) = ([0; ENTRIES], 0);
        while pair < N * N {
            let extra = (lengths[pair] as usize).saturating_sub(INDEX_BITS);
            let prefix = codes[pair] as usize >> extra;
            if extra > 0 && extra > extra_bits[prefix] {
                extra_bits[prefix] = extra;
            }
            pair += 1;
        }

        let (mut used, mut pair) = (0, 0);
        while pair < N * N {
            let (length, code) = (lengths[pair] as usize, codes[pair] as usize);
            let entry = PairEntry::pair(pair / N, pair % N, length, has_linbits);
            if length <= INDEX_BITS {
                fill(&mut short, 0, code, INDEX_BITS - length, entry);
            } else {
                let extra = length - INDEX_BITS;
                let (prefix, rest) = (code >> extra, code % (1 << extra));
                if !short[prefix].is_link() {
                    short[prefix] = PairEntry::link(used, extra_bits[prefix]);
                    used += (1usize << extra_bits[prefix]).next_multiple_of(4);
                }
                let link = short[prefix];
                fill(&mut long, link.first_linked(), rest, link.length() - extra, entry);
            }
            pair += 1;
        }
        Self { short, long }
    }

    /// The entry for the code that `word` begins with.
    #[inline(always)]
    pub(super) fn entry(&self, word: u64) -> &PairEntry {
        &self.short[highest(word, INDEX_BITS)]
    }

    /// The entry for a long code, given the `link` that its first bits lead to.
    #[inline(always)]
    pub(super) fn linked(&self, link: PairEntry, word: u64) -> &PairEntry {
        &self.long[(link.first_linked() + highest(word << INDEX_BITS, link.length())) % ENTRIES]
    }

    /// The codes and the linbits of the table with this number. `None` if its pairs are all zero
    /// and take no bits.
    #[inline(always)]
    pub(super) fn select(table: u8) -> Option<(&'static Self, usize)> {
        const LINBITS: [u8; 16] = [1, 2, 3, 4, 6, 8, 10, 13, 4, 5, 6, 7, 8, 9, 11, 13];
        static LOOKUPS: [PairLookup; 15] = [
            PairLookup::new(&codes::TABLE_1, false),
            PairLookup::new(&codes::TABLE_2, false),
            PairLookup::new(&codes::TABLE_3, false),
            PairLookup::new(&codes::TABLE_5, false),
            PairLookup::new(&codes::TABLE_6, false),
            PairLookup::new(&codes::TABLE_7, false),
            PairLookup::new(&codes::TABLE_8, false),
            PairLookup::new(&codes::TABLE_9, false),
            PairLookup::new(&codes::TABLE_10, false),
            PairLookup::new(&codes::TABLE_11, false),
            PairLookup::new(&codes::TABLE_12, false),
            PairLookup::new(&codes::TABLE_13, false),
            PairLookup::new(&codes::TABLE_15, false),
            PairLookup::new(&codes::TABLE_16, true),
            PairLookup::new(&codes::TABLE_24, true),
        ];
        // The standard leaves out tables 4 and 14.
        static SELECTED: [Option<(&PairLookup, usize)>; 32] = table!(number in 32 => match number {
            0 | 4 | 14 => None,
            1..4 => Some((&LOOKUPS[number - 1], 0)),
            5..14 => Some((&LOOKUPS[number - 2], 0)),
            15 => Some((&LOOKUPS[12], 0)),
            _ => Some((&LOOKUPS[13 + number / 24], LINBITS[number - 16] as usize)),
        });
        SELECTED[usize::from(table)]
    }
}

/// Sets the entries from `first` whose index is `code` followed by any `free_bits` bits.
const fn fill<T: Copy>(entries: &mut [T], first: usize, code: usize, free_bits: usize, entry: T) {
    let mut rest = 0;
    while rest < 1 << free_bits {
        entries[first + (code << free_bits) + rest] = entry;
        rest += 1;
    }
}

/// Each magnitude to the power of 4/3, which undoes the quantiser's compression.
pub(super) static POWERS: [f32; MAX_MAGNITUDE + 1] = {
    let (mut powers, mut magnitude, mut cube_root) = ([0.0; _], MAX_MAGNITUDE, 21.0);
    while magnitude > 0 {
        cube_root = root(magnitude as f64, 3, cube_root);
        powers[magnitude] = (magnitude as f64 * cube_root) as f32;
        magnitude -= 1;
    }
    powers
};

/// By two magnitudes of four bits, and the last two bits read. Only a magnitude above 0 has a sign
/// bit, so the last bit is the first value's sign if the second value is 0.
static SIGNED_PAIRS: [[f32; 2]; 1024] = table!(index in 1024 => {
    let (x, y) = (index >> 6, index >> 2 & 15);
    [signed(x, if y == 0 { index } else { index >> 1 }), signed(y, index)]
});

/// The value of a `magnitude` whose sign is the lowest of `bits`.
const fn signed(magnitude: usize, bits: usize) -> f32 {
    if magnitude > 0 && bits & 1 == 1 { -POWERS[magnitude] } else { POWERS[magnitude] }
}

/// Four values of -1, 0 or 1. A quad's code and signs always fit in [`INDEX_BITS`].
#[derive(Clone, Copy)]
pub(super) struct QuadEntry {
    /// Of the code and its signs.
    pub length: u8,
    /// The four magnitudes in the upper bits, and the signs as they were read in the lower.
    values: u8,
}

impl QuadEntry {
    #[inline(always)]
    pub(super) fn sign_bits(self) -> usize {
        (self.values >> 4).count_ones() as usize
    }

    #[inline(always)]
    pub(super) fn values(self) -> [f32; 4] {
        static SIGNED_QUADS: [[f32; 4]; 256] = table!(index in 256 => table!(place in 4 => {
            let later_signs = ((index >> 4) % (8usize >> place)).count_ones();
            signed(index >> (7 - place) & 1, index >> later_signs)
        }));
        SIGNED_QUADS[usize::from(self.values)]
    }
}

/// By `count1_table_select`.
pub(super) static QUAD_LOOKUPS: [[QuadEntry; ENTRIES]; 2] =
    [quad_lookup(&codes::TABLE_A), quad_lookup(&codes::TABLE_B)];

const fn quad_lookup(table: &QuadCodes) -> [QuadEntry; ENTRIES] {
    let (mut entries, mut values) = ([QuadEntry { length: 0, values: 0 }; ENTRIES], 0usize);
    while values < 256 {
        let (magnitudes, signs) = (values >> 4, values & 15);
        let sign_bits = magnitudes.count_ones() as usize;
        if signs < 1 << sign_bits {
            let length = table.lengths[magnitudes] as usize + sign_bits;
            let code = (table.codes[magnitudes] as usize) << sign_bits | signs;
            let entry = QuadEntry { length: length as u8, values: values as u8 };
            fill(&mut entries, 0, code, INDEX_BITS - length, entry);
        }
        values += 1;
    }
    entries
}
