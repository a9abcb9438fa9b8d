//! A view of planar (non-interleaved) samples.

use std::ops::Range;

/// Some channels of equal length, a fixed stride apart in one buffer.
pub(crate) struct Planes<'a> {
    samples: &'a mut [f32],
    stride: usize,
    channels: usize,
    len: usize,
}

impl<'a> Planes<'a> {
    /// All of `samples`, as channels of `stride` samples.
    pub(crate) fn new(samples: &'a mut [f32], stride: usize) -> Self {
        Self { channels: samples.len() / stride, samples, stride, len: stride }
    }

    pub(crate) fn channel_count(&self) -> usize {
        self.channels
    }

    /// Samples in each channel.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn span(&mut self, span: Range<usize>) -> Planes<'_> {
        Planes { samples: &mut self.samples[span.start..], len: span.len(), ..*self }
    }

    pub(crate) fn channels(&mut self, channels: Range<usize>) -> Planes<'_> {
        let samples = &mut self.samples[channels.start * self.stride..];
        Planes { samples, channels: channels.len(), ..*self }
    }

    /// Like [`span`](Self::span), but consumes the view, so that the result keeps its lifetime.
    pub(crate) fn into_span(self, span: Range<usize>) -> Self {
        Self { samples: &mut self.samples[span.start..], len: span.len(), ..self }
    }

    #[inline(always)]
    pub(crate) fn channel(&self, channel: usize) -> &[f32] {
        &self.samples[channel * self.stride..][..self.len]
    }

    #[inline(always)]
    pub(crate) fn channel_mut(&mut self, channel: usize) -> &mut [f32] {
        &mut self.samples[channel * self.stride..][..self.len]
    }

    #[inline(always)]
    pub(crate) fn each(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let len = self.len;
        self.samples.chunks_mut(self.stride).take(self.channels).map(move |all| &mut all[..len])
    }

    pub(crate) fn silence(&mut self) {
        self.each().for_each(|channel| channel.fill(0.0));
    }
}
