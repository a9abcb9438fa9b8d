//! One pass over a whole sound, for all that is to be known of its stems' levels.

use super::sync::Fold;
use super::words::{decibels, numbered};
use super::{Finding, Rule, SILENCE};
use crate::{Offline, Play, Result, Sound, Timestamp};

const WAVEFORM_COLUMNS: u64 = 1000;
/// Frames that are taken as one row of numbers, so that the compiler can use SIMD at any width.
const ROW_FRAMES: usize = 16;

/// One stem, and what to keep of it.
pub(super) struct Tap {
    /// Among the channels of the whole sound.
    pub channels: Vec<usize>,
    /// How much of each channel goes to the left and to the right speaker.
    pub gains: Vec<[f32; 2]>,
    /// Its channels as one, in each way that it may be compared with a source.
    pub folded: Vec<(Fold, Vec<f32>)>,
    pub waveform: Vec<[f32; 2]>,
}

impl Tap {
    pub(super) fn peak(&self) -> f32 {
        self.waveform.iter().map(|&extremes| magnitude(extremes)).fold(0.0, f32::max)
    }
}

/// The largest sample of the stems' sum, where that is above full scale.
#[derive(Debug, Clone, Copy)]
pub(super) struct Overload {
    peak: f32,
    sample: u64,
}

/// Decodes `samples` of `sound` into `taps`.
pub(super) fn measure(sound: &Sound, samples: u64, taps: &mut [Tap]) -> Result<Option<Overload>> {
    let mut offline = Offline::raw(sound, Play::new().looping(crate::Looping::Off))?;
    let (width, column_frames) = (sound.channels(), samples.div_ceil(WAVEFORM_COLUMNS).max(1));
    let (mut sample, mut worst) = (0, None);
    while let Some(mut block) = offline.next_block()? {
        while !block.is_empty() {
            let frames =
                ((column_frames - sample % column_frames) as usize).min(block.len() / width);
            let (part, rest) = block.split_at(frames * width);
            let extremes = extremes(part, width);
            for tap in taps.iter_mut() {
                tap.take(part, &extremes, (sample / column_frames) as usize);
            }
            let record = worst.map_or(1.0, |worst: Overload| worst.peak);
            if let Some((frame, peak)) = overload(part, &extremes, taps, record) {
                worst = Some(Overload { peak, sample: sample + frame as u64 });
            }
            (block, sample) = (rest, sample + frames as u64);
        }
    }
    Ok(worst)
}

impl Tap {
    fn take(&mut self, part: &[f32], extremes: &[[f32; 2]], column: usize) {
        self.waveform.resize(column + 1, [0.0; 2]);
        let own = self.channels.iter().map(|&channel| extremes[channel]);
        self.waveform[column] = own.fold(self.waveform[column], widen);
        let (left, right) = (self.channels[0], self.channels.get(1));
        for (fold, mono) in &mut self.folded {
            let frames = part.chunks_exact(extremes.len());
            mono.extend(frames.map(|frame| fold.apply((frame[left], right.map(|&n| frame[n])))));
        }
    }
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

/// The frame of `part` at which the sum of `taps` is largest, if it is above `record` there.
fn overload(
    part: &[f32],
    extremes: &[[f32; 2]],
    taps: &[Tap],
    record: f32,
) -> Option<(usize, f32)> {
    let routes = || taps.iter().flat_map(|tap| tap.channels.iter().zip(&tap.gains));
    let mut worst = None;
    for side in (0..2).filter(|_| taps.len() > 1) {
        let record = worst.map_or(record, |(_, peak)| peak);
        let heard = || routes().map(|(&n, gains)| (n, gains[side])).filter(|&(_, gain)| gain > 0.0);
        if heard().map(|(n, gain)| gain * magnitude(extremes[n])).sum::<f32>() <= record {
            continue;
        }
        let mut sums = vec![0.0; part.len() / extremes.len()];
        for (channel, gain) in heard() {
            let frames = sums.iter_mut().zip(part.chunks_exact(extremes.len()));
            frames.for_each(|(sum, frame)| *sum += gain * frame[channel]);
        }
        let over = sums.into_iter().map(f32::abs).enumerate().filter(|&(_, sum)| sum > record);
        worst = over.max_by(|a, b| a.1.total_cmp(&b.1)).or(worst);
    }
    worst
}

fn widen(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

fn magnitude([low, high]: [f32; 2]) -> f32 {
    high.max(-low)
}

pub(super) fn clipping(
    Overload { peak, sample }: Overload,
    tracks: &[usize],
    rate: u32,
) -> Finding {
    let (over, time) = (decibels(peak), Timestamp::new(sample, rate));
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
