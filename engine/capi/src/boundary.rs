//! Validates pointers from C, and writes results back.

use std::mem::MaybeUninit;
use std::time::Duration;
use std::{ptr, slice};

use crate::status::{Failure, FsbplayStatus, Outcome, call};

/// Stands for a number that is unknown, endless or does not apply.
pub const FSBPLAY_UNKNOWN: i64 = -1;

pub(crate) fn or_unknown(count: Option<impl TryInto<i64>>) -> i64 {
    count.map_or(FSBPLAY_UNKNOWN, |count| count.try_into().unwrap_or(i64::MAX))
}

pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Failure::new(FsbplayStatus::NullPointer, format!("`{name}` is NULL")))
}

/// Writes a plain result.
pub(crate) fn put<T>(out: Option<&mut MaybeUninit<T>>, value: T) -> Outcome {
    required(out, "out")?.write(value);
    Ok(())
}

/// An out-parameter for a new handle. It is set to NULL first, so that it is NULL after a failure.
pub(crate) struct OutHandle<'a, T>(&'a mut *mut T);

impl<'a, T> OutHandle<'a, T> {
    pub fn new(out: Option<&'a mut MaybeUninit<*mut T>>) -> Outcome<Self> {
        Ok(Self(required(out, "out")?.write(ptr::null_mut())))
    }

    pub fn give(self, handle: T) {
        *self.0 = Box::into_raw(Box::new(handle));
    }
}

/// The body of a call that makes one handle.
pub(crate) fn create<T>(
    out: Option<&mut MaybeUninit<*mut T>>,
    make: impl FnOnce() -> Outcome<T>,
) -> FsbplayStatus {
    call(|| {
        OutHandle::new(out)?.give(make()?);
        Ok(())
    })
}

/// The body of a call that frees a handle.
pub(crate) fn free<T>(handle: Option<Box<T>>) {
    call(|| {
        drop(handle);
        Ok(())
    });
}

/// # Safety
/// `items` is NULL, or points to `count` values that outlive the slice.
pub(crate) unsafe fn array<'a, T>(items: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    required((!items.is_null()).then_some(()), name)?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::invalid(format!("`{name}` cannot hold {count} items")));
    }
    // SAFETY: the caller's promise, and the checks above.
    Ok(unsafe { slice::from_raw_parts(items, count) })
}

/// Returns the size in a struct's first field, and checks it. A struct from a later header may be
/// larger than `T`. If `T` ever gains a field, its earlier sizes must still be accepted.
///
/// # Safety
///
/// `T` begins with a `u32`. `pointer` is NULL, or points to as many bytes as that `u32` says.
unsafe fn stated_size<T>(pointer: *const T, name: &str) -> Outcome<u32> {
    // SAFETY: the caller's promise.
    let size = *required(unsafe { pointer.cast::<u32>().as_ref() }, name)?;
    let needed = size_of::<T>();
    if (size as usize) < needed {
        let problem = format!("`{name}->size` is {size}: set it to the struct's size, {needed}");
        return Err(Failure::invalid(problem));
    }
    Ok(size)
}

/// Reads a struct of settings. NULL gives the defaults.
///
/// # Safety
/// As for [`stated_size`].
pub(crate) unsafe fn settings<T: Default>(pointer: *const T, name: &str) -> Outcome<T> {
    if pointer.is_null() {
        return Ok(T::default());
    }
    // SAFETY: the caller's promise, and the size is checked before the rest is read.
    let (known, later) = unsafe {
        let later_bytes = stated_size(pointer, name)? as usize - size_of::<T>();
        (pointer.read(), slice::from_raw_parts(pointer.add(1).cast::<u8>(), later_bytes))
    };
    if later.iter().any(|&byte| byte != 0) {
        return Err(Failure::invalid(format!("`{name}` has a setting that this library lacks")));
    }
    Ok(known)
}

/// A caller's struct that is to be filled in. Its `size` stays the caller's, and fields that this
/// library lacks become 0.
pub(crate) struct OutStruct<T> {
    pointer: *mut T,
    size: u32,
}

impl<T> OutStruct<T> {
    /// # Safety
    /// As for [`stated_size`], and the bytes may be written for as long as the form lives.
    pub unsafe fn new(pointer: *mut T) -> Outcome<Self> {
        // SAFETY: the caller's promise.
        Ok(Self { pointer, size: unsafe { stated_size(pointer, "out") }? })
    }

    pub fn fill(self, value: T) {
        // SAFETY: `new` found room for `size` bytes, and in them for a `T`, which begins with that.
        unsafe {
            self.pointer.cast::<u8>().write_bytes(0, self.size as usize);
            self.pointer.write(value);
            self.pointer.cast::<u32>().write(self.size);
        }
    }
}

/// The body of a call that fills in one struct.
///
/// # Safety
/// As for [`OutStruct::new`].
pub(crate) unsafe fn describe<T>(out: *mut T, make: impl FnOnce() -> Outcome<T>) -> FsbplayStatus {
    call(|| {
        // SAFETY: the caller's promise.
        unsafe { OutStruct::new(out) }?.fill(make()?);
        Ok(())
    })
}

/// The value of the `size` field in a struct that the library fills in.
pub(crate) const fn size<T>() -> u32 {
    size_of::<T>() as u32
}

pub(crate) fn duration(seconds: f64) -> Outcome<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| Failure::invalid(format!("{seconds} is no length of time in seconds")))
}
