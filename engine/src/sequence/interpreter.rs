//! Runs the commands of a sequence's sixteen tracks, one tick at a time. It makes no sound: notes
//! go to a [`NoteSink`].

use crate::format::wii::rseq::Score;
use crate::format::wii::rseq::command::{Instruction, Operand, SequenceCommand, op};
use crate::format::wii::rseq::flow::CommandEdge;
use crate::sequence::TRACKS;
use crate::sequence::controls::EnvelopeOverrides;
use crate::sequence::settings::SequenceSettings;
use crate::sequence::sink::{Fault, Note, NoteSink, StopMode};
use crate::sequence::track::{SequenceTrack, State, Wait};
use crate::sequence::variables::Variables;

/// Stops a loop that never waits, which would hang the console. Real sequences run a few hundred
/// commands in a frame at most.
pub(super) const COMMANDS_PER_FRAME: u32 = 16_384;

pub(super) struct Interpreter {
    score: Score,
    pub tracks: [SequenceTrack; TRACKS],
    pub variables: Variables,
    /// Quarter notes per minute.
    tempo: u16,
    /// Ticks per quarter note.
    pub timebase: u8,
    /// How many more commands may run before [`Fault::NoWait`]. The caller resets it.
    pub commands_left: u32,
    /// Whether a track has completed an iteration of its final loop in the latest tick.
    pub has_looped: bool,
    /// Whether a MIDI export has ended a track at a backward jump.
    pub has_ended_at_jump: bool,
}

impl Interpreter {
    pub(super) fn new(score: Score, settings: &SequenceSettings) -> Self {
        let mut tracks = [SequenceTrack::new(); TRACKS];
        tracks[0].open(score.start);
        let mut variables = Variables::new(settings.seed);
        for &(number, value) in &settings.variables {
            variables.set_by_game(number, value);
        }
        Self {
            score,
            tracks,
            variables,
            tempo: 120,
            timebase: 48,
            commands_left: 0,
            has_looped: false,
            has_ended_at_jump: false,
        }
    }

    pub(super) fn ticks_per_minute(&self) -> u32 {
        u32::from(self.tempo) * u32::from(self.timebase)
    }

    /// Infinite at a tempo of 0.
    pub(super) fn tick_ms(&self) -> f64 {
        60_000.0 / f64::from(self.ticks_per_minute())
    }

    /// Whether any track is still running and not waiting for ever.
    pub(super) fn can_go_on(&self) -> bool {
        self.tracks.iter().any(SequenceTrack::can_go_on)
    }

    /// At a tempo of 0 no further tick comes.
    pub(super) fn is_frozen(&self) -> bool {
        self.ticks_per_minute() == 0
    }

    /// Skips the ticks in which no track would run a command, and returns their number. Notes and
    /// control ramps are not advanced, so this is only for a dry run.
    pub(super) fn skip_waiting(&mut self) -> u32 {
        let running = self.tracks.iter().filter(|track| track.is_running());
        let idle_ticks = running.filter_map(|track| match track.wait {
            Wait::Ticks(ticks) => Some(ticks.saturating_sub(1)),
            Wait::Silence => Some(0),
            Wait::ForEver => None,
        });
        let skipped = idle_ticks.min().unwrap_or(0);
        for track in &mut self.tracks {
            if let Wait::Ticks(ticks) = &mut track.wait {
                *ticks = ticks.saturating_sub(skipped);
            }
        }
        skipped
    }

    pub(super) fn is_running(&self) -> bool {
        self.tracks.iter().any(SequenceTrack::is_running)
    }

    pub(super) fn tick(&mut self, sink: &mut impl NoteSink) -> Result<(), Fault> {
        self.has_looped = false;
        for index in 0..TRACKS {
            let track = &mut self.tracks[index];
            if !track.is_running() {
                continue;
            }
            sink.tick(index, &track.controls);
            track.controls.tick();
            track.wait = match track.wait {
                Wait::Ticks(ticks) => Wait::Ticks(ticks.saturating_sub(1)),
                Wait::Silence if !sink.is_sounding(index) => Wait::NONE,
                longer => longer,
            };
            while self.tracks[index].is_running() && self.tracks[index].wait == Wait::NONE {
                self.step(index, sink)?;
            }
        }
        Ok(())
    }

