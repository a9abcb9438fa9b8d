//! Songs are built, played as FMOD streams them, and compared with their scores.

use fsbplay_build::{Builder, Built, Fit, Startpoints, Time, Timeline};
use fsbplay_engine::check::{Checker, Level, SourceWav};
use fsbplay_engine::{Bank, Looping, Offline, Play, Streaming};
use fsbplay_tests::{scratch, signal};

use crate::score::{BEAT_SECONDS, Score};
use crate::{RATE, bytes, options, write_sources};

/// Errors are measured over four frames.
const WINDOW: u64 = 4608;

struct Song {
    score: Score,
    /// Each stem's rate.
    rates: Vec<u32>,
    fit: Fit,
}

/// The energies in a window of one stem.
#[derive(Clone, Copy, Default)]
struct Energies {
    wanted: f64,
    heard: f64,
    error: f64,
}

fn db(energy: f64, reference: f64) -> f64 {
    10.0 * (energy / reference).log10()
}

impl Energies {
    /// A slip of one sample would leave an error of about -20 dB.
    #[track_caller]
    fn assert_whole(&self, what: &str) {
        let (error, level) = (db(self.error, self.wanted), db(self.heard, self.wanted));
        assert!(error < -30.0, "{what}: the error is {error:.1} dB");
        assert!(level.abs() < 0.1, "{what}: the level is off by {level:.2} dB");
    }
}

impl Song {
    fn new(rates: &[u32], fit: Fit, intro_beats: usize, loop_beats: usize, has_tail: bool) -> Self {
        let seed = (rates.len() * 1000 + loop_beats) as u64;
        Self { score: Score { seed, intro_beats, loop_beats, has_tail }, rates: rates.into(), fit }
    }

    /// The first beat, one in the middle and the last.
    fn startpoint_beats(&self) -> [usize; 3] {
        let beats = self.score.intro_beats + self.score.loop_beats;
        [0, beats / 2, beats - 1]
    }

    fn build_and_check(&self) -> Built {
        let (folder, score) = (scratch(), self.score);
        let stems = self.rates.iter().enumerate().map(|(stem, &rate)| score.stem(stem, rate));
        let paths = write_sources(&folder, &Vec::from_iter(stems));
        let startpoints = self.startpoint_beats().map(|it| Time::Seconds(it as f64 * BEAT_SECONDS));
        let options = options(|it| {
            (it.length, it.fit) = (Some(Time::Seconds(score.end())), Some(self.fit));
            it.intro = (score.intro_beats > 0).then_some(Time::Seconds(score.intro()));
            it.startpoints = Some(Startpoints::At(startpoints.into()));
        });
        let built = Builder::new(options).song(&paths, "song.wav").unwrap();

        let sources = paths.iter().map(|path| SourceWav::open(path).unwrap());
        let checker = sources.fold(Checker::new(), Checker::source);
        let report = checker.check(&Bank::from_bytes(bytes(&built)).unwrap()).unwrap();
        assert!(report.worst() < Some(Level::Warning), "{:#?}", report.findings);
        built
    }

    /// Plays from sample `from`, and measures each stem in windows that begin at `starts`. Those
    /// count on through the wraps.
    fn listen(&self, built: &Built, from: u64, starts: &[u64]) -> Vec<Vec<Energies>> {
        let sound = built.bank.game_sound().unwrap();
        let Timeline { first_sample, stretch, .. } = built.sounds[0].timeline;
        let play = Play::new().streaming(Streaming::Fmod).looping(Looping::Forever).seek(from);
        let mut offline = Offline::raw(&sound, play).unwrap();
        let mut windows = vec![vec![Energies::default(); self.rates.len()]; starts.len()];
        let mut now = from;
        while now < starts.iter().max().unwrap() + WINDOW {
            let block = offline.next_block().unwrap().unwrap();
            let end = now + (block.len() / sound.channels()) as u64;
            for (&start, stems) in starts.iter().zip(&mut windows) {
                for sample in start.max(now)..end.min(start + WINDOW) {
                    let frame = &block[(sample - now) as usize * sound.channels()..];
                    let seconds = (sample - first_sample) as f64 / f64::from(RATE) / stretch;
                    for (channel, &heard) in frame[..2 * stems.len()].iter().enumerate() {
                        let wanted = self.score.looped(channel, seconds, self.fit == Fit::Stretch);
                        let stem = &mut stems[channel / 2];
                        stem.wanted += wanted * wanted;
                        stem.heard += f64::from(heard).powi(2);
                        stem.error += (f64::from(heard) - wanted).powi(2);
                    }
                }
            }
            now = end;
        }
        windows
    }

    /// Requires each of `windows`, of which the first begins at `start`, to be as good as those at
    /// the same place in four beats in the middle of the track.
    #[track_caller]
    fn assert_as_mid_track(
        &self,
        built: &Built,
        what: &str,
        start: u64,
        windows: &[Vec<Energies>],
    ) {
        let Timeline { first_sample, stretch, .. } = built.sounds[0].timeline;
        let beat_samples = BEAT_SECONDS * f64::from(RATE) * stretch;
        let in_beat = (start - first_sample) as f64 % beat_samples;
        let middle = self.score.intro_beats + self.score.loop_beats / 2;
        let places = (middle - 2..middle + 2).map(|beat| beat as f64 * beat_samples + in_beat);
        let starts = Vec::from_iter(places.map(|place| first_sample + place.round() as u64));
        let mid_track = self.listen(built, starts[0], &starts);
        for (stems, stem) in windows.iter().flat_map(|it| (0..it.len()).map(move |n| (it, n))) {
            let usual = mid_track.iter().map(|stems| stems[stem].error).sum::<f64>() / 4.0;
            let (excess, what) = (db(stems[stem].error, usual), format!("{what}, stem {stem}"));
            assert!(excess < 6.0, "{what}: the error is {excess:.1} dB over mid-track");
            stems[stem].assert_whole(&what);
        }
    }

