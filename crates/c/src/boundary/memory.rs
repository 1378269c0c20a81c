//! The host's memory. Every read and write through one of its pointers is in this file.
//!
//! Only the host makes an [`In`], an [`Out`] or a [`Text`], by passing a pointer. The header asks that a pointer is
//! null or valid, for the size or the count that is passed beside it. The methods here rely on that, so give them only
//! the size or the count that came with the pointer. Alignment is not relied on.

use std::{
    ffi::{CStr, c_char},
    fmt::Debug,
    marker::PhantomData,
    ptr,
};

use super::{Error, Result};
use crate::api::basics::SpResult;

/// A C `bool` that the host has filled in. It may hold any byte, which a Rust `bool` must not.
pub type Bool = u8;

/// A C enum that the host has filled in. It may hold any number, which a Rust enum must not.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Choice<T>(i32, PhantomData<T>);

/// An enum that the host may pass.
pub trait Enumerated: Copy + Debug + 'static {
    /// Its variants, which are numbered from zero in this order.
    const ALL: &[Self];
}

impl<T: Enumerated> Choice<T> {
    /// The variant that is numbered zero.
    pub const FIRST: Self = Self(0, PhantomData);

    pub fn get(self, name: &str) -> Result<T> {
        let variant = usize::try_from(self.0).ok().and_then(|index| T::ALL.get(index));
        let last = T::ALL.len() - 1;
        variant
            .copied()
            .ok_or_else(|| Error::argument(format!("`{name}` is {}, and must be from 0 to {last}", self.0)))
    }
}

/// A type of which any bytes make a valid value, so that it can be read from the host.
///
/// # Safety
/// Each of its fields must be a number, a [`Bool`], a [`Choice`], a pointer, or another such type.
pub unsafe trait Plain: Copy {}

/// Marks structs as [`Plain`].
macro_rules! plain {
    ($($name:ty),+) => {$(
        // SAFETY: it is written beside structs that hold only the fields that `Plain` allows.
        unsafe impl $crate::boundary::memory::Plain for $name {}
    )+};
}
pub(crate) use plain;

plain!(u8, u32, usize);

fn null(name: &str) -> Error {
    Error::new(SpResult::NullPointer, format!("`{name}` is null"))
}

/// Checks the size that the host's header gives a struct. An older header's is less than this library's.
fn check_size<T>(name: &str, size: usize) -> Result {
    if size > size_of::<T>() {
        return Err(Error::argument(format!(
            "the size of `{name}` is {size}, and this library's is {}: it was not set, or the header is newer",
            size_of::<T>()
        )));
    }
    if size == 0 || !size.is_multiple_of(align_of::<T>()) {
        return Err(Error::argument(format!(
            "the size of `{name}` is {size}: use `sizeof`, and fill a def with its `_init` call"
        )));
    }
    Ok(())
}

fn check_count(name: &str, count: usize) -> Result {
    /// More than any array of a level, and less than a negative number that was cast to `size_t`.
    const MOST_ITEMS: usize = i32::MAX as usize;
    if count > MOST_ITEMS {
        return Err(Error::argument(format!("`{name}` is said to hold {count} items")));
    }
    Ok(())
}

