//! The options of playing.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint, value_parser};
use fsbplay_engine::export::SampleFormat;
use fsbplay_engine::{Bank, Layout, Resampler, Speakers, Streaming};

use crate::args::open::OpenArgs;
use crate::args::time::{Time, TimeRange};
use crate::args::tracks::track_argument;
use crate::args::values::{parse_buffer, parse_gain, parse_pan, parse_rate};

#[derive(Args, Clone)]
#[command(after_help = "\
Every index counts from 0. TIME is 66.5, 83s, 1:06.5 or 2936516smp. G is 0.5 or -6dB.
On a terminal the player shows a live view; press ? there for its keys.
Exit status: 0 done, 1 failed, 2 wrong usage.

Examples:
  fsbplay song.fsb --startpoint 3             play from a startpoint
  fsbplay song.fsb --mix 1,0,0.5              set the stems' gains
  fsbplay song.fsb --seam --watch             hear the seam, and every rebuild
  fsbplay song.fsb --as fmod                  hear it as the game will play it
  fsbplay song.fsb --loops 2 --fade 8 -o a.wav
  fsbplay music/                              play every bank in a folder, in turn
  fsbplay game.brsar -t BGM_TITLE             play a Wii sound by name")]
pub struct PlayArgs {
    /// Banks, Wii or audio files, or folders to search for banks, played in turn; - is stdin
    #[arg(required = true, value_name = "FILE|FOLDER")]
    pub paths: Vec<PathBuf>,

    /// The file that is playing.
    #[arg(skip)]
    pub entry: PlaylistEntry,

    /// The track or Wii sound; repeat it to layer tracks in lockstep
    #[arg(short, long = "track", value_name = "N|NAME")]
    pub tracks: Vec<String>,

    /// Stream MPEG exactly, or as FMOD Ex does, faults included
    #[arg(long = "as", value_name = "WAY", default_value = "exact")]
    pub streaming: StreamingName,

    /// Reload when the file is rebuilt, keeping the position and the mix
    #[arg(long, conflicts_with = "output")]
    pub watch: bool,

    /// Print only errors, and read no keys
    #[arg(short, long)]
    pub quiet: bool,

    /// Seed a Wii sequence's random numbers
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,

    #[command(flatten)]
    pub time: TimeArgs,

    #[command(flatten)]
    pub mix: MixArgs,

    #[command(flatten)]
    pub out: OutputArgs,

    #[command(flatten)]
    pub open: OpenArgs,
}

/// One of the files that are played in turn.
#[derive(Clone, Default)]
pub struct PlaylistEntry {
    pub file: PathBuf,
    pub index: usize,
    pub count: usize,
}

impl PlayArgs {
    pub fn file(&self) -> &Path {
        &self.entry.file
    }

    pub fn has_other_files(&self) -> bool {
        self.entry.count > 1
    }

    /// The same options for one of `files`.
    pub fn for_file(&self, files: &[PathBuf], index: usize) -> Self {
        let entry = PlaylistEntry { file: files[index].clone(), index, count: files.len() };
        Self { entry, ..self.clone() }
    }

