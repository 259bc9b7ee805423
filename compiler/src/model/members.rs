//! The flags, properties and methods of classes, and the values that they start with.

use std::cmp::Reverse;
use std::iter::successors;

use advc_syntax::Span;
use advc_syntax::ast::Modifier;
use advc_vm::image::{EntityId, Value};

use super::{Class, ClassId, FunctionId, Inherited, MemberId, Model, Origin, Scope, Ty};

pub struct Member<'a> {
    pub origin: Origin<'a>,
    pub class: ClassId,
    /// For a method, the type of its result.
    pub ty: Ty,
    pub kind: MemberKind,
    /// Its index among the image's properties, flags or methods.
    pub slot: u32,
    /// Its starting values, or for code the functions that give it.
    pub given: Vec<Given>,
    /// The values that kinds give it.
    pub defaults: Inherited<Value>,
    /// The member of the same name, from another scope, that its class has too.
    pub namesake: Option<MemberId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MemberKind {
    /// `deferred` gives the texts that are worked out when read.
    Stored {
        mutable: bool,
        deferred: Option<MemberId>,
    },
    Gathered(ClassId),
    Flag,
    Computed(FunctionId),
    Method(FunctionId),
    Event(FunctionId),
    Timer(Value),
}

/// A value for a range of entities. The deepest class's wins.
#[derive(Clone, Copy)]
pub struct Given {
    pub first: EntityId,
    pub count: u32,
    pub depth: u32,
    pub value: Value,
}

/// A value that one class gives a member.
#[derive(Clone, Copy)]
pub struct Setting {
    pub value: Value,
    /// Where the author gave it, unless it is a default or was derived.
    pub written: Option<(Span, Scope)>,
}

impl<'a> Member<'a> {
    pub fn new(origin: Origin<'a>, class: ClassId, ty: Ty, kind: MemberKind) -> Self {
        let (given, defaults) = Default::default();
        Member { origin, class, ty, kind, slot: 0, given, defaults, namesake: None }
    }

    pub fn is_exported(&self) -> bool {
        self.origin.declaration.has(Modifier::Export)
    }

    /// The function that a member with code was declared with.
    pub fn declared_function(&self) -> Option<FunctionId> {
        match self.kind {
            MemberKind::Computed(id) | MemberKind::Method(id) | MemberKind::Event(id) => Some(id),
            _ => None,
        }
    }
}

impl Class<'_> {
    /// Its own setting of a member, not a kind's.
    pub fn setting(&self, member: MemberId) -> Option<&Setting> {
        self.setting_index(member).ok().map(|index| &self.settings[index].1)
    }

    pub fn setting_mut(&mut self, member: MemberId) -> Option<&mut Setting> {
        self.setting_index(member).ok().map(|index| &mut self.settings[index].1)
    }

    fn setting_index(&self, member: MemberId) -> Result<usize, usize> {
        self.settings.binary_search_by_key(&member, |(member, _)| *member)
    }
}

impl<'a> Model<'a> {
    /// The member that code in `from` means: its own scope's first, then the nearest.
    pub fn member(&self, class: ClassId, name: &'a str, from: Scope) -> Option<MemberId> {
        let nearest = self.member_names.get(name)?.get(&self.classes[class]);
        let namesakes = successors(nearest, |member| self.members[*member].namesake);
        let seen = namesakes.filter_map(|it| Some((self.members[it].origin.preference(from)?, it)));
        seen.min_by_key(|(preference, _)| Reverse(*preference)).map(|(_, member)| member)
    }

    /// Every member that code in `from` can see.
    pub fn visible_members(&self, from: Scope) -> impl Iterator<Item = &Member<'a>> {
        let named = self.named_members.iter().map(|member| &self.members[*member]);
        named.filter(move |member| member.origin.preference(from).is_some())
    }

    /// Those that a class has.
    pub fn members_of(&self, class: ClassId, from: Scope) -> impl Iterator<Item = &Member<'a>> {
        self.visible_members(from).filter(move |member| self.derives(class, member.class))
    }

    /// What a class starts with for a member, by its own setting or a kind's.
    pub fn initial(&self, member: MemberId, class: ClassId) -> Option<Value> {
        let class = &self.classes[class];
        class
            .setting(member)
            .map(|own| own.value)
            .or_else(|| self.members[member].defaults.get(class))
    }

    /// Gives a member its value for a class, and returns the setting that this replaces.
    pub fn set(&mut self, id: MemberId, class: ClassId, setting: Setting) -> Option<Setting> {
        let (member, class) = (&mut self.members[id], &mut self.classes[class]);
        let Class { first, count, depth, .. } = *class;
        member.given.push(Given { first, count, depth, value: setting.value });
        if class.is_kind() {
            member.defaults.give(class, setting.value);
        }
        match class.setting_index(id) {
            Ok(index) => return Some(std::mem::replace(&mut class.settings[index].1, setting)),
            Err(index) => class.settings.insert(index, (id, setting)),
        }
        None
    }

    /// Gives a member a value that the author did not write as such.
    pub fn derive(&mut self, member: MemberId, class: ClassId, value: Value) {
        self.set(member, class, Setting { value, written: None });
    }
}
