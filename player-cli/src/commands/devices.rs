//! `fsbplay devices`.

use std::io::{self, Write};
use std::process::ExitCode;

use fsbplay_engine::Printable;

use crate::base::failure::{Failure, Outcome};
use crate::base::stderr_mute::with_stderr_muted;
use crate::base::table::Table;

pub fn run() -> Outcome {
    let devices = with_stderr_muted(fsbplay_engine::devices)
        .map_err(|error| Failure::Failed(error.to_string()))?;
    let mut table = Table::new(["--device", ">channels", ">rate", "name"]);
    for device in devices {
        let default = if device.is_default { " (default)" } else { "" };
        table.push([
            Printable(&device.id).to_string(),
            device.channels.to_string(),
            device.rate.to_string(),
            format!("{}{default}", Printable(&device.name)),
        ]);
    }
    table.push(["null", "any", "any", "plays in real time to nowhere"].map(String::from));
    write!(io::stdout(), "{table}")?;
    Ok(ExitCode::SUCCESS)
}
