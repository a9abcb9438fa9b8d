//! Sound cards, through cpal.

mod backend;
mod callback;
mod errors;
mod find;
mod negotiate;
mod settings;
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

/// Stops ALSA from printing to standard error on this thread. The effect is permanent, so call it
/// only on the engine's own threads. Each call discards the messages captured so far.
fn silence_alsa() {
    // If this fails, ALSA only keeps printing its messages.
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}

fn open_error(device_name: &str, cause: impl std::fmt::Display) -> Error {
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
