//! Statements and expressions.

use super::{Name, Path, Template, Type};
use crate::Span;

tags! {
    /// From loosest to tightest: `or`; `and`; `not`; comparisons, `is` and `in`; `??`; `+ -`; `* / %`.
    pub enum Operator {
        Or, And,
        Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, In, NotIn,
        /// `a ?? b`: `a` unless it is `none`.
        OrElse,
        Add, Subtract, Multiply, Divide, Remainder,
    }
}

nodes! {
    pub struct Block<'s> {
        pub statements: Vec<Statement<'s>>,
        pub span: Span,
    }

    pub struct Statement<'s> {
        pub kind: StatementKind<'s>,
        pub span: Span,
    }

    pub enum StatementKind<'s> {
        /// `let n: Int = 0`
        Let(Name<'s>, Option<Box<Type<'s>>>, Expr<'s>),
        /// `a = b`, or with the operator of `+=` or `-=`.
        Assign(Expr<'s>, Option<Operator>, Expr<'s>),
        /// `if a { … } else if b { … } else { … }`, kept flat so that a long chain is not deep.
        If(Vec<(Expr<'s>, Block<'s>)>, Option<Block<'s>>),
        /// `match mood { calm, shy -> say "…"; else -> { … } }`; a lone statement becomes a block.
        Match(Expr<'s>, Vec<Arm<'s, Block<'s>>>),
        While(Expr<'s>, Block<'s>),
        For(Box<Loop<'s>>, Block<'s>),
        /// `with actor = cat, quiet = true { … }`
        With(Vec<(Name<'s>, Expr<'s>)>, Block<'s>),
        Break,
        Continue,
        Return(Option<Expr<'s>>),
        Say(Expr<'s>),
        Refuse(Option<Expr<'s>>),
        Fail(Option<Expr<'s>>),
        Unhandled,
        /// `instead take(rag)`, `instead action by dog`
        Instead(Box<Deed<'s>>),
        /// `takes 5`
        Takes(Expr<'s>),
        Expr(Expr<'s>),
        /// A statement that did not parse, with the name if it was a `let`.
        Error(Option<Name<'s>>),
    }

    pub struct Arm<'s, T> {
        /// Empty for `else`.
        pub cases: Vec<Expr<'s>>,
        #[serde(bound(deserialize = "'de: 's, T: serde::Deserialize<'de>"))]
        pub then: T,
    }

    /// `for x in box`, `for n in 1 to 10`, `for i in 0 until count`
    pub struct Loop<'s> {
        pub name: Name<'s>,
        pub over: Expr<'s>,
        /// The far end of a range, and whether it is included (`to`).
        pub end: Option<(Expr<'s>, bool)>,
    }

    /// What follows `do` or `instead`: `look`, `take(rag)`, `go(east) by cat`.
    pub struct Deed<'s> {
        /// A verb, or a name that holds an action.
        pub name: Name<'s>,
        pub arguments: Vec<Argument<'s>>,
        /// A name, with any members, calls and indexes after it.
        pub by: Option<Expr<'s>>,
    }

    /// `3`, or `x: 3`
    pub struct Argument<'s> {
        pub label: Option<Name<'s>>,
        pub value: Expr<'s>,
    }

    pub struct Expr<'s> {
        pub kind: ExprKind<'s>,
        /// Includes any parentheses around it.
        pub span: Span,
    }

    pub enum ExprKind<'s> {
        /// From 0 to `i32::MAX`.
        Int(i32),
        Bool(bool),
        None,
        Text(Template<'s>),
        /// Also `self`, `here`, `player`, `action`, `verbs` and the roles.
        Name(Name<'s>),
        /// `a.b`. After a dot any word is a name, and a missing one is empty.
        Member(Box<Expr<'s>>, Name<'s>),
        /// `a?.b`
        OptionalMember(Box<Expr<'s>>, Name<'s>),
        /// `f(a)`, `a.f(b)`, `Point(x: 1, y: 2)`
        Call(Box<Expr<'s>>, Vec<Argument<'s>>),
        /// `list[0]`
        Index(Box<Expr<'s>>, Box<Expr<'s>>),
        Not(Box<Expr<'s>>),
        Negate(Box<Expr<'s>>),
        Binary(Operator, Box<Expr<'s>>, Box<Expr<'s>>),
        /// `x is Coin` or `x is lit` (true), `x is not Coin` (false)
        Is(Box<Expr<'s>>, Box<Path<'s>>, bool),
        /// `[a, b]`
        List(Vec<Expr<'s>>),
        /// `["one": 1]`, or `[:]`
        Map(Vec<(Expr<'s>, Expr<'s>)>),
        /// `[x.name for x in box if x.lit]`
        Collect(Box<Expr<'s>>, Box<Loop<'s>>, Option<Box<Expr<'s>>>),
        /// `if a { 1 } else if b { 2 } else { 3 }`
        If(Vec<(Expr<'s>, Expr<'s>)>, Box<Expr<'s>>),
        /// `match mood { calm -> 1; else -> 2 }`
        Match(Box<Expr<'s>>, Vec<Arm<'s, Expr<'s>>>),
        /// `do take(rag) by cat`
        Do(Box<Deed<'s>>),
        Error,
    }
}
