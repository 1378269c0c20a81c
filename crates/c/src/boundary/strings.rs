//! Text that the host reads through pointers.

use std::{
    ffi::{CString, c_char},
    sync::{Mutex, PoisonError},
};

use rustc_hash::FxHashMap;

/// The texts that one object has given out. Each stays where it is until the object is freed, and the same text always
/// has the same pointer, by which a binding can keep its own copy.
#[derive(Default)]
pub struct Strings(Mutex<FxHashMap<String, CString>>);

impl Strings {
    pub fn pointer_to(&self, text: &str) -> *const c_char {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(copy) = known.get(text) {
            return copy.as_ptr();
        }
        // C text ends at its first zero.
        let copy = CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default();
        known.entry(text.to_owned()).or_insert(copy).as_ptr()
    }
}
