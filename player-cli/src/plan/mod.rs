//! Decides what to play and how, from the options and the bank.

mod choices;
mod labels;
pub mod warnings;

use std::time::Duration;

use fsbplay_engine::{
    Bank, Format, Layout, LoopMode, LoopPoints, Looping, Play, Resampler, Seam, Sound, Speakers,
    Stem, Streaming, Timestamp, TrackKind, counted,
};

use crate::args::play::PlayArgs;
use crate::args::time::Time;
use crate::args::tracks::track_index;
use crate::base::builder::SetSome;
use crate::base::failure::{About, Failure, Outcome};

/// How much is played on each side of a loop's seam.
const SEAM_SIDE: Duration = Duration::from_secs(3);

/// A sound and how to play it, as the options and the game's defaults decide.
pub struct Plan {
    pub args: PlayArgs,
    pub bank: Bank,
    pub sound: Sound,
    pub layout: Layout,
    pub stems: Vec<Stem>,
    pub looping: Looping,
    /// The loop of `--loop-points`, as it was given.
    loop_override: Option<LoopPoints>,
}

impl Plan {
    pub fn new(args: PlayArgs, bank: Bank) -> Outcome<Self> {
        let sound = match open_sound(&args, &bank) {
            Err(error) if args.tracks.is_empty() && bank.len() > 1 => {
                let problem = format!("{error}; -t picks another of the {} tracks", bank.len());
                return Err(Failure::about(args.file(), problem));
            }
            sound => sound.about(args.file())?,
        };
        let loop_override = loop_override(&args, &sound)?;
        let layout = args.mix.layout.map_or(sound.game_choices().layout, Layout::from);
        let looping = looping(&args, &sound, loop_override);
        let mut plan =
            Self { args, bank, sound, layout, stems: Vec::new(), looping, loop_override };
        plan.stems = plan.base_play().stems(&plan.sound).about(plan.args.file())?;
        plan.require_stems()?;
        Ok(plan)
    }

    fn require_stems(&self) -> Outcome<()> {
        let (gains, stems) = (self.args.mix.gains.len(), self.stems.len());
        if gains <= stems {
            return Ok(());
        }
        let is_surround = self.stems.iter().any(|stem| stem.channels.len() > 2);
        let advice = if is_surround { "; --layout stems makes a stem of each pair" } else { "" };
        let stems = counted(stems, "stem");
        let problem = format!("--mix gives {gains} gains, but the sound has {stems}{advice}");
        Err(Failure::about(self.args.file(), problem))
    }

    /// The settings that do not depend on the output's rate or on where play begins.
    fn base_play(&self) -> Play {
        let (mix, play) = (&self.args.mix, Play::as_game(&self.sound));
        self.streamed(if mix.raw { play.raw() } else { play }, self.streaming())
            .looping(self.looping)
            .set_some(Play::layout, mix.layout.map(Layout::from))
            .set_some(Play::volume, mix.volume)
            .set_some(Play::pan, mix.pan)
            .set_some(Play::seed, self.args.seed)
            .set_some(Play::loop_points, self.loop_override)
    }

    /// The way of streaming that `--as` asks for.
    pub fn streaming(&self) -> Streaming {
        self.args.streaming.into()
    }

    /// `play` with this way of streaming, and the resampler that goes with it. A bank that FMOD
    /// does not open plays exactly.
    pub fn streamed(&self, play: Play, streaming: Streaming) -> Play {
        let (streaming, usual) = match (streaming, self.sound.fmod_refusal()) {
            (Streaming::Fmod, None) => (Streaming::Fmod, Resampler::Linear),
            _ => (Streaming::Exact, Resampler::Sinc),
        };
        play.streaming(streaming).resampler(self.args.out.resampler.map_or(usual, Resampler::from))
    }

    /// The settings of every voice, at an output `rate`.
    pub fn play(&self, rate: u32) -> Play {
        let frames = |time: Option<Time>| time.map(|time| time.samples(rate));
        self.base_play()
            .set_some(Play::duration, frames(self.args.time.duration))
            .set_some(Play::end_fade, frames(self.args.time.fade))
    }

