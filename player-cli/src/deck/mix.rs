//! The faders, mutes and solo of a sound's stems.

const GAIN_STEP: f32 = 0.1;
/// As far as the keys raise a gain.
const MAX_GAIN: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Strip {
    pub gain: f32,
    is_muted: bool,
}

const UNITY: Strip = Strip { gain: 1.0, is_muted: false };

#[derive(Clone)]
pub struct Mix {
    pub strips: Vec<Strip>,
    pub chosen: usize,
    /// It silences the others, and leaves their own mutes for when it ends.
    pub solo: Option<usize>,
}

impl Mix {
    pub fn new(stems: usize, gains: &[f32]) -> Self {
        let strips = gains.iter().map(|&gain| Strip { gain, ..UNITY }).collect();
        Self { strips, chosen: 0, solo: None }.resized(stems)
    }

    /// The same mix for a sound with another number of stems.
    pub fn resized(&self, stems: usize) -> Self {
        let mut strips = self.strips.clone();
        strips.resize(stems, UNITY);
        let chosen = self.chosen.min(stems.saturating_sub(1));
        Self { strips, chosen, solo: self.solo.filter(|&solo| solo < stems) }
    }

    pub fn is_muted(&self, stem: usize) -> bool {
        self.solo.map_or(self.strips[stem].is_muted, |solo| solo != stem)
    }

    pub fn heard_gains(&self) -> Vec<f32> {
        let gain = |stem| if self.is_muted(stem) { 0.0 } else { self.strips[stem].gain };
        (0..self.strips.len()).map(gain).collect()
    }

    /// During a solo, it goes on from what is heard.
    pub fn toggle_mute(&mut self, stem: usize) {
        if stem >= self.strips.len() {
            return;
        }
        for other in 0..self.strips.len() {
            self.strips[other].is_muted = self.is_muted(other) != (other == stem);
        }
        self.solo = None;
    }

    pub fn toggle_solo(&mut self) {
        self.solo = (self.solo != Some(self.chosen)).then_some(self.chosen);
    }

    pub fn choose(&mut self, step: isize) {
        self.chosen =
            self.chosen.saturating_add_signed(step).min(self.strips.len().saturating_sub(1));
    }

    pub fn nudge_gain(&mut self, steps: f32) {
        if let Some(Strip { gain, .. }) = self.strips.get_mut(self.chosen) {
            let nudged = ((*gain + steps * GAIN_STEP) * 1000.0).round() / 1000.0;
            *gain = nudged.clamp(0.0, MAX_GAIN.max(*gain));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solo_gives_the_mutes_and_gains_back_when_it_ends() {
        let mut mix = Mix::new(3, &[0.5]);
        mix.toggle_mute(1);
        mix.choose(1);
        mix.toggle_solo();
        assert_eq!(mix.heard_gains(), [0.0, 1.0, 0.0]);
        mix.toggle_solo();
        assert_eq!(mix.heard_gains(), [0.5, 0.0, 1.0]);
    }

    #[test]
    fn unmuting_during_a_solo_adds_that_stem_to_it() {
        let mut mix = Mix::new(3, &[]);
        mix.toggle_solo();
        mix.toggle_mute(2);
        mix.toggle_mute(9);
        assert_eq!(mix.heard_gains(), [1.0, 0.0, 1.0]);
    }

    #[test]
    fn a_gain_stops_at_silence_and_comes_back_to_exactly_unity() {
        let mut mix = Mix::new(1, &[]);
        (0..15).for_each(|_| mix.nudge_gain(-1.0));
        assert_eq!(mix.heard_gains(), [0.0]);
        (0..10).for_each(|_| mix.nudge_gain(1.0));
        assert_eq!(mix.heard_gains(), [1.0]);
    }
}
