//! One pass of a sequence as a standard MIDI file, tick for tick.

use std::ops::RangeInclusive;

use midly::{
    Format, Header, MetaMessage, MidiMessage, PitchBend, Smf, Timing, TrackEvent, TrackEventKind,
};

use crate::base::error::Result;
use crate::base::limits;
use crate::base::warning::Warning;
use crate::format::wii::rseq::Score;
use crate::sequence::controls::Controls;
use crate::sequence::dry_run::DryRun;
use crate::sequence::interpreter::{COMMANDS_PER_FRAME, Interpreter};
use crate::sequence::settings::SequenceSettings;
use crate::sequence::sink::{Fault, Note, NoteSink, StopMode};
use crate::sequence::{LONGEST_PASS_MS, TRACKS};

const EVENTS: RangeInclusive<u64> = 0..=2_000_000;
const LONGEST_QUARTER_MICROS: u64 = 0xFF_FFFF;

/// Returns the MIDI file, and warnings for what MIDI cannot represent. The file has a tempo track,
/// then one track for each of the sequence's, on the channel of the same number.
pub(crate) fn midi(score: &Score, name: &str) -> Result<(Vec<u8>, Vec<Warning>)> {
    let settings = SequenceSettings::default();
    let mut interpreter = Interpreter::new(score.clone(), &settings);
    let mut recorder = Recorder::default();
    let mut tempos = Events::default();
    tempos.push(0, TrackEventKind::Meta(MetaMessage::TrackName(name.as_bytes())));
    let (mut division, mut speed, mut elapsed_ms) = (None, 0, 0.0);
    let mut is_too_slow = false;
    let division = loop {
        interpreter.commands_left = COMMANDS_PER_FRAME;
        interpreter.tick(&mut recorder).map_err(|fault| fault.error(&score.commands))?;
        for (index, track) in interpreter.tracks.iter().enumerate().filter(|(_, t)| t.is_running())
        {
            recorder.channels[index].follow(recorder.now, &track.controls);
        }
        let events = recorder.channels.iter().map(|channel| channel.events.list.len() as u64).sum();
        limits::require("the number of MIDI events", events, EVENTS)?;

        // MIDI has one timebase, so a later change of it is written as a change of tempo.
        let division = *division.get_or_insert(interpreter.timebase.max(1));
        let before = std::mem::replace(&mut speed, interpreter.ticks_per_minute());
        if speed != before && speed > 0 {
            let micros = 60_000_000 * u64::from(division) / u64::from(speed);
            is_too_slow |= micros > LONGEST_QUARTER_MICROS;
            let tempo = MetaMessage::Tempo((micros.min(LONGEST_QUARTER_MICROS) as u32).into());
            tempos.push(recorder.now, TrackEventKind::Meta(tempo));
        }
        if !interpreter.can_go_on() || interpreter.is_frozen() {
            break division;
        }
        elapsed_ms += interpreter.tick_ms();
        if elapsed_ms > f64::from(LONGEST_PASS_MS) {
            return Err(Fault::TooLong.error(&score.commands));
        }
        recorder.now += 1;
    };
    let is_cut = interpreter.has_ended_at_jump && DryRun::run(score, &settings, |_| ()).has_ended;
    let warnings =
        [is_too_slow.then_some(Warning::MidiTempo), is_cut.then_some(Warning::MidiEndsAtJump)];
    Ok((recorder.write(tempos, division)?, warnings.into_iter().flatten().collect()))
}

/// Events in order of time.
#[derive(Default)]
struct Events<'a> {
    list: Vec<TrackEvent<'a>>,
    latest_tick: u32,
}

impl<'a> Events<'a> {
    fn push(&mut self, tick: u32, kind: TrackEventKind<'a>) {
        let delta = tick - std::mem::replace(&mut self.latest_tick, tick);
        self.list.push(TrackEvent { delta: delta.into(), kind });
    }

    fn end(mut self, tick: u32) -> Vec<TrackEvent<'a>> {
        self.push(tick, TrackEventKind::Meta(MetaMessage::EndOfTrack));
        self.list
    }
}

/// The controls that MIDI has a message for.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Settings {
    program: u16,
    bend: i8,
    bend_range: u8,
    /// Numbers and values.
    controllers: [(u8, u8); 4],
}

impl Settings {
    fn from_controls(controls: &Controls) -> Self {
        let volume = u16::from(controls.volume.value()) * u16::from(controls.master_volume) / 127;
        let damper = if controls.is_damper_down { 127 } else { 0 };
        Self {
            program: controls.program,
            bend: controls.bend,
            bend_range: controls.bend_range,
            controllers: [
                (7, volume.min(127) as u8),
                (10, controls.pan.value()),
                (11, controls.expression),
                (64, damper),
            ],
        }
    }
}

