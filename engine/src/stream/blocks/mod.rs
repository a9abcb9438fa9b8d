//! PCM and ADPCM tracks, read in blocks that each decode without the ones before.

mod reader;
mod weave;

use std::io;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

pub(super) use reader::BlockReader;
use weave::Weave;

use super::NotYet;
use super::chunks::{Chunks, Lease};
use super::index::Index;
use crate::codec::{dsp, ima, unit, vag};
use crate::format::{Audio, ChannelCodec, Interleave};

/// A whole number of frames in every codec.
const BLOCK_SAMPLES: usize = 448;
const MAX_BLOCK_BYTES: usize = 4 * BLOCK_SAMPLES;
/// Blocks indexed at a time, so that a far seek does not hold up the loader's other voices.
const BATCH_BLOCKS: u64 = 256;

type Block = [f32; BLOCK_SAMPLES];

/// A channel's last two samples, which VAG and DSP-ADPCM predict from.
type History = [f32; 2];

pub(super) struct Blocks {
    pub chunks: Arc<Chunks>,
    codec: ChannelCodec,
    weave: Weave,
    channels: usize,
    /// The samples that the data holds, up to the track's length.
    pub samples: u64,
    /// Each channel's history at the start of each block. Empty if the codec keeps none.
    checkpoints: Index,
    indexing: Mutex<()>,
}

impl Blocks {
    pub(super) fn new(
        chunks: Arc<Chunks>,
        codec: ChannelCodec,
        interleave: Interleave,
        audio: &Audio,
    ) -> Self {
        let channels = audio.channels;
        let weave = Weave::new(interleave, channels, chunks.source().len());
        let samples = samples_in(&codec, weave.playable_bytes()).min(audio.samples);
        let initial: Vec<History> = match &codec {
            ChannelCodec::Dsp(records) => {
                records.iter().map(|dsp| dsp.initial.map(f32::from)).collect()
            }
            ChannelCodec::Vag => vec![[0.0; 2]; channels],
            ChannelCodec::Pcm(_) | ChannelCodec::Ima => Vec::new(),
        };
        let blocks = samples.div_ceil(BLOCK_SAMPLES as u64).max(1) as usize;
        let checkpoints = Index::with_capacity(blocks * initial.len());
        initial.into_iter().for_each(|history| checkpoints.push(pack(history)));
        Self { chunks, codec, weave, channels, samples, checkpoints, indexing: Mutex::new(()) }
    }

    /// The bytes of one channel in one block.
    fn block_bytes(&self) -> usize {
        match self.codec {
            ChannelCodec::Pcm(format) => BLOCK_SAMPLES * format.sample_bytes(),
            ChannelCodec::Ima => BLOCK_SAMPLES / ima::FRAME_SAMPLES * ima::FRAME_BYTES,
            ChannelCodec::Vag => BLOCK_SAMPLES / vag::FRAME_SAMPLES * vag::FRAME_BYTES,
            ChannelCodec::Dsp(_) => BLOCK_SAMPLES / dsp::FRAME_SAMPLES * dsp::FRAME_BYTES,
        }
    }

    fn scratch(&self) -> Box<[u8]> {
        vec![0; self.block_bytes() * self.channels].into()
    }

    /// Decodes one more batch on the way to `sample`, and says whether it has got there.
    pub(super) fn index_towards(&self, sample: u64) -> io::Result<bool> {
        let indexed = || (self.checkpoints.len() / self.channels) as u64;
        let is_there = || self.checkpoints.is_full() || indexed() > sample / BLOCK_SAMPLES as u64;
        if is_there() {
            return Ok(true);
        }
        let _only_writer = self.indexing.lock();
        let batch = indexed() - 1..indexed() - 1 + BATCH_BLOCKS;
        let mut leases = Vec::new();
        self.lease_blocks(batch.clone(), &mut leases)?;
        let (mut scratch, mut out) = (self.scratch(), vec![[0.0; BLOCK_SAMPLES]; self.channels]);
        for block in batch.take_while(|_| !self.checkpoints.is_full()) {
            self.decode(block, &mut scratch, &mut out, |after| self.checkpoints.push(pack(after)))
                .map_err(|NotYet| io::Error::other("a block lies outside its track"))?;
        }
        Ok(is_there())
    }

