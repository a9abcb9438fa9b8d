//! From one track to its files.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::{fs, io};

use super::name::base_name;
use super::{PendingFile, SampleFormat, WavSpec, WavWriter, markers, mpeg};
use crate::codec::mpeg::Layer;
use crate::format::{Content, Encoding, Storage};
use crate::stream::mpeg::FrameWalker;
use crate::{
    Audio, Bank, Error, Layout, Looping, Offline, Play, Result, Sound, TrackKind, Warning,
};

/// Writes a bank's tracks into a folder, each as `NNN_name.wav` with its loop and startpoints.
/// Threads may share it, a track each.
///
/// ```no_run
/// # use std::ops::ControlFlow;
/// # use fsbplay_engine::{Bank, export::Export};
/// let bank = Bank::open("song.fsb")?;
/// let export = Export::new(&bank, "out")?.stems(true);
/// let exported = export.track(0, |_| ControlFlow::Continue(()))?;
/// # Ok::<(), fsbplay_engine::Error>(())
/// ```
#[derive(Clone)]
pub struct Export {
    bank: Bank,
    folder: PathBuf,
    /// Without links, so that one look-up serves for an archive with thousands of files.
    inputs: HashSet<PathBuf>,
    format: SampleFormat,
    stems: bool,
    mp3: bool,
    midi: bool,
}

/// What became of a track.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Exported {
    /// The files that were written.
    pub files: Vec<PathBuf>,
    /// The builder's mistakes that were worked around, apart from [the whole bank's](Bank::warnings).
    pub warnings: Vec<Warning>,
    /// The largest sample that was decoded. Above 1, it was clipped unless the format is float.
    pub peak: f32,
}

/// Is told the share of a track that is done, and fails to abandon it.
type KeepGoing<'a> = &'a mut dyn FnMut(f64) -> Result<()>;

impl Export {
    /// Creates `folder` and its parents.
    pub fn new(bank: &Bank, folder: impl Into<PathBuf>) -> Result<Self> {
        let folder = folder.into();
        if folder.exists() && !folder.is_dir() {
            return Err(Error::file(
                folder,
                io::Error::new(io::ErrorKind::NotADirectory, "this is a file, not a folder"),
            ));
        }
        fs::create_dir_all(&folder).map_err(|cause| Error::file(&folder, cause))?;
        let inputs = bank.path().into_iter().flat_map(fs::canonicalize).collect();
        let (bank, format) = (bank.clone(), SampleFormat::default());
        Ok(Self { bank, folder, inputs, format, stems: false, mp3: false, midi: false })
    }

    /// How the WAV files store their samples.
    pub fn format(self, format: SampleFormat) -> Self {
        Self { format, ..self }
    }

    /// Whether to write `NNN_name_stemK.wav` for each stem. Surround channels count as stems in pairs.
    pub fn stems(self, stems: bool) -> Self {
        Self { stems, ..self }
    }

    /// Whether to copy an MPEG track's frames to `NNN_name.mp3` (`.mp2` for Layer II), or with several
    /// streams to `NNN_name_stemK.mp3`.
    pub fn mp3(self, mp3: bool) -> Self {
        Self { mp3, ..self }
    }

    /// Whether to write a sequence as `NNN_name.mid`.
    pub fn midi(self, midi: bool) -> Self {
        Self { midi, ..self }
    }

    /// Names more files that must never be overwritten, as the bank's own is not.
    pub fn protect(mut self, inputs: impl IntoIterator<Item = PathBuf>) -> Self {
        self.inputs.extend(inputs.into_iter().flat_map(fs::canonicalize));
        self
    }

    /// Writes one track. `progress` is told the share that is done, from 0 to 1. If it breaks, or
    /// anything fails, no part of a file is left.
    pub fn track(
        &self,
        index: usize,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Exported> {
        let keep_going = &mut |share| match progress(share) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(io::Error::from(io::ErrorKind::Interrupted).into()),
        };
        let info = self.bank.info(index)?;
        let base = base_name(index, &info.name);
        if self.midi && info.kind == TrackKind::Sequence {
            let midi = crate::wii::midi(&self.bank, index)?;
            let mut file = self.create(&base, None, "mid")?;
            file.append(&midi)?;
            return commit(vec![file], Vec::new(), 0.0);
        }
        let sound = self.bank.sound(index)?;
        sound.scan()?;
        let (files, peak) = match self.mpeg_to_copy(index)? {
            Some((storage, walker)) => (self.copy_mpeg(&base, &storage, walker, keep_going)?, 0.0),
            None => self.decode(&base, &sound, keep_going)?,
        };
        let (of_bank, all) = (self.bank.warnings(), sound.warnings().into_iter());
        let own = all.map(|(_, warning)| warning).filter(|warning| !of_bank.contains(warning));
        commit(files, own.collect(), peak)
    }

