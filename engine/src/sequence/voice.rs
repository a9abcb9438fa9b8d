//! One sounding note.

use std::sync::Arc;

use crate::codec::to_float;
use crate::dsp::envelope::Envelope;
use crate::dsp::simd;
use crate::format::wii::rbnk::Instrument;
use crate::format::wii::rseq::SequenceData;
use crate::format::wii::samples::Samples;
use crate::format::wii::{gain, pan, unlimited_pan};
use crate::sequence::controls::Controls;
use crate::sequence::filter::{BiquadState, Coefficients};
use crate::sequence::modulation::{Lfo, Modulation, Sweep};
use crate::sequence::oscillator::Oscillator;
use crate::sequence::sink::Note;
use crate::sequence::{FRAME_SAMPLES, StereoFrame};

/// The gains from each channel of a wave to the left and right outputs.
type PanMatrix = [[f32; 2]; 2];

pub(super) struct NoteVoice {
    /// The track whose controls the note follows, or `None` once it is detached.
    pub track: Option<usize>,
    pub controls: Controls,
    pub priority: u16,
    /// The tick on which the note started.
    pub start_tick: u64,
    pub instrument: Instrument,
    /// The song holds these too, so dropping a voice frees nothing.
    samples: Arc<Samples>,
    key: u8,
    note_gain: f32,
    note_pan: f32,
    /// `None` for a note that plays until it is stopped.
    ticks_left: Option<u32>,
    envelope: Envelope,
    lfo: Lfo,
    sweep: Sweep,
    oscillator: Oscillator,
    /// The state of each channel's two filters. `None` while a filter is off.
    filters: [[Option<BiquadState>; 2]; 2],
    /// The gains at the end of the previous frame. `None` before the first frame.
    gains: Option<PanMatrix>,
    is_cut: bool,
}

impl NoteVoice {
    pub(super) fn new(
        note: Note,
        controls: &Controls,
        instrument: Instrument,
        samples: Arc<Samples>,
    ) -> Self {
        Self {
            track: Some(note.track),
            controls: *controls,
            priority: 0,
            start_tick: 0,
            instrument,
            key: note.key,
            note_gain: velocity_gain(note) * instrument.volume,
            note_pan: unlimited_pan(instrument.pan) + unlimited_pan(controls.start_pan),
            ticks_left: note.ticks.filter(|_| !controls.is_tied),
            envelope: Envelope::new(controls.envelope.applied_to(instrument.envelope)),
            lfo: Lfo::default(),
            sweep: Sweep::new(controls, note.key, note.ticks),
            oscillator: Oscillator::new(&samples),
            samples,
            filters: [[Some(BiquadState::resting_at(0.0)); 2]; 2],
            gains: None,
            is_cut: false,
        }
    }

    /// Changes to another note without restarting the wave or the envelope.
    pub(super) fn play_legato(&mut self, note: Note, controls: &Controls) {
        self.key = note.key;
        self.note_gain = velocity_gain(note);
        self.ticks_left = note.ticks.filter(|_| !controls.is_tied);
        self.envelope.shape = controls.envelope.applied_to(self.envelope.shape);
        self.sweep = Sweep::new(controls, note.key, note.ticks);
    }

    pub(super) fn tick(&mut self, controls: &Controls) {
        self.sweep.tick();
        self.ticks_left = self.ticks_left.map(|ticks| ticks.saturating_sub(1));
        if self.ticks_left == Some(0)
            && !controls.is_damper_down
            && !self.instrument.ignores_note_end
        {
            self.release();
        }
    }

    pub(super) fn release(&mut self) {
        self.envelope.release();
    }

    pub(super) fn is_released(&self) -> bool {
        self.envelope.is_released()
    }

    /// Ends the note. If it has sounded, it ramps down over one more frame to avoid a click.
    pub(super) fn cut(&mut self) {
        (self.is_cut, self.track) = (true, None);
    }

    /// How many of the console's voices the note uses: one for each channel.
    pub(super) fn voice_count(&self) -> usize {
        if self.is_cut { 0 } else { self.samples.channels.len() }
    }

    pub(super) fn has_sounded(&self) -> bool {
        self.gains.is_some()
    }

    pub(super) fn has_ended(&self) -> bool {
        self.is_cut || self.envelope.is_done() || self.oscillator.has_ended()
    }