    pub(super) fn lease(&self, samples: Range<u64>, leases: &mut Vec<Lease>) -> io::Result<()> {
        let [start, end] = [samples.start, samples.end].map(|sample| sample.min(self.samples));
        self.lease_blocks(start / BLOCK_SAMPLES as u64..end.div_ceil(BLOCK_SAMPLES as u64), leases)
    }

    fn lease_blocks(&self, blocks: Range<u64>, leases: &mut Vec<Lease>) -> io::Result<()> {
        let block_bytes = self.block_bytes() as u64;
        let mut spans = self.weave.spans(blocks.start * block_bytes..blocks.end * block_bytes);
        spans.try_for_each(|bytes| self.chunks.lease(bytes, leases))
    }

    /// Decodes every channel of a block, and tells `after` the history that each leaves.
    fn decode(
        &self,
        block: u64,
        scratch: &mut [u8],
        out: &mut [Block],
        mut after: impl FnMut(History),
    ) -> Result<(), NotYet> {
        let start = block * self.block_bytes() as u64;
        self.weave.fetch(&self.chunks, start, scratch)?;
        let mut buffer = [0; MAX_BLOCK_BYTES];
        let bytes = &mut buffer[..self.block_bytes()];
        for (channel, out) in out.iter_mut().enumerate() {
            self.weave.pick(scratch, channel, bytes);
            let before =
                || self.checkpoints.get(block as usize * self.channels + channel).map(unpack);
            match &self.codec {
                ChannelCodec::Pcm(format) => format.decode(bytes, out),
                ChannelCodec::Ima => decode_frames(bytes, out, ima::decode_frame),
                ChannelCodec::Vag => {
                    let mut history = before()?;
                    decode_frames(bytes, out, |frame| vag::decode_frame(frame, &mut history));
                    after(history);
                }
                ChannelCodec::Dsp(records) => {
                    let mut history = before()?.map(|sample| sample as i16);
                    decode_frames(bytes, out, |frame| {
                        records[channel].decode_frame(frame, &mut history)
                    });
                    after(history.map(f32::from));
                }
            }
            // Where each channel is one run, a cut-off file ends some sooner than others.
            let present =
                samples_in(&self.codec, self.weave.present_bytes(channel).saturating_sub(start));
            out[present.min(BLOCK_SAMPLES as u64) as usize..].fill(0.0);
        }
        Ok(())
    }
}

/// The samples per channel in `data_bytes` of a track.
pub(crate) fn samples_held(
    codec: &ChannelCodec,
    interleave: Interleave,
    channels: usize,
    data_bytes: u64,
) -> u64 {
    samples_in(codec, Weave::new(interleave, channels, data_bytes).playable_bytes())
}

/// The samples in `bytes` of one channel.
fn samples_in(codec: &ChannelCodec, bytes: u64) -> u64 {
    match codec {
        ChannelCodec::Pcm(format) => bytes / format.sample_bytes() as u64,
        ChannelCodec::Ima => bytes / ima::FRAME_BYTES as u64 * ima::FRAME_SAMPLES as u64,
        ChannelCodec::Vag => bytes / vag::FRAME_BYTES as u64 * vag::FRAME_SAMPLES as u64,
        ChannelCodec::Dsp(_) => dsp::samples_in(bytes),
    }
}

fn decode_frames<const BYTES: usize, const SAMPLES: usize>(
    bytes: &[u8],
    out: &mut Block,
    mut decode: impl FnMut(&[u8; BYTES]) -> [i16; SAMPLES],
) {
    for (out, frame) in out.as_chunks_mut().0.iter_mut().zip(bytes.as_chunks().0) {
        *out = decode(frame).map(unit);
    }
}

fn pack([last, before]: History) -> u64 {
    u64::from(last.to_bits()) << 32 | u64::from(before.to_bits())
}

fn unpack(bits: u64) -> History {
    [(bits >> 32) as u32, bits as u32].map(f32::from_bits)
}
