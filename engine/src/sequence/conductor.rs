//! Runs the commands of a sequence's sixteen tracks, a tick at a time. It knows nothing of sound.

use super::TRACKS;
use super::controls::EnvelopeOverrides;
use super::stage::{Fault, Note, Stage, Stop};
use super::track::{State, Track, Wait};
use super::variables::Variables;
use crate::format::wii::rseq::{Body, Command, Instruction, Score, op};

/// The console has no such guard, and hangs. Real sequences need a few hundred at the most.
pub(super) const COMMANDS_PER_FRAME: u32 = 16_384;

pub(super) struct Conductor {
    score: Score,
    pub tracks: [Track; TRACKS],
    pub variables: Variables,
    /// Quarter notes per minute.
    tempo: u16,
    /// Ticks per quarter note.
    pub timebase: u8,
    /// The caller tops this up.
    pub commands_left: u32,
    /// Whether a loop that the sequence may leave by itself is played out, and so makes no lap.
    pub is_patient: bool,
    /// Whether a track has made a lap in the latest tick.
    pub has_lapped: bool,
}

impl Conductor {
    pub(super) fn new(score: Score, seed: u32) -> Self {
        let mut tracks = [Track::new(); TRACKS];
        tracks[0].open(score.start);
        Self {
            score,
            tracks,
            variables: Variables::new(seed),
            tempo: 120,
            timebase: 48,
            commands_left: 0,
            is_patient: true,
            has_lapped: false,
        }
    }

    pub(super) fn ticks_per_minute(&self) -> u32 {
        u32::from(self.tempo) * u32::from(self.timebase)
    }

    pub(super) fn is_running(&self) -> bool {
        self.tracks.iter().any(Track::is_running)
    }

    pub(super) fn tick(&mut self, stage: &mut impl Stage) -> Result<(), Fault> {
        self.has_lapped = false;
        for index in 0..TRACKS {
            let track = &mut self.tracks[index];
            if !track.is_running() {
                continue;
            }
            stage.tick(index, &track.controls);
            track.controls.tick();
            track.wait = match track.wait {
                Wait::Ticks(ticks) => Wait::Ticks(ticks.saturating_sub(1)),
                Wait::Silence if !stage.is_sounding(index) => Wait::NONE,
                longer => longer,
            };
            while self.tracks[index].is_running() && self.tracks[index].wait == Wait::NONE {
                self.step(index, stage)?;
            }
        }
        Ok(())
    }

    fn step<S: Stage>(&mut self, index: usize, stage: &mut S) -> Result<(), Fault> {
        let track = &mut self.tracks[index];
        let at = track.at;
        self.commands_left =
            self.commands_left.checked_sub(1).ok_or(Fault::NoWait { track: index, at })?;
        let Instruction { command, is_conditional, next } =
            Instruction::read(&self.score.commands.bytes, at).map_err(Fault::Unreadable)?;
        track.at = next;
        // Before the condition, because even a skipped command draws its random numbers.
        let [value, ticks] =
            command.operands().map(|operand| self.variables.evaluate(index, operand));
        let loop_closed = self.score.survey.loop_closed_by(at);
        if is_conditional && !track.decide(command, loop_closed.is_some()) {
            return Ok(());
        }
        match command {
            Command::Note { key, velocity, .. } => {
                return self.note(index, key, velocity, value, stage);
            }
            Command::Wait(_) => track.wait = Wait::ticks(value),
            Command::Program(_) => {
                track.controls.program = value.try_into().unwrap_or(track.controls.program)
            }
            Command::OpenTrack { track, at } => self.open(index, track.into(), at, stage),
            Command::Jump(target) => {
                track.at = target;
                self.lap(index, loop_closed, stage);
            }
            Command::Call(target) => track.call(target),
            Command::Return => track.return_from_call(),
            Command::LoopEnd => {
                let endless = track.end_loop();
                self.lap(index, endless, stage);
            }
            Command::Set { opcode, .. } => {
                self.set(index, opcode, value as i16, ticks as i16, stage)
            }
            Command::Compute { operation, variable, .. } => {
                let flag = self.variables.compute(index, operation, variable, value as i16);
                track.flag = flag.unwrap_or(track.flag);
            }
            Command::ResetEnvelope => track.controls.envelope = EnvelopeOverrides::default(),
            Command::End => self.end(index, stage),
            Command::TrackMask(_) | Command::Nothing => {}
        }
        Ok(())
    }

    fn lap<S: Stage>(&mut self, index: usize, body: Option<Body>, stage: &mut S) {
        let track = &mut self.tracks[index];
        if body.is_none() {
            return;
        }
        if !S::IS_HEARD {
            self.end(index, stage);
        } else if !(std::mem::take(&mut track.may_leave_loop) && self.is_patient) {
            (track.lap, self.has_lapped) = (body, true);
        }
    }

    fn end(&mut self, index: usize, stage: &mut impl Stage) {
        self.tracks[index].state = State::Ended;
        stage.stop(index, Stop::LetGo, &self.tracks[index].controls);
    }

    fn open(&mut self, opener: usize, index: usize, at: usize, stage: &mut impl Stage) {
        let Some(track) = self.tracks.get_mut(index) else { return };
        if index != opener && self.score.track_mask >> index & 1 != 0 && track.state != State::Ended
        {
            stage.stop(index, Stop::Release, &track.controls);
            track.open(at);
        }
    }

    fn note<S: Stage>(
        &mut self,
        index: usize,
        key: u8,
        velocity: u8,
        length: i32,
        stage: &mut S,
    ) -> Result<(), Fault> {
        let track = &mut self.tracks[index];
        let controls = &mut track.controls;
        let note = Note {
            track: index,
            key: key.saturating_add_signed(controls.transpose).min(127),
            velocity: u16::from(velocity) * u16::from(controls.velocity_scale) / 127,
            ticks: u32::try_from(length).ok().filter(|&ticks| ticks > 0),
        };
        if !controls.is_muted {
            stage.play(note, controls)?;
        }
        controls.glide_from = note.key;
        track.notes = track.notes.wrapping_add(1);
        if controls.waits_for_notes {
            track.wait =
                if length == 0 && S::IS_HEARD { Wait::Silence } else { Wait::ticks(length) };
        }
        Ok(())
    }

    fn set(&mut self, index: usize, opcode: u8, word: i16, ticks: i16, stage: &mut impl Stage) {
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
                stage.stop(index, Stop::LetGo, &track.controls);
            }
            (op::MUTE, 3) => stage.stop(index, Stop::Cut, &track.controls),
            _ => {}
        }
    }
}
