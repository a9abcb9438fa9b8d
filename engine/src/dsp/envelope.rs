//! The Wii's ADSR envelope with a hold stage. It works in centibels (tenths of a decibel), and is
//! updated every 3 ms.

/// The five parameters of a Wii envelope, each from 0 to 127.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct EnvelopeShape {
    pub attack: u8,
    pub hold: u8,
    pub decay: u8,
    pub sustain: u8,
    pub release: u8,
}

const SILENT_CENTIBELS: f32 = -904.0;
/// The attack approaches full level exponentially, and ends once it is this close.
const NEARLY_FULL_CENTIBELS: f32 = -1.0 / 32.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum EnvelopeStage {
    Attack,
    Hold { ms_left: u32 },
    Decay,
    Sustain,
    Release,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Envelope {
    /// May be changed at any time: the envelope continues from its current level.
    pub(crate) shape: EnvelopeShape,
    stage: EnvelopeStage,
    centibels: f32,
}

impl Envelope {
    /// The time from one [`step`](Self::step) to the next.
    pub(crate) const STEP_MS: u32 = 3;

    pub(crate) fn new(shape: EnvelopeShape) -> Self {
        let centibels = if shape.attack >= 127 { 0.0 } else { SILENT_CENTIBELS };
        Self { shape, stage: EnvelopeStage::Attack, centibels }
    }

    /// Advances by one frame of 3 ms.
    pub(crate) fn step(&mut self) {
        match self.stage {
            EnvelopeStage::Attack => self.attack(),
            EnvelopeStage::Hold { ms_left } if ms_left > Self::STEP_MS => {
                self.stage = EnvelopeStage::Hold { ms_left: ms_left - Self::STEP_MS };
            }
            EnvelopeStage::Hold { ms_left } => self.decay(Self::STEP_MS - ms_left),
            EnvelopeStage::Decay => self.decay(Self::STEP_MS),
            EnvelopeStage::Sustain => {}
            EnvelopeStage::Release => {
                self.centibels -= fall_per_ms(self.shape.release) * Self::STEP_MS as f32
            }
        }
    }

    fn attack(&mut self) {
        self.centibels *= libm::powf(attack_factor_per_ms(self.shape.attack), Self::STEP_MS as f32);
        if self.centibels > NEARLY_FULL_CENTIBELS {
            self.centibels = 0.0;
            self.stage =
                EnvelopeStage::Hold { ms_left: (u32::from(self.shape.hold) + 1).pow(2) / 4 };
        }
    }

    fn decay(&mut self, ms: u32) {
        let sustain = sustain_centibels(self.shape.sustain);
        self.centibels = sustain.max(self.centibels - fall_per_ms(self.shape.decay) * ms as f32);
        self.stage =
            if self.centibels > sustain { EnvelopeStage::Decay } else { EnvelopeStage::Sustain };
    }

    pub(crate) fn gain(&self) -> f32 {
        if self.centibels <= SILENT_CENTIBELS {
            return 0.0;
        }
        libm::powf(10.0, self.centibels.trunc() / 200.0)
    }

    pub(crate) fn release(&mut self) {
        self.stage = EnvelopeStage::Release;
    }

    pub(crate) fn is_done(&self) -> bool {
        self.is_released() && self.centibels <= SILENT_CENTIBELS
    }

    pub(crate) fn is_released(&self) -> bool {
        self.stage == EnvelopeStage::Release
    }

    pub(crate) fn is_sustaining(&self) -> bool {
        self.stage == EnvelopeStage::Sustain
    }
}

fn attack_factor_per_ms(attack: u8) -> f32 {
    /// No formula fits the fastest attacks.
    const FASTEST: [u8; 19] =
        [143, 137, 132, 127, 123, 116, 109, 100, 92, 84, 73, 63, 51, 38, 26, 14, 5, 1, 0];
    let per_5_ms = match attack.min(127) {
        ..109 => 255 - attack,
        fast => FASTEST[usize::from(fast - 109)],
    };
    libm::powf(f32::from(per_5_ms) / 256.0, 0.2)
}

fn fall_per_ms(rate: u8) -> f32 {
    match rate {
        ..50 => (2.0 * f32::from(rate) + 1.0) / 640.0,
        50..126 => 12.0 / f32::from(126 - rate),
        126 => 24.0,
        _ => 65_535.0,
    }
}

fn sustain_centibels(sustain: u8) -> f32 {
    match sustain {
        0 => -723.0,
        1 => -722.0,
        _ => (400.0 * libm::log10f(f32::from(sustain) / 127.0)).round(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORGAN: EnvelopeShape =
        EnvelopeShape { attack: 127, hold: 0, decay: 127, sustain: 127, release: 127 };

    fn frames_until(envelope: &mut Envelope, is_there: impl Fn(&Envelope) -> bool) -> u32 {
        let mut frames = 0;
        while !is_there(envelope) {
            envelope.step();
            frames += 1;
        }
        frames
    }

    #[test]
    fn attacks_take_their_known_times() {
        for (attack, ms) in [(0, 13_124_u32), (64, 176), (100, 103), (126, 10)] {
            let mut envelope = Envelope::new(EnvelopeShape { attack, ..ORGAN });
            assert_eq!(envelope.gain(), 0.0);
            let frames = frames_until(&mut envelope, |e| e.stage != EnvelopeStage::Attack);
            assert_eq!(frames, ms.div_ceil(3), "attack {attack}");
        }
        assert_eq!(Envelope::new(ORGAN).gain(), 1.0);
    }

    #[test]
    fn releases_take_their_known_times() {
        for (release, ms) in [(100, 1959_u32), (120, 452), (125, 76), (126, 38), (127, 1)] {
            let mut envelope = Envelope::new(EnvelopeShape { release, ..ORGAN });
            envelope.release();
            assert_eq!(frames_until(&mut envelope, Envelope::is_done), ms.div_ceil(3));
            assert_eq!(envelope.gain(), 0.0);
        }
    }

    #[test]
    fn the_rest_of_the_holds_last_frame_goes_to_decay() {
        // A hold of 25 ms leaves 2 ms of its ninth frame, which fall by 2 x 12 tenths of a dB.
        let mut envelope =
            Envelope::new(EnvelopeShape { hold: 9, decay: 125, sustain: 0, ..ORGAN });
        assert_eq!(frames_until(&mut envelope, |e| e.gain() < 1.0), 1 + 9);
        assert_eq!(envelope.centibels, -24.0);
    }

    #[test]
    fn sustain_is_a_square_law_that_never_reaches_silence() {
        for (sustain, centibels) in
            [(127, 0.0), (64, -119.0), (2, -721.0), (1, -722.0), (0, -723.0)]
        {
            let mut envelope = Envelope::new(EnvelopeShape { sustain, ..ORGAN });
            frames_until(&mut envelope, Envelope::is_sustaining);
            assert_eq!(envelope.gain(), libm::powf(10.0, centibels / 200.0));
        }
    }
}
