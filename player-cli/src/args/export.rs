//! The options of `fsbplay export`.

use std::path::PathBuf;

use clap::{Args, ValueHint, value_parser};
use fsbplay_engine::export::Export;

use crate::args::open::OpenArgs;
use crate::args::play::FileFormat;
use crate::args::time::{Time, TimeRange};
use crate::base::builder::SetSome;
use crate::base::failure::{Failure, Outcome};

#[derive(Args)]
#[command(after_help = "\
TIME is 66.5, 83s, 1:06.5 or 2936516smp.

Examples:
  fsbplay export sfx.fsb -o out               out/000_name.wav, out/001_name.wav, ...
  fsbplay export song.fsb -o out --stems      out/000_name_stem0.wav, ...
  fsbplay export music/ -o out --loops 2 --fade 8
  fsbplay export game.brsar -o out --midi -t BGM_TITLE")]
pub struct ExportArgs {
    /// Banks, Wii or audio files, or folders to search for banks; - is stdin
    #[arg(required = true, value_name = "FILE|FOLDER")]
    pub paths: Vec<PathBuf>,

    /// The folder to write to, with a folder in it for each of several banks; - is stdout, for one file
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub output: PathBuf,

    /// Export only this track, or a loose sequence from this label; may be repeated
    #[arg(short, long = "track", value_name = "N|NAME")]
    pub tracks: Vec<String>,

    /// Write a file for each stem
    #[arg(long)]
    stems: bool,

    /// Copy each MPEG stream's frames out, without decoding; other tracks become WAVs
    #[arg(long)]
    mp3: bool,

    /// Write Wii sequences as MIDI; other tracks become WAVs
    #[arg(long)]
    midi: bool,

    /// How the WAVs store their samples
    #[arg(long, default_value = "s16")]
    pub format: FileFormat,

    /// Print only errors
    #[arg(short, long)]
    pub quiet: bool,

    #[command(flatten)]
    pub looping: LoopArgs,

    #[command(flatten)]
    pub open: OpenArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Tracks that loop by themselves")]
pub struct LoopArgs {
    /// Reach the loop's end N times, then run on to the end; 1 is straight through
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    loops: Option<u32>,

    /// Fade out over more looping after --loops, or else over the end of the track
    #[arg(long, value_name = "TIME", allow_negative_numbers = true)]
    fade: Option<Time>,

    /// Use this loop in place of the bank's; the end is inclusive
    #[arg(long, value_name = "TIME..TIME")]
    loop_points: Option<TimeRange>,
}

impl LoopArgs {
    pub fn are_given(&self) -> bool {
        self.loops.is_some() || self.fade.is_some() || self.loop_points.is_some()
    }

    /// Refuses a loop that is backwards at every rate. Otherwise each track is judged at its own.
    pub fn check(&self) -> Outcome<()> {
        let is_backwards = |range: TimeRange| {
            [1, u32::MAX].map(|rate| range.loop_points(rate)).iter().all(|it| it.start >= it.end)
        };
        match self.loop_points.is_some_and(is_backwards) {
            true => Err(Failure::Usage("--loop-points must start before its end".into())),
            false => Ok(()),
        }
    }
}

impl ExportArgs {
    /// Gives `export` the settings that the options ask for.
    pub fn configure(&self, export: Export) -> Export {
        let LoopArgs { loops, fade, loop_points } = self.looping;
        (export.stems(self.stems).mp3(self.mp3).midi(self.midi).format(self.format.into()))
            .set_some(Export::loops, loops)
            .set_some(Export::fade, fade.map(|fade| move |rate| fade.samples(rate)))
            .set_some(Export::loop_points, loop_points.map(|it| move |rate| it.loop_points(rate)))
    }
}
