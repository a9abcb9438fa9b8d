//! A PCM or ADPCM track's shared data, in blocks that each decode without the ones before.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::base::planes::Planes;
use crate::base::source::FileId;
use crate::codec::block::{BlockCodec, PredictorState};
use crate::format::description::{ChannelCodec, Interleave};
use crate::format::info::Audio;
use crate::stream::blocks::deinterleave::Deinterleaver;
use crate::stream::chunks::{ChunkPin, Chunks, NotLoaded};
use crate::stream::index::AppendOnlyIndex;
use crate::stream::length::Length;
use crate::stream::track::{ReadOptions, TrackData, TrackReader};
use crate::stream::transport::Run;

/// The least size of a block, which is rounded up to whole frames of the codec.
const BLOCK_SAMPLES: usize = 448;
/// A huge track gets longer blocks, so that it has no more checkpoints than this: 16 MiB of them.
const MAX_CHECKPOINTS: u64 = 2 << 20;
/// Blocks indexed at a time, so that a far seek does not hold up the loader's other voices.
const BATCH_BLOCKS: u64 = 256;

pub(crate) struct BlockTrack {
    chunks: Arc<Chunks>,
    codec: Box<dyn BlockCodec>,
    deinterleaver: Deinterleaver,
    channels: usize,
    /// The samples that the data holds, up to the track's stated length.
    samples: u64,
    block_samples: usize,
    /// The coded size of one channel of one block.
    block_bytes: usize,
    /// Each channel's predictor state at the start of each block. Empty if the codec has none.
    checkpoints: AppendOnlyIndex,
    /// Held while `checkpoints` is appended to.
    indexing: Mutex<()>,
}

/// One decoded block, and the room to decode it in.
struct BlockBuffers {
    interleaved: Box<[u8]>,
    one_channel: Box<[u8]>,
    /// The channels, one after the other.
    samples: Box<[f32]>,
    /// For each channel, whether it is left out.
    muted: Box<[bool]>,
}

impl BlockTrack {
    pub(crate) fn open(
        chunks: Arc<Chunks>,
        codec: Box<dyn BlockCodec>,
        interleave: Interleave,
        audio: &Audio,
    ) -> Arc<Self> {
        let channels = audio.channels;
        let deinterleaver = Deinterleaver::new(interleave, channels, chunks.source().len());
        let samples = codec.samples_in(deinterleaver.playable_bytes()).min(audio.samples);
        let initial = Vec::from_iter((0..channels).filter_map(|it| codec.initial_state(it)));
        let least_samples = (samples * initial.len() as u64 / MAX_CHECKPOINTS) as usize;
        let block_frames = BLOCK_SAMPLES.max(least_samples).div_ceil(codec.frame_samples());
        let block_samples = block_frames * codec.frame_samples();

        let blocks = samples.div_ceil(block_samples as u64).max(1) as usize;
        let checkpoints = AppendOnlyIndex::with_capacity(blocks * initial.len());
        initial.into_iter().for_each(|state| checkpoints.push(bytemuck::cast(state)));
        Arc::new(Self {
            block_bytes: block_frames * codec.frame_bytes(),
            chunks,
            codec,
            deinterleaver,
            channels,
            samples,
            block_samples,
            checkpoints,
            indexing: Mutex::new(()),
        })
    }

    fn buffers(&self) -> BlockBuffers {
        BlockBuffers {
            interleaved: vec![0; self.block_bytes * self.channels].into(),
            one_channel: vec![0; self.block_bytes].into(),
            samples: vec![0.0; self.block_samples * self.channels].into(),
            muted: vec![false; self.channels].into(),
        }
    }

    fn pin_blocks(&self, blocks: Range<u64>, pins: &mut Vec<ChunkPin>) -> io::Result<()> {
        let [start, end] = [blocks.start, blocks.end].map(|it| it * self.block_bytes as u64);
        self.deinterleaver.spans(start..end).try_for_each(|bytes| self.chunks.pin(bytes, pins))
    }

