//! The instruction set: one table that the interpreter, the verifier and the disassembler follow.
//!
//! An instruction reads all its operands before it writes `dst`, so they may be the same register.

use super::{Effect, Instruction, Place, Value};

pub type Reg = u8;

macro_rules! operands {
    ($($(#[$doc:meta])* $role:ident: $ty:ty,)*) => {
        /// An operand's value, with the part that it plays.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operand { $($(#[$doc])* $role($ty),)* }

        mod carrier {
            use super::*;
            $(pub type $role = $ty;)*
        }
    };
}

operands! {
    /// A register whose type follows from the other operands.
    Any: Reg,
    Bool: Reg,
    Int: Reg,
    Text: Reg,
    Entity: Reg,
    List: Reg,
    Map: Reg,
    Record: Reg,
    /// A register that is ignored unless the function called has a use for it.
    Passed: Reg,
    Literal: Value,
    Small: i16,
    /// A distance in instructions, from the one that follows.
    Jump: i32,
    String: u32,
    Type: u32,
    Kind: u16,
    Flag: u16,
    Property: u32,
    Global: u32,
    Context: u16,
    Field: u8,
    Function: u32,
    Method: u32,
    Native: u32,
    Site: u32,
    Probe: u32,
}

/// Takes an operand from the low end of a packed instruction.
macro_rules! take {
    ($bits:ident, $ty:ty) => {{
        let operand = $bits as $ty;
        $bits >>= <$ty>::BITS;
        operand
    }};
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $effect:ident $name:ident($($operand:ident: $role:ident),*))*) => {
        enum Position { $($name,)* }

        #[allow(non_upper_case_globals)]
        mod code { $(pub const $name: u8 = super::Position::$name as u8;)* }

        pub(crate) const OP_COUNT: u8 = [$(code::$name),*].len() as u8;

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Op { $($(#[$doc])* $name($(carrier::$role),*),)* }

        impl Op {
            pub fn name(self) -> &'static str {
                match self { $(Op::$name(..) => stringify!($name),)* }
            }

            /// The effect of the instruction itself, apart from anything that it calls.
            #[inline(always)]
            pub fn effect(self) -> Effect {
                match self { $(Op::$name(..) => Effect::$effect,)* }
            }

            /// Passes each operand to `visit`, in order.
            #[inline]
            pub fn for_each_operand(self, mut visit: impl FnMut(Operand)) {
                self.for_each_place(|operand, _| visit(operand));
            }

            /// Passes each operand to `visit`, with where it lies in the packed instruction.
            #[inline]
            #[allow(unused_assignments, unused_mut, unused_variables)]
            pub fn for_each_place(self, mut visit: impl FnMut(Operand, Place)) {
                match self {
                    $(Op::$name($($operand),*) => {
                        let mut place = Place::CODE;
                        $(
                            place = place.next(carrier::$role::BITS);
                            visit(Operand::$role($operand), place);
                        )*
                    })*
                }
            }

            /// This instruction with each operand replaced by another that plays the same part.
            #[inline]
            pub fn map_operands(self, mut change: impl FnMut(Operand) -> Operand) -> Op {
                match self {
                    $(Op::$name($($operand),*) => Op::$name($(match change(Operand::$role($operand)) {
                        Operand::$role(changed) => changed,
                        _ => $operand,
                    }),*),)*
                }
            }
        }

        impl From<Op> for Instruction {
            #[inline]
            #[allow(unused_assignments, unused_mut, unused_variables)]
            fn from(op: Op) -> Instruction {
                match op {
                    $(Op::$name($($operand),*) => {
                        let (mut packed, mut place) = (Instruction(code::$name.into()), Place::CODE);
                        $(
                            place = place.next(carrier::$role::BITS);
                            packed.set(place, $operand as u32);
                        )*
                        packed
                    })*
                }
            }
        }

        impl Instruction {
            #[inline(always)]
            #[allow(unused_assignments)]
            pub fn op(self) -> Op {
                let mut bits = self.0;
                match take!(bits, u8) {
                    $(code::$name => Op::$name($(take!(bits, carrier::$role)),*),)*
                    _ => unreachable!("an instruction is made only with a known code"),
                }
            }
        }
    };
}

instructions! {
    Pure Const(dst: Any, value: Literal)
    Pure Move(dst: Any, from: Any)

    Pure Add(dst: Int, a: Int, b: Int)
    Pure AddSmall(dst: Int, a: Int, b: Small)
    Pure Subtract(dst: Int, a: Int, b: Int)
    Pure Multiply(dst: Int, a: Int, b: Int)
    /// Rounds towards zero.
    Pure Divide(dst: Int, a: Int, b: Int)
    Pure Remainder(dst: Int, a: Int, b: Int)
    /// Compares texts, lists, maps or records by what they hold. Either may be `none`.
    Pure Same(dst: Bool, a: Any, b: Any, ty: Type)

    Pure Jump(to: Jump)
    Pure JumpIf(test: Bool, to: Jump)
    Pure JumpUnless(test: Bool, to: Jump)
    Pure JumpIfNone(value: Any, to: Jump)
    Pure JumpIfSome(value: Any, to: Jump)
    /// These four compare the values themselves, not what they refer to.
    Pure JumpIfEqual(a: Any, b: Any, to: Jump)
    Pure JumpIfDifferent(a: Any, b: Any, to: Jump)
    Pure JumpIfEqualSmall(a: Any, b: Small, to: Jump)
    Pure JumpIfDifferentSmall(a: Any, b: Small, to: Jump)
    Pure JumpIfLess(a: Int, b: Int, to: Jump)
    Pure JumpIfAtLeast(a: Int, b: Int, to: Jump)
    Pure JumpIfLessSmall(a: Int, b: Small, to: Jump)
    Pure JumpIfAtLeastSmall(a: Int, b: Small, to: Jump)
    /// `none` is of no kind.
    Pure JumpIfKind(entity: Entity, kind: Kind, to: Jump)
    Pure JumpUnlessKind(entity: Entity, kind: Kind, to: Jump)
    Pure JumpIfFlag(thing: Entity, flag: Flag, to: Jump)
    Pure JumpUnlessFlag(thing: Entity, flag: Flag, to: Jump)
    Pure JumpIfContext(context: Context, to: Jump)

    /// If `counter` is below `last`, adds one to it and jumps.
    Pure NextNumber(counter: Int, last: Int, to: Jump)
    /// If the list has an element at `index`, loads it, adds one to `index` and jumps.
    Pure NextElement(dst: Any, list: List, index: Int, to: Jump)
    /// Moves `thing` on to the next that `holder` holds and jumps, if there is one. It starts from `none`.
    /// Contents are in entity order, so the loop goes on rightly even if `thing` has been moved.
    Pure NextHeld(thing: Entity, holder: Entity, to: Jump)
    /// Moves `entity` on to the next of the kind and jumps, if there is one. It starts from `none`.
    Pure NextOfKind(entity: Entity, kind: Kind, to: Jump)

    /// Arguments after the second are in the `Arguments` that follows.
    Pure Call(dst: Passed, a: Passed, b: Passed, function: Function)
    Pure CallMethod(dst: Passed, receiver: Passed, b: Passed, method: Method)
    Pure CallNative(dst: Passed, a: Passed, b: Passed, native: Native)
    /// Does nothing by itself.
    Pure Arguments(c: Passed, d: Passed, e: Passed, f: Passed, g: Passed, h: Passed, i: Passed)
    Pure Return(value: Any)
    Pure ReturnConst(value: Literal)
    Pure ReturnNothing()
    /// Ends the turn with a fault that the story describes.
    Pure Fault(reason: Text)

    Pure GetGlobal(dst: Any, global: Global)
    Changes SetGlobal(value: Any, global: Global)
    Pure GetProperty(dst: Any, entity: Entity, property: Property)
    Changes SetProperty(value: Any, entity: Entity, property: Property)
    Pure GetFlag(dst: Bool, thing: Entity, flag: Flag)
    Changes SetFlag(value: Bool, thing: Entity, flag: Flag)
    Pure GetContext(dst: Any, context: Context)
    Pure SetContext(value: Any, context: Context)
    /// A field of the record that a context holds.
    Pure GetContextField(dst: Any, context: Context, field: Field)

    /// What holds a thing, or `none`.
    Pure Holder(dst: Entity, thing: Entity)
    /// The last of a thing's holders, or the thing itself if nothing holds it.
    Pure Outermost(dst: Entity, thing: Entity)
    /// Whether `holder` holds `thing` at any depth. It is false if either is `none`.
    Pure Within(dst: Bool, thing: Entity, holder: Entity)

    /// Marks a list or map as held in more than one place, and does nothing to `none`. From then on an
    /// instruction that would change it changes a copy, which it leaves in the same register.
    /// Constants are always shared.
    Pure Share(collection: Any)
    /// The number of a list's elements or a map's keys.
    Pure Count(dst: Int, collection: Any)
    /// What the verifier makes of a map's `Count`, since a value does not know its type.
    Pure CountKeys(dst: Int, map: Map)
    Pure GetElement(dst: Any, list: List, index: Int)
    Pure SetElement(list: List, index: Int, value: Any)
    Pure Push(list: List, value: Any, ty: Type)
    Pure PushAll(list: List, more: List, ty: Type)
    Pure Insert(list: List, index: Int, value: Any, ty: Type)
    Pure RemoveAt(list: List, index: Int)
    /// The index of the first element that is the same as `value`, or `none`. `ty` is the list's.
    Pure Find(dst: Int, list: List, value: Any, ty: Type)
    /// Orders a list by a list of as many numbers or texts, keeping ties as they are. `ty` is the keys'.
    Pure Sort(list: List, keys: List, ty: Type)
    /// The value for a key, or `none`. Keys are numbers, truths, cases, entities or texts.
    Pure GetEntry(dst: Any, map: Map, key: Any, ty: Type)
    Pure SetEntry(map: Map, key: Any, value: Any, ty: Type)
    Pure RemoveEntry(map: Map, key: Any, ty: Type)
    /// A map's keys in order: by value, and texts by their bytes.
    Pure Keys(dst: List, map: Map, ty: Type)
    /// A record with each field at its default, or `none`.
    Pure NewRecord(dst: Record, ty: Type)
    /// Fills in the record that `NewRecord` just made. Records never change afterwards.
    Pure InitField(record: Record, field: Field, value: Any)
    Pure GetField(dst: Any, record: Record, field: Field)

    /// Text is built on one stack. This notes its height, for `EndText` or `Say` to take what lies above.
    Pure BeginText(mark: Int)
    Pure AppendString(string: String)
    Pure AppendText(text: Text)
    /// Appends a text with its first letter as a capital.
    Pure AppendCapital(text: Text)
    Pure AppendInt(number: Int)
    Pure EndText(dst: Text, mark: Int)
    /// Shows the text as a paragraph, unless it is blank.
    Shows Say(mark: Int)

    /// How often this has run before for this site and owner. The owner may be `none`.
    Shows Tally(dst: Int, owner: Entity, site: Site)
    /// A number from 0 to below `bound`, to choose a wording, from the stream of this site and owner.
    Shows Vary(dst: Int, bound: Int, owner: Entity, site: Site)
    /// The same, for the story's own chance.
    Changes Draw(dst: Int, bound: Int, owner: Entity, site: Site)
    /// Notes that this place was reached, outside the store. Only an image built to measure coverage has it.
    Pure Probe(probe: Probe)
}

const _: () = assert!(size_of::<Op>() == 8);
