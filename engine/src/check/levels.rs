//! The levels of each stem, and of their sum.

use crate::base::error::Result;
use crate::base::text::Timestamp;
use crate::check::SILENCE;
use crate::check::finding::{Finding, Rule};
use crate::check::words::numbered;
use crate::control::config::Config;
use crate::control::offline::Offline;
use crate::control::play::Play;
use crate::dsp::level::decibels;
use crate::mix::speakers::Speakers;
use crate::sound::handle::Sound;
use crate::sound::looping::Looping;

const WAVEFORM_COLUMNS: u64 = 1000;
/// Frames that are taken as one row of numbers, so that the compiler can use SIMD at any width.
const ROW_FRAMES: usize = 16;

/// Each channel's lowest and highest sample, in each of up to 1,000 equal stretches of a sound.
pub(super) struct Waveforms {
    columns: Vec<Vec<[f32; 2]>>,
    /// No sample of the pairs' sum is larger. Above full scale it is that sum's own peak.
    pub sum_ceiling: f32,
}

impl Waveforms {
    /// Decodes all of `sound`, which is `samples` long. Its stereo pairs are summed at
    /// `pair_volumes`. `progress` receives the fraction that is done.
    pub(super) fn measure(
        sound: &Sound,
        samples: u64,
        pair_volumes: &[f32],
        progress: &mut dyn FnMut(f64),
    ) -> Result<Self> {
        let mut offline = Offline::raw(sound, Play::new().looping(Looping::Off))?;
        let (width, column_frames) = (sound.channels(), samples.div_ceil(WAVEFORM_COLUMNS).max(1));
        let (mut sample, mut columns) = (0, Vec::<Vec<_>>::new());
        let mut sum_ceiling = 0f32;
        while let Some(mut block) = offline.next_block()? {
            while !block.is_empty() {
                let into_column = sample % column_frames;
                let frames = ((column_frames - into_column) as usize).min(block.len() / width);
                let (part, rest) = block.split_at(frames * width);
                let extremes = extremes(part, width);
                sum_ceiling = sum_ceiling.max(ceiling(part, &extremes, pair_volumes));
                match columns.last_mut().filter(|_| into_column > 0) {
                    Some(column) => {
                        column
                            .iter_mut()
                            .zip(extremes)
                            .for_each(|(old, new)| *old = widen(*old, new));
                    }
                    None => columns.push(extremes),
                }
                (block, sample) = (rest, sample + frames as u64);
            }
            progress(sample as f64 / samples.max(sample) as f64);
        }
        Ok(Self { columns, sum_ceiling })
    }

    /// The waveform of the stem on `channels`.
    pub(super) fn of(&self, channels: &[usize]) -> Vec<[f32; 2]> {
        let widest = |column: &Vec<_>| channels.iter().map(|&n| column[n]).fold([0.0; 2], widen);
        self.columns.iter().map(widest).collect()
    }
}

pub(super) fn peak(waveform: &[[f32; 2]]) -> f32 {
    waveform.iter().map(|&[low, high]| high.max(-low)).fold(0.0, f32::max)
}

/// The lowest and the highest sample of each channel.
fn extremes(part: &[f32], width: usize) -> Vec<[f32; 2]> {
    let (mut lows, mut highs) = (vec![0.0; width * ROW_FRAMES], vec![0.0; width * ROW_FRAMES]);
    for row in part.chunks(width * ROW_FRAMES) {
        for ((low, high), &sample) in lows.iter_mut().zip(&mut highs).zip(row) {
            *low = if sample < *low { sample } else { *low };
            *high = if sample > *high { sample } else { *high };
        }
    }
    let lanes = |channel| (channel..lows.len()).step_by(width).map(|n| [lows[n], highs[n]]);
    (0..width).map(|channel| lanes(channel).fold([0.0; 2], widen)).collect()
}

/// The sum of the pairs' peaks in `part`, or the peak of their sum where the first is above 1.
fn ceiling(part: &[f32], extremes: &[[f32; 2]], pair_volumes: &[f32]) -> f32 {
    let of_peaks = extremes.chunks(2).zip(pair_volumes).map(|(pair, volume)| volume * peak(pair));
    let of_peaks = of_peaks.sum();
    if of_peaks <= 1.0 {
        return of_peaks;
    }
    let sums = part.chunks_exact(extremes.len()).map(|frame| {
        let pairs = frame.as_chunks::<2>().0.iter().zip(pair_volumes);
        pairs.fold([0.0f32; 2], |sum, (it, volume)| {
            [sum[0] + volume * it[0], sum[1] + volume * it[1]]
        })
    });
    sums.fold(0.0, |peak, [left, right]| peak.max(left.abs().max(right.abs())))
}

fn widen(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// Mixes `sound` once through as `play` says, and judges the largest sample at any speaker.
pub(super) fn clipping(
    sound: &Sound,
    play: Play,
    progress: &mut dyn FnMut(f64),
) -> Result<Option<Finding>> {
    let stems = play.stems(sound)?;
    if stems.len() < 2 {
        return Ok(None);
    }
    // Clipping in the console's downmix is no fault of the bank.
    let is_surround = stems.iter().any(|stem| stem.channels.len() > 2);
    let speakers = if is_surround { Speakers::Surround71 } else { Speakers::Stereo };
    let config = Config::new(sound.rate()).speakers(speakers);
    let mut offline = Offline::new(sound, play.looping(Looping::Off), config)?;
    let (mut values, mut peak, mut peak_at) = (0, 1.0, None);
    while let Some(block) = offline.next_block()? {
        for (index, value) in (values..).zip(block) {
            if value.abs() > peak {
                (peak, peak_at) = (value.abs(), Some(index / speakers.channels() as u64));
            }
        }
        values += block.len() as u64;
        let frames = values / speakers.channels() as u64;
        progress(frames as f64 / offline.frames().unwrap_or(0).max(frames) as f64);
    }
    let tracks = Vec::from_iter(sound.tracks().map(|track| track.index));
    Ok(peak_at.map(|frame| overload(peak, Timestamp::new(frame, sound.rate()), &tracks)))
}

fn overload(peak: f32, time: Timestamp, tracks: &[usize]) -> Finding {
    let over = decibels(peak);
    let of =
        if tracks.len() > 1 { format!(" of {}", numbered("track", tracks)) } else { String::new() };
    let message = format!("the sum of the stems{of} reaches {peak:.2} ({over:+.1} dBFS) at {time}");
    Finding::warning(Rule::Clipping, message)
        .in_track(tracks[0])
        .effect("distortion while every stem plays at full volume")
        .fix(format!("lower every stem by {:.1} dB", (over * 10.0).ceil() / 10.0))
}

pub(super) fn silent_stem(peak: f32) -> Option<Finding> {
    (peak < SILENCE).then(|| {
        Finding::note(Rule::SilentStem, "it is silent throughout")
            .effect("nothing, wherever its volume is set")
            .fix("nothing, if it only fills a place; otherwise export it again")
    })
}
