//! The gains, mutes and solo of a sound's stems.

const GAIN_STEP: f32 = 0.1;
/// The highest gain that the `+` key reaches.
const MAX_KEY_GAIN: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct StemLevel {
    pub gain: f32,
    is_muted: bool,
}

const UNITY: StemLevel = StemLevel { gain: 1.0, is_muted: false };

#[derive(Clone)]
pub struct Mix {
    pub stems: Vec<StemLevel>,
    pub chosen: usize,
    /// The stem that plays alone. The others' mutes are kept for when the solo ends.
    pub solo: Option<usize>,
}

impl Mix {
    pub fn new(count: usize, gains: &[f32]) -> Self {
        let stems = gains.iter().map(|&gain| StemLevel { gain, ..UNITY }).collect();
        Self { stems, chosen: 0, solo: None }.resized(count)
    }

    /// The same mix for a sound with `count` stems.
    pub fn resized(&self, count: usize) -> Self {
        let mut stems = self.stems.clone();
        stems.resize(count, UNITY);
        let chosen = self.chosen.min(count.saturating_sub(1));
        Self { stems, chosen, solo: self.solo.filter(|&solo| solo < count) }
    }

    pub fn is_muted(&self, stem: usize) -> bool {
        self.solo.map_or(self.stems[stem].is_muted, |solo| solo != stem)
    }

    pub fn effective_gains(&self) -> Vec<f32> {
        let gain = |stem| if self.is_muted(stem) { 0.0 } else { self.stems[stem].gain };
        (0..self.stems.len()).map(gain).collect()
    }

    /// During a solo, this first turns the solo into mutes of the other stems.
    pub fn toggle_mute(&mut self, stem: usize) {
        if stem >= self.stems.len() {
            return;
        }
        for other in 0..self.stems.len() {
            self.stems[other].is_muted = self.is_muted(other) != (other == stem);
        }
        self.solo = None;
    }

    pub fn toggle_solo(&mut self) {
        self.solo = (self.solo != Some(self.chosen)).then_some(self.chosen);
    }

    pub fn choose(&mut self, step: isize) {
        self.chosen =
            self.chosen.saturating_add_signed(step).min(self.stems.len().saturating_sub(1));
    }

    pub fn step_gain(&mut self, steps: f32) {
        if let Some(StemLevel { gain, .. }) = self.stems.get_mut(self.chosen) {
            let stepped = ((*gain + steps * GAIN_STEP) * 1000.0).round() / 1000.0;
            *gain = stepped.clamp(0.0, MAX_KEY_GAIN.max(*gain));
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
        assert_eq!(mix.effective_gains(), [0.0, 1.0, 0.0]);
        mix.toggle_solo();
        assert_eq!(mix.effective_gains(), [0.5, 0.0, 1.0]);
    }

    #[test]
    fn unmuting_during_a_solo_adds_that_stem_to_it() {
        let mut mix = Mix::new(3, &[]);
        mix.toggle_solo();
        mix.toggle_mute(2);
        mix.toggle_mute(9);
        assert_eq!(mix.effective_gains(), [1.0, 0.0, 1.0]);
    }

    #[test]
    fn a_gain_stops_at_silence_and_comes_back_to_exactly_unity() {
        let mut mix = Mix::new(1, &[]);
        (0..15).for_each(|_| mix.step_gain(-1.0));
        assert_eq!(mix.effective_gains(), [0.0]);
        (0..10).for_each(|_| mix.step_gain(1.0));
        assert_eq!(mix.effective_gains(), [1.0]);
    }
}