    fn assert_plays_as_scored(&self) {
        let built = self.build_and_check();
        let Timeline { first_sample, loop_points, samples, .. } = built.sounds[0].timeline;
        let period = samples - loop_points.unwrap().start;
        let wraps = [0, 1, 2].map(|pass| samples + pass * period - WINDOW / 2);
        let heard = self.listen(&built, 0, &[first_sample, wraps[0], wraps[1], wraps[2]]);
        heard[0].iter().for_each(|stem| stem.assert_whole("the opening hit"));
        self.assert_as_mid_track(&built, "the wrap", wraps[0], &heard[1..]);

        let startpoints = built.bank.info(0).unwrap().startpoints;
        assert_eq!(startpoints.len(), 3);
        // A startpoint lies mid-track, so playing through it gives the error to compare with.
        let passed =
            self.listen(&built, 0, &Vec::from_iter(startpoints.iter().map(|it| it.sample)));
        for ((point, beat), passed) in startpoints.iter().zip(self.startpoint_beats()).zip(&passed)
        {
            let beat_samples = BEAT_SECONDS * f64::from(RATE) * built.sounds[0].timeline.stretch;
            assert_eq!(point.sample, first_sample + (beat as f64 * beat_samples).round() as u64);
            let heard = self.listen(&built, point.sample, &[point.sample]);
            for (sought, passed) in heard[0].iter().zip(passed) {
                let excess = db(sought.error, passed.error);
                assert!(excess < 0.1, "beat {beat}: the error is {excess:.1} dB over mid-track");
                sought.assert_whole("a startpoint");
            }
        }
    }
}

#[test]
fn one_stem_stretched() {
    Song::new(&[RATE], Fit::Stretch, 0, 7, false).assert_plays_as_scored();
}

#[test]
fn one_stem_exact_after_an_intro() {
    Song::new(&[RATE], Fit::Exact, 40, 7, true).assert_plays_as_scored();
}

#[test]
fn three_stems_stretched_with_a_tail_from_several_rates() {
    Song::new(&[RATE, 48_000, 96_000], Fit::Stretch, 0, 8, true).assert_plays_as_scored();
}

#[test]
fn three_stems_exact() {
    Song::new(&[RATE; 3], Fit::Exact, 0, 7, false).assert_plays_as_scored();
}

#[test]
fn six_stems_stretched() {
    Song::new(&[RATE; 6], Fit::Stretch, 0, 7, false).assert_plays_as_scored();
}

#[test]
fn six_stems_exact_with_an_intro_and_a_tail() {
    Song::new(&[RATE; 6], Fit::Exact, 2, 7, true).assert_plays_as_scored();
}

/// The builder encodes 384 frames at a time.
#[test]
fn segments_join_as_well_as_mid_track() {
    let song = Song::new(&[RATE], Fit::Stretch, 0, 50, true);
    let built = song.build_and_check();
    for start in [1, 2].map(|segment| segment * 384 * 1152 - WINDOW / 2) {
        song.assert_as_mid_track(&built, "a join", start, &song.listen(&built, start, &[start]));
    }
}

#[test]
#[ignore = "it takes minutes; run it with --release"]
fn every_kind_of_song_up_to_five_minutes() {
    for loop_beats in [7, 64, 638] {
        for rates in [&[RATE][..], &[RATE; 3], &[RATE; 6]] {
            for (fit, intro_beats) in [(Fit::Stretch, 0), (Fit::Exact, 0), (Fit::Exact, 82)] {
                for has_tail in [false, true] {
                    Song::new(rates, fit, intro_beats, loop_beats, has_tail)
                        .assert_plays_as_scored();
                }
            }
        }
    }
}

/// LittleBigPlanet's `i_pod.fsb` has this shape and this size.
#[test]
fn six_stems_of_4667_frames_are_as_long_as_the_retail_bank() {
    let folder = scratch();
    // Only the first stem has the full length, since silence is the quickest to encode.
    let lengths = [4667 * 1152, 9000, 9000, 9000, 9000, 9000];
    let paths = write_sources(&folder, &lengths.map(|frames| signal::constant(RATE, frames, &[0])));
    let startpoints = (0..8).map(|point| Time::Seconds(f64::from(point) * 15.0)).collect();
    let options = options(|it| it.startpoints = Some(Startpoints::At(startpoints)));
    let file = bytes(&Builder::new(options).song(&paths, "i_pod.wav").unwrap());
    assert_eq!(file.len(), 14_787_392);
    let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap());
    let (flags, modes) = (word(0x14), [48, 48 + 2168].map(|entry| word(entry + 0x30)));
    assert_eq!((flags, modes), (0x20, [0x8400_0200, 0x0400_0200]));
}
