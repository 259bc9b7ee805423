//! The shapes of the tokens outside strings.

use logos::Logos;

/// An alias, since logos would tie a written lifetime to the source.
type Meant = &'static str;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\r]+")]
pub enum Lexeme {
    /// Only its ASCII start: Unicode's tables would make this automaton huge.
    #[regex("[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    /// With any fraction or letters, so that they can be refused as one.
    #[regex(r"[0-9][a-zA-Z0-9_]*(\.[0-9]+)?")]
    Number,
    #[regex(r"[-+*/%<>=,:;.?@]|[-+=!<>]=|\?\?|\?\.|->|<->")]
    Symbol,
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
    #[token("\"")]
    Quote,
    #[regex("[“”„]")]
    CurlyQuote,
    #[regex("['‘’`]")]
    SingleQuote,
    #[token("\n")]
    Newline,
    #[token("//")]
    Comment,
    #[regex("#+")]
    HashComment,
    #[token("/*")]
    BlockComment,
    /// Another language's way to write one of our operators.
    #[token("&&", |_| "and")]
    #[token("&", |_| "and")]
    #[token("||", |_| "or")]
    #[token("|", |_| "or")]
    #[token("!", |_| "not")]
    #[token("===", |_| "==")]
    #[token("!==", |_| "!=")]
    #[token("~=", |_| "!=")]
    #[token("<>", |_| "!=")]
    #[token("=>", |_| "->")]
    #[token("→", |_| "->")]
    Foreign(Meant),
}
