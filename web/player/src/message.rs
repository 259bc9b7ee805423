//! What the page can say. `web/page/machine.js` is the other end.

use advc_vm::game::{Game, Intent};
use advc_vm::image::{NONE, Value};
use advc_vm::{Shape, markup};
use serde::Deserialize;

use crate::{ask, text};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Message {
    Load { seed: u64 },
    Start {},
    Resume {},
    Restore { deed: String },
    Input { line: String },
    Save {},
    Status {},
    // How a request came out.
    Done { name: String },
    Loaded {},
    Saves { names: Vec<String> },
    NotFound {},
    Unsupported {},
    Failed { reason: String },
    // For clicking.
    Ask { name: String, values: Vec<Value> },
    Line { action: Action },
    Sketch { action: Action, gap: String },
    Choice { things: [Option<Value>; 3] },
}

/// The library's `Action`, as the page was given it.
#[derive(Deserialize)]
pub struct Action {
    verb: Value,
    target: Option<Value>,
    item: Option<Value>,
    tool: Option<Value>,
    texts: Vec<Option<String>>,
    ways: Vec<Option<Value>>,
}

pub fn values(things: [Option<Value>; 3]) -> [Value; 3] {
    things.map(|thing| thing.unwrap_or(NONE))
}

impl Action {
    pub fn intent(self, game: &mut Game) -> Result<Intent, String> {
        let things = [self.target, self.item, self.tool];
        let mut names: [Vec<String>; 3] = Default::default();
        for (names, thing) in names.iter_mut().zip(things) {
            if let Some(thing) = thing {
                *names =
                    serde_json::from_value(ask(game, "namesToType", &[thing])?).map_err(text)?;
            }
        }
        let machine = game.machine();
        let name = machine.program().property("Direction.name", Shape::Text).map_err(text)?;
        let way_name = |way| markup::plain(machine.text(machine.property(way, name))).into_owned();
        let ways = self.ways.into_iter().flatten().map(way_name);
        let value = self.texts.into_iter().flatten().chain(ways).next();
        Ok(Intent { verb: self.verb, things: values(things), names, value })
    }
}
