//! For a game's own tools: a track as a file.

use std::ffi::c_char;
use std::ops::ControlFlow;

use fsbplay_engine::export::{Export, SampleFormat};

use crate::bank::{FsbplayBank, bank_of};
use crate::boundary::{growable, settings};
use crate::status::{FsbplayStatus, call};
use crate::text::Text;

/// Options for `fsbplay_bank_export`. Passing NULL is the same as all fields 0: one 16-bit WAV
/// file.
#[repr(C)]
#[derive(Default)]
pub struct FsbplayExportOptions {
    /// sizeof this struct.
    size: u32,
    /// Stores floats.
    floats: bool,
    /// Writes a file for each stem.
    stems: bool,
    /// Copies an MPEG track's frames out, without decoding them.
    mp3: bool,
    /// Writes a sequence's notes as MIDI.
    midi: bool,
}

growable!(FsbplayExportOptions);

/// Writes a track into `folder` as `fsbplay export` does, with its loop and startpoints. Blocks.
/// `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_bank_export(
    bank: Option<&FsbplayBank>,
    track: usize,
    folder: *const c_char,
    options: *const FsbplayExportOptions,
) -> FsbplayStatus {
    call(|| {
        // SAFETY: the header's rules.
        let (folder, given) =
            unsafe { (Text::new(folder, "folder")?, settings(options, "options")?) };
        let format = if given.floats { SampleFormat::F32 } else { SampleFormat::S16 };
        let export = Export::new(bank_of(bank)?, folder.path())?.format(format);
        let export = export.stems(given.stems).mp3(given.mp3).midi(given.midi);
        export.track(track, |_| ControlFlow::Continue(()))?;
        Ok(())
    })
}
