//! Scale factor bands: the runs of spectral lines that share a gain.

use std::ops::Range;

/// The spectral lines of one granule of one channel.
pub(super) const LINES: usize = 576;
pub(super) const SUBBANDS: usize = 32;
/// A subband's lines in a granule, which become as many time slots.
pub(super) const SUBBAND_LINES: usize = LINES / SUBBANDS;
/// The subbands that stay long in a mixed block.
pub(super) const MIXED_SUBBANDS: usize = 2;
/// The windows of a short block.
pub(super) const WINDOWS: usize = 3;
pub(super) const MAX_BANDS: usize = 13 * WINDOWS;

/// Which transforms a granule's lines belong to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Long,
    Short,
    /// Long in the lowest subbands, and short above them.
    Mixed,
}

/// A granule's bands in the order of the bitstream: the long ones, and then each short one three
/// times, once for each window.
pub(super) struct Bands {
    pub count: usize,
    /// How many are long.
    pub long: usize,
    /// Each band's first line. Entries past the last band are [`LINES`].
    starts: [u16; MAX_BANDS + 1],
}

impl Bands {
    pub(super) fn of(rate: u32, layout: Layout) -> &'static Self {
        let layouts = match rate {
            48_000 => &AT_48000,
            44_100 => &AT_44100,
            32_000 => &AT_32000,
            24_000 => &AT_24000,
            22_050 => &AT_22050,
            8_000 => &AT_8000,
            _ => &AT_16000,
        };
        &layouts[layout as usize]
    }

    #[inline(always)]
    pub(super) fn start(&self, band: usize) -> usize {
        self.starts[band].into()
    }

    #[inline(always)]
    pub(super) fn lines(&self, band: usize) -> Range<usize> {
        self.start(band)..self.start(band + 1)
    }

    /// The window of a short band, or `None` for a long one.
    #[inline(always)]
    pub(super) fn window(&self, band: usize) -> Option<usize> {
        band.checked_sub(self.long).map(|short| short % WINDOWS)
    }

    /// Long bands up to line `long_lines`, and short bands from there.
    const fn new(long_widths: [u16; 22], short_widths: [u16; 13], long_lines: usize) -> Self {
        let (mut starts, mut count, mut line) = ([LINES as u16; MAX_BANDS + 1], 0, 0);
        while (line as usize) < long_lines {
            starts[count] = line;
            line += long_widths[count];
            count += 1;
        }
        let (long, mut short, mut line) = (count, 0, 0);
        while short < MAX_BANDS {
            if line as usize >= long_lines {
                starts[count] = line;
                count += 1;
            }
            line += short_widths[short / WINDOWS];
            short += 1;
        }
        Self { count, long, starts }
    }
}

/// The bands of each [`Layout`].
const fn layouts(long_widths: [u16; 22], short_widths: [u16; 13]) -> [Bands; 3] {
    [
        Bands::new(long_widths, short_widths, LINES),
        Bands::new(long_widths, short_widths, 0),
        Bands::new(long_widths, short_widths, MIXED_SUBBANDS * SUBBAND_LINES),
    ]
}

// The widths of table B.8 in ISO/IEC 11172-3 and table B.2 in 13818-3. MPEG-2.5 adds those for
// 8 kHz, and uses those for 16 kHz at its other rates.
static AT_48000: [Bands; 3] = layouts(
    [4, 4, 4, 4, 4, 4, 6, 6, 6, 8, 10, 12, 16, 18, 22, 28, 34, 40, 46, 54, 54, 192],
    [4, 4, 4, 4, 6, 6, 10, 12, 14, 16, 20, 26, 66],
);
static AT_44100: [Bands; 3] = layouts(
    [4, 4, 4, 4, 4, 4, 6, 6, 8, 8, 10, 12, 16, 20, 24, 28, 34, 42, 50, 54, 76, 158],
    [4, 4, 4, 4, 6, 8, 10, 12, 14, 18, 22, 30, 56],
);
static AT_32000: [Bands; 3] = layouts(
    [4, 4, 4, 4, 4, 4, 6, 6, 8, 10, 12, 16, 20, 24, 30, 38, 46, 56, 68, 84, 102, 26],
    [4, 4, 4, 4, 6, 8, 12, 16, 20, 26, 34, 42, 12],
);
static AT_24000: [Bands; 3] = layouts(
    [6, 6, 6, 6, 6, 6, 8, 10, 12, 14, 16, 18, 22, 26, 32, 38, 46, 54, 62, 70, 76, 36],
    [4, 4, 4, 6, 8, 10, 12, 14, 18, 24, 32, 44, 12],
);
static AT_22050: [Bands; 3] = layouts(
    [6, 6, 6, 6, 6, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32, 38, 46, 52, 60, 68, 58, 54],
    [4, 4, 4, 6, 6, 8, 10, 14, 18, 26, 32, 42, 18],
);
static AT_16000: [Bands; 3] = layouts(
    [6, 6, 6, 6, 6, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32, 38, 46, 52, 60, 68, 58, 54],
    [4, 4, 4, 6, 8, 10, 12, 14, 18, 24, 30, 40, 18],
);
static AT_8000: [Bands; 3] = layouts(
    [12, 12, 12, 12, 12, 12, 16, 20, 24, 28, 32, 40, 48, 56, 64, 76, 90, 2, 2, 2, 2, 2],
    [8, 8, 8, 12, 16, 20, 24, 28, 36, 2, 2, 2, 26],
);
