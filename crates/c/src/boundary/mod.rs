//! What stands between C and Rust: errors, pointers, handles, and the host's axes and units.

pub mod fields;
pub mod frame;
pub mod host_world;
pub mod memory;
pub mod registry;
pub mod strings;
pub mod threads;

use std::{
    any::{Any, type_name},
    cell::RefCell,
    ffi::c_char,
    fmt::Display,
    panic::{AssertUnwindSafe, catch_unwind},
};

use crate::api::basics::SpResult;

/// The longest message that is kept, in bytes, with its closing zero.
const MESSAGE_CAPACITY: usize = 2048;

thread_local! {
    /// An array needs no destructor, so a thread that has had an error does not keep the library from being unloaded.
    static LAST_ERROR: RefCell<[u8; MESSAGE_CAPACITY]> = const { RefCell::new([0; MESSAGE_CAPACITY]) };
}

/// Why a call failed.
#[derive(Debug)]
pub struct Error {
    code: SpResult,
    message: String,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: SpResult, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    /// An argument that is out of its range.
    pub fn argument(message: impl Display) -> Self {
        Self::new(SpResult::BadArgument, message)
    }

    /// A file, a save or a level that cannot be used.
    pub fn data(message: impl Display) -> Self {
        Self::new(SpResult::BadData, message)
    }
}

/// Runs the body of an exported function. An error or a panic becomes a code, and a message for `sp_last_error`.
pub fn call<F: FnOnce() -> Result>(body: F) -> SpResult {
    // What a panic leaves half changed is behind a lock, which the panic poisons.
    let error = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return SpResult::Ok,
        Ok(Err(error)) => error,
        Err(panic) => {
            Error::new(SpResult::Internal, format!("Setpiece has a fault: {}", panic_message(&*panic)))
        }
    };
    // A closure's type is named after the function that it is written in.
    let function = type_name::<F>().split("::").find(|part| part.starts_with("sp_")).unwrap_or("setpiece");
    set_last_error(&format!("{function}: {}", error.message));
    error.code
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    if let Some(message) = panic.downcast_ref::<String>() {
        return message;
    }
    panic.downcast_ref::<&str>().copied().unwrap_or("it gave no cause")
}

fn set_last_error(message: &str) {
    let length = message.floor_char_boundary(MESSAGE_CAPACITY - 1);
    LAST_ERROR.with_borrow_mut(|buffer| {
        buffer[..length].copy_from_slice(&message.as_bytes()[..length]);
        buffer[length] = 0;
    });
}

pub fn last_error() -> *const c_char {
    LAST_ERROR.with_borrow(|buffer| buffer.as_ptr().cast())
}
