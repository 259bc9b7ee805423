//! Kinds and objects. An object is a class with one entity.

use std::borrow::Cow;
use std::iter::successors;

use advc_syntax::ast::{Declaration, DeclarationKind};
use advc_vm::image::{EntityId, Value};

use super::{ClassId, MemberId, Model, Origin, Scope, Setting, VerbId};

pub struct Class<'a> {
    pub origin: Origin<'a>,
    pub sort: Sort,
    pub parent: Option<ClassId>,
    /// The class in whose block it was declared.
    pub owner: Option<ClassId>,
    /// Its kind is unknown, so nothing is said about its members.
    pub broken: bool,
    /// The values that it gives itself, in order of member.
    pub settings: Vec<(MemberId, Setting)>,
    /// Its own block, then those that extend it.
    pub blocks: Vec<Block<'a>>,
    pub first: EntityId,
    pub count: u32,
    /// Where it and those derived from it stand in `Model::class_order`.
    pub order: std::ops::Range<u32>,
    pub depth: u32,
    /// For an object: what holds it at the start.
    pub holder: Option<ClassId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// With its index in the image.
    Kind(u16),
    Object,
    /// An object with no id.
    Anonymous,
    Verb(VerbId),
}

#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub scope: Scope,
    pub members: &'a [Declaration<'a>],
    /// The class that gains the members declared here, if not this one: for `extend player`, `Actor`.
    pub declares_on: Option<ClassId>,
}

impl Class<'_> {
    pub fn is_kind(&self) -> bool {
        matches!(self.sort, Sort::Kind(_))
    }

    /// An object's entity.
    pub fn value(&self) -> Value {
        self.first as Value
    }
}

impl<'a> Model<'a> {
    /// Whether `class` is `ancestor` or derives from it.
    pub fn derives(&self, class: ClassId, ancestor: ClassId) -> bool {
        self.classes[ancestor].order.contains(&self.classes[class].order.start)
    }

    /// A class, then its kinds, nearest first.
    pub fn lineage(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        successors(Some(class), |class| self.classes[*class].parent)
    }

    /// A class, then all that derive from it.
    pub fn derived_from(&self, class: ClassId) -> &[ClassId] {
        let order = &self.classes[class].order;
        &self.class_order[order.start as usize..order.end as usize]
    }

    pub fn common_kind(&self, a: ClassId, b: ClassId) -> Option<ClassId> {
        self.lineage(a).find(|kind| self.derives(b, *kind))
    }

    /// The class itself if it is a kind, or else its kind.
    pub fn kind_of(&self, class: ClassId) -> ClassId {
        self.lineage(class).find(|class| self.classes[*class].is_kind()).unwrap_or(class)
    }

    /// The index in the image of a kind, or of an object's kind.
    pub fn kind_index(&self, class: ClassId) -> u16 {
        match self.classes[self.kind_of(class)].sort {
            Sort::Kind(index) => index,
            _ => 0,
        }
    }

    /// The object that is the entity `value`.
    pub fn object_at(&self, value: Value) -> Option<ClassId> {
        let after = self.class_order.partition_point(|class| self.classes[*class].value() <= value);
        let class = *self.class_order[..after].last()?;
        (!self.classes[class].is_kind() && self.classes[class].value() == value).then_some(class)
    }

    /// The name of a class within its scope.
    pub fn class_name(&self, class: ClassId) -> Cow<'a, str> {
        let Class { origin, sort, owner, .. } = &self.classes[class];
        match (sort, &origin.declaration.kind) {
            (Sort::Verb(_), _) => ["verbs.", origin.name.text].concat().into(),
            (Sort::Anonymous, DeclarationKind::Object(object)) => {
                let owner = owner.map_or(Cow::default(), |owner| self.class_name(owner) + "/");
                format!("{owner}{} {}", object.keyword.text, origin.name.text).into()
            }
            _ => origin.name.text.into(),
        }
    }

    pub fn stable_class_name(&self, class: ClassId) -> String {
        self.qualified(self.classes[class].origin.scope, &[&self.class_name(class)])
    }

    /// The stable name of a member, or of code, that `scope` gives a class.
    pub fn stable_member_name(&self, class: ClassId, name: &str, scope: Scope) -> String {
        self.qualified(scope, &[&self.class_name(class), ".", name])
    }
}
