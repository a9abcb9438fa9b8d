//! From the options and the bank to what will be played.

use fsbplay_engine::{
    Bank, Format, Layout, LoopMode, LoopPoints, Looping, Play, Sound, Speakers, Stem, Timestamp,
    TrackInfo, TrackKind,
};

use super::PlayArgs;
use crate::failure::{About, Failure, Outcome};
use crate::open::track_index;
use crate::words::{counted, of_track};

/// How much of each side of a loop's seam is auditioned.
const SEAM_SECONDS: u64 = 3;

/// A sound, and every choice about it that the options and the game's ways settle.
pub struct Plan {
    pub args: PlayArgs,
    pub bank: Bank,
    pub sound: Sound,
    pub layout: Layout,
    pub stems: Vec<Stem>,
    pub looping: Looping,
    /// The loop of `--loop-points`, as it was given.
    own_loop: Option<LoopPoints>,
}

/// The stretch around a loop's seam.
#[derive(Clone, Copy)]
pub struct Seam {
    pub first_sample: u64,
    pub samples_before: u64,
    pub samples_after: u64,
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
        let own_loop = own_loop(&args, &sound)?;
        let layout = args.mix.layout.map_or(sound.game_choices().layout, Layout::from);
        let looping = looping(&args, &sound, own_loop);
        let mut plan = Self { args, bank, sound, layout, stems: Vec::new(), looping, own_loop };
        plan.stems = plan.voicing().stems(&plan.sound).about(plan.args.file())?;
        plan.require_stems()?;
        Ok(plan)
    }

    fn require_stems(&self) -> Outcome<()> {
        let (gains, stems) = (self.args.mix.gains.len(), self.stems.len());
        if gains <= stems {
            return Ok(());
        }
        let is_surround = self.stems.iter().any(|stem| stem.channels.len() > 2);
        let way_out = if is_surround { "; --layout stems makes a stem of each pair" } else { "" };
        let stems = counted(stems, "stem");
        let problem = format!("--mix gives {gains} gains, but the sound has {stems}{way_out}");
        Err(Failure::about(self.args.file(), problem))
    }

    /// How it sounds, with nothing about where it begins and ends.
    pub fn voicing(&self) -> Play {
        let mix = &self.args.mix;
        let mut play = Play::as_game(&self.sound);
        play = if mix.raw { play.raw() } else { play };
        play = set(play, Play::layout, mix.layout.map(Layout::from));
        play = set(play, Play::volume, mix.volume);
        play = set(play, Play::pan, mix.pan);
        play = set(play, Play::seed, self.args.seed);
        set(play, Play::loop_points, self.own_loop)
    }

    /// All that the options ask for, at an output `rate`.
    pub fn play(&self, rate: u32) -> Outcome<Play> {
        let time = &self.args.time;
        let mut play = self.voicing().looping(self.looping).stem_gains(&self.args.mix.gains);
        play = set(play, Play::startpoint, time.startpoint);
        play = set(play, Play::seek, time.seek.map(|seek| seek.samples(self.sound.rate())));
        let mut frames = time.duration.map(|duration| duration.samples(rate));
        if time.seam {
            let seam = self.seam()?;
            play = play.seek(seam.first_sample);
            if self.args.out.output.is_some() {
                let once = self.frames(seam.samples_before + seam.samples_after, rate);
                frames = Some(frames.map_or(once, |frames| frames.min(once)));
            }
        }
        Ok(self.ending(play, frames, rate))
    }

    /// Refuses a place or a length that the sound does not have, before a device is opened.
    pub fn validated(self) -> Outcome<Self> {
        let rate = self.sound.rate();
        self.play(rate)?.output_frames(&self.sound, rate).about(self.args.file())?;
        Ok(self)
    }

    /// Makes `play` stop after `frames`, with the fade that the options ask for.
    pub fn ending(&self, play: Play, frames: Option<u64>, rate: u32) -> Play {
        let fade = self.args.time.fade.map(|fade| fade.samples(rate));
        set(set(play, Play::duration, frames), Play::end_fade, fade)
    }

    /// Any track can, but a sequence only by its own commands.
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
        match (self.own_loop, self.sound.samples()) {
            (Some(points), Some(samples)) => Some(points.clamped(samples)),
            _ => self.sound.loop_points(),
        }
    }

    pub fn seam(&self) -> Outcome<Seam> {
        let Some(points) = self.loop_points() else {
            let problem = "a sequence loops by its own commands, so it has no seam to audition";
            return Err(Failure::about(self.args.file(), problem));
        };
        let samples_after = SEAM_SECONDS * u64::from(self.sound.rate());
        let samples_before = samples_after.min(points.end + 1);
        Ok(Seam { first_sample: points.end + 1 - samples_before, samples_before, samples_after })
    }

    /// The output frames that `samples` of the sound take.
    pub fn frames(&self, samples: u64, rate: u32) -> u64 {
        let pitch = if self.args.mix.raw { 1.0 } else { self.sound.info().pitch };
        let samples_per_second = f64::from(self.sound.rate()) * f64::from(pitch);
        (samples as f64 * f64::from(rate) / samples_per_second).ceil() as u64
    }

    /// The bank's mistakes that are known so far, and what was bent to fit of the options.
    pub fn warnings(&self) -> Vec<String> {
        // Each track carries those of the whole bank too.
        let of_bank = self.bank.warnings();
        let of_tracks = self
            .sound
            .warnings()
            .into_iter()
            .filter(|(_, what)| !of_bank.contains(what))
            .map(|(track, what)| of_track(track, what));
        let bent = self.own_loop.zip(self.loop_points()).filter(|(asked, played)| asked != played);
        let bent = bent.map(|(_, LoopPoints { start, end, .. })| {
            format!("--loop-points reaches past the track, so the loop is {start}smp..{end}smp")
        });
        let of_options = bent.into_iter().chain(self.cut_layer());
        of_bank.iter().map(ToString::to_string).chain(of_tracks).chain(of_options).collect()
    }

    /// Says so if the first layer ends a longer one early.
    fn cut_layer(&self) -> Option<String> {
        let samples = |track: &TrackInfo| track.audio.map_or(0, |audio| audio.samples);
        let mut order = Vec::from_iter(self.sound.tracks());
        let longest = (0..order.len()).rev().max_by_key(|&place| samples(order[place]))?;
        if longest == 0 {
            return None;
        }
        order[..=longest].rotate_right(1);
        let timed = |track: &TrackInfo| {
            format!("track {} ({})", track.index, Timestamp::new(samples(track), self.sound.rate()))
        };
        let picks = Vec::from_iter(order.iter().map(|track| format!("-t {}", track.index)));
        Some(format!(
            "layers end with the first, so {} cuts {} short; {} plays it whole",
            timed(order[1]),
            timed(order[0]),
            picks.join(" ")
        ))
    }
}