#[derive(Default)]
struct Channel {
    number: u8,
    events: Events<'static>,
    written: Option<Settings>,
    /// The keys that are down, each with its remaining ticks if the note has a length.
    keys: Vec<(u8, Option<u32>)>,
}

impl Channel {
    fn send(&mut self, tick: u32, message: MidiMessage) {
        self.events.push(tick, TrackEventKind::Midi { channel: self.number.into(), message });
    }

    fn control(&mut self, tick: u32, controller: u8, value: u8) {
        self.send(
            tick,
            MidiMessage::Controller { controller: controller.into(), value: value.min(127).into() },
        );
    }

    /// Writes the controls that have changed, or all of them on the first call.
    fn follow(&mut self, tick: u32, controls: &Controls) {
        let new = Settings::from_controls(controls);
        let old = self.written.replace(new);
        if old.map(|old| old.program) != Some(new.program) {
            if old.map_or(0, |old| old.program >> 7) != new.program >> 7 {
                self.control(tick, 0, (new.program >> 14) as u8);
                self.control(tick, 32, (new.program >> 7 & 127) as u8);
            }
            self.send(
                tick,
                MidiMessage::ProgramChange { program: ((new.program & 127) as u8).into() },
            );
        }
        for (index, (controller, value)) in new.controllers.into_iter().enumerate() {
            if old.is_none_or(|old| old.controllers[index].1 != value) {
                self.control(tick, controller, value);
            }
        }
        if old.map_or(2, |old| old.bend_range) != new.bend_range {
            // Registered parameter 0.
            for (controller, value) in [(101, 0), (100, 0), (6, new.bend_range)] {
                self.control(tick, controller, value);
            }
        }
        if old.map_or(0, |old| old.bend) != new.bend {
            self.send(
                tick,
                MidiMessage::PitchBend { bend: PitchBend::from_int(i16::from(new.bend) * 64) },
            );
        }
    }

    fn release_keys(&mut self, tick: u32, is_over: impl Fn(u8, Option<u32>) -> bool) {
        let mut keys = std::mem::take(&mut self.keys);
        for (key, _) in keys.extract_if(.., |&mut (key, ticks)| is_over(key, ticks)) {
            self.send(tick, MidiMessage::NoteOff { key: key.into(), vel: 64.into() });
        }
        self.keys = keys;
    }
}

struct Recorder {
    channels: [Channel; TRACKS],
    now: u32,
}

impl Default for Recorder {
    fn default() -> Self {
        let channels =
            std::array::from_fn(|number| Channel { number: number as u8, ..Channel::default() });
        Self { channels, now: 0 }
    }
}

impl Recorder {
    fn write(self, tempos: Events<'_>, division: u8) -> Result<Vec<u8>> {
        let mut file =
            Smf::new(Header::new(Format::Parallel, Timing::Metrical(u16::from(division).into())));
        file.tracks.push(tempos.end(self.now));
        for mut channel in self.channels.into_iter().filter(|channel| channel.written.is_some()) {
            channel.release_keys(self.now, |_, _| true);
            file.tracks.push(channel.events.end(self.now));
        }
        let mut bytes = Vec::new();
        file.write_std(&mut bytes)?;
        Ok(bytes)
    }
}

impl NoteSink for Recorder {
    const IS_MIDI_EXPORT: bool = true;

    fn tick(&mut self, track: usize, _: &Controls) {
        let channel = &mut self.channels[track];
        channel
            .keys
            .iter_mut()
            .filter_map(|(_, ticks)| ticks.as_mut())
            .for_each(|ticks| *ticks -= 1);
        channel.release_keys(self.now, |_, ticks| ticks == Some(0));
    }

    fn is_sounding(&self, _: usize) -> bool {
        false
    }

    fn play(&mut self, note: Note, controls: &Controls) -> Result<(), Fault> {
        let channel = &mut self.channels[note.track];
        channel.follow(self.now, controls);
        // A MIDI key is either down or up, so a repeat ends the note before it.
        let plays_one = controls.is_tied || controls.is_monophonic;
        channel.release_keys(self.now, |key, _| plays_one || key == note.key);
        let vel = (note.velocity.clamp(0, 127) as u8).into();
        channel.send(self.now, MidiMessage::NoteOn { key: note.key.into(), vel });
        channel.keys.push((note.key, note.ticks.filter(|_| !controls.is_tied)));
        Ok(())
    }

    fn stop(&mut self, track: usize, _: StopMode, _: &Controls) {
        self.channels[track].release_keys(self.now, |_, _| true);
    }
}
