//! A `Game` as a web page talks to it. Built for WebAssembly, this crate is `web/advc.wasm.gz`.

mod exports;
mod inquiry;
mod message;
mod reply;

use std::sync::Arc;

use advc_vm::Program;
use advc_vm::game::{Answer, Failure, Game};
use serde_json::{Value as Json, json};

pub use inquiry::ask;
use message::Message;

/// What goes back to the page: JSON, and perhaps the bytes of a save.
type Response = (Json, Vec<u8>);

/// Does what a message asks. `bytes` is the image or the save that it is about, if any.
fn serve(game: &mut Option<Game>, message: &[u8], bytes: &[u8]) -> Result<Response, String> {
    let message = serde_json::from_slice(message).map_err(text)?;
    if let Message::Load { seed } = message {
        let program = Program::load(bytes.to_vec()).map_err(text)?;
        *game = Some(Game::new(Arc::new(program), seed).map_err(text)?);
    }
    let game = game.as_mut().ok_or("no story is loaded")?;
    let alone = |json: Json| Ok((json, Vec::new()));
    let reply = match message {
        Message::Load { .. } => return alone(Json::Null),
        Message::Save {} => return Ok((Json::Null, game.save().map_err(text)?)),
        Message::Status {} => return alone(reply::status(game)),
        Message::Ask { name, values } => return alone(ask(game, &name, &values)?),
        Message::Line { action } => {
            let intent = action.intent(game)?;
            return alone(json!(game.line_for(&intent)));
        }
        Message::Sketch { action, gap } => {
            let intent = action.intent(game)?;
            return alone(json!(game.sketch(&intent, &gap)));
        }
        Message::Choice { things } => return alone(json!(game.choice_of(message::values(things)))),
        Message::Start {} => game.start(),
        Message::Resume {} => game.resume(bytes).map_err(text)?,
        Message::Restore { deed } => game.restore(bytes, &deed).map_err(text)?,
        Message::Input { line } => game.input(&line),
        Message::Done { name } => game.answer(Answer::Done(&name)),
        Message::Loaded {} => game.answer(Answer::Loaded(bytes)),
        Message::Saves { names } => game.answer(Answer::Saves(&names)),
        Message::NotFound {} => game.answer(Answer::Failed(Failure::NotFound, "")),
        Message::Unsupported {} => game.answer(Answer::Failed(Failure::Unsupported, "")),
        Message::Failed { reason } => game.answer(Answer::Failed(Failure::Io, &reason)),
    };
    Ok(reply::describe(reply))
}

fn text(error: impl ToString) -> String {
    error.to_string()
}
