//! How soon the language server answers.

use std::io::BufReader;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::Row;
use crate::Result;
use crate::figure::Figure;
use crate::lab::Lab;
use crate::sample::Sample;
use crate::world::World;

pub const ROWS: &[Row] = &[
    Row::new("editor-sample", "from an edit of the largest sample to its diagnostics", |lab| {
        diagnose(lab, &Sample::largest()?.sources.join("\n"), 0.05)
    }),
    Row::new("editor-1000", "the same in 1,000 rooms", |lab| {
        diagnose(lab, &World::new(1000).story(), 0.3)
    }),
    Row::new(
        "editor-complete",
        "from a keystroke in the largest sample to its completions",
        complete,
    ),
];

const EDITS: usize = 20;
const URI: &str = "file:///unsaved/story.adv";

struct Server {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start(lab: &Lab) -> Result<Server> {
        let mut process =
            lab.advc(&["lsp"]).command(&[]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).ok_or("the server has no pipes")?;
        let mut server = Server { process, input, output: BufReader::new(output) };
        server.ask("initialize", json!({ "capabilities": {} }))?;
        server.tell("initialized", json!({}))?;
        Ok(server)
    }

    fn ask(&mut self, method: &str, params: Value) -> Result {
        Ok(Message::from(Request::new(1.into(), method.to_owned(), params))
            .write(&mut self.input)?)
    }

    fn tell(&mut self, method: &str, params: Value) -> Result {
        Ok(Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input)?)
    }

    fn edit(&mut self, text: &str) -> Result {
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": URI }, "contentChanges": [{ "text": text }] }),
        )
    }

    /// The best time from `act` to the next message with the text that it returns.
    fn time(
        mut self,
        at_most: f64,
        act: impl Fn(&mut Server, usize) -> Result<String>,
    ) -> Result<Figure> {
        let mut best = f64::INFINITY;
        for round in 0..EDITS {
            let began = Instant::now();
            let wanted = act(&mut self, round)?;
            while !serde_json::to_string(
                &Message::read(&mut self.output)?.ok_or("the server stopped")?,
            )?
            .contains(&wanted)
            {}
            best = best.min(began.elapsed().as_secs_f64());
            // Lets it finish whatever the edit left it to do.
            std::thread::sleep(began.elapsed());
        }
        self.process.kill()?;
        self.process.wait()?;
        Ok(Figure::Seconds { ours: best, at_most: Some(at_most) })
    }
}

fn diagnose(lab: &Lab, story: &str, at_most: f64) -> Result<Figure> {
    Server::start(lab)?.time(at_most, |server, round| {
        server.edit(&format!("{story}\nobject extra \"extra\" in missing{round}"))?;
        Ok(format!("`missing{round}`"))
    })
}

fn complete(lab: &Lab) -> Result<Figure> {
    let story = Sample::largest()?.sources.join("\n");
    Server::start(lab)?.time(0.02, |server, round| {
        let line = "object extra \"extra\" { onZ";
        server
            .edit(&format!("{line} }}\nverb zap{round} {{ syntax \"zap <target>\" }}\n{story}"))?;
        let position = json!({ "line": 0, "character": line.len() });
        server.ask(
            "textDocument/completion",
            json!({ "textDocument": { "uri": URI }, "position": position }),
        )?;
        Ok(format!("\"onZap{round}\""))
    })
}
