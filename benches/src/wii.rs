//! A busy Wii sequence, and an archive of very many sounds.

use fsbplay_tests::{program::fsbplay, scratch, wii};

use crate::{inputs::Inputs, measure::processes, row::Row};

pub fn sequence_and_archive(_: &Inputs) -> Vec<Row> {
    let folder = scratch();
    folder.write("busy.brsar", wii::busy_sequence());
    folder.write("many.brsar", wii::many_sounds(20_000));
    let [sequence, by_name] = processes(
        &folder,
        [
            (fsbplay(), "busy.brsar -t 0 --loop --duration 100 -o out.wav"),
            (fsbplay(), "many.brsar -t SOUND_19876 -o out.wav"),
        ],
    );
    let times_real_time = 100.0 / sequence.wall.as_secs_f64();
    vec![
        Row::time("100 s of a sequence of 16 tracks and 64 notes: wall time", sequence.wall)
            .at_most(2000.0)
            .measured(format!("{times_real_time:.0} times real time")),
        Row::time("Opening an archive of 20,000 sounds and playing one by name", by_name.wall)
            .at_most(100.0),
    ]
}
