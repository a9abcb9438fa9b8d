//! The sound card's audio callback: copies, reorders and converts samples. It never locks,
//! allocates, does I/O or panics.

use std::sync::Arc;
use std::time::Duration;

use cpal::{Data, FromSample, I24, SampleFormat, SizedSample, U24};

use crate::output::card::backend::Backend;
use crate::output::card::settings::StreamSettings;
use crate::output::card::speaker_order::Order;
use crate::output::reader::RingReader;
use crate::output::shared::OutputShared;

pub(super) struct Callback {
    reader: RingReader,
    /// For each channel of the card, the channel of the mix that it plays.
    routes: Box<[Option<usize>]>,
}

impl Callback {
    /// Only one callback may exist for `shared` at a time.
    pub fn new(shared: &Arc<OutputShared>, settings: StreamSettings) -> Self {
        let order = Backend::NATIVE.speaker_order().unwrap_or(Order::Wav);
        let routes = order.routes(shared.mix_format.speakers, settings.stream.channels.into());
        Self { reader: RingReader::new(shared), routes }
    }

    pub fn fill(&mut self, out: &mut Data, latency: Duration) {
        match out.sample_format() {
            SampleFormat::F32 => self.write::<f32>(out.as_slice_mut(), latency),
            SampleFormat::F64 => self.write::<f64>(out.as_slice_mut(), latency),
            SampleFormat::I32 => self.write::<i32>(out.as_slice_mut(), latency),
            SampleFormat::U32 => self.write::<u32>(out.as_slice_mut(), latency),
            SampleFormat::I24 => self.write::<I24>(out.as_slice_mut(), latency),
            SampleFormat::U24 => self.write::<U24>(out.as_slice_mut(), latency),
            SampleFormat::I16 => self.write::<i16>(out.as_slice_mut(), latency),
            SampleFormat::U16 => self.write::<u16>(out.as_slice_mut(), latency),
            SampleFormat::I8 => self.write::<i8>(out.as_slice_mut(), latency),
            SampleFormat::U8 => self.write::<u8>(out.as_slice_mut(), latency),
            _ => {} // No other is agreed to.
        }
    }

    pub fn write<T: SizedSample + FromSample<f32>>(
        &mut self,
        out: Option<&mut [T]>,
        latency: Duration,
    ) {
        let out = out.unwrap_or_default();
        out.fill(T::EQUILIBRIUM);
        let mut frames = out.chunks_exact_mut(self.routes.len());
        self.reader.take(frames.len(), latency, |mixed| {
            for (sample, route) in frames.next().unwrap_or_default().iter_mut().zip(&self.routes) {
                if let Some(&value) = route.and_then(|channel| mixed.get(channel)) {
                    *sample = convert(value);
                }
            }
        });
    }
}

/// Clips and rounds first: cpal's own conversion truncates, and wraps round in 24 bits.
fn convert<T: SizedSample + FromSample<f32>>(value: f32) -> T {
    if T::FORMAT.is_float() {
        return T::from_sample(value.clamp(-1.0, 1.0));
    }
    // An f32 holds no more than 24 bits.
    let scale = (1 << (T::FORMAT.bits_per_sample().min(24) - 1)) as f32;
    T::from_sample((value * scale).round().clamp(-scale, scale - 1.0) / scale)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use ringbuf::HeapProd;
    use ringbuf::traits::Producer;

    use super::*;

    /// A callback for a card with its two channels swapped, and a ring of `frames` of (n, -n).
    fn callback_with(frames: i16) -> (Callback, Arc<OutputShared>) {
        let shared = OutputShared::for_tests();
        let samples = (1..=frames).flat_map(|n| [n, -n]).map(|n| f32::from(n) / 32_768.0);
        HeapProd::new(Arc::clone(&shared.ring)).push_iter(samples);
        (Callback { reader: RingReader::new(&shared), routes: [Some(1), Some(0)].into() }, shared)
    }

    #[test]
    fn callbacks_of_any_size_get_every_frame_once_and_never_use_the_heap() {
        let (mut callback, shared) = callback_with(3000);
        let mut out = vec![0i16; 2 * 3100];
        let heap = allocation_counter::measure(|| {
            for frames in [0..1, 1..1, 1..257, 257..2900, 2900..3100] {
                callback.write(Some(&mut out[2 * frames.start..2 * frames.end]), Duration::ZERO);
            }
        });
        assert_eq!((heap.count_total, heap.count_current), (0, 0));
        assert_eq!(out[..6000], Vec::from_iter((1..=3000).flat_map(|n| [-n, n])));
        assert_eq!(shared.fill_frames(), 2 * 2643, "the ring holds two of the largest callback");
    }

    #[test]
    fn an_underrun_is_silent_is_counted_and_does_not_move_the_timeline() {
        let (mut callback, shared) = callback_with(1);
        let mut out = [7u16; 4];
        callback.write(Some(&mut out), Duration::ZERO);
        assert_eq!(out, [32_767, 32_769, 32_768, 32_768]);
        assert_eq!((shared.underruns.load(Relaxed), shared.next_frame.load(Relaxed)), (1, 1));
    }

    #[test]
    fn samples_are_rounded_and_clip_without_wrapping() {
        assert_eq!([0.6 / 32_768.0, 1.0, -9.0].map(convert::<i16>), [1, i16::MAX, i16::MIN]);
        assert_eq!([1.0, -9.0].map(|v| convert::<I24>(v).inner()), [0x7F_FFFF, -0x80_0000]);
        assert_eq!([0.0, 2.0].map(convert::<u8>), [128, 255]);
        assert_eq!([1e-9, 2.0].map(convert::<f32>), [1e-9, 1.0]);
    }
}
