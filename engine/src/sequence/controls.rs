//! A track's controller state: what its commands have set for its notes.

use crate::dsp::envelope::EnvelopeShape;
use crate::format::wii::rseq::command::op;
use crate::sequence::filter::FilterSettings;

/// The settings of a track's low-frequency oscillator.
#[derive(Debug, Clone, Copy)]
pub(super) struct LfoShape {
    pub depth: u8,
    pub speed: u8,
    pub range: u8,
    pub target: u8,
    pub delay_ms: u32,
}

/// A value that moves linearly to its target, one step per tick.
#[derive(Debug, Clone, Copy)]
pub(super) struct TickRamp {
    origin: u8,
    target: u8,
    ticks: i16,
    elapsed: i16,
}

impl TickRamp {
    const fn at(value: u8) -> Self {
        Self { origin: value, target: value, ticks: 0, elapsed: 0 }
    }

    pub(super) fn value(self) -> u8 {
        if self.elapsed >= self.ticks {
            return self.target;
        }
        let (origin, target) = (i32::from(self.origin), i32::from(self.target));
        (origin + (target - origin) * i32::from(self.elapsed) / i32::from(self.ticks)) as u8
    }

    fn move_to(&mut self, target: u8, ticks: i16) {
        *self = Self { origin: self.value(), target, ticks, elapsed: 0 };
    }

    fn tick(&mut self) {
        self.elapsed += i16::from(self.elapsed < self.ticks);
    }
}

/// The parts of an instrument's envelope that a track overrides.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct EnvelopeOverrides {
    attack: Option<u8>,
    hold: Option<u8>,
    decay: Option<u8>,
    sustain: Option<u8>,
    release: Option<u8>,
}

impl EnvelopeOverrides {
    pub(super) fn applied_to(self, shape: EnvelopeShape) -> EnvelopeShape {
        EnvelopeShape {
            attack: self.attack.unwrap_or(shape.attack),
            hold: self.hold.unwrap_or(shape.hold),
            decay: self.decay.unwrap_or(shape.decay),
            sustain: self.sustain.unwrap_or(shape.sustain),
            release: self.release.unwrap_or(shape.release),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Controls {
    // The fields from here to `sweep_64ths` are read when a note starts.
    pub program: u16,
    pub transpose: i8,
    pub velocity_scale: u8,
    pub priority: u8,
    pub start_pan: u8,
    pub envelope: EnvelopeOverrides,
    pub waits_for_notes: bool,
    pub is_tied: bool,
    pub is_monophonic: bool,
    pub is_muted: bool,
    pub is_gliding: bool,
    /// The key that a glide starts from. Transposition can take it outside 0 to 127.
    pub glide_from: i16,
    pub glide_time: u8,
    pub sweep_64ths: i16,

    // The fields from here on also affect notes that are already sounding.
    pub volume: TickRamp,
    pub expression: u8,
    /// The volume of the whole sequence. Each track has a copy, so that a detached note keeps the
    /// value.
    pub master_volume: u8,
    pub main_send: u8,
    pub pan: TickRamp,
    pub bend: i8,
    pub bend_range: u8,
    pub is_damper_down: bool,
    pub lfo: LfoShape,
    pub filter: FilterSettings,
}

impl Controls {
    pub(super) fn new() -> Self {
        Self {
            program: 0,
            transpose: 0,
            velocity_scale: 127,
            priority: 64,
            start_pan: 64,
            envelope: EnvelopeOverrides::default(),
            waits_for_notes: true,
            is_tied: false,
            is_monophonic: false,
            is_muted: false,
            is_gliding: false,
            glide_from: 60,
            glide_time: 0,
            sweep_64ths: 0,
            volume: TickRamp::at(127),
            expression: 127,
            master_volume: 127,
            main_send: 127,
            pan: TickRamp::at(64),
            bend: 0,
            bend_range: 2,
            is_damper_down: false,
            lfo: LfoShape { depth: 0, speed: 16, range: 1, target: 0, delay_ms: 0 },
            filter: FilterSettings { low_pass: 64, biquad_kind: 0, biquad_strength: 0 },
        }
    }

    pub(super) fn tick(&mut self) {
        self.volume.tick();
        self.pan.tick();
    }

    /// Applies a `Set` command. Other opcodes, such as surround pan and the effect sends, are
    /// ignored.
    pub(super) fn set(&mut self, opcode: u8, word: i16, ticks: i16) {
        let byte = word as u8;
        let is_on = byte != 0;
        let replacement = (byte <= 127).then_some(byte);
        match opcode {
            op::VELOCITY_SCALE => self.velocity_scale = byte,
            op::TRANSPOSE => self.transpose = byte.cast_signed(),
            op::PRIORITY => self.priority = byte,
            op::START_PAN => self.start_pan = byte,
            op::ATTACK => self.envelope.attack = replacement,
            op::HOLD => self.envelope.hold = replacement,
            op::DECAY => self.envelope.decay = replacement,
            op::SUSTAIN => self.envelope.sustain = replacement,
            op::RELEASE => self.envelope.release = replacement,
            op::NOTE_WAIT => self.waits_for_notes = is_on,
            op::TIE => self.is_tied = is_on,
            op::MONOPHONIC => self.is_monophonic = is_on,
            op::MUTE => self.is_muted = is_on,
            op::GLIDE_FROM => {
                (self.glide_from, self.is_gliding) =
                    (i16::from(byte) + i16::from(self.transpose), true);
            }
            op::PORTAMENTO => self.is_gliding = is_on,
            op::PORTAMENTO_TIME => self.glide_time = byte,
            op::SWEEP => self.sweep_64ths = word,
            op::VOLUME => self.volume.move_to(byte, ticks),
            op::EXPRESSION => self.expression = byte,
            op::MAIN_SEND => self.main_send = byte,
            op::PAN => self.pan.move_to(byte, ticks),
            op::BEND => self.bend = byte.cast_signed(),
            op::BEND_RANGE => self.bend_range = byte,
            op::DAMPER => self.is_damper_down = byte >= 64,
            op::LFO_DEPTH => self.lfo.depth = byte,
            op::LFO_SPEED => self.lfo.speed = byte,
            op::LFO_TARGET => self.lfo.target = byte,
            op::LFO_RANGE => self.lfo.range = byte,
            op::LFO_DELAY => self.lfo.delay_ms = 5 * u32::try_from(word).unwrap_or(0),
            op::LOW_PASS => self.filter.low_pass = byte,
            op::BIQUAD_KIND => self.filter.biquad_kind = byte,
            op::BIQUAD_STRENGTH => self.filter.biquad_strength = byte,
            _ => {}
        }
    }
}