    /// The same options for another track, without those that suit only one track.
    pub fn for_track(&self, bank: &Bank, index: usize) -> Self {
        let time =
            TimeArgs { startpoint: None, seek: None, loop_points: None, seam: false, ..self.time };
        let mix = MixArgs { gains: Vec::new(), ..self.mix };
        Self { tracks: vec![track_argument(bank, index)], time, mix, ..self.clone() }
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Time")]
pub struct TimeArgs {
    /// Begin at this startpoint
    #[arg(long, value_name = "N", conflicts_with = "seek")]
    pub startpoint: Option<usize>,

    /// Begin at this time
    #[arg(long, value_name = "TIME", allow_negative_numbers = true)]
    pub seek: Option<Time>,

    /// Loop for ever
    #[arg(long = "loop", conflicts_with = "loops")]
    pub forever: bool,

    /// Reach the loop's end N times, then run on to the end; 1 plays straight through
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub loops: Option<u32>,

    /// Use this loop in place of the bank's; the end is inclusive
    #[arg(long, value_name = "TIME..TIME")]
    pub loop_points: Option<TimeRange>,

    /// Stop after this much output
    #[arg(long, value_name = "TIME", allow_negative_numbers = true)]
    pub duration: Option<Time>,

    /// Fade out over the end of --duration, over more looping after --loops, or else over the end of the track
    #[arg(long, value_name = "TIME", allow_negative_numbers = true)]
    pub fade: Option<Time>,

    /// Play from 3 s before the loop's end to 3 s after the wrap, again and again (once with -o)
    #[arg(long, conflicts_with_all = ["startpoint", "seek", "loops"])]
    pub seam: bool,
}

impl TimeArgs {
    /// Whether the place of the fade depends on the track.
    pub fn fades_at_end(&self) -> bool {
        self.fade.is_some() && self.duration.is_none()
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Mix")]
pub struct MixArgs {
    /// What the channels above two mean [default: as the game would]
    #[arg(long)]
    pub layout: Option<LayoutName>,

    /// A gain for each stem, counted through the layers; those left out are 1
    #[arg(long = "mix", value_name = "G,G,...", value_delimiter = ',', value_parser = parse_gain)]
    #[arg(allow_hyphen_values = true)]
    pub gains: Vec<f32>,

    /// In place of the track's own volume; 1 is unity
    #[arg(long, value_name = "G", value_parser = parse_gain, allow_hyphen_values = true)]
    pub volume: Option<f32>,

    /// In place of the track's own pan, from -1 (left) to 1 (right)
    #[arg(long, value_name = "P", value_parser = parse_pan, allow_hyphen_values = true)]
    pub pan: Option<f32>,

    /// The channels as stored: no layout, volume, pan, start ramp or resampling
    #[arg(long, conflicts_with_all = ["layout", "volume", "pan", "speakers", "rate"])]
    pub raw: bool,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Render to a WAV as fast as possible, instead of playing; - is stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// How the WAV stores its samples
    #[arg(long, default_value = "s16", requires = "output")]
    #[arg(conflicts_with_all = ["device", "buffer", "watch"])]
    pub format: FileFormat,

    /// The speakers to mix for [default: stereo in a file, else the device's own]
    #[arg(long)]
    pub speakers: Option<SpeakersName>,

    /// The output's rate [default: the track's, if the device takes it]
    #[arg(long, value_name = "HZ", value_parser = parse_rate)]
    pub rate: Option<u32>,

    /// How to change the rate; linear is FMOD's way [default: sinc, or linear with --as fmod]
    #[arg(long)]
    pub resampler: Option<ResamplerName>,

    /// Log startpoints, loops and the end as JSON Lines; - is stdout
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,

    /// One of `fsbplay devices`; null plays in real time to nowhere
    #[arg(long, value_name = "NAME", value_hint = ValueHint::Other, conflicts_with = "output")]
    pub device: Option<String>,

    /// The device's buffer; a larger one rides out a busier machine [default: 10 ms]
    #[arg(long, value_name = "FRAMES", conflicts_with = "output")]
    #[arg(value_parser = parse_buffer)]
    pub buffer: Option<u32>,
}

/// Declares the words for the values of one of the engine's enums.
macro_rules! names {
    ($names:ident for $engine:ident: $($variant:ident = $word:literal),*) => {
        #[derive(Clone, Copy, ValueEnum)]
        pub enum $names {
            $(#[value(name = $word)] $variant),*
        }

        impl From<$names> for $engine {
            fn from(name: $names) -> Self {
                match name {
                    $($names::$variant => Self::$variant),*
                }
            }
        }
    };
}

names!(FileFormat for SampleFormat: S16 = "s16", F32 = "f32");
names!(ResamplerName for Resampler: Sinc = "sinc", Linear = "linear");
names!(StreamingName for Streaming: Exact = "exact", Fmod = "fmod");
names!(LayoutName for Layout:
    Surround = "surround", ProTools = "protools", Stems = "stems", MonoStems = "mono-stems");
names!(SpeakersName for Speakers:
    Mono = "mono", Stereo = "stereo", Quad = "quad", Surround51 = "5.1", Surround71 = "7.1");

/// What `--layout` calls it.
pub fn layout_name(layout: Layout) -> &'static str {
    match layout {
        Layout::ProTools => "protools",
        Layout::Stems => "stems",
        Layout::MonoStems => "mono-stems",
        _ => "surround",
    }
}
