//! The WebAssembly module of the npm package. `package/engine.js` is its only caller.
//!
//! The caller asks for room with [`reserve`], writes a call's options and its input there, and calls
//! [`call`]. It then copies out each [`result`]: the reply as JSON, and then any arrays. All memory
//! stays Rust's own, so no pointer is ever read here.

#![expect(unsafe_code, reason = "`no_mangle` names the exports")]

mod engine;
mod files;

use std::cell::RefCell;

use engine::Engine;

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

/// The address of room for `length` bytes of the options (0) or of the input (1), or null if there
/// is not that much memory.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(slot: usize, length: usize) -> *mut u8 {
    ENGINE.with_borrow_mut(|engine| engine.reserve(slot, length))
}

/// Makes the call whose name is the first line of the options, on the graph `handle`. Gives the number
/// of results, or 0 if it failed and the first result says why.
#[unsafe(no_mangle)]
pub extern "C" fn call(handle: u32) -> usize {
    ENGINE.with_borrow_mut(|engine| engine.call(handle))
}

/// The address of one of the last call's results.
#[unsafe(no_mangle)]
pub extern "C" fn result(index: usize) -> *const u8 {
    ENGINE.with_borrow(|engine| engine.result(index).as_ptr())
}

/// Its length in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn result_length(index: usize) -> usize {
    ENGINE.with_borrow(|engine| engine.result(index).len())
}
