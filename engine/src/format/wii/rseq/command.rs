//! Decodes one command with its prefixes. It runs on the audio thread, so it never allocates.

use crate::base::error::Error;
use crate::format::wii::rseq::Commands;

/// The opcodes that set something, from a byte or from a 16-bit word.
pub(crate) mod op {
    pub(crate) const TIMEBASE: u8 = 0xB0;
    pub(crate) const HOLD: u8 = 0xB1;
    pub(crate) const MONOPHONIC: u8 = 0xB2;
    pub(crate) const VELOCITY_SCALE: u8 = 0xB3;
    pub(crate) const BIQUAD_KIND: u8 = 0xB4;
    pub(crate) const BIQUAD_STRENGTH: u8 = 0xB5;
    pub(crate) const PAN: u8 = 0xC0;
    pub(crate) const VOLUME: u8 = 0xC1;
    pub(crate) const MASTER_VOLUME: u8 = 0xC2;
    pub(crate) const TRANSPOSE: u8 = 0xC3;
    pub(crate) const BEND: u8 = 0xC4;
    pub(crate) const BEND_RANGE: u8 = 0xC5;
    pub(crate) const PRIORITY: u8 = 0xC6;
    pub(crate) const NOTE_WAIT: u8 = 0xC7;
    pub(crate) const TIE: u8 = 0xC8;
    pub(crate) const GLIDE_FROM: u8 = 0xC9;
    pub(crate) const LFO_DEPTH: u8 = 0xCA;
    pub(crate) const LFO_SPEED: u8 = 0xCB;
    pub(crate) const LFO_TARGET: u8 = 0xCC;
    pub(crate) const LFO_RANGE: u8 = 0xCD;
    pub(crate) const PORTAMENTO: u8 = 0xCE;
    pub(crate) const PORTAMENTO_TIME: u8 = 0xCF;
    pub(crate) const ATTACK: u8 = 0xD0;
    pub(crate) const DECAY: u8 = 0xD1;
    pub(crate) const SUSTAIN: u8 = 0xD2;
    pub(crate) const RELEASE: u8 = 0xD3;
    pub(crate) const LOOP_START: u8 = 0xD4;
    pub(crate) const EXPRESSION: u8 = 0xD5;
    pub(crate) const LOW_PASS: u8 = 0xD8;
    pub(crate) const MAIN_SEND: u8 = 0xDB;
    pub(crate) const START_PAN: u8 = 0xDC;
    pub(crate) const MUTE: u8 = 0xDD;
    pub(crate) const DAMPER: u8 = 0xDF;
    pub(crate) const LFO_DELAY: u8 = 0xE0;
    pub(crate) const TEMPO: u8 = 0xE1;
    pub(crate) const SWEEP: u8 = 0xE3;
}

const IF: u8 = 0xA2;

/// A number that may be known only when its command runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    Fixed(i32),
    /// Both ends are included.
    Random {
        low: i16,
        high: i16,
    },
    Variable(u8),
}

