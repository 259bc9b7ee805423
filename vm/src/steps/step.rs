//! What the interpreter runs: instructions with their operands looked up, some of them joined.

use super::Entry;
use crate::image::{Op, Reg, Value};
use crate::native::Native;

/// A jump that is taken if a value lies in a range, which may wrap round. The default is never taken.
#[derive(Clone, Copy, Default)]
pub(crate) struct Test {
    pub low: Value,
    pub count: u32,
    /// Every jump is a distance in steps, from the one that follows.
    pub by: i32,
}

impl Test {
    #[inline(always)]
    pub fn passes(&self, value: Value) -> bool {
        (value.wrapping_sub(self.low) as u32) < self.count
    }

    /// The opposite of a range that is not empty.
    pub(super) fn inverted(self) -> Test {
        let low = self.low.wrapping_add_unsigned(self.count);
        Test { low, count: self.count.wrapping_neg(), ..self }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub dst: Reg,
    pub arguments: [Reg; 3],
    /// The rest are in the `Arguments` that follows.
    pub has_more: bool,
    /// The calls that it stands for, with those that were inlined on the way to it.
    pub depth: u8,
    /// How many registers the caller has.
    pub registers: u16,
}

/// Tags this far apart make a `match` a tree of comparisons, and not one indirect jump. A turn takes too
/// many different paths for the indirect predictor of AMD's Zen 3, where the tree is a third faster.
const TAG_SPACING: u16 = if cfg!(target_arch = "x86_64") { 257 } else { 1 };

macro_rules! steps {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $ty:ty),* })*) => {
        enum Position { $($name,)* }

        /// One that has a `test` applies it to the value that it reads. One that has `when` jumps if its
        /// condition comes out that way.
        #[derive(Clone, Copy)]
        #[repr(u16)]
        pub(crate) enum Step {
            $($(#[$doc])* $name { $($field: $ty),* } = Position::$name as u16 * TAG_SPACING,)*
        }

        impl Step {
            /// The distance that it jumps, if it can.
            pub(super) fn jump_mut(&mut self) -> Option<&mut i32> {
                match self {
                    $(Step::$name { $($field),* } => None$(.or(steps!(@jump $field $field)))*,)*
                }
            }
        }
    };
    (@jump by $field:ident) => { Some($field) };
    (@jump test $field:ident) => { Some(&mut $field.by) };
    (@jump $other:ident $field:ident) => {{ _ = $field; None }};
}

steps! {
    Const { dst: Reg, value: Value, by: i32 }
    Move { dst: Reg, from: Reg, by: i32 }
    Jump { by: i32 }
    Branch { value: Reg, test: Test }
    IfEqual { a: Reg, b: Reg, when: bool, by: i32 }
    IfFlag { thing: Reg, when: bool, flag: u32, by: i32 }
    IfContext { when: bool, context: u16, by: i32 }

    GetGlobal { dst: Reg, global: u32, test: Test }
    /// Reads a global, and compares it with `other`.
    IfGlobal { dst: Reg, other: Reg, when: bool, global: u32, by: i32 }
    GetProperty { dst: Reg, entity: Reg, property: u32, test: Test }
    GetContext { dst: Reg, context: u16, test: Test }
    GetContextField { dst: Reg, field: u8, context: u16, test: Test }
    SetContext { value: Reg, context: u16 }
    /// Reads a context, and then sets it.
    SwapContext { dst: Reg, value: Reg, context: u16 }
    Holder { dst: Reg, thing: Reg, test: Test }
    /// A collection has `1 << shift` items to an element.
    Count { dst: Reg, collection: Reg, shift: u8, test: Test }
    GetField { dst: Reg, record: Reg, field: u8, test: Test }

    /// These two start a loop, and jump past it if there is nothing to go through.
    FirstHeld { thing: Reg, holder: Reg, by: i32 }
    FirstElement { dst: Reg, list: Reg, index: Reg, by: i32 }
    NextHeld { thing: Reg, holder: Reg, by: i32 }
    NextElement { dst: Reg, list: Reg, index: Reg, by: i32 }
    NextNumber { counter: Reg, last: Reg, by: i32 }
    NextOfKind { entity: Reg, first: Value, end: Value, by: i32 }

    /// Until it is linked, the entry's `start` is the number of the function.
    Call { call: Call, entry: Entry }
    CallMethod { call: Call, method: u32 }
    /// `unused` counts the function's steps that follow this one.
    Return { value: Reg, unused: u32 }
    ReturnConst { gives: bool, value: Value, unused: u32 }

    GetElement { dst: Reg, list: Reg, index: Reg, test: Test }
    SetElement { list: Reg, index: Reg, value: Reg }
    Push { list: Reg, value: Reg }
    Add { dst: Reg, a: Reg, b: Reg }
    AddSmall { dst: Reg, a: Reg, b: Value }
    /// Adds, and then tests the sum as `IfLess` would.
    AddIfLess { dst: Reg, a: Reg, b: Reg, less: Reg, more: Reg, when: bool, by: i32 }
    IfLess { a: Reg, b: Reg, when: bool, by: i32 }
    /// Reads a property into `old`, and stores `new`, which is `amount` more.
    Increase { old: Reg, new: Reg, entity: Reg, property: u32, amount: Value }

    SetGlobal { value: Reg, global: u32 }
    SetProperty { value: Reg, entity: Reg, property: u32 }
    Outermost { dst: Reg, thing: Reg }
    Within { dst: Reg, thing: Reg, holder: Reg, test: Test }
    Share { collection: Reg }

    BeginText { mark: Reg }
    AppendString { string: Value }
    AppendText { text: Reg }
    EndText { dst: Reg, mark: Reg }
    Native { dst: Reg, arguments: [Reg; 3], native: Native, test: Test }
    ChangesMade { dst: Reg }
    ParagraphsSaid { dst: Reg }
    Same { dst: Reg, a: Reg, b: Reg, ty: u16, test: Test }
    SetFlag { value: Reg, thing: Reg, flag: u32 }

    Subtract { dst: Reg, a: Reg, b: Reg }
    Multiply { dst: Reg, a: Reg, b: Reg }
    Divide { dst: Reg, a: Reg, b: Reg }
    Remainder { dst: Reg, a: Reg, b: Reg }
    InitField { record: Reg, field: u8, value: Reg }
    Arguments { more: [Reg; 6] }
    /// Any other instruction, as it is.
    Perform { op: Op }
}

const _: () = assert!(size_of::<Step>() == 20);
