//! Pausing, seeking, looping and the audition of the seam.

use std::time::{Duration, Instant};

use fsbplay_engine::{LoopPoints, Looping, Position, When};

use super::{Deck, Notice, SMOOTHING, State};
use crate::failure::{About, Outcome};

/// A jump is heard well within this, on top of the device's latency.
const AIM_LIFE: Duration = Duration::from_millis(200);
/// How early the jump back to the seam is handed to the engine.
const RETURN_NOTICE: Duration = Duration::from_millis(300);
/// So soon after a startpoint, "previous" means the one before it.
const PREVIOUS_GRACE_SECONDS: u64 = 1;

/// Where the playing of the seam has got to.
#[derive(Clone, Copy)]
pub enum Audition {
    Approaching { since_frame: u64 },
    Wrapped { return_frame: u64 },
}

impl Deck<'_> {
    /// The sample that is being heard, once there is one.
    pub fn position(&self) -> Option<u64> {
        match (self.state, self.aim) {
            (State::Ended { sample }, _) => Some(sample),
            (State::Paused { .. }, Some((sample, _))) => Some(sample),
            (_, Some((sample, at))) if at.elapsed() < AIM_LIFE + self.player.latency() => {
                Some(sample)
            }
            (_, aim) => self.voice.audible().map(|heard| heard.sample).or(aim.map(|aim| aim.0)),
        }
    }

    pub(super) fn wraps(&self) -> u32 {
        self.earlier_passes + self.voice.audible().map_or(0, |heard| heard.pass)
    }

    fn looping(&self) -> Looping {
        self.chosen_looping.unwrap_or(self.plan.looping)
    }

    pub fn is_looping(&self) -> bool {
        self.plan.can_loop() && !matches!(self.looping(), Looping::Off | Looping::Passes(1))
    }

    /// Whether it still loops as the options or the bank said, and not as a key has.
    pub fn loops_as_planned(&self) -> bool {
        self.chosen_looping.is_none() && self.audition.is_some() == self.plan.args.time.seam
    }

    pub fn is_playing(&self) -> bool {
        self.state == State::Playing
    }

    /// After the end, it plays again.
    pub fn toggle_pause(&mut self) -> Outcome<()> {
        match self.state {
            State::Playing => {
                self.aim = self.aim.filter(|&(sample, _)| Some(sample) == self.position());
                self.command(|voice| voice.pause());
                self.state = State::Paused { since_frame: self.player.now() };
            }
            State::Paused { since_frame } => {
                self.command(|voice| voice.resume());
                self.state = State::Playing;
                self.aim = self.aim.map(|(sample, _)| (sample, Instant::now()));
                if let Some(Audition::Wrapped { return_frame }) = &mut self.audition {
                    *return_frame += self.player.now() - since_frame;
                }
            }
            State::Ended { .. } => return self.go_to(0),
        }
        Ok(())
    }

    pub fn seek_by(&mut self, seconds: i64) -> Outcome<()> {
        let (from, samples) =
            (self.position().unwrap_or(0), seconds * i64::from(self.plan.sound.rate()));
        if self.has_ended() && seconds > 0 {
            return Ok(());
        }
        self.end_audition();
        let the_loop = self.plan.loop_points().filter(|_| self.looping() == Looping::Forever);
        let to = match u64::try_from(samples) {
            Ok(samples) => advanced(from, samples, the_loop),
            Err(_) => from.saturating_add_signed(samples),
        };
        self.go_to(self.plan.sound.samples().map_or(to, |length| to.min(length.saturating_sub(1))))
    }

    pub fn next_startpoint(&mut self) -> Outcome<()> {
        let (here, points) = (self.position().unwrap_or(0), self.startpoints());
        self.go_to_startpoint(points.iter().find(|&&sample| sample > here).or(points.first()))
    }

    pub fn previous_startpoint(&mut self) -> Outcome<()> {
        let (here, points) = (self.position().unwrap_or(0), self.startpoints());
        let grace = PREVIOUS_GRACE_SECONDS * u64::from(self.plan.sound.rate());
        let current = points.iter().rfind(|&&sample| sample <= here);
        let before = current.map_or(0, |&start| if here - start < grace { start } else { here });
        self.go_to_startpoint(points.iter().rfind(|&&sample| sample < before).or(points.last()))
    }

    /// Those that can be played.
    fn startpoints(&self) -> Vec<u64> {
        let samples = self.plan.sound.info().startpoints.iter().map(|point| point.sample);
        samples.filter(|&sample| Some(sample) < self.plan.sound.samples()).collect()
    }

    fn go_to_startpoint(&mut self, sample: Option<&u64>) -> Outcome<()> {
        let Some(&sample) = sample else {
            self.notices.push(Notice::News("this track has no startpoints".into()));
            return Ok(());
        };
        self.end_audition();
        self.go_to(sample)
    }

    pub fn toggle_looping(&mut self) {
        let loops = self.is_looping() || self.audition.is_some();
        self.chosen_looping = Some(if loops { Looping::Off } else { Looping::Forever });
        self.audition = None;
        self.resume_looping();
    }

    pub fn toggle_audition(&mut self) -> Outcome<()> {
        if self.audition.is_some() {
            self.end_audition();
            return Ok(());
        }
        let seam = self.plan.seam()?;
        self.audition = Some(Audition::Approaching { since_frame: self.player.now() });
        self.command(|voice| voice.set_looping(Looping::Forever));
        self.go_to(seam.first_sample)?;
        match self.state {
            State::Paused { .. } => self.toggle_pause(),
            _ => Ok(()),
        }
    }

    fn end_audition(&mut self) {
        if self.audition.take().is_some() {
            self.resume_looping();
        }
    }

    /// Calls off any return to the seam.
    fn resume_looping(&mut self) {
        let looping = self.looping();
        self.command(|voice| voice.cancel_jump().and(voice.set_looping(looping)));
    }

    pub(super) fn note_wrap(&mut self, frame: u64) {
        if let Some(Audition::Approaching { since_frame }) = self.audition
            && frame > since_frame
            && let Ok(seam) = self.plan.seam()
        {
            let return_frame = frame + self.plan.frames(seam.samples_after, self.player.rate());
            self.audition = Some(Audition::Wrapped { return_frame });
        }
    }

    pub(super) fn repeat_audition(&mut self) {
        if let Some(Audition::Wrapped { return_frame }) = self.audition
            && self.state == State::Playing
            && self.player.now() + self.player.frames(RETURN_NOTICE) >= return_frame
            && let Ok(seam) = self.plan.seam()
        {
            let (to, when) = (Position::Sample(seam.first_sample), When::At(return_frame));
            self.command(|voice| voice.crossfade(to, when, SMOOTHING));
            self.audition = Some(Audition::Approaching { since_frame: return_frame });
        }
    }

    fn go_to(&mut self, sample: u64) -> Outcome<()> {
        if self.has_ended() || self.voice.is_finished() {
            let play = self.continuation(&self.plan, sample, None);
            self.voice = self.player.play(&self.plan.sound, play).about(self.plan.args.file())?;
            (self.state, self.earlier_passes) = (State::Playing, 0);
        } else {
            self.command(|voice| voice.crossfade(Position::Sample(sample), When::Now, SMOOTHING));
        }
        self.aim = Some((sample, Instant::now()));
        Ok(())
    }
}

/// Where playing gets to, `samples` on from `from`.
fn advanced(from: u64, samples: u64, the_loop: Option<LoopPoints>) -> u64 {
    let to = from + samples;
    match the_loop {
        Some(LoopPoints { start, end, .. }) if from <= end && to > end => {
            start + (to - start) % (end + 1 - start)
        }
        _ => to,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn going_forward_wraps_unless_the_loop_is_behind() {
        let the_loop = Some(LoopPoints::new(10, 19));
        assert_eq!(
            [(0, 19), (0, 20), (15, 27), (20, 5)].map(|(from, by)| advanced(from, by, the_loop)),
            [19, 10, 12, 25]
        );
    }
}
