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

/// An array that is to be filled in. It is cleared first, since it may be uninitialised.
///
/// # Safety
/// `items` is NULL, or points to room for `count` values that outlives the slice.
pub(crate) unsafe fn out_array<'a, T: Default>(
    items: *mut T,
    count: usize,
) -> Outcome<&'a mut [T]> {
    // SAFETY: the caller's promise, and `array` checks the pointer and the count.
    unsafe {
        if array(items.cast::<MaybeUninit<T>>(), count, "out")?.is_empty() {
            return Ok(&mut []);
        }
        (0..count).for_each(|index| items.add(index).write(T::default()));
        Ok(slice::from_raw_parts_mut(items, count))
    }
}

/// A struct of the header that begins with its own size, so that it can gain fields.
///
/// # Safety
/// It is `repr(C)`, and its first field is that size, as a `u32`.
pub(crate) unsafe trait Growable: Sized {
    /// Its size in the first release that had it. Programs built against that release state this.
    const FIRST_SIZE: usize;
}

/// Declares a struct [`Growable`]. `first: FIELD` names the last field that it was released with.
macro_rules! growable {
    ($name:ty) => {
        $crate::boundary::growable!($name, size_of::<$name>());
    };
    ($name:ty, first: $field:ident) => {
        $crate::boundary::growable!($name, {
            let bytes = $crate::boundary::field_size(|it: &$name| &it.$field);
            (std::mem::offset_of!($name, $field) + bytes).next_multiple_of(align_of::<$name>())
        });
    };
    ($name:ty, $first_size:expr) => {
        // SAFETY: the assertion below shows that `size` is a `u32` and comes first.
        unsafe impl $crate::boundary::Growable for $name {
            const FIRST_SIZE: usize = $first_size;
        }
        const _: fn(&$name) -> u32 = {
            assert!(std::mem::offset_of!($name, size) == 0);
            |it| it.size
        };
    };
}
pub(crate) use growable;

pub(crate) const fn field_size<T, F>(_field: fn(&T) -> &F) -> usize {
    size_of::<F>()
}

/// Returns the size in a struct's first field, and checks it. A struct from a later header may be
/// larger than `T`, and one from an earlier header smaller.
///
/// # Safety
/// `pointer` is NULL, or points to as many bytes as its first field says.
unsafe fn stated_size<T: Growable>(pointer: *const T, name: &str) -> Outcome<usize> {
    // SAFETY: the caller's promise.
    let size = *required(unsafe { pointer.cast::<u32>().as_ref() }, name)? as usize;
    if size < T::FIRST_SIZE {
        let needed = size_of::<T>();
        let problem = format!("`{name}->size` is {size}: set it to the struct's size, {needed}");
        return Err(Failure::invalid(problem));
    }
    Ok(size)
}

/// Reads a struct of settings. NULL gives the defaults, as do the fields that an earlier header
/// lacks. A new field must begin after the struct's first size, since padding may hold anything.
///
/// # Safety
/// As for [`stated_size`].
pub(crate) unsafe fn settings<T: Growable + Default>(pointer: *const T, name: &str) -> Outcome<T> {
    let mut known = T::default();
    if pointer.is_null() {
        return Ok(known);
    }
    // SAFETY: the caller's promise, and nothing past the stated size is read.
    let later = unsafe {
        let size = stated_size(pointer, name)?;
        let (bytes, shared) = (pointer.cast::<u8>(), size.min(size_of::<T>()));
        bytes.copy_to_nonoverlapping((&raw mut known).cast(), shared);
        slice::from_raw_parts(bytes.add(shared), size - shared)
    };
    if later.iter().any(|&byte| byte != 0) {
        return Err(Failure::invalid(format!("`{name}` has a setting that this library lacks")));
    }
    Ok(known)
}

/// A caller's struct that is to be filled in. Its `size` stays the caller's, and fields that this
/// library lacks become 0. Fields that the caller's header lacks are left out.
pub(crate) struct OutStruct<T> {
    pointer: *mut T,
    size: usize,
}

impl<T: Growable> OutStruct<T> {
    /// # Safety
    /// As for [`stated_size`], and the bytes may be written for as long as the form lives.
    pub unsafe fn new(pointer: *mut T) -> Outcome<Self> {
        // SAFETY: the caller's promise.
        Ok(Self { pointer, size: unsafe { stated_size(pointer, "out") }? })
    }

    pub fn fill(self, value: T) {
        let bytes = self.pointer.cast::<u8>();
        // SAFETY: `new` found room for `size` bytes, which begin with that size.
        unsafe {
            bytes.write_bytes(0, self.size);
            bytes
                .copy_from_nonoverlapping((&raw const value).cast(), self.size.min(size_of::<T>()));
            self.pointer.cast::<u32>().write(self.size as u32);
        }
    }
}

/// The body of a call that fills in one struct.
///
/// # Safety
/// As for [`OutStruct::new`].
pub(crate) unsafe fn describe<T: Growable>(
    out: *mut T,
    make: impl FnOnce() -> Outcome<T>,
) -> FsbplayStatus {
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
