//! A codec with its channels in another order.

use std::sync::Arc;

use crate::base::planes::Planes;
use crate::codec::packet::{DamagedPacket, PacketCodec, PacketDecoder};

pub(crate) struct Reordered {
    pub codec: Arc<dyn PacketCodec>,
    /// For each of the codec's channels, the channel that it becomes.
    pub places: &'static [usize],
}

impl PacketCodec for Reordered {
    fn max_samples(&self) -> usize {
        self.codec.max_samples()
    }

    fn pre_roll(&self) -> usize {
        self.codec.pre_roll()
    }

    fn decoder(self: Arc<Self>) -> Box<dyn PacketDecoder> {
        Box::new(ReorderingDecoder {
            decoder: Arc::clone(&self.codec).decoder(),
            places: self.places,
            samples: vec![0.0; self.places.len() * self.max_samples()].into(),
        })
    }
}

struct ReorderingDecoder {
    decoder: Box<dyn PacketDecoder>,
    places: &'static [usize],
    /// A packet's channels in the codec's order.
    samples: Box<[f32]>,
}

impl PacketDecoder for ReorderingDecoder {
    fn reset(&mut self) {
        self.decoder.reset();
    }

    fn decode(&mut self, packet: &[u8], mut out: Planes) -> Result<(), DamagedPacket> {
        let (stride, len) = (self.samples.len() / self.places.len(), out.len());
        let outcome =
            self.decoder.decode(packet, Planes::new(&mut self.samples, stride).into_span(0..len));
        for (samples, &place) in self.samples.chunks(stride).zip(self.places) {
            out.channel_mut(place).copy_from_slice(&samples[..len]);
        }
        outcome
    }
}
