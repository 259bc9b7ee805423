//! Drives `advc lsp` over standard input and output.

mod broken;
mod completion;
mod diagnostics;
mod editor;
mod edits;
mod navigation;
#[path = "../support/mod.rs"]
mod support;

/// A story with a little of everything.
const SHOP: &str = r#"@allow(noEnding) story "Shop" { start: shop }
/// Its spring is tight.
flag wound
var visits = 0
enum Mood { calm, cross }
verb wind { syntax "wind [up] <target>"; sets wound }
/// Anything with hands.
kind Clock { accepts wind; var hours = 3; var mood = Mood.calm; afterWind { self.hours += 1; self.mood = cross; visits += 1 } }
room shop "Shop" { description: "Quiet, {visits} times over." }
object alarm: Clock "alarm clock" in shop { tryWind { if self is wound { refuse "Enough." } } }
"#;

/// The story above, with the cursor after the first `before`.
fn shop_at(before: &str) -> editor::Editor {
    assert!(SHOP.contains(before));
    editor::Editor::with(&SHOP.replacen(before, &format!("{before}{}", editor::CURSOR), 1))
}
