//! The options that tell `check` how the game plays a bank.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fsbplay_engine::check::Checker;
use fsbplay_engine::{Bank, Layout, LoopPoints};

use crate::open::track_index;
use crate::play::layout_name;
use crate::time::{Time, parse_range};

const LAYOUTS: [Layout; 4] = [Layout::Surround, Layout::ProTools, Layout::Stems, Layout::MonoStems];

#[derive(Args)]
#[command(next_help_heading = "How the game plays it")]
pub struct PlayingArgs {
    /// A track that plays together with the others given; the first gives the length and the loop
    #[arg(short, long = "track", value_name = "N|NAME")]
    tracks: Vec<String>,

    /// What the channels above two mean [default: as the game would]
    #[arg(long, ignore_case = true, value_parser = layout())]
    layout: Option<Layout>,

    /// Listen to this loop in place of the bank's; the end is inclusive
    #[arg(long, value_name = "TIME..TIME", value_parser = parse_range)]
    loop_points: Option<(Time, Time)>,
}

fn layout() -> impl TypedValueParser<Value = Layout> {
    PossibleValuesParser::new(LAYOUTS.map(layout_name)).try_map(|name| {
        let is_named = |&layout: &Layout| name.eq_ignore_ascii_case(layout_name(layout));
        LAYOUTS.into_iter().find(is_named).ok_or("no such layout")
    })
}

impl PlayingArgs {
    /// `checker` with these options. Names and times mean something else in each `bank`.
    pub fn apply(&self, mut checker: Checker, bank: &Bank) -> fsbplay_engine::Result<Checker> {
        let tracks = self.tracks.iter().map(|pick| track_index(bank, pick));
        let tracks = tracks.collect::<Result<Vec<_>, _>>()?;
        if let Some(layout) = self.layout {
            checker = checker.layout(layout);
        }
        if let Some((start, end)) = self.loop_points {
            let lead = bank.info(tracks.first().copied().unwrap_or(0))?;
            // A track with no rate has no samples to loop either, so any rate will do.
            let rate = lead.audio.map_or(u32::MAX, |audio| audio.rate);
            checker = checker.loop_points(LoopPoints::new(start.samples(rate), end.samples(rate)));
        }
        Ok(checker.tracks(&tracks))
    }
}
