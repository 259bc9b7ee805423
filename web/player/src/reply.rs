//! What the game says, as JSON.

use advc_vm::game::{Game, Reply, Request};
use advc_vm::markup::{self, Style};
use serde_json::{Value as Json, json};

use crate::Response;

const STYLES: [(Style, &str); 4] = [
    (Style::Bold, "bold"),
    (Style::Italic, "italic"),
    (Style::Fixed, "fixed"),
    (Style::Heading, "heading"),
];

pub fn describe(reply: Reply) -> Response {
    let paragraphs: Json = markup::paragraphs(reply.text).map(paragraph).collect();
    let mut save = Vec::new();
    let request = reply.request.map(|request| {
        let (kind, name) = match request {
            Request::Quit => ("quit", String::new()),
            Request::Save { name, bytes } => {
                save = bytes;
                ("save", name)
            }
            Request::Restore { name } => ("restore", name),
            Request::ListSaves => ("listSaves", String::new()),
            Request::StartTranscript { name } => ("startTranscript", name),
            Request::StopTranscript => ("stopTranscript", String::new()),
        };
        json!({ "kind": kind, "name": name })
    });
    (json!({ "paragraphs": paragraphs, "request": request }), save)
}

fn paragraph(text: &str) -> Json {
    let spans = markup::spans(text).map(|span| {
        let styles = STYLES.iter().filter(|(style, _)| span.styles.has(*style));
        json!({ "text": span.text, "styles": styles.map(|&(_, name)| name).collect::<Json>() })
    });
    spans.collect()
}

pub fn status(game: &mut Game) -> Json {
    let status = game.status();
    let ending = game.ending().map(|ending| format!("{ending:?}").to_lowercase());
    json!({ "left": status.left, "right": status.right, "ending": ending })
}
