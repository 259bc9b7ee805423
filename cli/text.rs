//! Bytes as people save them into text, and text into what is safe to show.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, UTF_8};
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Why bytes are not text that advc reads.
pub struct Undecodable {
    /// The text up to the fault.
    pub before: String,
    pub reason: &'static str,
}

pub const NOT_UTF8: &str =
    "This is not UTF-8 text: it may be in an older encoding, such as Windows-1252 or Latin-1.";
pub const HOLDS_NUL: &str = "This holds zero bytes: it may be UTF-16 without a byte order mark, \
     UTF-32, or a word processor's document.";
pub const SAVE_AS_UTF8: &str = "Save it as plain text with the encoding UTF-8.";

/// Reads UTF-8, or UTF-16 with its mark, into composed text whose lines end in `\n`.
pub fn decode(bytes: Vec<u8>) -> Result<String, Undecodable> {
    let (mut text, mut reason) = as_typed(bytes);
    if let Some(at) = text.find('\0') {
        text.truncate(at);
        reason = Some(HOLDS_NUL);
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    compose(&mut text);
    match reason {
        None => Ok(text),
        Some(reason) => Err(Undecodable { before: text, reason }),
    }
}

/// The text up to any fault, and the reason for that.
pub fn as_typed(bytes: Vec<u8>) -> (String, Option<&'static str>) {
    match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => (text, None),
        Ok(text) => transcode(text.as_bytes()),
        Err(error) => transcode(error.as_bytes()),
    }
}

/// Follows the byte order mark, and stops at the first malformed sequence.
fn transcode(bytes: &[u8]) -> (String, Option<&'static str>) {
    let mut decoder = UTF_8.new_decoder();
    let capacity = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(capacity.unwrap_or_default());
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    (text, (result != DecoderResult::InputEmpty).then_some(NOT_UTF8))
}

/// Joins accents to their letters.
pub fn compose(text: &mut String) {
    if !text.is_ascii() && !is_nfc(text) {
        *text = text.nfc().collect();
    }
}

/// Replaces the characters that a terminal would obey, other than `\n` and tabs.
pub fn printable(text: &str) -> Cow<'_, str> {
    let obeyed = |c: char| {
        let reorders_or_breaks = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        reorders_or_breaks || (c.is_control() && c != '\n' && c != '\t')
    };
    if text.contains(obeyed) { text.replace(obeyed, "\u{fffd}").into() } else { text.into() }
}

/// Text as the content of an XML element or attribute.
pub fn xml(text: &str) -> String {
    let allowed = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    quick_xml::escape::escape(allowed).into_owned()
}

/// "1 error", "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The start of a line of source, which prose can make long.
pub fn clip(characters: impl Iterator<Item = char>) -> String {
    const LENGTH: usize = 60;
    let mut line = characters.take_while(|&c| c != '\n').fuse();
    let mut kept: String = line.by_ref().take(LENGTH).collect();
    kept.extend(line.next().map(|_| '…'));
    kept
}