impl Operand {
    /// The smallest value that the operand can have.
    pub(super) fn least(self) -> i32 {
        match self {
            Self::Fixed(value) => value,
            Self::Random { low, high } => low.min(high).into(),
            Self::Variable(_) => i16::MIN.into(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SequenceCommand {
    Note {
        key: u8,
        velocity: u8,
        length: Operand,
    },
    Wait(Operand),
    Program(Operand),
    OpenTrack {
        track: u8,
        at: usize,
    },
    Jump(usize),
    Call(usize),
    /// Sets a parameter. `opcode` is one of [`op`], or an unused one in the same range. The change
    /// is ramped over `ticks`.
    Set {
        opcode: u8,
        value: Operand,
        ticks: Operand,
    },
    /// Arithmetic on a variable, or a comparison.
    Compute {
        operation: u8,
        variable: u8,
        value: Operand,
    },
    ResetEnvelope,
    LoopEnd,
    Return,
    TrackMask(u16),
    End,
    /// An opcode that the console skips.
    Nothing,
}

impl SequenceCommand {
    /// The command's value and duration. Each is 0 if the command has none.
    pub(crate) fn operands(self) -> [Operand; 2] {
        let none = Operand::Fixed(0);
        match self {
            Self::Set { value, ticks, .. } => [value, ticks],
            Self::Note { length: value, .. }
            | Self::Wait(value)
            | Self::Program(value)
            | Self::Compute { value, .. } => [value, none],
            _ => [none; 2],
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Instruction {
    pub command: SequenceCommand,
    /// Whether the command runs only if the track's flag is true.
    pub is_conditional: bool,
    /// The offset of the next instruction.
    pub next: usize,
}

/// Why the bytes at an offset cannot be decoded as a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unreadable {
    PastTheEnd { at: usize },
    Prefix { at: usize, byte: u8 },
}

impl Unreadable {
    pub(crate) fn error(self, commands: &Commands) -> Error {
        let problem = match self {
            Self::PastTheEnd { at } => {
                format!(
                    "play reaches offset {at}, but its commands end at {}",
                    commands.bytes.len()
                )
            }
            Self::Prefix { at, byte } => {
                format!("at offset {at}, {byte:#04X} is no command, or is a prefix out of order")
            }
        };
        commands.corrupt(problem)
    }
}

type Read<T> = Result<T, Unreadable>;

impl Instruction {
    pub(crate) fn read(bytes: &[u8], at: usize) -> Read<Self> {
        let mut reader = CommandReader { bytes, at };
        let is_conditional = reader.prefix(IF..=IF).is_some();
        let ticks = reader.prefix(0xA3..=0xA5).map(|prefix| match prefix {
            0xA3 => OperandEncoding::Word,
            0xA4 => OperandEncoding::Random,
            _ => OperandEncoding::Variable,
        });
        let replaced = reader.prefix(0xA0..=0xA1).map(|prefix| match prefix {
            0xA0 => OperandEncoding::Random,
            _ => OperandEncoding::Variable,
        });
        let command = reader.command(replaced, ticks)?;
        Ok(Self { command, is_conditional, next: reader.at })
    }
}

/// How an operand is stored.
#[derive(Clone, Copy)]
enum OperandEncoding {
    Byte,
    Word,
    /// A variable-length quantity: seven bits per byte, as in MIDI.
    Long,
    Random,
    Variable,
}

struct CommandReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl CommandReader<'_> {
    fn take<const N: usize>(&mut self) -> Read<[u8; N]> {
        let bytes = self.bytes.get(self.at..).and_then(<[u8]>::first_chunk).copied();
        let bytes = bytes.ok_or(Unreadable::PastTheEnd { at: self.at.max(self.bytes.len()) })?;
        self.at += N;
        Ok(bytes)
    }

    fn byte(&mut self) -> Read<u8> {
        self.take().map(u8::from_be_bytes)
    }

    fn word(&mut self) -> Read<i16> {
        self.take().map(i16::from_be_bytes)
    }

    fn address(&mut self) -> Read<usize> {
        self.take().map(|[high, middle, low]| u32::from_be_bytes([0, high, middle, low]) as usize)
    }

    fn prefix(&mut self, among: std::ops::RangeInclusive<u8>) -> Option<u8> {
        let prefix = self.bytes.get(self.at).copied().filter(|byte| among.contains(byte))?;
        self.at += 1;
        Some(prefix)
    }

    fn long(&mut self) -> Read<i32> {
        let mut value = 0;
        // Five bytes fill 32 bits.
        for _ in 0..5 {
            let byte = self.byte()?;
            value = value << 7 | i32::from(byte & 0x7F);
            if byte < 0x80 {
                break;
            }
        }
        Ok(value)
    }

    fn operand(&mut self, form: OperandEncoding) -> Read<Operand> {
        Ok(match form {
            OperandEncoding::Byte => Operand::Fixed(self.byte()?.into()),
            OperandEncoding::Word => Operand::Fixed(self.word()?.into()),
            OperandEncoding::Long => Operand::Fixed(self.long()?),
            OperandEncoding::Random => Operand::Random { low: self.word()?, high: self.word()? },
            OperandEncoding::Variable => Operand::Variable(self.byte()?),
        })
    }

    fn command(
        &mut self,
        replaced: Option<OperandEncoding>,
        ticks: Option<OperandEncoding>,
    ) -> Read<SequenceCommand> {
        let [byte, word, long] =
            [OperandEncoding::Byte, OperandEncoding::Word, OperandEncoding::Long]
                .map(|own| replaced.unwrap_or(own));
        let at_once = Operand::Fixed(0);
        let opcode = self.byte()?;
        Ok(match opcode {
            0x00..=0x7F => SequenceCommand::Note {
                key: opcode,
                velocity: self.byte()?,
                length: self.operand(long)?,
            },
            0x80 => SequenceCommand::Wait(self.operand(long)?),
            0x81 => SequenceCommand::Program(self.operand(long)?),
            0x88 => SequenceCommand::OpenTrack { track: self.byte()?, at: self.address()? },
            0x89 => SequenceCommand::Jump(self.address()?),
            0x8A => SequenceCommand::Call(self.address()?),
            0xA0..=0xAF => return Err(Unreadable::Prefix { at: self.at - 1, byte: opcode }),
            0xB0..=0xDF => SequenceCommand::Set {
                opcode,
                value: self.operand(byte)?,
                ticks: ticks.map_or(Ok(at_once), |form| self.operand(form))?,
            },
            0xE0..=0xEF => {
                SequenceCommand::Set { opcode, value: self.operand(word)?, ticks: at_once }
            }
            0xF0 => match self.byte()? {
                operation @ 0x80..=0x9F => SequenceCommand::Compute {
                    operation,
                    variable: self.byte()?,
                    value: self.operand(word)?,
                },
                // A call to the game.
                0xE0..=0xEF => self.operand(word).map(|_| SequenceCommand::Nothing)?,
                _ => SequenceCommand::Nothing,
            },
            0xFB => SequenceCommand::ResetEnvelope,
            0xFC => SequenceCommand::LoopEnd,
            0xFD => SequenceCommand::Return,
            0xFE => SequenceCommand::TrackMask(self.word()?.cast_unsigned()),
            0xFF => SequenceCommand::End,
            _ => SequenceCommand::Nothing,
        })
    }
}
