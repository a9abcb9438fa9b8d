//! Opens a bank from a path, from memory or from the caller's reader.

use std::ffi::{c_char, c_void};
use std::io::{self, Read, Seek, SeekFrom};
use std::mem::MaybeUninit;

use fsbplay_engine::{OpenOptions, Printable};

use crate::bank::FsbplayBank;
use crate::boundary::{array, create, growable, required, settings};
use crate::enums;
use crate::status::{Failure, FsbplayStatus, Outcome};
use crate::text::Text;

/// How to open a bank. Passing NULL is the same as all fields 0.
#[repr(C)]
#[derive(Default)]
pub struct FsbplayOpenOptions {
    /// sizeof this struct.
    size: u32,
    /// The key of an encrypted bank, or NULL.
    key: *const c_void,
    /// The key's length.
    key_bytes: usize,
    /// The game folder in which a Wii archive's streams lie, or NULL.
    root: *const c_char,
    /// Where the bank begins, inside a larger file.
    offset: u64,
    /// The bank's length there. With both 0, the bank is the whole file.
    length: u64,
    /// An FsbplayDecoder, for the bank's MPEG tracks.
    decoder: i32,
}

growable!(FsbplayOpenOptions, first: length);

/// # Safety
/// `options` is NULL or as the header describes it.
unsafe fn open_options(options: *const FsbplayOpenOptions) -> Outcome<OpenOptions> {
    // SAFETY: the caller's promise.
    let (given, key, root) = unsafe {
        let given = settings(options, "options")?;
        let key = array(given.key.cast::<u8>(), given.key_bytes, "options->key")?;
        let root = Text::optional(given.root);
        (given, key, root)
    };
    let mut options = OpenOptions::new().decoder(enums::decoder(given.decoder)?);
    if !given.key.is_null() {
        options = options.key(key);
    }
    if let Some(root) = root {
        options = options.root(root.path());
    }
    match (given.offset, given.length) {
        (0, 0) => Ok(options),
        (_, 0) => Err(Failure::invalid("`options->offset` needs `options->length` as well")),
        (offset, length) => Ok(options.range(offset..offset.saturating_add(length))),
    }
}

/// Opens a file, and reads only its directory. Blocks. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_bank_open(
    path: *const c_char,
    options: *const FsbplayOpenOptions,
    out: Option<&mut MaybeUninit<*mut FsbplayBank>>,
) -> FsbplayStatus {
    create(out, || {
        // SAFETY: the header's rules.
        let (path, options) = unsafe { (Text::new(path, "path")?.path(), open_options(options)?) };
        options.open(&path).map(FsbplayBank).map_err(|error| {
            let message = format!("{}: {error}", Printable(&path.to_string_lossy()));
            Failure { message, ..error.into() }
        })
    })
}

/// Opens a copy of `length` bytes, so that they may be freed at once. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_bank_open_memory(
    bytes: *const c_void,
    length: usize,
    options: *const FsbplayOpenOptions,
    out: Option<&mut MaybeUninit<*mut FsbplayBank>>,
) -> FsbplayStatus {
    create(out, || {
        // SAFETY: the header's rules.
        let (bytes, options) =
            unsafe { (array(bytes.cast::<u8>(), length, "bytes")?, open_options(options)?) };
        Ok(FsbplayBank(options.open_bytes(bytes.to_vec())?))
    })
}

/// Your own source of a bank's bytes. Its calls come from any thread, but one at a time, and never
/// from `fsbplay_renderer_render`. They must not call this library. `read` may block.
#[repr(C)]
#[derive(Default)]
pub struct FsbplayReader {
    /// sizeof this struct.
    size: u32,
    /// Passed to `read` and `close`.
    user: *mut c_void,
    /// The number of bytes in all.
    length: u64,
    /// Reads up to `bytes` from `offset`. Returns how many it read, or a negative number to fail.
    read: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            offset: u64,
            into: *mut c_void,
            bytes: usize,
        ) -> i64,
    >,
    /// Called once, when neither the bank nor any of its sounds or voices needs the source, or when
    /// the bank fails to open. Any library call may trigger it, so return quickly. May be NULL.
    close: Option<unsafe extern "C" fn(user: *mut c_void)>,
}

growable!(FsbplayReader);

struct Reader {
    source: FsbplayReader,
    position: u64,
}

// SAFETY: the header tells the caller that its calls come from any thread.
unsafe impl Send for Reader {}

impl Read for Reader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let FsbplayReader { user, length, read, .. } = self.source;
        let bytes = length.saturating_sub(self.position).min(into.len() as u64) as usize;
        let Some(read) = read.filter(|_| bytes > 0) else { return Ok(0) };
        // SAFETY: `into` has room for `bytes`, and `close` has not been called.
        let result = unsafe { read(user, self.position, into.as_mut_ptr().cast(), bytes) };
        let count =
            usize::try_from(result).ok().filter(|&count| count <= bytes).ok_or_else(|| {
                let offset = self.position;
                io::Error::other(format!(
                    "the reader returned {result} for {bytes} bytes at {offset}"
                ))
            })?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(step) => self.source.length.checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        if let Some(close) = self.source.close {
            // SAFETY: this is the last use of `user`.
            unsafe { close(self.source.user) }
        }
    }
}

/// Opens a bank through `reader`, which is copied. Blocks. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_bank_open_reader(
    reader: *const FsbplayReader,
    options: *const FsbplayOpenOptions,
    out: Option<&mut MaybeUninit<*mut FsbplayBank>>,
) -> FsbplayStatus {
    // Taken first, so that `close` is called whatever else is wrong.
    // SAFETY: the header's rules.
    let reader = unsafe { settings(reader, "reader") }.map(|source| Reader { source, position: 0 });
    create(out, || {
        let reader = reader?;
        required(reader.source.read, "reader->read")?;
        // SAFETY: the header's rules.
        Ok(FsbplayBank(unsafe { open_options(options) }?.open_reader(reader)?))
    })
}
