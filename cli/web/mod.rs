//! `advc build --web`: one HTML file that holds the VM, the image, the page's code and the story's files.

mod assets;

use std::io::Read;
use std::sync::Arc;

use advc_vm::Program;
use advc_vm::image::About;
use flate2::Compression;
use flate2::read::GzEncoder;
use serde::Deserialize;
use serde_json::json;

use self::assets::{Assets, Medium};
use crate::problem::{Problem, Result};
use crate::session;
use crate::story::Story;
use crate::text::xml;

pub const EXTENSION: &str = "html";

/// Whether a file is a page that advc wrote.
pub fn is_page(file: &[u8]) -> bool {
    String::from_utf8_lossy(file).contains(r#"<meta name="generator" content="advc">"#)
}

/// The VM, as `web/rebuild` last made it.
const MODULE: &[u8] = include_bytes!("../../web/advc.wasm.gz");

macro_rules! page_files {
    ($($name:literal)*) => { concat!($(include_str!(concat!("../../web/page/", $name))),*) };
}

const STYLES: &str = page_files!("text.css" "layout.css" "controls.css");

/// They become one module, so no two may declare the same name. Only the last does anything as it loads.
const SCRIPTS: &str = page_files!(
    "autosave.js" "bytes.js" "clicks.js" "dom.js" "gestures.js" "grid.js" "labels.js" "log.js"
    "machine.js" "map.js" "mentions.js" "menu.js" "panels.js" "play.js" "prompt.js" "saves.js"
    "session.js" "settings.js" "shelf.js" "main.js"
);

/// The only code that is not compressed.
const LOADER: &str = page_files!("unpack.js" "loader.js");

/// What the library's `pageSetup` says of the story.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Setup {
    media: Vec<Medium>,
    style_sheet: Option<String>,
    language: String,
    mistakes: Vec<String>,
}

/// The page for a program, whose file is `image`.
pub fn page(story: &Story, program: &Arc<Program>, image: &[u8]) -> Result<String> {
    let setup = setup(program)?;
    if !setup.mistakes.is_empty() {
        return Err(refusal(setup.mistakes.join(", and ")));
    }
    let about = &program.image().about;
    let mut assets = Assets::within(story.folder())?;
    let style_sheet = setup.style_sheet.map(|name| assets.style_sheet(&name)).transpose()?;
    let data = json!({
        "name": story.name(),
        "identity": about.ifid.as_ref().map_or(about.title.clone(), |ifid| ifid.to_uppercase()),
        "styleSheet": style_sheet.unwrap_or_default(),
        "files": assets.data_urls(&setup.media)?,
        "script": packed(gzip(joined(SCRIPTS).as_bytes())?),
        "module": packed(MODULE.to_vec()),
        "image": packed(gzip(image)?),
    });
    Ok(format!(
        include_str!("../../web/page/index.html"),
        language = xml(&setup.language),
        title = xml(&about.title),
        metadata = metadata(about),
        styles = STYLES,
        // With no `<`, nothing in the data can end its element.
        story = data.to_string().replace('<', "\\u003c"),
        script = joined(LOADER),
    ))
}

fn refusal(reason: impl std::fmt::Display) -> Problem {
    Problem::faulty(format!("cannot make a page of this story: {reason}"))
}

fn setup(program: &Arc<Program>) -> Result<Setup> {
    let mut game = session::new_game(program.clone(), 0)?;
    let setup = advc_player::ask(&mut game, "pageSetup", &[]).map_err(refusal)?;
    serde_json::from_value(setup).map_err(refusal)
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut compressed = Vec::new();
    GzEncoder::new(bytes, Compression::best()).read_to_end(&mut compressed)?;
    Ok(compressed)
}

/// Bytes as `unpack.js` reads them: Z85, which is shorter than base 64, with `~` to save escaping `<`.
fn packed(mut bytes: Vec<u8>) -> serde_json::Value {
    let length = bytes.len();
    bytes.resize(length.next_multiple_of(4), 0);
    json!({ "length": length, "digits": z85::encode(bytes).replace('<', "~") })
}

fn metadata(about: &About) -> String {
    let author = Some(&about.author).filter(|author| !author.is_empty());
    let tags = [("name=\"author\"", author), ("property=\"ifiction:ifid\"", about.ifid.as_ref())];
    let tag = |(key, value): (&str, Option<&String>)| {
        Some(format!("<meta {key} content=\"{}\">\n", xml(value?)))
    };
    tags.into_iter().filter_map(tag).collect()
}

/// Scripts without their imports, exports, indentation and lines of comment.
fn joined(scripts: &str) -> String {
    let is_code =
        |line: &&str| !["import ", "//", "/**", "*"].iter().any(|it| line.starts_with(it));
    let code = scripts.lines().map(str::trim).filter(is_code);
    code.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
