//! An image as a file. `docs/formats.md` describes the layout.

use super::{About, Image};
use crate::container::{self, Format, Refusal, size_of};
use crate::limits::{ABOUT_BYTES, IMAGE_BYTES};

pub const FORMAT_VERSION: u32 = 1;

const FORMAT: Format =
    Format { magic: *b"\x89ADVI\r\n\x1a", version: FORMAT_VERSION, most_bytes: IMAGE_BYTES };

impl About {
    pub(crate) fn read(bytes: &mut &[u8]) -> Result<About, Refusal> {
        // The limit counts each length and number at its full width too.
        container::read::<About, { ABOUT_BYTES + 64 }>(bytes)
    }

    /// The IFID as the Treaty of Babel has tools search for it.
    fn babel_marker(&self) -> String {
        self.ifid
            .as_ref()
            .map(|ifid| format!("UUID://{}//", ifid.to_uppercase()))
            .unwrap_or_default()
    }
}

impl Image {
    pub fn encode(&self) -> Vec<u8> {
        FORMAT.seal(|file| {
            container::write(&self.about, file);
            container::write_raw(self.about.babel_marker().as_bytes(), file);
            container::write_raw(self.strings.all().as_bytes(), file);
            container::write(self, file);
        })
    }

    /// The image in a file, unverified. Its strings stay in the file's buffer.
    pub(crate) fn decode(mut file: Vec<u8>) -> Result<Image, Refusal> {
        let mut rest = FORMAT.open(&file)?;
        let about = About::read(&mut rest)?;
        container::read_raw(&mut rest)?;
        let text_length = container::read_raw(&mut rest)?.len();
        let text_end = file.len() - rest.len();
        let mut image = container::read::<Image, IMAGE_BYTES>(&mut rest)?;
        if !rest.is_empty() {
            return Err(Refusal::Damaged);
        }
        image.about = about;
        image.strings.start = text_end - text_length;
        file[..image.strings.start].fill(0);
        file.truncate(text_end);
        file.shrink_to_fit();
        image.strings.text = String::from_utf8(file).map_err(|_| Refusal::Damaged)?;
        Ok(image)
    }

    /// The bytes that each part takes in the file, apart from its header.
    pub fn section_sizes(&self) -> Vec<(&'static str, usize)> {
        vec![
            ("text", self.strings.all().len() + size_of(&self.strings)),
            ("types", size_of(&(&self.types, &self.enums, &self.records))),
            ("constants", size_of(&(&self.constants, &self.pool))),
            ("entities", size_of(&(&self.kinds, &self.entities, &self.holders))),
            ("state", size_of(&(&self.flags, &self.properties, &self.globals, &self.contexts))),
            (
                "functions",
                size_of(&(&self.methods, &self.functions, &self.registers, &self.natives)),
            ),
            ("code", size_of(&self.code)),
            ("lines", size_of(&(&self.files, &self.lines))),
            ("grammar", size_of(&self.grammar)),
            ("names", size_of(&(&self.sites, &self.exports, &self.renames))),
        ]
    }
}
