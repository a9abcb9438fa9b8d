//! How a failure reaches C: a code, and a message kept for each thread.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fsbplay_engine::{Error, InvalidKind};

/// The kind of a failure. Later versions may add more.
#[repr(i32)]
#[derive(Clone, Copy, strum::FromRepr)]
pub enum FsbplayStatus {
    /// No failure.
    Ok = 0,
    /// A pointer that is needed is NULL.
    NullPointer,
    /// An argument is invalid, in itself or for this sound. See `fsbplay_last_invalid_kind`.
    Invalid,
    /// A file could not be read or written.
    Io,
    /// The bytes are in no format that the engine reads.
    NotABank,
    /// The bank looks encrypted, and no key was given.
    NeedsKey,
    /// The key does not decrypt the bank.
    WrongKey,
    /// This part of the bank is understood, but cannot be played.
    Unsupported,
    /// The file ends before something that it describes.
    Truncated,
    /// The file contradicts itself or its format.
    Corrupt,
    /// A number is outside one of the engine's limits.
    Limit,
    /// There is no such track, startpoint or stem.
    NotFound,
    /// Every voice is in use, and none may be stolen.
    NoFreeVoice,
    /// A fixed capacity is used up.
    Full,
    /// The voice has ended, or never existed.
    Finished,
    /// No sound card could be opened as asked.
    Device,
    /// A bug in the library.
    Internal,
}

impl FsbplayStatus {
    fn text(self) -> &'static CStr {
        match self {
            Self::Ok => c"no failure",
            Self::NullPointer => c"a pointer is NULL",
            Self::Invalid => c"an argument makes no sense",
            Self::Io => c"a file could not be read or written",
            Self::NotABank => c"not a sound bank",
            Self::NeedsKey => c"the bank needs its key",
            Self::WrongKey => c"the key is wrong",
            Self::Unsupported => c"this cannot be played",
            Self::Truncated => c"the file is cut off",
            Self::Corrupt => c"the file is broken",
            Self::Limit => c"a number is outside the engine's limits",
            Self::NotFound => c"no such track, startpoint or stem",
            Self::NoFreeVoice => c"all voices are in use",
            Self::Full => c"a fixed capacity is used up",
            Self::Finished => c"the voice has finished",
            Self::Device => c"no sound device could be opened as asked",
            Self::Internal => c"a bug in fsbplay",
        }
    }
}

impl From<&Error> for FsbplayStatus {
    fn from(error: &Error) -> Self {
        match error {
            Error::Io(_) | Error::File { .. } => Self::Io,
            Error::NotABank { .. } => Self::NotABank,
            Error::NeedsKey => Self::NeedsKey,
            Error::WrongKey => Self::WrongKey,
            Error::Unsupported { .. } => Self::Unsupported,
            Error::Truncated { .. } => Self::Truncated,
            Error::Corrupt { .. } => Self::Corrupt,
            Error::Limit { .. } => Self::Limit,
            Error::NoSuchIndex { .. } | Error::NoSuchName { .. } => Self::NotFound,
            Error::NoFreeVoice { .. } => Self::NoFreeVoice,
            Error::Full { .. } => Self::Full,
            Error::Finished => Self::Finished,
            Error::Device { .. } => Self::Device,
            _ => Self::Invalid,
        }
    }
}

/// The cause of an FSBPLAY_STATUS_INVALID. Later versions may add more.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum FsbplayInvalidKind {
    /// The failure has another status, or none of the causes below: a wrong struct size, for
    /// example.
    None = 0,
    /// A number is outside its range, or is not finite.
    OutOfRange,
    /// A place or a loop lies beyond the end of the sound.
    PastTheEnd,
    /// A name fits several tracks equally well.
    AmbiguousName,
    /// A sequence has no label of this name.
    NoSuchLabel,
    /// A jump waits for a startpoint, and the sound has none.
    NoStartpoint,
    /// A voice or a group belongs to another engine.
    OtherEngine,
    /// The sounds or tracks cannot play together.
    Layers,
    /// The sound's channels do not fit the layout or the output.
    Channels,
    /// The call does not apply to this kind of file or sound.
    WrongKind,
    /// The key may be wrong, or else the bank is damaged.
    KeyOrDamage,
    /// The result would pass a limit of size or length.
    TooLarge,
    /// The output would overwrite an input, or cannot hold the result.
    Output,
    /// The sources given to `fsbplay_bank_check` do not fit the bank, or cannot be used.
    Sources,
}

