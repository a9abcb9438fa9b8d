//! An open bank.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use fsbplay_engine::Bank;

use crate::boundary::{describe, free, growable, put, required, size};
use crate::status::{FsbplayStatus, Outcome, call};
use crate::text::{FSBPLAY_TEXT_BYTES, Text, field};
use crate::track::{FsbplayNoteFn, FsbplayStartpoint, FsbplayTrackInfo, report_notes};

/// A file of tracks.
pub struct FsbplayBank(pub(crate) Bank);

pub(crate) fn bank_of(handle: Option<&FsbplayBank>) -> Outcome<&Bank> {
    Ok(&required(handle, "bank")?.0)
}

/// A bank as a whole.
#[repr(C)]
pub struct FsbplayBankInfo {
    /// sizeof this struct.
    size: u32,
    /// The number of tracks.
    tracks: usize,
    /// How many of them, from track 0, the game plays as one sound.
    game_tracks: usize,
    /// "FSB4", "FSB3", "RSAR", "RSTM", "RWAV", "RWAR" or "RSEQ".
    format: [c_char; FSBPLAY_TEXT_BYTES],
}

growable!(FsbplayBankInfo);

/// Describes the bank.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_bank_info(
    bank: Option<&FsbplayBank>,
    out: *mut FsbplayBankInfo,
) -> FsbplayStatus {
    let info = |bank: &Bank| FsbplayBankInfo {
        size: size::<FsbplayBankInfo>(),
        tracks: bank.len(),
        game_tracks: bank.game_tracks().len(),
        format: field(bank.format().name()),
    };
    // SAFETY: the header's rules.
    unsafe { describe(out, || bank_of(bank).map(info)) }
}

/// Describes a track. Blocks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_bank_track(
    bank: Option<&FsbplayBank>,
    track: usize,
    out: *mut FsbplayTrackInfo,
) -> FsbplayStatus {
    // SAFETY: the header's rules.
    unsafe { describe(out, || Ok((&bank_of(bank)?.info(track)?).into())) }
}

/// Describes a track's startpoint. They are in playing order. Blocks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_bank_startpoint(
    bank: Option<&FsbplayBank>,
    track: usize,
    startpoint: usize,
    out: *mut FsbplayStartpoint,
) -> FsbplayStatus {
    // SAFETY: the header's rules.
    unsafe {
        describe(out, || FsbplayStartpoint::from_track(&bank_of(bank)?.info(track)?, startpoint))
    }
}

/// Gives the index of the track with this name: exactly, or else ignoring case and extension.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_bank_find(
    bank: Option<&FsbplayBank>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<usize>>,
) -> FsbplayStatus {
    // SAFETY: the header's rules.
    call(|| put(out, bank_of(bank)?.find(&unsafe { Text::new(name, "name") }?.string())?))
}

/// Calls `each` for every warning about the bank as a whole, before returning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_bank_warnings(
    bank: Option<&FsbplayBank>,
    each: FsbplayNoteFn,
    user: *mut c_void,
) -> FsbplayStatus {
    call(|| {
        let warnings = bank_of(bank)?.warnings().into_iter().map(|warning| (None, warning));
        // SAFETY: the header's rules.
        unsafe { report_notes(warnings, each, user) }
    })
}

/// Frees the handle. The bank's sounds play on.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_bank_free(bank: Option<Box<FsbplayBank>>) {
    free(bank);
}
