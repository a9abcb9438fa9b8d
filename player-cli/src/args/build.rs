//! The options of `fsbplay build` and `fsbplay replace`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum, value_parser};
use fsbplay_build::{Fit, Gain, Options, Startpoints, Tempo};
use fsbplay_engine::Codec;
use fsbplay_engine::check::Profile;

use crate::args::open::OpenArgs;
use crate::args::time::Time;
use crate::args::values::{parse_gain, parse_rate, parse_tempo};

#[derive(Args)]
#[command(after_help = "\
Exit status: 0 the bank was written; 1 it was not, and any old one is untouched; 2 wrong usage.

Examples:
  fsbplay build drums.wav bass.wav pad.wav --bpm 128 --bars 16 --startpoint-bars 1,9 -o song.fsb
  fsbplay build theme.flac --intro 7.5 --length 1:07.5 --profile fmod -o theme.fsb
  fsbplay build --each sounds/*.wav --codec ima -o effects.fsb")]
pub struct BuildArgs {
    /// Up to six stems: WAV, FLAC, AIFF, Ogg Vorbis or MP3. A file above stereo gives its pairs
    #[arg(required = true, value_name = "STEM")]
    pub sources: Vec<PathBuf>,

    /// Where to write the bank; - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,

    /// Make one track of each file, as for sound effects
    #[arg(long)]
    pub each: bool,

    /// Also write LittleBigPlanet's settings for the song, beside the bank
    #[arg(long, conflicts_with = "each")]
    pub mus: bool,

    #[command(flatten)]
    pub sound: SoundArgs,
}

#[derive(Args)]
#[command(after_help = "\
What no option gives is taken from the old track, in place of the defaults above.

Exit status: 0 the bank was written; 1 it was not, and any old one is untouched; 2 wrong usage.

Example:
  fsbplay replace effects.fsb -t jump boing.wav -o modded.fsb")]
pub struct ReplaceArgs {
    /// The bank, which is never changed; - is standard input
    pub bank: PathBuf,

    /// The track to replace
    #[arg(short, long, value_name = "N|NAME")]
    pub track: String,

    /// The new sound: one file, or one for each of the track's stems
    #[arg(required = true, value_name = "SOURCE")]
    pub sources: Vec<PathBuf>,

    /// Where to write the new bank; - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,

    #[command(flatten)]
    pub sound: SoundArgs,

    #[command(flatten)]
    pub open: OpenArgs,
}

#[derive(Args)]
#[command(group = ArgGroup::new("in_bars").multiple(true).requires("bpm"))]
pub struct SoundArgs {
    /// Print JSON
    #[arg(long)]
    pub json: bool,

    /// Where the loop ends; what follows rings on over its start [default: the end of the first
    /// source's loop, else of the audio]
    #[arg(long, value_name = "TIME", help_heading = LOOP)]
    length: Option<Time>,

    /// The same, in bars from the start of the sources
    #[arg(long, value_name = "N", help_heading = LOOP, value_parser = parse_bars)]
    #[arg(group = "in_bars", conflicts_with = "length")]
    bars: Option<f64>,

    /// The tempo, for --bars and --startpoint-bars
    #[arg(long, value_name = "N", help_heading = LOOP, value_parser = parse_tempo)]
    #[arg(requires = "in_bars")]
    bpm: Option<f64>,

    /// The beats in a bar
    #[arg(long, value_name = "N", help_heading = LOOP, value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = 4, requires = "bpm")]
    meter: u32,

    /// Where the loop starts; implies --fit exact [default: the start of the first source's loop,
    /// else 0]
    #[arg(long, value_name = "TIME", help_heading = LOOP)]
    intro: Option<Time>,

    /// How an MP3 loop is made to end on a frame [default: stretch]
    #[arg(long, help_heading = LOOP)]
    fit: Option<FitName>,

    /// Do not loop [default with --each, for a file that has no loop]
    #[arg(long, help_heading = LOOP, conflicts_with = "intro")]
    once: bool,

    /// Loop, even with --each or in place of a track that does not
    #[arg(long = "loop", help_heading = LOOP, conflicts_with = "once")]
    loops: bool,

    /// Where the game may begin [default: the first source's cue markers, else the start; with
    /// --each, none]
    #[arg(long, value_name = "TIME,...", help_heading = STARTPOINTS, value_delimiter = ',')]
    startpoints: Vec<Time>,

    /// The same, in bars that count from 1
    #[arg(long, value_name = "N,...", help_heading = STARTPOINTS, value_delimiter = ',')]
    #[arg(value_parser = parse_bar_number, group = "in_bars", conflicts_with = "startpoints")]
    startpoint_bars: Vec<f64>,

    /// Take the cue markers, even with --each or in place of a track that has no startpoints
    #[arg(long, help_heading = STARTPOINTS, conflicts_with_all = ["startpoints", "startpoint_bars"])]
    markers: bool,

    /// One gain for all stems, as 0.5 or -6dB; auto lowers them just enough not to clip [default: 1]
    #[arg(long, value_name = "G|auto", help_heading = TRACK, value_parser = parse_gain_or_auto)]
    #[arg(allow_hyphen_values = true)]
    gain: Option<Gain>,

    /// The game that the bank is for [default: lbp]
    #[arg(long, help_heading = TRACK)]
    profile: Option<ProfileName>,

    /// How the samples are coded [default: mp3]
    #[arg(long, help_heading = TRACK)]
    codec: Option<CodecName>,

    /// MP3's kbit/s for each stem [default: 160]
    #[arg(long, value_name = "K", help_heading = TRACK, value_parser = parse_bitrate)]
    bitrate: Option<u32>,

    /// The sample rate [default: 44100 for a LittleBigPlanet song, else the sources']
    #[arg(long, value_name = "HZ", help_heading = TRACK, value_parser = parse_rate)]
    rate: Option<u32>,

    /// The track's name, of up to 30 bytes [default: the output's with .wav; with --each, the file's]
    #[arg(long, value_name = "TEXT", help_heading = TRACK)]
    name: Option<String>,
}

const LOOP: &str = "The loop";
const STARTPOINTS: &str = "Startpoints";
const TRACK: &str = "The track";

#[derive(Clone, Copy, ValueEnum)]
enum FitName {
    /// Resample it by 10 cents at most, so that the loop is the whole track
    Stretch,
    /// Keep the tempo, and start the loop later in the track
    Exact,
}

#[derive(Clone, Copy, ValueEnum)]
enum ProfileName {
    /// LittleBigPlanet: 44.1 kHz, no loop bit, 1 to 8 startpoints
    Lbp,
    /// Any game on FMOD Ex: the sources' rate, and the loop bit
    Fmod,
}

#[derive(Clone, Copy, ValueEnum)]
enum CodecName {
    Mp3,
    Ima,
    Pcm16,
}

impl SoundArgs {
    pub fn options(&self) -> Options {
        let tempo = self.bpm.map(|bpm| Tempo { bpm, meter: self.meter });
        let in_bars = |bars| tempo.map(|tempo| tempo.bars(bars));
        let bars = self.startpoint_bars.iter().filter_map(|bar| in_bars(bar - 1.0));
        let times = Vec::from_iter(self.startpoints.iter().copied().map(in_sources).chain(bars));

        let mut options = Options::default();
        options.loops = (self.once || self.loops).then_some(self.loops);
        options.length = self.length.map(in_sources).or(self.bars.and_then(in_bars));
        options.intro = self.intro.map(in_sources);
        options.fit = self.fit.map(|name| match name {
            FitName::Stretch => Fit::Stretch,
            FitName::Exact => Fit::Exact,
        });
        options.startpoints = match times.is_empty() {
            true => self.markers.then_some(Startpoints::Markers),
            false => Some(Startpoints::At(times)),
        };
        options.gain = self.gain.unwrap_or_default();
        options.profile = self.profile.map(|name| match name {
            ProfileName::Lbp => Profile::LittleBigPlanet,
            ProfileName::Fmod => Profile::Fmod,
        });
        options.codec = self.codec.map(|name| match name {
            CodecName::Mp3 => Codec::Mp3,
            CodecName::Ima => Codec::Ima,
            CodecName::Pcm16 => Codec::Pcm16,
        });
        (options.bitrate, options.rate) = (self.bitrate, self.rate);
        options.name.clone_from(&self.name);
        options
    }
}

fn in_sources(time: Time) -> fsbplay_build::Time {
    match time {
        Time::Clock(time) => fsbplay_build::Time::Seconds(time.as_secs_f64()),
        Time::Samples(samples) => fsbplay_build::Time::Samples(samples),
    }
}

fn parse_bars(text: &str) -> Result<f64, &'static str> {
    let bars = text.trim().parse().ok().filter(|&bars: &f64| bars.is_finite() && bars > 0.0);
    bars.ok_or("give a number of bars above 0, such as 16")
}

fn parse_bar_number(text: &str) -> Result<f64, &'static str> {
    parse_bars(text).ok().filter(|&bar| bar >= 1.0).ok_or("bars count from 1, as in an editor")
}

fn parse_gain_or_auto(text: &str) -> Result<Gain, String> {
    match text.trim().eq_ignore_ascii_case("auto") {
        true => Ok(Gain::Auto),
        false => parse_gain(text).map(Gain::Fixed).map_err(|problem| problem + ", or auto"),
    }
}

/// `160`, or `160k` as FFmpeg takes it.
fn parse_bitrate(text: &str) -> Result<u32, &'static str> {
    let kbps = text.trim().trim_end_matches(['k', 'K']).parse();
    kbps.map_err(|_| "a bitrate is a whole number of kbit/s, such as 160")
}
