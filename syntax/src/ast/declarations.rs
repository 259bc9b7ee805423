//! Declarations. A file and every block of members hold the same sorts; the checker says which belong where.

use super::{Block, Expr, Name, Path, Pattern, Type};
use crate::Span;

tags! {
    /// A word before a declaration.
    pub enum Modifier {
        /// Hidden from code outside the library or module.
        Private,
        /// Listed in the image by name, for the VM and its hosts.
        Export,
        /// Takes the place of the library's function, message, constant, `let` or verb.
        Replace,
        /// Redefines a method of a kind.
        Override,
        /// A function that the VM supplies. It has no body.
        Native,
        /// A kind that is not a kind of `Thing`.
        Root,
        /// A verb that is outside the world.
        Meta,
    }

    pub enum Storage {
        /// `var rings = 0`: state.
        Var,
        /// `const limit = 3`: fixed when the story is built.
        Const,
        /// `let full: Bool = …`: worked out each time it is read.
        Let,
        /// `context quiet = false`: set for the length of a `with` block.
        Context,
        /// `gathers exits: [Exit]`: all of a kind that are declared inside a thing or its kinds.
        Gathers,
    }

    /// `in`, `on`, `part of`, `carried by`, `worn by`, `under`, `behind`
    pub enum Relation { In, On, PartOf, CarriedBy, WornBy, Under, Behind }

    /// The lines of a verb that have a body.
    pub enum VerbPhase { Try, On, Report, Otherwise }
}

