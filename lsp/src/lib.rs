//! The language server. Every answer comes from the compiler's own analysis of the story.

mod actions;
mod completion;
mod diagnostics;
mod highlight;
mod navigation;
mod positions;
mod rename;
mod story;
mod uri;
mod workspace;

use std::error::Error;
use std::path::{Path, PathBuf};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::story::Cursor;
use crate::workspace::Workspace;

/// The files that the editor does not have open.
pub trait Disk {
    /// The source files under a folder, at most `depth` levels down.
    fn sources(&self, folder: &Path, depth: usize) -> Vec<PathBuf>;
    /// The text as it was typed, with no line break or accent changed.
    fn read(&self, path: &Path) -> Option<String>;
    /// Where the library's files are put for an editor to open.
    fn library_folder(&self) -> &Path;
    /// Makes sure that a file of the library is there.
    fn put_library_file(&self, path: &Path, text: &str);
}

pub type Failure = Box<dyn Error + Send + Sync>;

/// Serves one editor over standard input and output. The thread needs the stack that compiling does.
pub fn serve(disk: &dyn Disk) -> Result<(), Failure> {
    let (connection, threads) = Connection::stdio();
    let parameters = connection.initialize(capabilities())?;
    let mut workspace = Workspace::new(disk, parameters["rootUri"].as_str().and_then(uri::to_path));
    let watching = &parameters["capabilities"]["workspace"]["didChangeWatchedFiles"];
    if watching["dynamicRegistration"] == true {
        connection.sender.send(watch_request().into())?;
    }
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => {
                connection.sender.send(respond(&mut workspace, request).into())?
            }
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => {
                workspace.notice(&notification.method, &notification.params)
            }
            Message::Response(_) => {}
        }
        // While keystrokes are waiting, the diagnostics would be out of date before they were sent.
        if connection.receiver.is_empty() {
            for published in workspace.fresh_diagnostics() {
                connection.sender.send(
                    Notification::new("textDocument/publishDiagnostics".to_owned(), published)
                        .into(),
                )?;
            }
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": [".", "{"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": true,
        "codeLensProvider": {},
        "semanticTokensProvider": { "full": true, "legend": { "tokenTypes": highlight::TYPES, "tokenModifiers": [] } },
    })
}

/// Asks to be told when a source file that is not open changes.
fn watch_request() -> Request {
    let registration = json!({
        "id": "sources",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": [{ "globPattern": "**/*.adv" }] },
    });
    let registrations = json!({ "registrations": [registration] });
    Request::new(0.into(), "client/registerCapability".to_owned(), registrations)
}

fn respond(workspace: &mut Workspace, Request { id, method, params }: Request) -> Response {
    let answer: fn(&Cursor, &Value) -> Result<Value, String> = match method.as_str() {
        "textDocument/completion" => |at, _| Ok(completion::complete(at)),
        "textDocument/hover" => |at, _| Ok(navigation::hover(at)),
        "textDocument/definition" => |at, _| Ok(navigation::definition(at)),
        "textDocument/references" => |at, params| {
            Ok(navigation::references(at, params["context"]["includeDeclaration"] == true))
        },
        "textDocument/documentSymbol" => |at, _| Ok(navigation::outline(at)),
        "textDocument/codeLens" => |at, _| Ok(navigation::handled_verbs(at)),
        "textDocument/semanticTokens/full" => |at, _| Ok(highlight::tokens(at)),
        "textDocument/codeAction" => |at, params| Ok(actions::actions(at, &params["range"])),
        "textDocument/formatting" => |at, _| Ok(actions::format(at)),
        "textDocument/prepareRename" => |at, _| rename::prepare(at),
        "textDocument/rename" => {
            // Not every editor tells of changes on the disk, and an edit to stale text would spoil a file.
            workspace.distrust_disk();
            |at, params| rename::rename(at, params["newName"].as_str().unwrap_or_default())
        }
        _ => {
            return Response::new_err(
                id,
                ErrorCode::MethodNotFound as i32,
                format!("advc does not serve {method}"),
            );
        }
    };
    match workspace.cursor(&params).map_or(Ok(Value::Null), |at| answer(&at, &params)) {
        Ok(result) => Response::new_ok(id, result),
        Err(reason) => Response::new_err(id, ErrorCode::RequestFailed as i32, reason),
    }
}
