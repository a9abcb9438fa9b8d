//! What the whole-product tests and the benchmarks share.
//!
//! ```
//! use fsbplay_tests::{fsb::Entry, mpeg::Encoder, scratch, signal};
//!
//! let stems = Encoder::mp3(160).encode_pairs(&signal::music(44_100, 6, 20_000, 1));
//! let track = Entry::mpeg(&stems).with_startpoints(&[0, 9_000]);
//! assert_eq!(track.mode, 0x8400_0200);
//! let folder = scratch();
//! folder.write("song.fsb", track.bank());
//! // folder.render("song.fsb --raw") is now within track.tolerance of track.decoded.
//! ```

pub mod adpcm;
mod card;
pub mod fsb;
pub mod fsb5;
pub mod fuzz;
pub mod loose;
pub mod mpeg;
mod pcm;
pub mod program;
mod scratch;
pub mod signal;
#[cfg(target_os = "linux")]
pub mod soak;
pub mod song;
mod wav;
pub mod wii;

pub use card::Card;
pub use pcm::Pcm;
pub use program::{Ran, wait_until};
pub use scratch::{Scratch, scratch};
pub use wav::Wav;

/// Runs an expression, and fails if this thread allocates or frees meanwhile.
///
/// It is a macro because naming `allocation_counter` installs its allocator, which the benchmarks
/// must not get from this library.
#[macro_export]
macro_rules! assert_no_heap {
    ($work:expr) => {{
        let mut result = None;
        let heap = allocation_counter::measure(|| result = Some($work));
        assert!(heap.count_total == 0 && heap.count_current == 0, "the heap was used: {heap:?}");
        result.unwrap()
    }};
}
