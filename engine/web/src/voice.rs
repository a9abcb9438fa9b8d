//! A voice under the host's control.

use std::time::Duration;

use fsbplay_engine::{Engine, Looping, Play, Position, Seam, Sound, Voice, When};
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Outcome};
use crate::play::{Loops, Place, PlayOptions, StreamingName};

/// How much is played on each side of a loop's seam.
const SEAM_SIDE: Duration = Duration::from_secs(3);
/// The crossfade that hides a jump back to the seam's start, or a change of streaming.
const SMOOTHING: Duration = Duration::from_millis(15);
const IGNORED_SEEK: &str = "while it loops, FMOD ignores a seek past the loop's end";

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum VoiceCommand {
    Pause,
    Resume,
    Stop { seconds: f64 },
    Fade { volume: f32, seconds: f64 },
    FadeStem { stem: usize, gain: f32, seconds: f64 },
    SetPan { pan: f32 },
    SetPitch { pitch: f32 },
    SetLoops { loops: Loops },
    SetStreaming { streaming: StreamingName },
    Jump { to: Place, when: WhenName, seconds: f64 },
    RepeatSeam { on: bool },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WhenName {
    Now,
    NextStartpoint,
    LoopEnd,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StatusJson {
    sample: u64,
    pass: u32,
    drift: i64,
    stem_peaks: Vec<f32>,
}

/// Keeps the settings up to date beside the engine's voice, because a change of streaming replaces
/// that voice.
pub struct HostVoice {
    pub voice: Voice,
    sound: Sound,
    play: Play,
    options: PlayOptions,
    /// While the seam repeats: where it is, and the looping to go back to.
    seam: Option<(Seam, Looping)>,
}

impl HostVoice {
    pub fn start(
        engine: &Engine,
        sound: Sound,
        play: Play,
        mut options: PlayOptions,
    ) -> Outcome<Self> {
        let seam = options.seam.then(|| seam_of(&sound, &play)).transpose()?;
        options.from = seam.map(|seam| Place::Sample(seam.first_sample)).or(options.from);
        let first = options.apply(&sound, play.clone());
        if first.ignores_start(&sound) {
            return Err(Failure::new(IGNORED_SEEK));
        }
        let voice = engine.play(&sound, first)?;
        options.stem_gains.resize(voice.stems(), 1.0);
        let mut this = Self { voice, sound, play, options, seam: None };
        if let Some(seam) = seam {
            this.loop_for(seam)?;
            this.schedule_seam_repeat()?;
        }
        Ok(this)
    }

    pub fn status(&self) -> StatusJson {
        let (voice, progress) = (&self.voice, self.voice.progress());
        let (drift, stem_peaks) = (voice.drift(), voice.take_stem_peaks());
        StatusJson { sample: progress.sample, pass: progress.pass, drift, stem_peaks }
    }

    pub fn command(&mut self, engine: &Engine, command: VoiceCommand) -> Outcome<()> {
        let (voice, options) = (&self.voice, &mut self.options);
        match command {
            VoiceCommand::Pause => voice.pause()?,
            VoiceCommand::Resume => voice.resume()?,
            VoiceCommand::Stop { seconds: 0.0 } => voice.stop()?,
            VoiceCommand::Stop { seconds } => voice.fade_out(duration(seconds)?)?,
            VoiceCommand::Fade { volume, seconds } => {
                voice.fade(volume, duration(seconds)?)?;
                options.volume = Some(volume);
            }
            VoiceCommand::FadeStem { stem, gain, seconds } => {
                voice.fade_stem(stem, gain, duration(seconds)?)?;
                options.stem_gains[stem] = gain;
            }
            VoiceCommand::SetPan { pan } => {
                voice.set_pan(pan)?;
                options.pan = Some(pan);
            }
            VoiceCommand::SetPitch { pitch } => {
                voice.set_pitch(pitch)?;
                options.pitch = Some(pitch);
            }
            VoiceCommand::SetLoops { loops } => {
                self.leave_seam()?;
                self.voice.set_looping(loops.into())?;
            }
            VoiceCommand::SetStreaming { streaming } => self.set_streaming(engine, streaming)?,
            VoiceCommand::Jump { to, when, seconds } => self.jump(to, when, seconds)?,
            VoiceCommand::RepeatSeam { on: true } => self.enter_seam()?,
            VoiceCommand::RepeatSeam { on: false } => self.leave_seam()?,
        }
        Ok(())
    }

    /// Schedules the jump from the seam's end back to its start. A voice holds one jump, so call
    /// this after each jump.
    pub fn schedule_seam_repeat(&self) -> Outcome<()> {
        let Some((seam, _)) = self.seam else { return Ok(()) };
        let to = Position::Sample(seam.first_sample);
        Ok(self.voice.crossfade(to, When::Played(seam.samples), SMOOTHING)?)
    }

    fn jump(&mut self, to: Place, when: WhenName, seconds: f64) -> Outcome<()> {
        self.leave_seam()?;
        let sample = match to {
            Place::Sample(sample) => Some(sample),
            Place::Startpoint(index) => {
                self.sound.info().startpoints.get(index).map(|it| it.sample)
            }
        };
        if sample.is_some_and(|sample| self.voice.ignores_seek(sample)) {
            return Err(Failure::new(IGNORED_SEEK));
        }
        let when = match when {
            WhenName::Now => When::Now,
            WhenName::NextStartpoint => When::NextStartpoint,
            WhenName::LoopEnd => When::LoopEnd,
        };
        match duration(seconds)? {
            Duration::ZERO => Ok(self.voice.jump(to.into(), when)?),
            time => Ok(self.voice.crossfade(to.into(), when, time)?),
        }
    }

    fn enter_seam(&mut self) -> Outcome<()> {
        let seam = seam_of(&self.sound, &self.play)?;
        self.loop_for(seam)?;
        Ok(self.voice.crossfade(Position::Sample(seam.first_sample), When::Now, SMOOTHING)?)
    }

    fn loop_for(&mut self, seam: Seam) -> Outcome<()> {
        let looping = self.seam.map_or_else(|| self.voice.looping(), |(_, looping)| looping);
        self.voice.set_looping(Looping::Forever)?;
        self.seam = Some((seam, looping));
        Ok(())
    }

    fn leave_seam(&mut self) -> Outcome<()> {
        let Some((_, looping)) = self.seam.take() else { return Ok(()) };
        self.voice.cancel_jump()?;
        Ok(self.voice.set_looping(looping)?)
    }

    fn set_streaming(&mut self, engine: &Engine, streaming: StreamingName) -> Outcome<()> {
        let options = PlayOptions { streaming, ..self.options.clone() };
        let play = options.apply(&self.sound, self.play.clone());
        let play = play.continuing(&self.voice, &self.sound, SMOOTHING);
        if play.ignores_start(&self.sound) {
            return Err(Failure::new(format!("{IGNORED_SEEK}, so it cannot go on from here")));
        }
        let old = std::mem::replace(&mut self.voice, engine.play(&self.sound, play)?);
        // If the new voice is late, the old one must still end. It may have ended already.
        old.fade_out(SMOOTHING).ok();
        self.options = options;
        self.schedule_seam_repeat()
    }
}

fn seam_of(sound: &Sound, play: &Play) -> Outcome<Seam> {
    play.seam_of(sound, SEAM_SIDE).ok_or_else(|| {
        Failure::new("a sequence loops by its own commands, so it has no seam to audition")
    })
}

fn duration(seconds: f64) -> Outcome<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| Failure::new(format!("{seconds} seconds is no length for a fade")))
}