    fn create(&self, base: &str, stem: Option<usize>, extension: &str) -> Result<PendingFile> {
        let name = match stem {
            Some(stem) => format!("{base}_stem{stem}.{extension}"),
            None => format!("{base}.{extension}"),
        };
        let path = self.folder.join(name);
        let input = fs::canonicalize(&path).ok().filter(|real| self.inputs.contains(real));
        PendingFile::create(path, input.as_slice())
    }

    fn mpeg_to_copy(&self, index: usize) -> Result<Option<(Storage, FrameWalker)>> {
        if self.mp3
            && let Content::Samples(storage) = self.bank.describe(index)?.content
            && let Encoding::Mpeg(padding) = storage.encoding
        {
            let Audio { channels, samples, .. } = storage.audio;
            let walker = FrameWalker::new(storage.bytes.clone(), channels, samples, padding)?;
            return Ok(walker.map(|walker| (storage, walker)));
        }
        Ok(None)
    }

    fn copy_mpeg(
        &self,
        base: &str,
        storage: &Storage,
        walker: FrameWalker,
        keep_going: KeepGoing,
    ) -> Result<Vec<PendingFile>> {
        let extension = if walker.first.layer == Layer::Two { "mp2" } else { "mp3" };
        let streams = walker.stream_channels.len();
        let mut files = (0..streams)
            .map(|stream| {
                self.create(base, (self.stems || streams > 1).then_some(stream), extension)
            })
            .collect::<Result<Vec<_>>>()?;
        mpeg::copy_streams(&storage.bytes, walker, &mut files, keep_going)?;
        Ok(files)
    }

    /// Gives the files and their peak.
    fn decode(
        &self,
        base: &str,
        sound: &Sound,
        keep_going: KeepGoing,
    ) -> Result<(Vec<PendingFile>, f32)> {
        let mut render = Offline::raw(sound, Play::new().looping(Looping::Off))?;
        let (frames, markers) = (render.frames(), markers::chunks(sound));
        let mut outputs = Vec::new();
        for (stem, channels) in self.channels_of_each_file(sound)?.into_iter().enumerate() {
            let file = self.create(base, self.stems.then_some(stem), "wav")?;
            let spec = WavSpec::new(sound.rate(), channels.len());
            let spec = WavSpec { format: self.format, frames, ..spec };
            outputs.push((WavWriter::with_trailer(file, spec, markers.clone())?, channels));
        }
        let (mut picked, mut done) = (Vec::new(), 0);
        while let Some(block) = render.next_block()? {
            for (writer, channels) in &mut outputs {
                writer.write(pick(block, sound.channels(), channels, &mut picked))?;
                done = writer.frames();
            }
            keep_going(frames.map_or(0.0, |frames| done as f64 / frames as f64))?;
        }
        let files = outputs.into_iter().map(|(writer, _)| writer.finish());
        Ok((files.collect::<Result<_>>()?, render.engine().stats().peak))
    }

    fn channels_of_each_file(&self, sound: &Sound) -> Result<Vec<Vec<usize>>> {
        if !self.stems {
            return Ok(vec![(0..sound.channels()).collect()]);
        }
        let layout = match sound.info().layout {
            Layout::MonoStems => Layout::MonoStems,
            _ => Layout::Stems,
        };
        Ok(Play::new().layout(layout).stems(sound)?.into_iter().map(|stem| stem.channels).collect())
    }
}

/// The `wanted` channels of a `block` of `channels`.
fn pick<'a>(
    block: &'a [f32],
    channels: usize,
    wanted: &[usize],
    scratch: &'a mut Vec<f32>,
) -> &'a [f32] {
    if wanted.iter().copied().eq(0..channels) {
        return block;
    }
    scratch.clear();
    for frame in block.chunks_exact(channels) {
        scratch.extend(wanted.iter().map(|&channel| frame[channel]));
    }
    scratch
}

fn commit(pending: Vec<PendingFile>, warnings: Vec<Warning>, peak: f32) -> Result<Exported> {
    let files = pending.iter().map(|file| file.path().to_owned()).collect();
    pending.into_iter().try_for_each(PendingFile::commit)?;
    Ok(Exported { files, warnings, peak })
}
