//! Lists the sound cards, and finds one by name.

use std::thread;

use cpal::traits::{DeviceTrait, HostTrait};

#[cfg(target_os = "linux")]
use crate::output::card::unlisted::Pcm;

use crate::base::error::{Error, Result};
use crate::base::text::Printable;
use crate::output::card::backend::Backend;
use crate::output::card::{cause, open_error, silence_alsa};
use crate::output::config::{Device, DeviceInfo};

/// The sound cards that can be opened now, the default one first. Any thread but the audio thread
/// may call it. It blocks while the cards are queried.
///
/// # Errors
///
/// [`Error::Device`] if the sound system cannot be reached, and [`Error::Io`] if a thread cannot be
/// started.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    let lister = thread::Builder::new().name("fsbplay devices".into()).spawn(|| {
        silence_alsa();
        Ok(all()?.into_iter().filter_map(Card::info).collect())
    })?;
    lister.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// ALSA's `null` has no clock, so it would play as fast as the mixer can render.
const UNCLOCKED: &str = "null";

/// A device that the system knows. Opening it may still fail.
pub(super) struct Card<H = Handle> {
    pub handle: H,
    pub name: String,
    id: String,
    is_default: bool,
}

/// How a card is reached.
pub(super) enum Handle {
    Listed(cpal::Device),
    #[cfg(target_os = "linux")]
    Unlisted(Pcm),
}

impl Card {
    pub fn find(wanted: &Device) -> Result<Self> {
        let Device::Named(wanted) = wanted else {
            return Self::default(&host()?)
                .ok_or_else(|| Error::Device { problem: "there is no sound device".into() });
        };
        let mut cards = all()?;
        let labels = Vec::from_iter(cards.iter().map(|card| (&*card.id, &*card.name)));
        if let Some(index) = pick(&labels, wanted)? {
            return Ok(cards.swap_remove(index));
        }
        #[cfg(target_os = "linux")]
        if wanted != UNCLOCKED
            && let Some(pcm) =
                Pcm::open(wanted).map_err(|error| open_error(wanted, cause(&error)))?
        {
            let (name, id) = (wanted.clone(), wanted.clone());
            return Ok(Self { handle: Handle::Unlisted(pcm), name, id, is_default: false });
        }
        Err(Error::Device {
            problem: format!("no sound device is named \"{}\"", Printable(wanted)),
        })
    }

    pub fn failed(&self, error: &cpal::Error) -> Error {
        open_error(&self.name, cause(error))
    }

    fn default(host: &cpal::Host) -> Option<Self> {
        Self::new(host.default_output_device()?, true)
    }

    fn new(device: cpal::Device, is_default: bool) -> Option<Self> {
        let (name, id) = (device.description().ok()?.name().into(), device.id().ok()?.id().into());
        Some(Self { handle: Handle::Listed(device), name, id, is_default })
    }

    fn info(self) -> Option<DeviceInfo> {
        let Self { handle, name, id, is_default } = self;
        let own = match handle {
            Handle::Listed(device) => device.default_output_config().ok()?,
            #[cfg(target_os = "linux")]
            Handle::Unlisted(_) => return None,
        };
        let (channels, rate) = (own.channels().into(), own.sample_rate());
        Some(DeviceInfo { name, id, is_default, channels, rate })
    }
}

fn host() -> Result<cpal::Host> {
    Backend::NATIVE.host().map_err(host_error)
}

fn host_error(error: cpal::Error) -> Error {
    Error::Device { problem: format!("cannot reach the sound devices: {}", cause(&error)) }
}

fn all() -> Result<Vec<Card>> {
    let host = host()?;
    let listed = host.output_devices().map_err(host_error)?;
    Ok(merge(Card::default(&host), listed.filter_map(|device| Card::new(device, false))))
}

/// Lists each card once, the default first. ALSA lists its default device only if that has a name
/// hint.
fn merge<H>(default: Option<Card<H>>, listed: impl Iterator<Item = Card<H>>) -> Vec<Card<H>> {
    let mut cards = Vec::from_iter(default);
    for card in listed.filter(|card| card.id != UNCLOCKED) {
        match cards.iter_mut().find(|known| known.id == card.id) {
            // On Windows and macOS the default's handle follows the system's choice. A card that
            // is chosen by name must stay that card.
            Some(known) => known.handle = card.handle,
            None => cards.push(card),
        }
    }
    cards
}

/// The index of the `(id, name)` pair that `wanted` matches, if any. ALSA gives one card many ids
/// under one name; the first is taken.
fn pick(labels: &[(&str, &str)], wanted: &str) -> Result<Option<usize>> {
    let by_id = labels.iter().position(|&(id, _)| id == wanted);
    if let Some(exact) = by_id.or_else(|| labels.iter().position(|&(_, name)| name == wanted)) {
        return Ok(Some(exact));
    }
    let part = wanted.to_lowercase();
    let fits = |&index: &usize| {
        let (id, name) = labels[index];
        id.to_lowercase().contains(&part) || name.to_lowercase().contains(&part)
    };
    let fitting = Vec::from_iter((0..labels.len()).filter(fits));
    if fitting.iter().all(|&index| labels[index].1 == labels[fitting[0]].1) {
        return Ok(fitting.first().copied());
    }
    let ids = Vec::from_iter(fitting.iter().map(|&index| labels[index].0));
    let problem = format!("\"{wanted}\" could be any of these sound devices: {}", ids.join(", "));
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
        assert_eq!(pick(&CARDS, "hw:USB").unwrap(), Some(1));
        assert_eq!(pick(&CARDS, "Screen").unwrap(), Some(2));
    }

    #[test]
    fn a_part_of_a_name_must_fit_one_card() {
        assert_eq!(pick(&CARDS, "headset").unwrap(), Some(0));
        assert!(pick(&CARDS, "hdmi").unwrap_err().to_string().ends_with("hdmi:0, hdmi:1"));
        assert_eq!(pick(&CARDS, "piano").unwrap(), None);
    }

    #[test]
    fn the_default_card_chosen_by_name_does_not_follow_the_default() {
        let card = |id: &str, handle, is_default| Card {
            handle,
            name: id.into(),
            id: id.into(),
            is_default,
        };
        let listed = [card("screen", "pinned", false), card("headset", "pinned", false)];
        let cards = merge(Some(card("headset", "follows", true)), listed.into_iter());
        let cards = Vec::from_iter(cards.iter().map(|c| (&*c.id, c.handle, c.is_default)));
        assert_eq!(cards, [("headset", "pinned", true), ("screen", "pinned", false)]);
    }
}
