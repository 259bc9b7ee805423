//! An instruction as it lies in an image, so that code is read, written and relocated without being decoded.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::op::OP_COUNT;

/// An [`Op`](super::Op)'s code in the lowest byte, and above that each operand at its own width.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Instruction(pub(super) u64);

/// The bits of an instruction that hold one operand.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Place {
    shift: u8,
    width: u8,
}

impl Place {
    pub(super) const CODE: Place = Place { shift: 0, width: 8 };

    #[inline]
    pub(super) fn next(self, width: u32) -> Place {
        Place { shift: self.shift + self.width, width: width as u8 }
    }
}

impl Instruction {
    #[inline]
    pub(super) fn from_bits(bits: u64) -> Option<Instruction> {
        ((bits as u8) < OP_COUNT).then_some(Instruction(bits))
    }

    /// Gives an operand as many of a value's low bits as it has room for.
    #[inline]
    pub fn set(&mut self, Place { shift, width }: Place, value: u32) {
        let mask = u64::MAX >> (64 - width) << shift;
        self.0 = self.0 & !mask | u64::from(value) << shift & mask;
    }
}

impl fmt::Debug for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.op().fmt(f)
    }
}
