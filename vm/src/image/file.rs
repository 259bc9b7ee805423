//! An image as a file. `docs/formats.md` describes the layout.

use std::io::{self, Read, Write};

use super::rows::{self, Reader};
use super::{About, Column, Image, Strings};
use crate::LoadError;
use crate::container::{self, Format, HEADER_BYTES, Refusal, size_of};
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

/// Does the same to each table of plain rows, in the order of the file.
macro_rules! each_table {
    ($image:ident, $table:ident => $work:expr, $($borrow:tt)+) => {
        each_table!(@ $image, $table, $work, ($($borrow)+),
            strings.packed.symbols, strings.ends, constants, pool, entities, functions, registers, code,
            lines, grammar.heads, grammar.tokens, holders.runs);
        for it in $($borrow)+ $image.flags { let $table = $($borrow)+ it.initial.runs; $work; }
        for it in $($borrow)+ $image.properties { let $table = $($borrow)+ it.initial.runs; $work; }
        for it in $($borrow)+ $image.methods { let $table = $($borrow)+ it.functions.runs; $work; }
    };
    (@ $image:ident, $table:ident, $work:expr, $borrow:tt, $($($field:ident).+),+) => {
        $(let $table = each_table!(@borrow $borrow $image.$($field).+); $work;)+
    };
    (@borrow ($($borrow:tt)+) $place:expr) => { $($borrow)+ $place };
}

impl Image {
    pub fn encode(&self) -> Vec<u8> {
        self.write(|length| Vec::with_capacity(length as usize)).expect("a vector takes any image")
    }

    /// Writes its file a piece at a time, so that it is never in memory twice. `open` is told its length.
    pub fn write<W: Write>(&self, open: impl FnOnce(u64) -> W) -> io::Result<W> {
        let (about, small) = (container::to_bytes(&self.about), container::to_bytes(self));
        let marker = self.about.babel_marker();
        let Strings { text, packed, .. } = &self.strings;
        let parts = [&about, marker.as_bytes(), text.as_bytes(), &packed.codes, &small];
        let body = |sink: rows::Sink| {
            parts.iter().try_for_each(|part| rows::write_bytes(part, sink))?;
            each_table!(self, table => rows::write(table, sink)?, &);
            io::Result::Ok(())
        };
        let (mut checksum, mut length) = (crc32fast::Hasher::new(), HEADER_BYTES);
        body(&mut |bytes| {
            checksum.update(bytes);
            length += bytes.len();
            Ok(())
        })?;
        let mut file = open(length as u64);
        file.write_all(&FORMAT.header(checksum.finalize()))?;
        body(&mut |bytes| file.write_all(bytes))?;
        Ok(file)
    }

    /// The image in a file of this length, unverified.
    pub(crate) fn decode(file: &mut dyn Read, length: u64) -> Result<Image, LoadError> {
        let mut reader = Reader::open(&FORMAT, file, length)?;
        let about = whole(&reader.bytes()?, About::read)?;
        let _marker = reader.bytes()?;
        let text = String::from_utf8(reader.bytes()?).map_err(|_| LoadError::Damaged)?;
        let codes = reader.bytes()?;
        let mut image = whole(&reader.bytes()?, container::read::<Image, IMAGE_BYTES>)?;
        (image.about, image.strings.text, image.strings.packed.codes) = (about, text, codes);
        each_table!(image, table => *table = reader.rows()?, &mut);
        reader.close()?;
        Ok(image)
    }

    /// The bytes that each part takes in the file, apart from its header.
    pub fn section_sizes(&self) -> Vec<(&'static str, usize)> {
        let Strings { text, packed, ends } = &self.strings;
        let runs = |column: &Column| rows::size_of(&column.runs);
        let flags: usize = self.flags.iter().map(|it| runs(&it.initial)).sum();
        let properties: usize = self.properties.iter().map(|it| runs(&it.initial)).sum();
        let methods: usize = self.methods.iter().map(|it| runs(&it.functions)).sum();
        let state = size_of(&(&self.flags, &self.properties, &self.globals, &self.contexts));
        let entities = size_of(&(&self.kinds, &self.holders)) + runs(&self.holders);
        let functions = rows::size_of(&self.functions) + rows::size_of(&self.registers);
        vec![
            (
                "text",
                text.len()
                    + packed.codes.len()
                    + rows::size_of(&packed.symbols)
                    + rows::size_of(ends),
            ),
            ("types", size_of(&(&self.types, &self.enums, &self.records))),
            ("constants", rows::size_of(&self.constants) + rows::size_of(&self.pool)),
            ("entities", entities + rows::size_of(&self.entities)),
            ("state", state + flags + properties),
            ("functions", functions + methods + size_of(&(&self.methods, &self.natives))),
            ("code", rows::size_of(&self.code)),
            ("lines", size_of(&self.files) + rows::size_of(&self.lines)),
            ("grammar", rows::size_of(&self.grammar.heads) + rows::size_of(&self.grammar.tokens)),
            ("names", size_of(&(&self.sites, &self.exports, &self.renames))),
        ]
    }
}

/// Reads a value that must take all of `bytes`.
fn whole<T>(
    mut bytes: &[u8],
    read: impl FnOnce(&mut &[u8]) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let value = read(&mut bytes)?;
    if bytes.is_empty() { Ok(value) } else { Err(Refusal::Damaged) }
}
