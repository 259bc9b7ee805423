//! An instruction as it lies in an image, so that code is read, written and relocated without being decoded.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::op::Op;

/// An [`Op`]'s code in the lowest byte, and above that each operand at its own width.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Instruction(pub(super) u64);

/// The bits of an instruction that hold one operand.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Which sort of instruction it is.
    #[inline]
    pub(crate) fn code(self) -> u8 {
        self.0 as u8
    }

    /// Its op with each operand's shift in place of its value. With those, the operands of any number of
    /// instructions of this sort are read without decoding each.
    pub(crate) fn shifts(mut self) -> Op {
        self.op().for_each_place(|_, place| self.set(place, place.shift.into()));
        self.op()
    }

    /// Gives an operand as many of a value's low bits as it has room for.
    #[inline]
    pub fn set(&mut self, Place { shift, width }: Place, value: u32) {
        let mask = u64::MAX >> (64 - width) << shift;
        self.0 = self.0 & !mask | u64::from(value) << shift & mask;
    }
}

/// A type that operands have.
pub(crate) trait Carrier: Copy {
    fn at(shift: Self, instruction: Instruction) -> Self;
}

macro_rules! carriers {
    ($($ty:ty),*) => {
        $(impl Carrier for $ty {
            #[inline(always)]
            fn at(shift: $ty, instruction: Instruction) -> $ty {
                (instruction.0 >> shift) as $ty
            }
        })*
    };
}

carriers!(u8, u16, u32, i32);

impl fmt::Debug for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.op().fmt(f)
    }
}
