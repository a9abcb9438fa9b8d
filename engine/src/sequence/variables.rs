//! A sequence's variables and random numbers.

use crate::format::wii::rseq::command::Operand;
use crate::sequence::{TRACKS, VARIABLES};

const TRACK_VARIABLES: usize = 16;

pub(super) struct Variables {
    /// Those that the game can set, then each track's.
    all: [i16; VARIABLES + TRACKS * TRACK_VARIABLES],
    random_state: u32,
}

impl Variables {
    pub(super) fn new(seed: u32) -> Self {
        Self { all: [-1; VARIABLES + TRACKS * TRACK_VARIABLES], random_state: seed }
    }

    pub(super) fn set_by_game(&mut self, number: u8, value: i16) {
        if let Some(variable) = self.all[..VARIABLES].get_mut(usize::from(number)) {
            *variable = value;
        }
    }

    fn slot(track: usize, number: u8) -> Option<usize> {
        let number = usize::from(number);
        match number.checked_sub(VARIABLES) {
            None => Some(number),
            Some(..TRACK_VARIABLES) => Some(number + track * TRACK_VARIABLES),
            Some(_) => None,
        }
    }

    fn random(&mut self, low: i32, high: i32) -> i32 {
        self.random_state = self.random_state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let draw = i64::from(self.random_state >> 16);
        low + ((draw * i64::from(high - low + 1)) >> 16) as i32
    }

    pub(super) fn evaluate(&mut self, track: usize, operand: Operand) -> i32 {
        match operand {
            Operand::Fixed(value) => value,
            Operand::Random { low, high } => self.random(low.into(), high.into()),
            Operand::Variable(number) => {
                Self::slot(track, number).map_or(0, |slot| self.all[slot].into())
            }
        }
    }

    /// Applies `operation` with operand `x` to a variable. For a comparison, returns the result,
    /// which becomes the track's flag.
    pub(super) fn compute(
        &mut self,
        track: usize,
        operation: u8,
        number: u8,
        x: i16,
    ) -> Option<bool> {
        let slot = Self::slot(track, number)?;
        let v = self.all[slot];
        let value = match operation {
            0x80 => x,
            0x81 => v.wrapping_add(x),
            0x82 => v.wrapping_sub(x),
            0x83 => v.wrapping_mul(x),
            0x84 if x != 0 => v.wrapping_div(x),
            0x85 if x >= 0 => v.unbounded_shl(x.unsigned_abs().into()),
            0x85 => v.unbounded_shr(x.unsigned_abs().into()),
            0x86 => (self.random(0, x.unsigned_abs().into()) * i32::from(x.signum())) as i16,
            0x87 => v & x,
            0x88 => v | x,
            0x89 => v ^ x,
            0x8A => !x,
            0x8B if x != 0 => v.wrapping_rem(x),
            0x90 => return Some(v == x),
            0x91 => return Some(v >= x),
            0x92 => return Some(v > x),
            0x93 => return Some(v <= x),
            0x94 => return Some(v < x),
            0x95 => return Some(v != x),
            _ => return None,
        };
        self.all[slot] = value;
        None
    }
}