impl From<InvalidKind> for FsbplayInvalidKind {
    fn from(kind: InvalidKind) -> Self {
        match kind {
            InvalidKind::OutOfRange => Self::OutOfRange,
            InvalidKind::PastTheEnd => Self::PastTheEnd,
            InvalidKind::AmbiguousName => Self::AmbiguousName,
            InvalidKind::NoSuchLabel => Self::NoSuchLabel,
            InvalidKind::NoStartpoint => Self::NoStartpoint,
            InvalidKind::OtherEngine => Self::OtherEngine,
            InvalidKind::Layers => Self::Layers,
            InvalidKind::Channels => Self::Channels,
            InvalidKind::WrongKind => Self::WrongKind,
            InvalidKind::KeyOrDamage => Self::KeyOrDamage,
            InvalidKind::TooLarge => Self::TooLarge,
            InvalidKind::Output => Self::Output,
            InvalidKind::Sources => Self::Sources,
            _ => Self::None,
        }
    }
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) struct Failure {
    pub status: FsbplayStatus,
    pub invalid_kind: FsbplayInvalidKind,
    pub message: String,
}

impl Failure {
    pub fn new(status: FsbplayStatus, message: impl Into<String>) -> Self {
        Self { status, invalid_kind: FsbplayInvalidKind::None, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(FsbplayStatus::Invalid, message)
    }

    fn from_panic(payload: Box<dyn Any + Send>) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref().copied()).unwrap_or_default();
        Self::new(FsbplayStatus::Internal, format!("a bug in fsbplay: {text}"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let invalid_kind = match error {
            Error::Invalid { kind, .. } => kind.into(),
            _ => FsbplayInvalidKind::None,
        };
        Self { invalid_kind, ..Self::new((&error).into(), error.to_string()) }
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
    static LAST_INVALID_KIND: Cell<FsbplayInvalidKind> = const { Cell::new(FsbplayInvalidKind::None) };
}

/// The body of every call but the real-time ones: stops a panic, and keeps a failure's message.
pub(crate) fn call(body: impl FnOnce() -> Outcome) -> FsbplayStatus {
    let outcome = catch_unwind(AssertUnwindSafe(body));
    let Err(failure) = outcome.unwrap_or_else(|panic| Err(Failure::from_panic(panic))) else {
        return FsbplayStatus::Ok;
    };
    let message = CString::new(failure.message.replace('\0', "")).unwrap_or_default();
    // Thread-local storage may be gone if the caller is a destructor of an ending thread.
    let _ = LAST_ERROR.try_with(|last| last.replace(message));
    LAST_INVALID_KIND.set(failure.invalid_kind);
    failure.status
}

/// The body of a real-time call. It keeps no message, because a thread's first use of its local
/// storage can allocate.
pub(crate) fn call_in_real_time(body: impl FnOnce() -> FsbplayStatus) -> FsbplayStatus {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(FsbplayStatus::Internal)
}

/// The message of the last call that failed on this thread, or "". It is one printable line, and
/// stays valid until the next failure on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The cause of the last failure on this thread, if its status was FSBPLAY_STATUS_INVALID.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_last_invalid_kind() -> FsbplayInvalidKind {
    LAST_INVALID_KIND.get()
}

/// A few words for an FsbplayStatus, valid for ever. Safe in an audio callback.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_status_text(status: i32) -> *const c_char {
    FsbplayStatus::from_repr(status).map_or(c"not a status", FsbplayStatus::text).as_ptr()
}

/// The library's version, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
