//! The library's code, compiled when advc itself is built, so that a story's build need not compile it again.
//!
//! A story's declarations renumber the library's entities and members, so each stored function is relocated
//! into the new image. One that the story could have changed is compiled afresh instead, from a body that is
//! only then decoded. Either way the result behaves as if the whole library had been compiled from source.

mod link;
mod patches;
mod store;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::OnceLock;

use advc_syntax::ast::{self, DeclarationKind};
use advc_syntax::stored;
use advc_vm::image::{Constant, Type, TypeId, Value};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use self::link::Linker;
use self::patches::Patches;
pub use self::store::prebuild;
use crate::body::Compiled;
use crate::model::*;

/// What [`prebuild`] made of a library.
#[derive(Default)]
pub struct Prebuilt<'s> {
    /// The stored trees of the first files.
    pub trees: Vec<&'s [u8]>,
    /// It may be empty, if the trees are whole.
    pub code: &'s [u8],
}

/// The parts of the stored code.
#[derive(Default, Serialize, Deserialize)]
struct Package<'s> {
    /// The bodies that were cut from the trees, end to end.
    bodies: &'s [u8],
    /// Where each starts in the source and among those bytes, in order.
    body_starts: Vec<(u32, u32)>,
    /// A [`Stored`], which is decoded while the declarations are being read.
    functions: &'s [u8],
}

/// The functions, with the tables that their operands index, from an image of the library alone.
#[derive(Default, Serialize, Deserialize)]
struct Stored<'s> {
    text: &'s str,
    string_ends: Vec<u32>,
    types: Vec<Type>,
    record_fields: Vec<Vec<TypeId>>,
    constants: Vec<Constant>,
    pool: Vec<Value>,
    natives: Vec<u32>,
    sites: Vec<u32>,

    /// The library's classes come first, and so have the same ids in every story.
    kinds: Vec<ClassId>,
    objects: Vec<(Value, ClassId)>,
    members: Vec<StoredMember>,
    /// Where each function's name is written.
    function_names: Vec<u32>,
    verb_slots: Vec<usize>,

    /// The row of `functions` for each fingerprint.
    rows: FxHashMap<u64, u32>,
    functions: Vec<StoredFunction>,
    patches: Patches,
}

#[derive(Serialize, Deserialize)]
struct StoredFunction {
    /// It is there until it has been linked.
    compiled: Option<Compiled>,
    patches: Range<usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct StoredMember {
    key: (u32, bool),
    slot: Slotted,
}

/// How code names a member.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Slotted {
    Flag(u32),
    /// With whether any of its texts is worked out when read, which changes how it is read.
    Property(u32, bool),
    Method(u32),
    Timer(Value),
}

impl StoredMember {
    fn of(member: &Member) -> StoredMember {
        let slot = match member.kind {
            MemberKind::Flag => Slotted::Flag(member.slot),
            MemberKind::Stored { deferred, .. } => {
                Slotted::Property(member.slot, deferred.is_some())
            }
            MemberKind::Gathered(_) => Slotted::Property(member.slot, false),
            MemberKind::Timer(entity) => Slotted::Timer(entity),
            MemberKind::Computed(_) | MemberKind::Method(_) | MemberKind::Event(_) => {
                Slotted::Method(member.slot)
            }
        };
        StoredMember {
            key: (member.origin.name.span.start, member.declared_function().is_some()),
            slot,
        }
    }
}

/// The bodies that were cut from the library's trees.
pub struct Bodies<'a> {
    bytes: &'a [u8],
    starts: Vec<(u32, u32)>,
    decoded: Vec<OnceLock<Box<ast::Body<'a>>>>,
}

impl<'a> Bodies<'a> {
    /// The body that `code` stands in for, or else `code` itself.
    pub fn whole(&'a self, code: Code<'a>) -> Code<'a> {
        let found = self.starts.binary_search_by_key(&code.span().start, |(start, _)| *start);
        let Ok(index) = found else { return code };
        let decode = || stored::decode(&self.bytes[self.starts[index].1 as usize..]);
        (&**self.decoded[index].get_or_init(decode)).into()
    }
}

/// The library's bodies, and the work of making its linker.
pub fn open<'a>(code: &'a [u8]) -> (Bodies<'a>, impl FnOnce() -> Linker<'a> + Send) {
    let Package { bodies: bytes, body_starts: starts, functions } = decode_or_default(code);
    let bodies = Bodies { bytes, decoded: vec![OnceLock::new(); starts.len()], starts };
    (bodies, move || Linker::new(decode_or_default(functions)))
}

fn decode_or_default<'a, T: Default + Deserialize<'a>>(bytes: &'a [u8]) -> T {
    if bytes.is_empty() { T::default() } else { stored::decode(bytes) }
}

/// A number that is the same in two stories only if a function of the library is made of the same source.
fn fingerprint(model: &Model, id: FunctionId) -> Option<u64> {
    let function =
        Some(&model.functions[id]).filter(|function| function.origin.scope == Scope::LIBRARY)?;
    let origin = |id: FunctionId| model.functions[id].origin;
    let mut hasher = DefaultHasher::new();
    (function.origin.name.span, &function.stable_name).hash(&mut hasher);
    function.inherited.map(|(_, inherited)| origin(inherited).name.span).hash(&mut hasher);
    for step in &function.steps {
        std::mem::discriminant(step).hash(&mut hasher);
        match step {
            Step::Test(test, ..) => test.span.hash(&mut hasher),
            Step::Let(variable, _) => variable.name.span.hash(&mut hasher),
            Step::Run(code, ..) => code.span().hash(&mut hasher),
            Step::Among(_, filters) | Step::Outside(_, filters) => filters.hash(&mut hasher),
            Step::Become(class) => class.hash(&mut hasher),
            Step::GetFlag(flag) | Step::SetFlag(flag) => flag.hash(&mut hasher),
            // Which reactions come before this one depends on the story.
            Step::Call(called)
                if matches!(origin(*called).declaration.kind, DeclarationKind::Reaction(_)) =>
            {
                return None;
            }
            Step::Call(called) | Step::StopIf(called) => {
                origin(*called).name.span.hash(&mut hasher)
            }
        }
    }
    Some(hasher.finish())
}