fn set<T>(play: Play, setter: fn(Play, T) -> Play, value: Option<T>) -> Play {
    match value {
        Some(value) => setter(play, value),
        None => play,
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
    // A header and a fade need the true length, and a seam the true loop. A device otherwise starts at once.
    if args.out.output.is_some() || args.watch || args.time.seam || args.time.fades_at_end() {
        sound.scan()?;
    }
    Ok(sound)
}

/// A loose sequence is one track, so there `-t` may name a label.
fn is_label(bank: &Bank, name: &str) -> bool {
    bank.format() == Format::Rseq && bank.find_label(0, name).is_ok_and(|label| label.is_some())
}

fn own_loop(args: &PlayArgs, sound: &Sound) -> Outcome<Option<LoopPoints>> {
    let Some((start, end)) = args.time.loop_points else { return Ok(None) };
    let (start, end) = (start.samples(sound.rate()), end.samples(sound.rate()));
    if start >= end {
        let problem =
            format!("--loop-points starts at sample {start}, which is not before its end, {end}");
        return Err(Failure::Usage(problem));
    }
    let problem = match sound.samples() {
        Some(samples) if start < samples - samples.min(1) => {
            return Ok(Some(LoopPoints::new(start, end)));
        }
        Some(samples) => format!(
            "track {} ends at {} ({samples} samples), so no loop can start at sample {start}",
            sound.info().index,
            Timestamp::new(samples, sound.rate())
        ),
        None => "a sequence loops by its own commands, so it takes no --loop-points".into(),
    };
    Err(Failure::about(args.file(), problem))
}

fn looping(args: &PlayArgs, sound: &Sound, own_loop: Option<LoopPoints>) -> Looping {
    let has_intro = sound.info().loop_mode == LoopMode::Unstated
        && own_loop.is_some_and(|points| points.start > 0);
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
