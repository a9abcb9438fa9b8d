//! Lists the sound cards, and finds one by name.

use std::thread;

use cpal::traits::{DeviceTrait, HostTrait};

use super::speaker_order::Order;
use super::{cause, refusal, silence_alsa};
use crate::{Device, DeviceInfo, Error, Printable, Result};

/// The sound cards that can be opened now, the default one first.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    let lister = thread::Builder::new().name("fsbplay devices".into()).spawn(|| {
        silence_alsa();
        Ok(all()?.into_iter().filter_map(Card::info).collect())
    })?;
    lister.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// A device that the system names. It may yet refuse to open.
pub(super) struct Card {
    pub device: cpal::Device,
    pub name: String,
    pub order: Order,
    id: String,
    is_default: bool,
}

impl Card {
    pub fn find(wanted: &Device) -> Result<Self> {
        let Device::Named(wanted) = wanted else {
            return Self::default(&host()?)
                .ok_or_else(|| Error::Device { problem: "there is no sound device".into() });
        };
        let mut cards = all()?;
        let labels = Vec::from_iter(cards.iter().map(|card| (&*card.id, &*card.name)));
        Ok(cards.swap_remove(pick(&labels, wanted)?))
    }

    pub fn failed(&self, error: &cpal::Error) -> Error {
        refusal(&self.name, cause(error))
    }

    fn default(host: &cpal::Host) -> Option<Self> {
        Self::new(host.default_output_device()?, true)
    }

    fn new(device: cpal::Device, is_default: bool) -> Option<Self> {
        let (name, id) = (device.description().ok()?.name().into(), device.id().ok()?);
        let order = if id.host().name() == "ALSA" { Order::Alsa } else { Order::Wav };
        Some(Self { device, name, order, id: id.id().into(), is_default })
    }

    fn info(self) -> Option<DeviceInfo> {
        let own = self.device.default_output_config().ok()?;
        let Self { name, id, is_default, .. } = self;
        let (channels, rate) = (own.channels().into(), own.sample_rate());
        Some(DeviceInfo { name, id, is_default, channels, rate })
    }
}

fn host() -> Result<cpal::Host> {
    // Asked for by name, because `default_host` panics on a mistake in ALSA's configuration.
    #[cfg(target_os = "linux")]
    return cpal::host_from_id(cpal::HostId::Alsa).map_err(out_of_reach);
    #[cfg(not(target_os = "linux"))]
    Ok(cpal::default_host())
}

fn out_of_reach(error: cpal::Error) -> Error {
    Error::Device { problem: format!("cannot reach the sound devices: {}", cause(&error)) }
}

fn all() -> Result<Vec<Card>> {
    let host = host()?;
    let listed = host.output_devices().map_err(out_of_reach)?;
    // ALSA lists its default only if that has a hint. Its "null" has no clock, and would race.
    let mut cards = Vec::from_iter(Card::default(&host));
    for card in listed.filter_map(|device| Card::new(device, false)) {
        if card.id != "null" && cards.iter().all(|known| known.id != card.id) {
            cards.push(card);
        }
    }
    Ok(cards)
}

/// Which of the `(id, name)` pairs is meant. ALSA gives one card many ids under one name, and the
/// first of those will do.
fn pick(labels: &[(&str, &str)], wanted: &str) -> Result<usize> {
    let by_id = labels.iter().position(|&(id, _)| id == wanted);
    if let Some(exact) = by_id.or_else(|| labels.iter().position(|&(_, name)| name == wanted)) {
        return Ok(exact);
    }
    let part = wanted.to_lowercase();
    let fits = |&index: &usize| {
        let (id, name) = labels[index];
        id.to_lowercase().contains(&part) || name.to_lowercase().contains(&part)
    };
    let fitting = Vec::from_iter((0..labels.len()).filter(fits));
    let problem = match fitting[..] {
        [] => format!("no sound device is named \"{wanted}\""),
        [first, ..] if fitting.iter().all(|&other| labels[other].1 == labels[first].1) => {
            return Ok(first);
        }
        _ => {
            let ids = Vec::from_iter(fitting.iter().map(|&index| labels[index].0));
            format!("\"{wanted}\" could be any of these sound devices: {}", ids.join(", "))
        }
    };
    Err(Error::Device { problem: Printable(&problem).to_string() })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CARDS: [(&str, &str); 4] = [
        ("sysdefault:USB", "USB Headset"),
        ("hw:USB", "USB Headset"),
        ("hdmi:0", "Screen"),
        ("hdmi:1", "Screen 2"),
    ];

    #[test]
    fn a_whole_id_or_name_wins_over_a_part_of_another() {
        assert_eq!(pick(&CARDS, "hw:USB").unwrap(), 1);
        assert_eq!(pick(&CARDS, "Screen").unwrap(), 2);
    }

    #[test]
    fn a_part_of_a_name_must_fit_one_card() {
        assert_eq!(pick(&CARDS, "headset").unwrap(), 0);
        assert!(pick(&CARDS, "hdmi").unwrap_err().to_string().ends_with("hdmi:0, hdmi:1"));
        assert!(pick(&CARDS, "piano").unwrap_err().to_string().starts_with("no sound device"));
    }
}
