//! Each limit from both sides, on no more stack than the parser asks for.

use advc_syntax::limits::{MAX_CHAIN, MAX_NESTING, MAX_SOURCE_BYTES, STACK_BYTES};
use advc_syntax::{Code, codes};

use crate::corpus::mistakes;

fn codes_for(text: String) -> Vec<Code> {
    let parse = || mistakes(text).iter().map(|mistake| mistake.code).collect();
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().unwrap().install(parse)
}

/// The start of a file, what opens a level, the innermost text, and what closes a level.
const NESTINGS: &[[&str; 4]] = &[
    ["var n = ", "(", "1", ")"],
    ["var n = ", "[", "1", "]"],
    ["var n = ", "[1, ", "1", "]"],
    ["var n = ", "[1: 1, 2: ", "1", "]"],
    ["var n = ", "[1 for x in ", "y", "]"],
    ["var n = ", "f(a: ", "1", ")"],
    ["var n = ", "do take(", "1", ")"],
    ["var n = ", "do take by a[", "1", "]"],
    ["var n = ", "a or b and c == d ?? e + f * g[", "1", "]"],
    ["var n = ", "not ", "a", ""],
    ["var n = ", "- ", "a", ""],
    ["var n = ", "if a { ", "1", " } else { 2 }"],
    ["var n = ", "if ", "a", " { 1 } else { 2 }"],
    ["var n = ", "match a { b -> ", "1", " }"],
    ["var n = ", "match ", "a", " { b -> 1 }"],
    ["var n = ", "\"{", "1", "}\""],
    ["var n = ", "\"{if ", "\"{a}\"", "}b{end}\""],
    ["var n: ", "[", "Int", "]?"],
    ["", "object a { ", "", "}"],
    ["", "extend verb a { ", "", "}"],
    ["fn f() ", "{ if a ", "{}", " }"],
    ["fn f() ", "{ with a = b ", "{}", " }"],
    ["fn f() ", "{ for a in b ", "{}", " }"],
];

#[test]
fn nesting_is_limited() {
    for [start, open, inner, close] in NESTINGS {
        let nested = |depth: usize| {
            let depth = depth - inner.matches('{').count();
            format!("{start}{}{inner}{}", open.repeat(depth), close.repeat(depth))
        };
        assert_eq!(codes_for(nested(MAX_NESTING)), [], "{open}");
        assert_eq!(codes_for(nested(MAX_NESTING + 1)), [codes::TOO_DEEP], "{open}");
        assert_eq!(codes_for(nested(10_000)), [codes::TOO_DEEP], "{open}");
    }
}

#[test]
fn sections_of_a_text_count_as_nesting() {
    let bold = |depth| format!("var t = \"{}a{}\"", "{bold}".repeat(depth), "{end}".repeat(depth));
    // The braces of the innermost `{end}` are a level too.
    assert_eq!(codes_for(bold(MAX_NESTING - 1)), []);
    assert_eq!(codes_for(bold(MAX_NESTING)), [codes::TOO_DEEP]);
    assert_eq!(codes_for(bold(10_000)), [codes::TOO_DEEP]);
}

#[test]
fn chains_are_limited() {
    for link in [" + 1", " ?? a", " or a", ".a", "()", "[0]", " is A"] {
        let chain = |length| format!("var n = a{}", link.repeat(length));
        assert_eq!(codes_for(chain(MAX_CHAIN)), [], "{link}");
        assert_eq!(codes_for(chain(MAX_CHAIN + 1)), [codes::CHAIN_TOO_LONG], "{link}");
        assert_eq!(codes_for(chain(50_000)), [codes::CHAIN_TOO_LONG], "{link}");
    }
}

#[test]
fn a_chain_counts_the_chains_inside_it() {
    let half = " + 1".repeat(MAX_CHAIN / 2);
    assert_eq!(codes_for(format!("var n = (1{half}){half}")), []);
    assert_eq!(codes_for(format!("var n = (1{half}){half} + 1")), [codes::CHAIN_TOO_LONG]);
}

#[test]
fn lists_and_else_if_are_not_chains() {
    let many = 10 * MAX_CHAIN;
    assert_eq!(codes_for(format!("var n = [{}]", "a.b + 1, ".repeat(many))), []);
    assert_eq!(codes_for(format!("fn f() {{ {}{{}} }}", "if a.b {} else ".repeat(many))), []);
}

#[test]
fn a_file_is_limited_in_size() {
    let comment = |bytes| "/".repeat(bytes);
    assert_eq!(codes_for(comment(MAX_SOURCE_BYTES)), []);
    let refusal = mistakes(comment(MAX_SOURCE_BYTES + 1));
    let said: Vec<_> = refusal.iter().map(|one| (one.code.id, &one.message, &one.help)).collect();
    insta::assert_debug_snapshot!(said);
}