    fn step<S: NoteSink>(&mut self, index: usize, sink: &mut S) -> Result<(), Fault> {
        let track = &mut self.tracks[index];
        let at = track.at;
        self.commands_left =
            self.commands_left.checked_sub(1).ok_or(Fault::NoWait { track: index, at })?;
        let Instruction { command, is_conditional, next } =
            Instruction::read(&self.score.commands.bytes, at).map_err(Fault::Unreadable)?;
        if track.advance(next).is_some_and(|edge| self.score.flow.closes_loop(edge)) {
            self.has_looped |= track.count_iteration();
        }
        // Evaluated before the condition, because even a skipped command draws its random numbers.
        let [value, ticks] =
            command.operands().map(|operand| self.variables.evaluate(index, operand));
        if is_conditional && !track.flag {
            return Ok(());
        }
        sink.on_command(index, at);
        track.prediction.last_new_command.take_if(|awaited| *awaited == at);
        match command {
            SequenceCommand::Note { key, velocity, .. } => {
                return self.note(index, key, velocity, value, sink);
            }
            SequenceCommand::Wait(_) => track.wait = Wait::ticks(value),
            SequenceCommand::Program(_) => {
                track.controls.program = value.try_into().unwrap_or(track.controls.program)
            }
            SequenceCommand::OpenTrack { track, at } => {
                self.open(index, track.into(), CommandEdge { from: next, to: at }, sink)
            }
            SequenceCommand::Jump(target) if S::IS_MIDI_EXPORT && target <= at => {
                self.has_ended_at_jump = true;
                self.end(index, sink);
            }
            SequenceCommand::Jump(target) => track.at = target,
            SequenceCommand::Call(target) => track.call(target),
            SequenceCommand::Return => track.return_from_call(),
            SequenceCommand::LoopEnd => match track.end_loop() {
                true if S::IS_MIDI_EXPORT => self.end(index, sink),
                true => self.has_looped |= track.count_iteration(),
                false => {}
            },
            SequenceCommand::Set { opcode, .. } => {
                self.set(index, opcode, value as i16, ticks as i16, sink)
            }
            SequenceCommand::Compute { operation, variable, .. } => {
                let x = value as i16;
                if let Some(flag) = self.variables.compute(index, operation, variable, x) {
                    track.flag = flag;
                    let compared = self.variables.evaluate(index, Operand::Variable(variable));
                    sink.compare(index, at, compared.abs_diff(x.into()), flag);
                }
            }
            SequenceCommand::ResetEnvelope => {
                track.controls.envelope = EnvelopeOverrides::default()
            }
            SequenceCommand::End => self.end(index, sink),
            SequenceCommand::TrackMask(_) | SequenceCommand::Nothing => {}
        }
        Ok(())
    }

    fn end(&mut self, index: usize, sink: &mut impl NoteSink) {
        self.tracks[index].state = State::Ended;
        sink.stop(index, StopMode::Detach, &self.tracks[index].controls);
    }

    fn open<S: NoteSink>(&mut self, opener: usize, index: usize, edge: CommandEdge, sink: &mut S) {
        let Some(track) = self.tracks.get_mut(index) else { return };
        if index == opener || self.score.track_mask >> index & 1 == 0 || track.state == State::Ended
        {
            return;
        }
        if track.is_running() {
            // Tracks that keep restarting each other form a loop, and this is its backward jump.
            if S::IS_MIDI_EXPORT && self.score.flow.closes_loop(edge) {
                self.end(index, sink);
                return self.end(opener, sink);
            }
            self.has_looped |= track.count_iteration();
        }
        sink.stop(index, StopMode::Release, &track.controls);
        track.open(edge.to);
    }

    fn note<S: NoteSink>(
        &mut self,
        index: usize,
        key: u8,
        velocity: u8,
        length: i32,
        sink: &mut S,
    ) -> Result<(), Fault> {
        let track = &mut self.tracks[index];
        let controls = &mut track.controls;
        let note = Note {
            track: index,
            key: key.saturating_add_signed(controls.transpose).min(127),
            velocity: u16::from(velocity) * u16::from(controls.velocity_scale) / 127,
            ticks: u32::try_from(length).ok().filter(|&ticks| ticks > 0),
        };
        if S::IS_MIDI_EXPORT || !controls.is_muted {
            sink.play(note, controls)?;
        }
        controls.glide_from = note.key.into();
        if controls.waits_for_notes {
            track.wait =
                if length == 0 && !S::IS_MIDI_EXPORT { Wait::Silence } else { Wait::ticks(length) };
        }
        track.count_note();
        Ok(())
    }

    fn set(&mut self, index: usize, opcode: u8, word: i16, ticks: i16, sink: &mut impl NoteSink) {
        let byte = word as u8;
        let track = &mut self.tracks[index];
        track.controls.set(opcode, word, ticks);
        match (opcode, byte) {
            (op::TEMPO, _) => self.tempo = word.clamp(0, 1023).cast_unsigned(),
            (op::TIMEBASE, _) => self.timebase = byte,
            (op::MASTER_VOLUME, _) => {
                self.tracks.iter_mut().for_each(|track| track.controls.master_volume = byte);
            }
            (op::LOOP_START, _) => track.start_loop(byte),
            (op::TIE, _) | (op::MONOPHONIC, 1..) | (op::MUTE, 2) => {
                sink.stop(index, StopMode::Detach, &track.controls);
            }
            (op::MUTE, 3) => sink.stop(index, StopMode::Cut, &track.controls),
            _ => {}
        }
    }
}
