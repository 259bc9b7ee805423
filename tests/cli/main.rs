//! The commands of the binary: files, streams, exit statuses and the terminal.

#[path = "../support/mod.rs"]
mod support;

mod build;
mod diagnostics;
mod help;
mod live;
mod pipe;
mod regtest;
mod saves;
mod sources;
#[cfg(unix)]
mod terminal;
mod testing;
mod tools;
mod transcripts;

/// A story whose replies are its own, so that these tests do not depend on the library's wording.
const STORY: &str = r#"story "Bell Tower" { author: "A. Writer"; start: hall; intro: "It is noon." }
var peals = 0
var divisor = 0
room hall "Hall" { description: "A rope hangs here."; exit up <-> belfry }
room belfry "Belfry" { description: "Pigeons everywhere." }
object pastry "café pastry" in hall { is portable; description: "Flaky and warm." }
object treasure "zircon" in belfry { is portable }
command "peal" { peals += 1; say "Peal number {peals}." }
command "gamble" { let roll = random(1, 1000000); say "You roll {roll}." }
command "stumble" { peals += 1; say "{10 / divisor}" }
command "retire" { win("Well rung.") }
"#;

/// The ways that editors save the same text.
fn encodings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("decomposed", text.replace('é', "e\u{301}").into()),
        ("no last line break", text.trim_end().into()),
        ("UTF-16LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("UTF-8 with a mark", marked.into()),
    ]
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}
