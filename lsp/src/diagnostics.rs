//! The compiler's diagnostics, as an editor shows them.

use advc_syntax::{Diagnostic, Severity};
use serde_json::{Value, json};

use crate::rename::Renamed;
use crate::story::Story;

const ERROR: u8 = 1;
const WARNING: u8 = 2;
const INFORMATION: u8 = 3;

/// Each with the URI of its file.
pub fn all<'s>(story: &'s Story, renames: &[Renamed]) -> Vec<(&'s str, Value)> {
    let found = story.analysis.diagnostics.iter().filter(|found| !story.in_library(found.span));
    let offers = renames.iter().filter_map(|renamed| renamed.pending(story)).map(|(span, declaration)| {
        let message = format!("Saves from before this was renamed will lose it, unless the story has `{declaration}`.");
        (story.uri(span), json!({ "range": story.range(span), "severity": INFORMATION, "source": "advc", "message": message }))
    });
    found.map(|found| (story.uri(found.span), shown(story, found))).chain(offers).collect()
}

pub fn shown(story: &Story, found: &Diagnostic) -> Value {
    let related = found.related.iter().filter(|(span, _)| !story.in_library(*span));
    let related: Vec<Value> = related
        .map(|(span, note)| json!({ "location": story.location(*span), "message": note }))
        .collect();
    json!({
        "range": story.range(found.span),
        "severity": if found.severity() == Severity::Error { ERROR } else { WARNING },
        "code": found.code.id,
        "source": "advc",
        "message": found.help.iter().fold(found.message.clone(), |message, help| message + "\n" + help),
        "relatedInformation": related,
    })
}
