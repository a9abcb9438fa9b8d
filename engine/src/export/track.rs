//! Exports one track as WAV, MP3 or MIDI files.

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::codec::mpeg::header::Layer;
use crate::control::offline::Offline;
use crate::export::destination::Destination;
use crate::export::looping::{LoopOptions, LoopPlan};
use crate::export::name::base_name;
use crate::export::pending::PendingFile;
use crate::export::wav::{SampleFormat, WavSpec, WavWriter};
use crate::export::{mpeg, stems};
use crate::format::description::{Content, Storage};
use crate::format::info::{Audio, Layout, LoopMode, LoopPoints, TrackKind};
use crate::format::wii::rseq::labels::Label;
use crate::sound::bank::Bank;
use crate::sound::handle::Sound;
use crate::stream::mpeg::walker::FrameWalker;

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
    destination: Destination,
    looping: LoopOptions,
    format: SampleFormat,
    stems: bool,
    mp3: bool,
    midi: bool,
}

/// The result of exporting one track.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Exported {
    /// The files that were written.
    pub files: Vec<PathBuf>,
    /// The builder's mistakes that were worked around, apart from [the whole
    /// bank's](Bank::warnings), and the ways in which the files differ from the track.
    pub warnings: Vec<Warning>,
    /// The largest sample that was decoded. Above 1, it was clipped unless the format is float.
    pub peak: f32,
    /// Whether the track would loop by itself, so that [`Export::loops`], [`Export::fade`] and
    /// [`Export::loop_points`] apply to it.
    pub loops: bool,
}

/// Receives the fraction of a track that is done. An error cancels the export.
type ReportProgress<'a> = &'a mut dyn FnMut(f64) -> Result<()>;

impl Export {
    /// Creates `folder` and its parents.
    ///
    /// # Errors
    ///
    /// The folder cannot be created.
    pub fn new(bank: &Bank, folder: impl Into<PathBuf>) -> Result<Self> {
        let export = Self::to(bank, Destination::folder(folder.into())?);
        Ok(export.protect(bank.path().map(Path::to_owned)))
    }

    /// Writes to standard output instead of a folder. A track that makes several files is refused.
    pub fn to_stdout(bank: &Bank) -> Self {
        Self::to(bank, Destination::Stdout)
    }

    /// Writes each file to the output that `create` makes for its name, such as one from
    /// [`PendingFile::to_writer`].
    pub fn to_outputs(
        bank: &Bank,
        create: impl Fn(String) -> Result<PendingFile> + Send + Sync + 'static,
    ) -> Self {
        Self::to(bank, Destination::Custom(Arc::new(create)))
    }

    fn to(bank: &Bank, destination: Destination) -> Self {
        Self {
            bank: bank.clone(),
            destination,
            looping: LoopOptions::default(),
            format: SampleFormat::default(),
            stems: false,
            mp3: false,
            midi: false,
        }
    }

    /// How the WAV files store their samples.
    pub fn format(self, format: SampleFormat) -> Self {
        Self { format, ..self }
    }

    /// Whether to write `NNN_name_stemK.wav` for each stem. Surround channels count as stems in
    /// pairs, and so do channels that a Wii stream's track list leaves out.
    pub fn stems(self, stems: bool) -> Self {
        Self { stems, ..self }
    }

    /// Whether to copy an MPEG track's frames to `NNN_name.mp3` (`.mp2` for Layer II), or with
    /// several streams to `NNN_name_stemK.mp3`.
    pub fn mp3(self, mp3: bool) -> Self {
        Self { mp3, ..self }
    }

    /// Whether to write a sequence as `NNN_name.mid`.
    pub fn midi(self, midi: bool) -> Self {
        Self { midi, ..self }
    }

    /// Writes the WAV of each track that [would loop by itself](Sound::game_choices) with this many
    /// [passes](crate::Looping::Passes). Other tracks are written once. A WAV that is repeated or
    /// faded has no loop marked in it.
    pub fn loops(mut self, passes: u32) -> Self {
        self.looping.passes = Some(passes);
        self
    }

    /// [Fades out](crate::Play::end_fade) the tracks that loop. `frames` receives each track's
    /// rate: `|rate| 8 * u64::from(rate)` is 8 seconds.
    pub fn fade(mut self, frames: impl Fn(u32) -> u64 + Send + Sync + 'static) -> Self {
        self.looping.fade = Some(Arc::new(frames));
        self
    }

    /// Overrides the loop points of the tracks that loop. `points` receives each track's rate. If
    /// the bank states no loop mode, a start above 0 also makes the track loop.
    pub fn loop_points(
        mut self,
        points: impl Fn(u32) -> LoopPoints + Send + Sync + 'static,
    ) -> Self {
        self.looping.points = Some(Arc::new(points));
        self
    }

    /// Adds files that must never be overwritten. The bank's own file is always protected.
    pub fn protect(mut self, inputs: impl IntoIterator<Item = PathBuf>) -> Self {
        self.destination.protect(inputs);
        self
    }

