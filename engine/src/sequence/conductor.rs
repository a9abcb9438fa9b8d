//! Runs the commands of a sequence's sixteen tracks, a tick at a time. It knows nothing of sound.

use crate::format::wii::rseq::Score;
use crate::format::wii::rseq::command::{Command, Instruction, Operand, op};
use crate::format::wii::rseq::survey::Link;
use crate::sequence::TRACKS;
use crate::sequence::controls::EnvelopeOverrides;
use crate::sequence::settings::SequenceSettings;
use crate::sequence::stage::{Fault, Note, Stage, Stop};
use crate::sequence::track::{State, Track, Wait};
use crate::sequence::variables::Variables;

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
    /// Whether a track has made a lap in the latest tick.
    pub has_lapped: bool,
    /// Whether a transcript has ended a track at a jump back.
    pub has_ended_at_jump: bool,
}

impl Conductor {
    pub(super) fn new(score: Score, settings: &SequenceSettings) -> Self {
        let mut tracks = [Track::new(); TRACKS];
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
            has_lapped: false,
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

    /// Whether some track is neither over nor stalled for good.
    pub(super) fn can_go_on(&self) -> bool {
        self.tracks.iter().any(Track::can_go_on)
    }

    /// At a tempo of 0 no further tick comes.
    pub(super) fn is_frozen(&self) -> bool {
        self.ticks_per_minute() == 0
    }

    /// Passes over the ticks in which no track would run a command, and counts them. Notes and
    /// moving controls do not follow, so this is only for a rehearsal.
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
        if track.advance(next).is_some_and(|link| self.score.survey.closes_loop(link)) {
            self.has_lapped |= track.go_round();
        }
        // Before the condition, because even a skipped command draws its random numbers.
        let [value, ticks] =
            command.operands().map(|operand| self.variables.evaluate(index, operand));
        if is_conditional && !track.flag {
            return Ok(());
        }
        stage.witness(index, at);
        track.forecast.last_new_command.take_if(|awaited| *awaited == at);
        match command {
            Command::Note { key, velocity, .. } => {
                return self.note(index, key, velocity, value, stage);
            }
            Command::Wait(_) => track.wait = Wait::ticks(value),
            Command::Program(_) => {
                track.controls.program = value.try_into().unwrap_or(track.controls.program)
            }
            Command::OpenTrack { track, at } => {
                self.open(index, track.into(), Link { from: next, to: at }, stage)
            }
            Command::Jump(target) if S::IS_TRANSCRIPT && target <= at => {
                self.has_ended_at_jump = true;
                self.end(index, stage);
            }
            Command::Jump(target) => track.at = target,
            Command::Call(target) => track.call(target),
            Command::Return => track.return_from_call(),
            Command::LoopEnd => match track.end_loop() {
                true if S::IS_TRANSCRIPT => self.end(index, stage),
                true => self.has_lapped |= track.go_round(),
                false => {}
            },
            Command::Set { opcode, .. } => {
                self.set(index, opcode, value as i16, ticks as i16, stage)
            }
            Command::Compute { operation, variable, .. } => {
                let x = value as i16;
                if let Some(flag) = self.variables.compute(index, operation, variable, x) {
                    track.flag = flag;
                    let compared = self.variables.evaluate(index, Operand::Variable(variable));
                    stage.compare(index, at, compared.abs_diff(x.into()), flag);
                }
            }
            Command::ResetEnvelope => track.controls.envelope = EnvelopeOverrides::default(),
            Command::End => self.end(index, stage),
            Command::TrackMask(_) | Command::Nothing => {}
        }
        Ok(())
    }

    fn end(&mut self, index: usize, stage: &mut impl Stage) {
        self.tracks[index].state = State::Ended;
        stage.stop(index, Stop::LetGo, &self.tracks[index].controls);
    }

    fn open<S: Stage>(&mut self, opener: usize, index: usize, link: Link, stage: &mut S) {
        let Some(track) = self.tracks.get_mut(index) else { return };
        if index == opener || self.score.track_mask >> index & 1 == 0 || track.state == State::Ended
        {
            return;
        }
        if track.is_running() {
            // Tracks that start each other again and again are a loop, and this is its jump back.
            if S::IS_TRANSCRIPT && self.score.survey.closes_loop(link) {
                self.end(index, stage);
                return self.end(opener, stage);
            }
            self.has_lapped |= track.go_round();
        }
        stage.stop(index, Stop::Release, &track.controls);
        track.open(link.to);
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
        if S::IS_TRANSCRIPT || !controls.is_muted {
            stage.play(note, controls)?;
        }
        controls.glide_from = note.key.into();
        if controls.waits_for_notes {
            track.wait =
                if length == 0 && !S::IS_TRANSCRIPT { Wait::Silence } else { Wait::ticks(length) };
        }
        track.count_note();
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
