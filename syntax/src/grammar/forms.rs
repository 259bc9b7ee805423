//! Which sort of declaration some tokens start. No word is reserved for one, so the next tokens decide.

use crate::{Bracket, Token, TokenKind};

macro_rules! forms {
    ($($form:ident [$($word:literal)*] $example:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Form { $($form),* }

        impl Form {
            pub const ALL: &[Form] = &[$(Form::$form),*];

            /// How it is written, to show beside a mistake.
            pub fn example(self) -> &'static str {
                match self { $(Form::$form => $example),* }
            }

            fn keyed_by(word: &str) -> Option<Form> {
                match word {
                    $($($word => Some(Form::$form),)*)*
                    _ => None,
                }
            }
        }
    };
}

forms! {
    Object [] "object lamp \"brass lamp\" in hall { … }"
    Kind ["kind"] "kind Crown: Coin \"crown\" { … }"
    Extend ["extend"] "extend hall { … }"
    Verb ["verb"] "verb polish \"Polish\" { … }"
    Disable ["disable"] "disable verb sing, jump"
    Flags ["flag"] "flag heavy, polished"
    Enum ["enum"] "enum Mood { calm, cross }"
    Record ["record"] "record Point { x: Int; y: Int = 0 }"
    Variable ["var" "const" "let" "context" "gathers"] "var rings = 0`, or `var who: Actor? = none"
    Function ["fn"] "fn twice(n: Int) -> Int { return n * 2 }"
    Message ["message"] "message full(box: Thing) \"{The box} is full.\""
    Rename ["rename"] "rename oldLamp -> lamp"
    Setting [] "description: \"Old and dented.\""
    Is ["is"] "is portable, not lit"
    Exit ["exit"] "exit north <-> hall through door`, or `exit south blocked \"…\""
    Barrier ["barrier"] "barrier east deny animal allow cat \"…\""
    Handler [] "onTake { … }`, or `onTake \"It will not budge.\""
    Command ["command"] "command \"dial <n: Int>\" when n < 100 help \"dial a number\" { … }"
    Subscription ["accepts" "serves"] "accepts lock, unlock with ironKey"
    Timer ["every" "timer"] "every 2 turns { … }`, or `timer fuse { … }"
    Resets ["resets"] "resets after 3 jitter 2"
    Event ["event"] "event entered(from: Room?) by player"
    Reaction ["when"] "when entered { … }"
    Syntax ["syntax"] "syntax \"polish/shine <target>\""
    Line ["help" "needs" "takes"] "help \"make it shine\"`, `needs target.metal` or `takes 2"
    Effect ["sets" "clears" "connects"] "sets wound`, or `connects undone by untie"
    Phase ["try" "on" "report" "otherwise"] "on { … }`, or `report \"It shines.\""
}

impl Form {
    pub fn of(ahead: &[Token<'_>]) -> Option<Form> {
        let [first, second, ..] = ahead else { return None };
        if !first.is_word() {
            None
        } else if second.is(":") || second.is("=") && !first.is_any(&["var", "const", "let"]) {
            Some(Form::Setting)
        } else if second.is(".") || first.is("try") && second.is("moving") {
            Some(Form::Handler)
        } else if let Some(form) = Form::keyed_by(first.text) {
            Some(form)
        } else if first.kind == TokenKind::Reserved {
            None
        } else if first.is_any(&["everywhere", "story"]) {
            Some(Form::Object)
        } else if is_handler_name(first.text)
            || matches!(second.kind, TokenKind::Open(Bracket::Round | Bracket::Curly))
            || second.is_any(&[",", "by"])
        {
            Some(Form::Handler)
        } else {
            Some(Form::Object)
        }
    }

    /// Whether these tokens start a declaration, and could not start a statement.
    pub fn is_unmistakable(ahead: &[Token<'_>]) -> bool {
        let [first, second, ..] = ahead else { return false };
        let has_body = matches!(second.kind, TokenKind::Open(Bracket::Curly | Bracket::Quote));
        let is_keyed = || Form::keyed_by(first.text).is_some();
        first.kind == TokenKind::Word
            && (second.is(":")
                || has_body && is_handler_name(first.text)
                || (has_body || second.kind == TokenKind::Word) && is_keyed())
            || first.is("is")
    }

    /// Whether the word after its first is a name that other code may use.
    pub fn declares_name(self) -> bool {
        use Form::*;
        matches!(
            self,
            Object
                | Kind
                | Verb
                | Flags
                | Enum
                | Record
                | Variable
                | Function
                | Message
                | Timer
                | Event
        )
    }
}

fn is_handler_name(word: &str) -> bool {
    let phases = ["before", "try", "on", "report", "after", "failed"];
    phases
        .iter()
        .filter_map(|phase| word.strip_prefix(phase))
        .any(|verb| verb.starts_with(char::is_uppercase))
}
