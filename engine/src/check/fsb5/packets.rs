//! One walk over a Vorbis track's packets.

use std::io;
use std::ops::Range;

use crate::base::source::Source;
use crate::base::text::{Timestamp, counted};
use crate::check::finding::{Finding, Rule};
use crate::check::inspection::KnownFault;
use crate::codec::mpeg::window::Window;
use crate::format::packets::Packets;

#[derive(Default)]
pub(super) struct Survey {
    /// What the packets give, counted no further than the packet that ends the stated length.
    pub samples: u64,
    /// Packets that are not audio. Vorbis has no checksum, so other damage cannot be told.
    bad_packets: usize,
    /// From the first of those to the end of the last one's overlap.
    spoiled: Range<u64>,
}

pub(super) fn survey(packets: &Packets, data: &Source, stated_samples: u64) -> io::Result<Survey> {
    let (mut finder, mut window) = ((packets.finder)(data.clone()), Window::new(data.clone()));
    let (mut survey, mut pieces) = (Survey::default(), Vec::new());
    while survey.samples < stated_samples
        && let Some(samples) = finder.next(&mut pieces)?
    {
        let (start, end) = (survey.samples, survey.samples + samples);
        for piece in pieces.drain(..) {
            if window.at(piece.start, 1)?.first().is_some_and(|first| first & 1 == 1) {
                let first = if survey.bad_packets == 0 { start } else { survey.spoiled.start };
                survey.spoiled = first..end + packets.codec.max_samples() as u64;
                survey.bad_packets += 1;
            }
        }
        survey.samples = end;
    }
    Ok(survey)
}

impl Survey {
    pub(super) fn finding(&self, rate: u32) -> Option<Finding> {
        (self.bad_packets > 0).then(|| {
            let packets = counted(self.bad_packets, "Vorbis packet");
            let first = Timestamp::new(self.spoiled.start, rate);
            Finding::error(Rule::CorruptFrame, format!("{packets} damaged, first at {first}"))
                .effect("a dropout, after which the track may be out of time")
                .fix("copy or build the bank again")
        })
    }

    pub(super) fn known_fault(&self) -> Option<KnownFault> {
        (self.bad_packets > 0).then(|| KnownFault {
            channels: 0..usize::MAX,
            samples: self.spoiled.clone(),
            delay_samples: 0,
            cause: "a damaged packet",
            is_mended: false,
        })
    }
}