    /// The settings of the first voice, which begins where the options say and with their gains.
    pub fn first_play(&self, rate: u32) -> Outcome<Play> {
        let time = &self.args.time;
        let seam = time.seam.then(|| self.seam()).transpose()?;
        let single_seam = seam.filter(|_| self.args.out.output.is_some());
        Ok((self.play(rate).stem_gains(&self.args.mix.gains))
            .set_some(Play::startpoint, time.startpoint)
            .set_some(Play::seek, time.seek.map(|seek| seek.samples(self.sound.rate())))
            .set_some(Play::seek, seam.map(|seam| seam.first_sample))
            .set_some(Play::duration_in_samples, single_seam.map(|seam| seam.samples)))
    }

    /// Refuses a place or a length that the sound does not have, before a device is opened.
    pub fn validated(self) -> Outcome<Self> {
        let rate = self.sound.rate();
        self.first_play(rate)?.output_frames(&self.sound, rate).about(self.args.file())?;
        Ok(self)
    }

    /// Any sampled track can loop. A sequence can only if its commands have a loop.
    pub fn can_loop(&self) -> bool {
        let info = self.sound.info();
        info.kind != TrackKind::Sequence || info.loop_mode != LoopMode::Off
    }

    pub fn has_other_tracks(&self) -> bool {
        self.bank.len() > self.sound.tracks().count()
    }

    /// The speakers that the options ask for.
    pub fn speakers(&self) -> Option<Speakers> {
        match self.args.mix.raw {
            true => Some(Speakers::Raw(self.sound.channels())),
            false => self.args.out.speakers.map(Speakers::from),
        }
    }

    /// The loop that is played. A sequence has none that is known beforehand.
    pub fn loop_points(&self) -> Option<LoopPoints> {
        self.base_play().loop_of(&self.sound)
    }

    pub fn seam(&self) -> Outcome<Seam> {
        let problem = "a sequence loops by its own commands, so it has no seam to audition";
        let seam = self.base_play().seam_of(&self.sound, SEAM_SIDE);
        seam.ok_or_else(|| Failure::about(self.args.file(), problem))
    }
}

fn open_sound(args: &PlayArgs, bank: &Bank) -> fsbplay_engine::Result<Sound> {
    let tracks = match &args.tracks[..] {
        [] if args.mix.raw => vec![0],
        [] => bank.game_tracks(),
        [label] if is_label(bank, label) => return bank.sound_from_label(0, label),
        picks => picks.iter().map(|pick| track_index(bank, pick)).collect::<Result<_, _>>()?,
    };
    let open = if args.watch { Bank::load } else { Bank::sound };
    let layers: Result<Vec<_>, _> = tracks.into_iter().map(|track| open(bank, track)).collect();
    let sound = Sound::layered(&layers?)?;
    // These need the exact length. Otherwise play starts at once, and the scan runs beside it.
    if args.out.output.is_some() || args.watch || args.time.seam || args.time.fades_at_end() {
        sound.scan()?;
    }
    Ok(sound)
}

/// A loose sequence is one track, so there `-t` may name a label.
fn is_label(bank: &Bank, name: &str) -> bool {
    bank.format() == Format::Rseq && bank.find_label(0, name).is_ok_and(|label| label.is_some())
}

fn loop_override(args: &PlayArgs, sound: &Sound) -> Outcome<Option<LoopPoints>> {
    let Some(range) = args.time.loop_points else { return Ok(None) };
    let points @ LoopPoints { start, end, .. } = range.loop_points(sound.rate());
    if start >= end {
        let problem =
            format!("--loop-points starts at sample {start}, which is not before its end, {end}");
        return Err(Failure::Usage(problem));
    }
    let problem = match sound.samples() {
        Some(samples) if start < samples.saturating_sub(1) => return Ok(Some(points)),
        Some(samples) => format!(
            "track {} ends at {} ({samples} samples), so no loop can start at sample {start}",
            sound.info().index,
            Timestamp::new(samples, sound.rate())
        ),
        None => "a sequence loops by its own commands, so it takes no --loop-points".into(),
    };
    Err(Failure::about(args.file(), problem))
}

fn looping(args: &PlayArgs, sound: &Sound, loop_override: Option<LoopPoints>) -> Looping {
    let has_intro = sound.info().loop_mode == LoopMode::Unstated
        && loop_override.is_some_and(|points| points.start > 0);
    match args.time.loops {
        Some(passes) => Looping::Passes(passes),
        None if args.time.forever || args.time.seam => Looping::Forever,
        None if args.out.output.is_some() || args.time.fades_at_end() => Looping::Off,
        // The next file would never get its turn.
        None if args.has_other_files() && args.time.duration.is_none() => Looping::Off,
        None if sound.game_choices().loops || has_intro => Looping::Forever,
        None => Looping::Off,
    }
}
