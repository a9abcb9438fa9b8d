//! Runs the benchmarks and prints their table: `[--runs N] [NAME...]`.

mod blocks;
mod build;
mod card;
mod game;
mod inputs;
mod large;
mod measure;
mod offline;
mod row;
mod scale;
mod voices;
mod vorbis;
mod wii;

use std::process::ExitCode;

use inputs::Inputs;
use row::{Row, Summary};

type Benchmark = fn(&Inputs) -> Vec<Row>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("render", offline::render),
    ("render-growth", offline::growth),
    ("voices", voices::beside_mpg123),
    ("voices-growth", voices::growth),
    ("vorbis", vorbis::voices_and_seek),
    ("starts", scale::starts),
    ("paused", scale::paused),
    ("game-virtual", game::virtual_voices),
    ("game-plays", game::plays),
    ("game-stems", game::muted_stems),
    ("sinc", blocks::sinc),
    ("as-fmod", blocks::as_fmod),
    ("blocks", blocks::slowest),
    ("latency", card::latency),
    ("large-track", large::track),
    ("large-bank", large::bank),
    ("check", offline::check),
    ("build", build::six_stems),
    ("wii", wii::sequence_and_archive),
];

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    if arguments == [card::ON_THE_CARD] {
        card::listen();
        return ExitCode::SUCCESS;
    }
    let (runs, wanted) = match &arguments[..] {
        [option, runs, names @ ..] if option == "--runs" => (runs.parse().unwrap_or(0), names),
        names => (1, names),
    };
    let names = Vec::from_iter(BENCHMARKS.iter().map(|&(name, _)| name));
    if runs == 0 || !wanted.iter().all(|name| names.contains(&name.as_str())) {
        eprintln!("usage: bench [--runs N] [NAME...], where the names are: {}", names.join(", "));
        return ExitCode::from(2);
    }

    let inputs = Inputs::new();
    println!(
        "| Benchmark | Work | Median | Range | Target | Measured |\n|---|---|---|---|---|---|"
    );
    for (name, benchmark) in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            let runs = Vec::from_iter((0..runs).map(|_| benchmark(&inputs)));
            for row in 0..runs[0].len() {
                println!("| `{name}` | {} |", Summary(runs.iter().map(|run| &run[row]).collect()));
            }
        }
    }
    ExitCode::SUCCESS
}