    /// Writes one track, and blocks until it is done. `progress` receives the fraction that is
    /// done, from 0 to 1, and may return `Break` to cancel. After a cancellation or a failure no
    /// partial file is left.
    ///
    /// # Errors
    ///
    /// The track does not play with these settings, a file cannot be written, or `progress`
    /// cancelled.
    pub fn track(
        &self,
        index: usize,
        progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Exported> {
        self.write(index, None, progress)
    }

    /// Writes a sequence from its [label](Bank::find_label) `name`, as `NNN_label`.
    ///
    /// # Errors
    ///
    /// There is no such label, or as for [`track`](Self::track).
    pub fn track_from_label(
        &self,
        index: usize,
        name: &str,
        progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Exported> {
        self.write(index, Some(&self.bank.require_label(index, name)?), progress)
    }

    fn write(
        &self,
        index: usize,
        label: Option<&Label>,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Exported> {
        let report_progress = &mut |share| match progress(share) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(io::Error::from(io::ErrorKind::Interrupted).into()),
        };
        let info = self.bank.info(index)?;
        let (base, cut_name) = base_name(index, label.map_or(&info.name, |label| &label.name));
        let mut exported = if self.midi && info.kind == TrackKind::Sequence {
            let (midi, mut warnings) = crate::wii::transcribe(&self.bank, index, label)?;
            let loops = info.loop_mode == LoopMode::Forward;
            warnings.extend(self.not_looped(loops));
            let mut files = self.destination.create(&base, None, "mid")?;
            files[0].append(&midi)?;
            Exported { files: commit(files)?, warnings, peak: 0.0, loops }
        } else {
            let sound = match label {
                Some(label) => self.bank.sound_from_label(index, &label.name)?,
                None => self.bank.sound(index)?,
            };
            self.write_sound(&base, &sound, report_progress)?
        };
        exported.warnings.extend(cut_name);
        Ok(exported)
    }

    fn write_sound(
        &self,
        base: &str,
        sound: &Sound,
        report_progress: ReportProgress,
    ) -> Result<Exported> {
        sound.scan()?;
        let plan = self.looping.plan(sound);
        let loops = plan.is_some();
        let ((files, peak), of_loop) = match self.mpeg_to_copy(sound.info().index)? {
            Some((storage, walker)) => (
                (self.copy_mpeg(base, &storage, walker, report_progress)?, 0.0),
                self.not_looped(loops),
            ),
            None => {
                let plan = plan.unwrap_or_default();
                let warning = plan.check(sound)?;
                (self.decode(base, sound, plan, report_progress)?, warning)
            }
        };
        let (of_bank, all) = (self.bank.warnings(), sound.warnings().into_iter());
        let own = all.map(|(_, warning)| warning).filter(|warning| !of_bank.contains(warning));
        let warnings = own.chain(of_loop).chain(self.channel_order(sound)).collect();
        Ok(Exported { files: commit(files)?, warnings, peak, loops })
    }

    fn not_looped(&self, loops: bool) -> Option<Warning> {
        (loops && self.looping.are_given()).then_some(Warning::NotLooped)
    }

    fn channel_order(&self, sound: &Sound) -> Option<Warning> {
        let codec = match self.format {
            SampleFormat::S16 => "pcm_s16le",
            SampleFormat::F32 => "pcm_f32le",
        };
        (sound.info().layout == Layout::ProTools).then_some(Warning::ProToolsOrder { codec })
    }

    fn mpeg_to_copy(&self, index: usize) -> Result<Option<(Storage, FrameWalker)>> {
        if self.mp3
            && let Content::Samples(storage) = self.bank.describe(index)?.content
            && let Some(padding) = storage.encoding.mpeg_padding()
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
        report_progress: ReportProgress,
    ) -> Result<Vec<PendingFile>> {
        let extension = if walker.first.layer == Layer::Two { "mp2" } else { "mp3" };
        let streams = walker.stream_channels.len();
        let stems = (self.stems || streams > 1).then_some(streams);
        let mut files = self.destination.create(base, stems, extension)?;
        mpeg::copy_streams(&storage.bytes, walker, &mut files, report_progress)?;
        Ok(files)
    }

    /// Gives the files and their peak.
    fn decode(
        &self,
        base: &str,
        sound: &Sound,
        plan: LoopPlan,
        report_progress: ReportProgress,
    ) -> Result<(Vec<PendingFile>, f32)> {
        let mut render = Offline::raw(sound, plan.play())?;
        let frames = render.frames();
        let markers = plan.markers(sound, frames).chunks()?;
        let parts = match self.stems {
            true => stems::channels_of_each(sound)?,
            false => vec![(0..sound.channels()).collect()],
        };
        let files = self.destination.create(base, self.stems.then_some(parts.len()), "wav")?;
        let mut outputs = Vec::new();
        for (file, channels) in files.into_iter().zip(parts) {
            let spec = WavSpec::new(sound.rate(), channels.len());
            let spec = WavSpec { format: self.format, frames, ..spec };
            outputs.push((WavWriter::with_trailer(file, spec, markers.clone())?, channels));
        }
        let (mut picked, mut done) = (Vec::new(), 0);
        while let Some(block) = render.next_block()? {
            for (writer, channels) in &mut outputs {
                writer.write(stems::pick(block, sound.channels(), channels, &mut picked))?;
                done = writer.frames();
            }
            report_progress(frames.map_or(0.0, |frames| done as f64 / frames as f64))?;
        }
        let files = outputs.into_iter().map(|(writer, _)| writer.finish());
        Ok((files.collect::<Result<_>>()?, render.engine().stats().peak))
    }
}

/// Gives the files their names.
fn commit(pending: Vec<PendingFile>) -> Result<Vec<PathBuf>> {
    let paths = pending.iter().map(|file| file.path().to_owned()).collect();
    pending.into_iter().try_for_each(PendingFile::commit).map(|()| paths)
}