/// A `const T *`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T: Plain> In<T> {
    pub const NULL: Self = Self(ptr::null());

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// Reads a struct that never grows.
    pub fn read(self, name: &str) -> Result<T> {
        if self.is_null() {
            return Err(null(name));
        }
        // SAFETY: the pointer is valid for one `T`, and any bytes make one.
        Ok(unsafe { self.0.read_unaligned() })
    }

    /// Reads a struct that may grow. The fields that the host's header lacks keep their defaults.
    pub fn read_sized(self, name: &str, size: usize, defaults: T) -> Result<T> {
        if self.is_null() {
            return Err(null(name));
        }
        check_size::<T>(name, size)?;
        let mut value = defaults;
        // SAFETY: the pointer is valid for `size` bytes, a `T` has at least so many, and any bytes make one.
        unsafe { ptr::copy_nonoverlapping(self.0.cast::<u8>(), (&raw mut value).cast::<u8>(), size) };
        Ok(value)
    }

    /// Reads a def, whose first field is its size.
    pub fn read_def(self, name: &str, defaults: T) -> Result<T> {
        let size = In(self.0.cast::<usize>()).read(name)?;
        self.read_sized(name, size, defaults)
    }

    /// The same, where null stands for the defaults.
    pub fn read_optional_def(self, name: &str, defaults: T) -> Result<T> {
        if self.is_null() { Ok(defaults) } else { self.read_def(name, defaults) }
    }

    /// Reads an array of what never grows. It may be null if it is empty.
    pub fn read_array(self, name: &str, count: usize) -> Result<Vec<T>> {
        check_count(name, count)?;
        (0..count).map(|index| self.item(name, index, size_of::<T>())?.read(name)).collect()
    }

    /// Reads an array of structs that may grow.
    pub fn read_sized_array(self, name: &str, item_size: usize, count: usize, defaults: T) -> Result<Vec<T>> {
        check_count(name, count)?;
        (0..count)
            .map(|index| self.item(name, index, item_size)?.read_sized(name, item_size, defaults))
            .collect()
    }

    fn item(self, name: &str, index: usize, item_size: usize) -> Result<Self> {
        if self.is_null() {
            return Err(null(name));
        }
        Ok(Self(self.0.wrapping_byte_add(index * item_size)))
    }
}

/// A `T *` that a call fills in.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// Checks the pointer of what never grows. Call this before doing what could not be taken back.
    pub fn check(self, name: &str) -> Result<Output<T>> {
        self.check_sized(name, size_of::<T>())
    }

    /// Checks the pointer and the size of a struct that may grow.
    pub fn check_sized(self, name: &str, size: usize) -> Result<Output<T>> {
        if self.is_null() {
            return Err(null(name));
        }
        check_size::<T>(name, size)?;
        Ok(Output { pointer: self.0, size })
    }

    /// Fills in an array of what never grows.
    pub fn write_array(
        self,
        name: &str,
        capacity: usize,
        count: Out<usize>,
        items: impl ExactSizeIterator<Item = T>,
    ) -> Result {
        self.write_sized_array(name, size_of::<T>(), capacity, count, items)
    }

    /// Fills in an array of structs that may grow. With no array and no capacity it gives only the count.
    pub fn write_sized_array(
        self,
        name: &str,
        item_size: usize,
        capacity: usize,
        count: Out<usize>,
        items: impl ExactSizeIterator<Item = T>,
    ) -> Result {
        check_count(name, capacity)?;
        count.check("count")?.write(items.len());
        if self.is_null() && capacity == 0 {
            return Ok(());
        }
        let first = self.check_sized(name, item_size)?;
        if items.len() > capacity {
            let message = format!("`{name}` has room for {capacity}, and there are {}", items.len());
            return Err(Error::new(SpResult::TooSmall, message));
        }
        for (index, item) in items.take(capacity).enumerate() {
            Output { pointer: first.pointer.wrapping_byte_add(index * item_size), size: item_size }
                .write(item);
        }
        Ok(())
    }
}

/// An [`Out`] that has been checked.
pub struct Output<T> {
    pointer: *mut T,
    size: usize,
}

impl<T: Copy> Output<T> {
    /// Writes as much of a value as the host's header knows of.
    pub fn write(self, value: T) {
        // SAFETY: the pointer is valid for `size` bytes, and a `T` has at least so many.
        unsafe {
            ptr::copy_nonoverlapping((&raw const value).cast::<u8>(), self.pointer.cast::<u8>(), self.size)
        };
    }
}

/// A `const char *` that the host passes.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub const NULL: Self = Self(ptr::null());

    /// The text, which is None for null. It is borrowed from the host, so it must not be kept past the call.
    pub fn read_optional(&self, name: &str) -> Result<Option<&str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: the pointer is valid up to a closing zero, until the call returns.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map(Some).map_err(|error| Error::argument(format!("`{name}` is not UTF-8: {error}")))
    }

    pub fn read(&self, name: &str) -> Result<&str> {
        self.read_optional(name)?.ok_or_else(|| null(name))
    }
}
