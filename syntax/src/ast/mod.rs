//! The syntax tree. Each node's comment shows how it is written.
//!
//! Where the source has a mistake the tree has an `Error` node, which later passes skip in silence.

/// Declares nodes that borrow from the source, or from a stored tree, for `'s`.
macro_rules! nodes {
    ($($item:item)*) => {
        $(#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(bound(deserialize = "'de: 's"))]
        $item)*
    };
}

/// Declares nodes that borrow nothing.
macro_rules! tags {
    ($($item:item)*) => {
        $(#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        $item)*
    };
}

mod code;
mod declarations;
mod text;

pub use code::*;
pub use declarations::*;
pub use text::*;

use crate::Span;

nodes! {
    /// One source file.
    pub struct File<'s> {
        /// `module clocks`, before any declaration.
        pub module: Option<Name<'s>>,
        pub declarations: Vec<Declaration<'s>>,
    }

    #[derive(Copy)]
    pub struct Name<'s> {
        pub text: &'s str,
        pub span: Span,
    }

    /// `lamp`, or `clocks.lamp` to name one module's.
    #[derive(Copy)]
    pub struct Path<'s> {
        pub module: Option<Name<'s>>,
        pub name: Name<'s>,
    }

    pub struct Type<'s> {
        pub kind: TypeKind<'s>,
        pub span: Span,
    }

    pub enum TypeKind<'s> {
        /// `Int`, `Coin`
        Named(Path<'s>),
        /// `Coin?`
        Optional(Box<Type<'s>>),
        /// `[Coin]`
        List(Box<Type<'s>>),
        /// `[Text: Int]`
        Map(Box<Type<'s>>, Box<Type<'s>>),
        Error,
    }
}
