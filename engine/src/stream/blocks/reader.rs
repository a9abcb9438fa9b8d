//! One voice's view of a PCM or ADPCM track: the last block that it decoded.

use std::sync::Arc;

use super::{BLOCK_SAMPLES, Block, Blocks};
use crate::stream::{NotYet, Planes};

pub(in crate::stream) struct BlockReader {
    blocks: Arc<Blocks>,
    held: Option<u64>,
    decoded: Box<[Block]>,
    scratch: Box<[u8]>,
}

impl BlockReader {
    pub(in crate::stream) fn new(blocks: Arc<Blocks>) -> Self {
        let decoded = vec![[0.0; BLOCK_SAMPLES]; blocks.channels].into();
        Self { held: None, decoded, scratch: blocks.scratch(), blocks }
    }

    pub(in crate::stream) fn read(&mut self, start: u64, mut out: Planes) -> Result<(), NotYet> {
        let mut done = 0;
        while done < out.len() {
            let sample = start + done as u64;
            let block = sample / BLOCK_SAMPLES as u64;
            if self.held.take() != Some(block) {
                self.blocks.decode(block, &mut self.scratch, &mut self.decoded, |_| ())?;
            }
            self.held = Some(block);
            let within = (sample % BLOCK_SAMPLES as u64) as usize;
            let count = (BLOCK_SAMPLES - within).min(out.len() - done);
            for (channel, decoded) in out.span(done..done + count).each().zip(&self.decoded) {
                channel.copy_from_slice(&decoded[within..within + count]);
            }
            done += count;
        }
        Ok(())
    }
}
