//! An editor, as far as the server can tell: it speaks the protocol to `advc lsp`.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::Project;

/// Marks the cursor in a test's text.
pub const CURSOR: char = '‸';

/// Only so that a server that says nothing fails a test, and does not hang it.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub project: Project,
    server: Child,
    input: ChildStdin,
    output: Receiver<Message>,
    requests: i32,
    /// The open files, by name.
    pub texts: BTreeMap<String, String>,
    /// The name of the file with the cursor, and its position.
    pub cursor: (String, Value),
    published: BTreeMap<String, Vec<Value>>,
}

impl Editor {
    pub fn on(project: Project) -> Editor {
        let mut server =
            project.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, (sender, output)) = (server.stdin.take().unwrap(), mpsc::channel());
        let mut stream = BufReader::new(server.stdout.take().unwrap());
        let mut messages = std::iter::from_fn(move || Message::read(&mut stream).unwrap());
        std::thread::spawn(move || messages.try_for_each(|message| sender.send(message)).is_ok());
        let (texts, cursor, published) = Default::default();
        let mut editor =
            Editor { project, server, input, output, requests: 0, texts, cursor, published };
        editor
            .call("initialize", json!({ "capabilities": {}, "rootUri": editor.uri("") }))
            .unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    /// An editor with one unsaved file open, `story.adv`.
    pub fn with(text: &str) -> Editor {
        let mut editor = Editor::on(Project::empty());
        editor.write("story.adv", text);
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let path =
            self.project.path(name).display().to_string().replace('\\', "/").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    /// Opens a file with this text, or changes it, without saving.
    pub fn write(&mut self, name: &str, marked: &str) {
        let before = marked.split(CURSOR).next().unwrap();
        self.cursor = (name.to_owned(), position_after(before));
        let (text, uri) = (marked.replace(CURSOR, ""), self.uri(name));
        self.published.remove(&uri);
        match self.texts.insert(name.to_owned(), text.clone()) {
            None => self.notify(
                "textDocument/didOpen",
                json!({ "textDocument": { "uri": uri, "text": text } }),
            ),
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({ "textDocument": { "uri": uri }, "contentChanges": [{ "text": text }] }),
            ),
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input).unwrap();
    }

    fn receive(&mut self) -> Message {
        let message = self.output.recv_timeout(PATIENCE).expect("the server has stopped");
        if let Message::Notification(Notification { params, .. }) = &message {
            self.published.insert(
                params["uri"].as_str().unwrap().to_owned(),
                params["diagnostics"].as_array().unwrap().clone(),
            );
        }
        message
    }

    pub fn call(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.requests += 1;
        Message::from(Request::new(self.requests.into(), method.to_owned(), params))
            .write(&mut self.input)
            .unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    /// Makes a request at the cursor.
    pub fn ask_with(&mut self, what: &str, mut params: Value) -> Result<Value, String> {
        let (name, position) = &self.cursor;
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["range"] = json!({ "start": position, "end": position });
        params["position"] = position.clone();
        self.call(&format!("textDocument/{what}"), params)
    }

    pub fn ask(&mut self, what: &str) -> Value {
        self.ask_with(what, json!({ "context": { "includeDeclaration": true } })).unwrap()
    }

    /// Waits for what the server has to say of a file since the last edit.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        loop {
            match self.published.remove(&uri) {
                Some(found) => return found,
                None => _ = self.receive(),
            }
        }
    }

    /// A file's text, saved or not.
    pub fn text(&self, name: &str) -> String {
        self.texts.get(name).cloned().unwrap_or_else(|| self.project.text(name))
    }

    /// The text that a range of a file covers.
    pub fn slice(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].to_owned()
    }

    pub fn apply(&mut self, edit: &Value) {
        for (uri, changes) in edit["changes"].as_object().unwrap() {
            let name = uri.rsplit('/').next().unwrap();
            let mut text = self.text(name);
            for change in changes.as_array().unwrap().iter().rev() {
                let [start, end] = ["start", "end"].map(|end| offset(&text, &change["range"][end]));
                text.replace_range(start..end, change["newText"].as_str().unwrap());
            }
            self.write(name, &text);
        }
    }

    /// Ends the session as the protocol asks, and returns whether the server left without an error.
    pub fn quit(&mut self) -> bool {
        self.call("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().success()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

pub fn position_after(text: &str) -> Value {
    let last_line = text.rsplit('\n').next().unwrap();
    json!({ "line": text.matches('\n').count(), "character": last_line.encode_utf16().count() })
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, units] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    start
        + String::from_utf16(&text[start..].encode_utf16().take(units).collect::<Vec<_>>())
            .unwrap()
            .len()
}

/// One field of each element of a list.
pub fn each<'v>(list: &'v Value, pointer: &str) -> Vec<&'v str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|it| it.pointer(pointer).and_then(Value::as_str).unwrap())
        .collect()
}
