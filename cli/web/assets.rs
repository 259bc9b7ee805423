//! The pictures, sounds and style sheet that a story names, read from its own folder and no other.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;

use super::refusal;
use crate::problem::{Problem, Result};
use crate::{files, text};

/// The most bytes in all of a story's files. A browser holds the whole page in memory, several times over.
const MAX_BYTES: u64 = 64 << 20;

/// Extensions, and the media type of each.
type Formats = &'static [(&'static str, &'static str)];

const PICTURES: Formats = &[
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("svg", "image/svg+xml"),
];
const SOUNDS: Formats = &[
    ("mp3", "audio/mpeg"),
    ("m4a", "audio/mp4"),
    ("ogg", "audio/ogg"),
    ("opus", "audio/ogg"),
    ("flac", "audio/flac"),
    ("wav", "audio/wav"),
];
const STYLE_SHEETS: Formats = &[("css", "text/css")];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Medium {
    file: String,
    alt: String,
    is_sound: bool,
    /// The text that stands for it in the game's output.
    caption: String,
}

pub struct Assets {
    folder: PathBuf,
    bytes: u64,
}

impl Assets {
    pub fn within(folder: &Path) -> Result<Assets> {
        let real = folder.canonicalize().map_err(|error| Problem::file("read", folder, error))?;
        Ok(Assets { folder: real, bytes: 0 })
    }

    pub fn style_sheet(&mut self, name: &str) -> Result<String> {
        let (bytes, _) = self.read(name, STYLE_SHEETS)?;
        text::decode(bytes).map_err(|fault| refusal(format!("{name:?}: {}", fault.reason)))
    }

    /// A `data:` URL for each file, by its name.
    pub fn data_urls<'a>(&mut self, media: &'a [Medium]) -> Result<BTreeMap<&'a str, String>> {
        let (mut urls, mut captions) = (BTreeMap::new(), BTreeMap::new());
        for Medium { file, alt, is_sound, caption } in media {
            if alt.trim().is_empty() {
                return Err(refusal(format!("the `alt` of {file:?} is empty")));
            }
            if let Some(other) = captions.insert(caption, file).filter(|&other| other != file) {
                return Err(refusal(format!("{other:?} and {file:?} have the same `alt`")));
            }
            if !urls.contains_key(file.as_str()) {
                let (bytes, kind) = self.read(file, if *is_sound { SOUNDS } else { PICTURES })?;
                let url = format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes));
                urls.insert(file.as_str(), url);
            }
        }
        Ok(urls)
    }

    /// A file's contents and media type.
    fn read(&mut self, name: &str, formats: Formats) -> Result<(Vec<u8>, &'static str)> {
        let refuse = |reason: &str| refusal(format!("{name:?} {reason}"));
        let unreadable = |error| refuse(&format!("cannot be read: {error}"));
        let given = Path::new(name);
        let Some((_, kind)) = formats.iter().find(|(it, _)| files::has_extension(given, &[it]))
        else {
            let extensions: Vec<_> = formats.iter().map(|(it, _)| format!(".{it}")).collect();
            return Err(refuse(&format!("does not end in {}", extensions.join(" or "))));
        };
        let outside = || refuse("is outside the story's folder");
        if !given.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            return Err(outside());
        }
        // A link may lead out too.
        let path = self.folder.join(given).canonicalize().map_err(unreadable)?;
        if !path.starts_with(&self.folder) {
            return Err(outside());
        }
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(refuse("is not an ordinary file"));
        }
        self.bytes += metadata.len();
        if self.bytes > MAX_BYTES {
            return Err(refuse(&format!("takes the story's files past {} MiB", MAX_BYTES >> 20)));
        }
        Ok((files::read(&path).map_err(unreadable)?, kind))
    }
}
