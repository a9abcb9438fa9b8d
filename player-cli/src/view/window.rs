//! Keeps an error readable when Windows has opened a console for the player alone, as it does for a
//! bank that is dropped on it. That console closes the moment that the player ends.

use std::env;
use std::io::{self, IsTerminal};

use windows_sys::Win32::System::Console::{GetConsoleProcessList, GetConsoleWindow};

use crate::base::failure::say;
use crate::view::{has_terminal, screen};

/// Waits for a key, if a person is looking at a console that is about to close.
pub fn keep_open() {
    if !(has_terminal() && io::stderr().is_terminal() && has_own_window()) {
        return;
    }
    if env::args_os().len() == 1 {
        say("\nTo play a bank, drop it on fsbplay.exe. For the rest, run fsbplay in a terminal.");
    }
    screen::wait_for_key("\nPress any key to close this window.").ok();
}

/// False under a shell, which shares the console, and under a program that has asked for a console
/// with no window, where nobody could press a key.
#[expect(unsafe_code, reason = "only the Windows API tells who shares a console")]
fn has_own_window() -> bool {
    let mut process = 0;
    // SAFETY: the list has room for the one id that is stated. With more processes than that, the
    // call returns their number and writes nothing.
    unsafe { GetConsoleProcessList(&mut process, 1) == 1 && !GetConsoleWindow().is_null() }
}
