//! Runs the benchmarks and prints their table. Arguments pick those whose name holds one of them.

mod blocks;
mod build;
mod card;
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
use row::Row;

type Benchmark = fn(&Inputs) -> Vec<Row>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("render", offline::render),
    ("voices", voices::beside_mpg123),
    ("voices-growth", voices::growth),
    ("vorbis", vorbis::voices_and_seek),
    ("starts", scale::starts),
    ("paused", scale::paused),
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
    let filters = Vec::from_iter(std::env::args().skip(1));
    if filters == [card::ON_THE_CARD] {
        card::listen();
        return ExitCode::SUCCESS;
    }
    let names = || BENCHMARKS.iter().map(|&(name, _)| name);
    if let Some(unknown) = filters.iter().find(|filter| !names().any(|name| name.contains(*filter)))
    {
        eprintln!(
            "no benchmark is named {unknown}; there are: {}",
            Vec::from_iter(names()).join(", ")
        );
        return ExitCode::from(2);
    }

    let inputs = Inputs::new();
    println!("| Benchmark | Work | Result | Target | Measured |\n|---|---|---|---|---|");
    for (name, benchmark) in BENCHMARKS {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            benchmark(&inputs).iter().for_each(|row| println!("| `{name}` | {row} |"));
        }
    }
    ExitCode::SUCCESS
}