    /// Decodes a block's unmuted channels, and passes each channel's final state to `on_state`.
    fn decode(
        &self,
        block: u64,
        buffers: &mut BlockBuffers,
        mut on_state: impl FnMut(PredictorState),
    ) -> Result<(), NotLoaded> {
        let start = block * self.block_bytes as u64;
        self.deinterleaver.fetch(&self.chunks, start, &mut buffers.interleaved)?;
        for (channel, out) in buffers.samples.chunks_mut(self.block_samples).enumerate() {
            if buffers.muted[channel] {
                continue;
            }
            self.deinterleaver.pick(&buffers.interleaved, channel, &mut buffers.one_channel);
            let mut state = match self.checkpoints.len() {
                0 => PredictorState::default(),
                _ => {
                    bytemuck::cast(self.checkpoints.get(block as usize * self.channels + channel)?)
                }
            };
            self.codec.decode(channel, &buffers.one_channel, &mut state, out);
            on_state(state);
            // Where channels are stored one after the other, a cut-off file ends some sooner.
            let bytes_left = self.deinterleaver.present_bytes(channel).saturating_sub(start);
            let present = self.codec.samples_in(bytes_left).min(out.len() as u64);
            out[present as usize..].fill(0.0);
        }
        Ok(())
    }
}

impl TrackData for BlockTrack {
    fn channels(&self) -> usize {
        self.channels
    }

    fn length(&self) -> Length {
        Length::Known(self.samples)
    }

    fn reader(self: Arc<Self>, _: &ReadOptions) -> Box<dyn TrackReader> {
        Box::new(BlockReader::new(self))
    }

    fn streamed_file(&self) -> Option<FileId> {
        self.chunks.source().streamed_file()
    }

    fn index_towards(&self, sample: u64) -> io::Result<bool> {
        let indexed = || (self.checkpoints.len() / self.channels) as u64;
        let is_there =
            || self.checkpoints.is_full() || indexed() > sample / self.block_samples as u64;
        if is_there() {
            return Ok(true);
        }
        let _only_writer = self.indexing.lock();
        let batch = indexed() - 1..indexed() - 1 + BATCH_BLOCKS;
        let (mut pins, mut buffers) = (Vec::new(), self.buffers());
        self.pin_blocks(batch.clone(), &mut pins)?;
        for block in batch.take_while(|_| !self.checkpoints.is_full()) {
            self.decode(block, &mut buffers, |state| self.checkpoints.push(bytemuck::cast(state)))
                .map_err(|NotLoaded| io::Error::other("a block lies outside its track"))?;
        }
        Ok(is_there())
    }

    fn pin(&self, samples: Range<u64>, pins: &mut Vec<ChunkPin>) -> io::Result<()> {
        let [start, end] = [samples.start, samples.end].map(|sample| sample.min(self.samples));
        let block_samples = self.block_samples as u64;
        self.pin_blocks(start / block_samples..end.div_ceil(block_samples), pins)
    }
}

/// The samples per channel in `data_bytes` of a track.
pub(crate) fn samples_held(
    codec: &ChannelCodec,
    interleave: Interleave,
    channels: usize,
    data_bytes: u64,
) -> u64 {
    let deinterleaver = Deinterleaver::new(interleave, channels, data_bytes);
    codec.decoder().samples_in(deinterleaver.playable_bytes())
}

/// One voice's reader, which keeps the last block that it decoded.
struct BlockReader {
    track: Arc<BlockTrack>,
    /// The number of the block in `buffers`.
    decoded: Option<u64>,
    buffers: BlockBuffers,
}

impl BlockReader {
    fn new(track: Arc<BlockTrack>) -> Self {
        Self { decoded: None, buffers: track.buffers(), track }
    }
}

impl TrackReader for BlockReader {
    fn mute(&mut self, channels: &[bool]) {
        if *self.buffers.muted != *channels {
            self.buffers.muted.copy_from_slice(channels);
            self.decoded = None;
        }
    }

    fn read(&mut self, run: Run, mut out: Planes) -> Result<usize, NotLoaded> {
        let (block_samples, mut done) = (self.track.block_samples, 0);
        while done < out.len() {
            let sample = run.start + done as u64;
            let block = sample / block_samples as u64;
            if self.decoded.take() != Some(block) {
                self.track.decode(block, &mut self.buffers, |_| ())?;
            }
            self.decoded = Some(block);
            let within = (sample % block_samples as u64) as usize;
            let count = (block_samples - within).min(out.len() - done);
            let decoded = self.buffers.samples.chunks(block_samples);
            for (channel, decoded) in out.span(done..done + count).each().zip(decoded) {
                channel.copy_from_slice(&decoded[within..within + count]);
            }
            done += count;
        }
        Ok(done)
    }
}
