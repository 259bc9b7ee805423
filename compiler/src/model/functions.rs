//! Functions before they are compiled: those that the author wrote, and those that rules turn into.

use std::sync::Arc;

use advc_syntax::Span;
use advc_syntax::ast::{self, Expr, Name};
use advc_vm::image::{Effect, Role};

use super::{ClassId, FunctionId, GlobalId, MemberId, Model, Origin, Scope, Ty};
use crate::effects::Demand;

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub name: Name<'a>,
    pub ty: Ty,
    pub default: Option<(&'a Expr<'a>, Scope)>,
}

pub type Parameters<'a> = Arc<[Parameter<'a>]>;

impl<'a> Parameter<'a> {
    /// A parameter that no source declares. Code can name it only if `text` is not empty.
    pub fn implicit(text: &'a str, ty: Ty) -> Self {
        Parameter { name: Name { text, span: Default::default() }, ty, default: None }
    }
}

pub struct Function<'a> {
    pub origin: Origin<'a>,
    /// Faults show it, and its random streams and text counters are saved under it.
    pub stable_name: String,
    pub parameters: Parameters<'a>,
    pub result: Ty,
    /// The parts of the action that it can name.
    pub slots: Arc<[Slot<'a>]>,
    pub steps: Vec<Step<'a>>,
    /// The member that it redefines, and the code that `super` calls.
    pub inherited: Option<(MemberId, FunctionId)>,
}

pub struct Native<'a> {
    pub origin: Origin<'a>,
    pub parameters: Parameters<'a>,
    pub result: Ty,
    pub lowering: Lowering,
}

/// What a call of a native function turns into.
#[derive(Clone, Copy)]
pub enum Lowering {
    Call(Effect),
    Award,
    Random,
    Fault,
    Holder,
    Outermost,
}

/// A named part of the current action.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub name: Name<'a>,
    pub ty: Ty,
    pub position: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    Thing(Role),
    Number(u8),
    Text(u8),
    Way(u8),
}

impl Position {
    /// The field of `Action` that has it, and its index if that field is a list.
    pub fn field(self) -> (&'static str, Option<u8>) {
        match self {
            Position::Thing(role) => (role_name(role), None),
            Position::Number(index) => ("numbers", Some(index)),
            Position::Text(index) => ("texts", Some(index)),
            Position::Way(index) => ("ways", Some(index)),
        }
    }
}

pub const ROLES: [Role; 3] = [Role::Target, Role::Item, Role::Tool];

pub fn role_name(role: Role) -> &'static str {
    ["target", "item", "tool"][role as usize]
}

/// One part of a function. A test that fails ends it with `false`, `unhandled` or nothing.
#[derive(Clone)]
pub enum Step<'a> {
    /// A pure test.
    Test(&'a Expr<'a>, Demand, Scope),
    /// Tests that the subject matches one of the filters.
    Among(Subject, Vec<Filter>),
    /// Tests that it matches none.
    Outside(Subject, Vec<Filter>),
    Let(&'a ast::Variable<'a>, Scope),
    /// Makes `self` mean one object.
    Become(ClassId),
    Run(Code<'a>, Duty, Scope),
    /// Calls a function with as many of this one's arguments as it takes.
    Call(FunctionId),
    /// Ends the function if this one yields true.
    StopIf(FunctionId),
    GetFlag(MemberId),
    SetFlag(MemberId),
}

#[derive(Clone, Copy)]
pub enum Code<'a> {
    Block(&'a ast::Block<'a>),
    Value(&'a Expr<'a>),
}

impl Code<'_> {
    pub fn span(self) -> Span {
        match self {
            Code::Block(block) => block.span,
            Code::Value(value) => value.span,
        }
    }
}

impl<'a> From<&'a ast::Body<'a>> for Code<'a> {
    fn from(body: &'a ast::Body<'a>) -> Self {
        match body {
            ast::Body::Block(block) => Code::Block(block),
            ast::Body::Value(value) => Code::Value(value),
        }
    }
}

/// What some code is for, which settles what it may do and what a bare string means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    Function,
    /// A `let`, which is pure.
    Computed,
    /// A property's string, or a message.
    Prose,
    Before,
    Try,
    On,
    Command,
    /// Code that only reacts, and the word that introduced it.
    Reaction(&'static str),
}

#[derive(Clone, Copy)]
pub enum Subject {
    Slot(Role),
    Actor,
    Parameter(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// An object, or all of a kind.
    Class(ClassId),
    Flag(MemberId),
    /// Whatever a variable such as `player` holds.
    Held(GlobalId),
    Anything,
    Nothing,
}

impl<'a> Model<'a> {
    pub fn add_function(
        &mut self,
        origin: Origin<'a>,
        stable_name: String,
        parameters: Parameters<'a>,
        result: Ty,
        steps: Vec<Step<'a>>,
    ) -> FunctionId {
        let slots = self.tables.no_slots.clone();
        let function =
            Function { origin, stable_name, parameters, result, slots, steps, inherited: None };
        FunctionId::push(&mut self.functions, function)
    }
}
