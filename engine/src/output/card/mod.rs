//! Sound cards, through cpal.

mod backend;
mod callback;
mod find;
mod negotiate;
mod speaker_order;
mod stream;
mod supervisor;
#[cfg(target_os = "linux")]
mod unlisted;

pub use find::devices;
pub(super) use supervisor::Supervisor;

use cpal::ErrorKind;

use crate::base::error::Error;
use crate::base::text::Printable;

/// Keeps ALSA from writing to the standard error, on this thread and for good: so call it only on
/// a thread of the engine's own. Each call throws away what has been collected.
fn silence_alsa() {
    // If this fails, there is chatter and nothing worse.
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}

fn refusal(device_name: &str, cause: impl std::fmt::Display) -> Error {
    let problem = format!("cannot play on the sound device \"{device_name}\": {cause}");
    Error::Device { problem: Printable(&problem).to_string() }
}

fn cause(error: &cpal::Error) -> String {
    match error.kind() {
        ErrorKind::DeviceNotAvailable => "it is not there".into(),
        ErrorKind::DeviceBusy => "another program is using it".into(),
        ErrorKind::PermissionDenied => "this user may not use it".into(),
        _ => error.to_string().trim_end_matches('.').into(),
    }
}
