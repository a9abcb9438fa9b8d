//! The functions that the host calls.
#![expect(unsafe_code, reason = "exported names must not be mangled")]

use std::cell::RefCell;

use crate::host;
use crate::request::State;

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
    static REQUEST: RefCell<Vec<u8>> = RefCell::default();
}

/// Makes room for a request of so many `bytes`, for the host to fill.
#[unsafe(no_mangle)]
extern "C" fn request_buffer(bytes: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|request| {
        request.resize(bytes, 0);
        request.as_mut_ptr()
    })
}

/// Carries out the request, and replies before it returns.
#[unsafe(no_mangle)]
extern "C" fn call() {
    let reply = REQUEST.with_borrow(|request| STATE.with_borrow_mut(|state| state.answer(request)));
    host::send_reply(&reply);
}

/// Renders so many output `frames`, interleaved. They are valid until the next call. The result is
/// null until the mixer has been started.
#[unsafe(no_mangle)]
extern "C" fn render(frames: usize) -> *const f32 {
    STATE.with_borrow_mut(|state| {
        state.mixer.as_mut().map_or(std::ptr::null(), |mixer| mixer.render(frames).as_ptr())
    })
}
