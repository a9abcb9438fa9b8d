//! Text from C, and text for C.

use std::ffi::{CStr, c_char};
use std::path::PathBuf;

use crate::boundary::required;
use crate::status::Outcome;

/// The room for text in a struct, with its NUL. Longer text is cut between characters.
pub const FSBPLAY_TEXT_BYTES: usize = 512;

pub(crate) fn field(text: &str) -> [c_char; FSBPLAY_TEXT_BYTES] {
    let fits = |&end: &usize| text.is_char_boundary(end);
    let end = (0..FSBPLAY_TEXT_BYTES).rfind(fits).unwrap_or(0);
    let mut field = [0; FSBPLAY_TEXT_BYTES];
    field.iter_mut().zip(&text.as_bytes()[..end]).for_each(|(to, &from)| *to = from as c_char);
    field
}

/// A caller's string.
pub(crate) struct Text<'a>(&'a CStr);

impl Text<'_> {
    /// # Safety
    /// `pointer` is NULL, or points to bytes that end in a NUL and outlive the result.
    pub unsafe fn optional(pointer: *const c_char) -> Option<Self> {
        // SAFETY: the caller's promise.
        (!pointer.is_null()).then(|| Self(unsafe { CStr::from_ptr(pointer) }))
    }

    /// # Safety
    /// As for [`Self::optional`].
    pub unsafe fn new(pointer: *const c_char, name: &str) -> Outcome<Self> {
        // SAFETY: the caller's promise.
        required(unsafe { Self::optional(pointer) }, name)
    }

    /// Decoded in the same lossy way as a bank's names, so that any of those can be matched.
    pub fn string(&self) -> String {
        self.0.to_string_lossy().into_owned()
    }

    pub fn path(&self) -> PathBuf {
        #[cfg(unix)]
        return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(self.0.to_bytes())
            .into();
        #[cfg(not(unix))]
        self.string().into()
    }
}