    /// Whether the note will sustain unchanged for ever, and its wave has looped at least once.
    pub(super) fn is_steady(&self, is_time_frozen: bool) -> bool {
        let will_change =
            self.ticks_left.is_some_and(|ticks| ticks > 0) || self.sweep.semitones() != 0.0;
        self.oscillator.has_wrapped
            && self.envelope.is_sustaining()
            && (is_time_frozen || !will_change)
    }

    pub(super) fn begin_pass(&mut self) {
        self.oscillator.has_wrapped = false;
    }

    /// Advances by a frame, and adds its sound to `out`.
    pub(super) fn frame(&mut self, sound: &SequenceData, out: Option<&mut StereoFrame>) {
        let modulation = self.lfo.modulation(self.controls.lfo);
        let from = self.gains.unwrap_or_else(|| self.gains_now(sound, modulation));
        self.envelope.step();
        let to = if self.is_cut { PanMatrix::default() } else { self.gains_now(sound, modulation) };
        self.gains = Some(to);
        self.oscillator.set_rate(self.rate_hz(modulation));
        simd::vectorised(
            #[inline(always)]
            || self.mix(from, to, out),
        );
        self.oscillator.advance();
        self.lfo.step(self.controls.lfo);
        self.sweep.step();
    }

    #[inline(always)]
    fn mix(&mut self, from: PanMatrix, to: PanMatrix, mut out: Option<&mut StereoFrame>) {
        let coefficients = self.controls.filter.filters();
        // A filter has state, so it must run even when there is no output, as in a seek.
        if out.is_none() && coefficients.iter().all(Option::is_none) {
            self.filters = Default::default();
            return;
        }
        for (index, (channel, filters)) in
            self.samples.channels.iter().zip(&mut self.filters).enumerate()
        {
            let mut samples = self.oscillator.read(channel);
            for (filter, coefficients) in filters.iter_mut().zip(coefficients) {
                run_filter(filter, coefficients, &mut samples);
            }
            for (side, out) in out.iter_mut().flat_map(|out| out.iter_mut().enumerate()) {
                add_ramped(&samples, from[index][side], to[index][side], out);
            }
        }
    }

    fn rate_hz(&self, modulation: Modulation) -> f64 {
        let bend = f32::from(self.controls.bend) / 128.0 * f32::from(self.controls.bend_range);
        let interval = f32::from(self.key) - f32::from(self.instrument.root_key);
        let semitones = interval + bend + self.sweep.semitones() + modulation.semitones;
        let octaves = f64::from((semitones * 256.0).trunc()) / (12.0 * 256.0);
        f64::from(self.samples.rate) * libm::exp2(octaves) * f64::from(self.instrument.pitch_ratio)
    }

    fn gains_now(&self, sound: &SequenceData, modulation: Modulation) -> PanMatrix {
        let controls = &self.controls;
        let faders = gain(controls.volume.value())
            * gain(controls.expression)
            * gain(controls.master_volume);
        // The mixer applies the sound's volume, but the console's limit of 1 includes it.
        let level = (self.note_gain * faders * faders).min(sound.volume.recip());
        let tremolo = libm::powf(10.0, modulation.decibels.clamp(-200.0, 200.0) / 20.0);
        let shape = (self.envelope.gain() * tremolo).min(1.0);
        let scale = level * shape * gain(controls.main_send) * to_float(1);

        let position = self.note_pan + pan(controls.pan.value()) + modulation.pan;
        let sides = match self.samples.channels.len() {
            1 => [sound.pan.mono(position), [0.0; 2]],
            _ => sound.pan.stereo(position),
        };
        sides.map(|channel| channel.map(|side| side * scale))
    }
}

fn velocity_gain(note: Note) -> f32 {
    (f32::from(note.velocity) / 127.0).powi(2)
}

fn run_filter(
    filter: &mut Option<BiquadState>,
    coefficients: Option<Coefficients>,
    samples: &mut [f32; FRAME_SAMPLES],
) {
    match coefficients {
        Some(coefficients) => {
            filter.get_or_insert(BiquadState::resting_at(samples[0])).run(coefficients, samples)
        }
        None => *filter = None,
    }
}

#[inline(always)]
fn add_ramped(samples: &[f32; FRAME_SAMPLES], from: f32, to: f32, out: &mut [f32; FRAME_SAMPLES]) {
    let slope = (to - from) / FRAME_SAMPLES as f32;
    for index in 0..FRAME_SAMPLES {
        out[index] += samples[index] * (from + slope * index as i32 as f32);
    }
}