nodes! {
    pub struct Declaration<'s> {
        pub kind: DeclarationKind<'s>,
        /// From its first word, a modifier included, to its end.
        pub span: Span,
        pub prefix: Option<Box<Prefix<'s>>>,
    }

    /// What may stand before a declaration, in this order.
    #[derive(Default)]
    pub struct Prefix<'s> {
        /// The `///` lines.
        pub docs: Option<Span>,
        /// `@allow(unusedFlag, unreachableRoom)`
        pub allowed: Vec<Name<'s>>,
        pub modifiers: Vec<(Modifier, Span)>,
    }

    pub enum DeclarationKind<'s> {
        Object(Box<Object<'s>>),
        Kind(Box<Kind<'s>>),
        /// `extend hall { … }`
        Extend(Box<Path<'s>>, Vec<Declaration<'s>>),
        /// `verb polish "Polish" { … }`
        Verb(Box<Verb<'s>>),
        /// `extend verb take { … }`, with no label.
        ExtendVerb(Box<Verb<'s>>),
        /// `disable verb sing, jump`
        Disable(Vec<Name<'s>>),
        /// `flag heavy, polished`
        Flags(Vec<Name<'s>>),
        /// `enum Mood { calm, cross }`; commas or new lines part the cases.
        Enum(Name<'s>, Vec<Name<'s>>),
        /// `record Point { x: Int; y: Int = 0 }`; commas too may part the fields.
        Record(Name<'s>, Vec<Parameter<'s>>),
        Variable(Box<Variable<'s>>),
        Function(Box<Function<'s>>),
        /// `rename oldLamp -> lamp`, `rename Coin.value -> Coin.worth`
        Rename(Vec<Name<'s>>, Vec<Name<'s>>),
        /// `words: "copper", "red"`
        Setting(Name<'s>, Vec<Expr<'s>>),
        /// `is portable, not lit`: each flag, and whether it is set.
        Is(Vec<(Path<'s>, bool)>),
        Exit(Box<Exit<'s>>),
        Barrier(Box<Barrier<'s>>),
        Handler(Box<Handler<'s>>),
        Command(Box<Command<'s>>),
        Subscription(Box<Subscription<'s>>),
        Timer(Box<Timer<'s>>),
        /// `resets after 3 jitter 2`; `turns` or `turn` may follow the first number.
        Resets(Box<Period<'s>>),
        Event(Box<Event<'s>>),
        Reaction(Box<Reaction<'s>>),
        /// `syntax "polish <target>", "rub <target>"`
        Syntax(Vec<Pattern<'s>>),
        /// `help "make something shine"`
        Help(Expr<'s>),
        /// `needs target.metal`
        Needs(Expr<'s>),
        /// `takes 5`
        Takes(Expr<'s>),
        /// `sets wound` (true) or `clears wound` (false)
        Sets(Box<Path<'s>>, bool),
        /// `connects undone by untie`
        Connects(Name<'s>),
        /// `try { … }`, `on "…"`, `report …`, `otherwise …`
        Phase(VerbPhase, Box<Body<'s>>),
        /// A declaration that did not parse, with the name that it was going to declare.
        Error(Option<Name<'s>>),
    }

    /// `object penny: Coin "old penny" "Its description." in purse { … }`
    ///
    /// Every part after the keyword is optional. The library declares the keywords (`object`, `room`,
    /// `direction`, …); `story "Title" { … }` and `everywhere { … }` have this shape too.
    pub struct Object<'s> {
        pub keyword: Name<'s>,
        pub id: Option<Name<'s>>,
        pub kind: Option<Path<'s>>,
        /// Always a string.
        pub name: Option<Expr<'s>>,
        /// Always a string.
        pub description: Option<Expr<'s>>,
        pub place: Option<(Relation, Path<'s>)>,
        pub members: Vec<Declaration<'s>>,
    }

    /// `kind Crown: Coin "crown" as crown { … }`, where `as` makes a keyword that declares one.
    pub struct Kind<'s> {
        pub id: Name<'s>,
        pub parent: Option<Path<'s>>,
        /// Always a string.
        pub name: Option<Expr<'s>>,
        pub keyword: Option<Name<'s>>,
        pub members: Vec<Declaration<'s>>,
    }

    pub struct Verb<'s> {
        pub id: Name<'s>,
        /// Always a string.
        pub label: Option<Expr<'s>>,
        pub members: Vec<Declaration<'s>>,
    }

    /// `var who: Actor? = none`. The type and the value are each optional. Only `let` may have a block.
    pub struct Variable<'s> {
        pub storage: Storage,
        pub name: Name<'s>,
        pub ty: Option<Type<'s>>,
        pub value: Option<Body<'s>>,
    }

    /// `fn twice(n: Int) -> Int { … }`, `fn twice(n: Int) -> Int = n * 2`, `message full(box: Thing) "…"`
    ///
    /// A message with no parameters needs no parentheses. Only a native function lacks a body.
    pub struct Function<'s> {
        pub is_message: bool,
        pub name: Name<'s>,
        pub parameters: Vec<Parameter<'s>>,
        pub result: Option<Type<'s>>,
        pub body: Option<Body<'s>>,
    }

    /// `n: Int = 1`. The checker asks for the type, except in a `replace` or an `override`.
    pub struct Parameter<'s> {
        pub name: Name<'s>,
        pub ty: Option<Type<'s>>,
        pub default: Option<Expr<'s>>,
    }

    /// A block, or one expression: a string for a handler, any for a verb's phase or after `=`.
    pub enum Body<'s> {
        Block(Block<'s>),
        Value(Expr<'s>),
    }

    /// `exit north <-> hall through door when rope.tied`, `exit south blocked "…" when tide.high`
    pub struct Exit<'s> {
        pub way: Path<'s>,
        pub leads: Leads<'s>,
        pub when: Option<Expr<'s>>,
    }

    pub enum Leads<'s> {
        To { room: Path<'s>, both_ways: bool, door: Option<Path<'s>> },
        Blocked(Expr<'s>),
    }

    /// `barrier east deny animal, Ghost allow cat when troll.awake "…"`; all after the way is optional.
    pub struct Barrier<'s> {
        pub way: Path<'s>,
        pub deny: Vec<Path<'s>>,
        pub allow: Vec<Path<'s>>,
        pub when: Option<Expr<'s>>,
        pub text: Option<Expr<'s>>,
    }

    /// `onOpen, lens.onPolishItem(rag) by thief, Ghost { … }`
    pub struct Handler<'s> {
        pub heads: Vec<HandlerHead<'s>>,
        pub by: Vec<Path<'s>>,
        pub body: Body<'s>,
    }

    pub struct HandlerHead<'s> {
        /// `lens` in `lens.onPolish`.
        pub about: Option<Path<'s>>,
        /// For `try moving` the text is exactly that, and the span covers both words.
        pub name: Name<'s>,
        pub filter: Option<Path<'s>>,
    }

    /// `command "dial <n: Int>", "ring <n: Int>" when n < 100 priority 1 takes 0 help "…" { … }`
    ///
    /// The clauses are optional, and come in any order. A string may stand for the block.
    pub struct Command<'s> {
        pub patterns: Vec<Pattern<'s>>,
        pub when: Option<Expr<'s>>,
        pub priority: Option<Expr<'s>>,
        pub takes: Option<Expr<'s>>,
        pub help: Option<Expr<'s>>,
        pub body: Body<'s>,
    }

    /// `accepts lock, unlock with ironKey, nothing once learned`, or `serves …`
    pub struct Subscription<'s> {
        pub serves: bool,
        pub verbs: Vec<Name<'s>>,
        pub with: Vec<Path<'s>>,
        pub once: bool,
        pub learned: bool,
    }

    /// `every 2 turns jitter 1 when self.awake { … }`, `every turn { … }`, `timer fuse { … }`,
    /// `timer drip every 3 turns "…"`. It has a name, a period or both.
    pub struct Timer<'s> {
        pub name: Option<Name<'s>>,
        pub every: Option<Period<'s>>,
        pub when: Option<Expr<'s>>,
        pub body: Body<'s>,
    }

    pub struct Period<'s> {
        /// The number 1 for `every turn`.
        pub turns: Expr<'s>,
        pub jitter: Option<Expr<'s>>,
    }

    /// `event entered(from: Room?) by player`, where `by` says whom a reaction is for unless it says.
    pub struct Event<'s> {
        pub name: Name<'s>,
        pub parameters: Vec<Parameter<'s>>,
        pub by: Vec<Path<'s>>,
    }

    /// `when entered by anyone { … }`, `when entered "…"`
    pub struct Reaction<'s> {
        pub event: Name<'s>,
        pub by: Vec<Path<'s>>,
        pub body: Body<'s>,
    }
}

impl Declaration<'_> {
    pub fn modifiers(&self) -> &[(Modifier, Span)] {
        self.prefix.as_ref().map_or(&[], |prefix| &prefix.modifiers)
    }

    pub fn has(&self, modifier: Modifier) -> bool {
        self.modifiers().iter().any(|(written, _)| *written == modifier)
    }
}

impl Body<'_> {
    pub fn span(&self) -> Span {
        match self {
            Body::Block(block) => block.span,
            Body::Value(value) => value.span,
        }
    }
}

impl Path<'_> {
    pub fn span(&self) -> Span {
        self.module.unwrap_or(self.name).span.to(self.name.span)
    }
}
