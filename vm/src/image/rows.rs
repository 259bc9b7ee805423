//! An image's long tables as rows of 32-bit words, which cost little more than a copy to read or write.

use std::io::{self, BufRead, BufReader, Read};

use crc32fast::Hasher;

use super::{
    Constant, Effect, Entity, Function, GrammarToken, Instruction, Line, LineHead, Origin, Role,
    Symbol, Value,
};
use crate::LoadError;
use crate::container::{Format, HEADER_BYTES};

/// Each part starts with a count of its rows or bytes.
const COUNT_BYTES: usize = 4;
/// Fresh memory costs more than reading does, so the buffer is small.
const BUFFER_BYTES: usize = 64 << 10;

pub trait Row<const WORDS: usize>: Copy {
    fn pack(self) -> [u32; WORDS];
    fn unpack(words: [u32; WORDS]) -> Option<Self>;
}

/// Implements [`Row`] for a type whose fields are each a word.
macro_rules! plain_row {
    ($ty:ty, $words:literal, $($field:ident),+ => $($whole:tt)+) => {
        impl Row<$words> for $ty {
            #[inline]
            fn pack(self) -> [u32; $words] {
                let $($whole)+ = self;
                [$($field as u32),+]
            }

            #[inline]
            fn unpack([$($field),+]: [u32; $words]) -> Option<Self> {
                $(let $field = $field as _;)+
                Some($($whole)+)
            }
        }
    };
}

plain_row!(u32, 1, word => word);
plain_row!(Value, 1, value => value);
plain_row!((u32, Value), 2, count, value => (count, value));
plain_row!(Constant, 2, ty, end => Constant { ty, end });
plain_row!(Entity, 2, name, owner => Entity { name, owner });
plain_row!(Line, 3, start, file, line => Line { start, file, line });

impl Row<2> for Instruction {
    #[inline]
    fn pack(self) -> [u32; 2] {
        [self.0 as u32, (self.0 >> 32) as u32]
    }

    #[inline]
    fn unpack([low, high]: [u32; 2]) -> Option<Instruction> {
        Instruction::from_bits(u64::from(high) << 32 | u64::from(low))
    }
}

impl Row<3> for Symbol {
    fn pack(self) -> [u32; 3] {
        let bytes = u64::from_le_bytes(self.bytes);
        [bytes as u32, (bytes >> 32) as u32, self.length.into()]
    }

    fn unpack([low, high, length]: [u32; 3]) -> Option<Symbol> {
        let bytes = (u64::from(high) << 32 | u64::from(low)).to_le_bytes();
        Some(Symbol { bytes, length: length.try_into().ok()? })
    }
}

impl Row<5> for Function {
    fn pack(self) -> [u32; 5] {
        let small = [self.parameters, self.effect as u8, self.result.is_some().into(), 0];
        let result = self.result.unwrap_or(0);
        [self.name, u32::from_le_bytes(small), result, self.registers_end, self.code_end]
    }

    #[inline]
    fn unpack([name, small, result, registers_end, code_end]: [u32; 5]) -> Option<Function> {
        let [parameters, effect, has_result, _] = small.to_le_bytes();
        let effect = *[Effect::Pure, Effect::Shows, Effect::Changes].get(usize::from(effect))?;
        let result = (has_result != 0).then_some(result);
        Some(Function { name, parameters, result, effect, registers_end, code_end })
    }
}

impl Row<3> for LineHead {
    fn pack(self) -> [u32; 3] {
        [self.verb, self.origin as u32, self.end]
    }

    #[inline]
    fn unpack([verb, origin, end]: [u32; 3]) -> Option<LineHead> {
        let origin = *[Origin::Command, Origin::Story, Origin::Library].get(origin as usize)?;
        Some(LineHead { verb, origin, end })
    }
}

impl Row<2> for GrammarToken {
    fn pack(self) -> [u32; 2] {
        let (small, index) = match self {
            Self::Words { choices, optional } => ([0, 0, optional.into(), 0], choices),
            Self::Thing { role, kind, many } => ([1, role as u8, many.into(), 0], kind),
            Self::Number(position) => ([2, position, 0, 0], 0),
            Self::Text(position) => ([3, position, 0, 0], 0),
            Self::Way(position) => ([4, position, 0, 0], 0),
        };
        [u32::from_le_bytes(small), index]
    }

    #[inline]
    fn unpack([small, index]: [u32; 2]) -> Option<GrammarToken> {
        Some(match small.to_le_bytes() {
            [0, _, optional, _] => Self::Words { choices: index, optional: optional != 0 },
            [1, role, many, _] => {
                let role = *[Role::Target, Role::Item, Role::Tool].get(usize::from(role))?;
                Self::Thing { role, kind: index, many: many != 0 }
            }
            [2, position, ..] => Self::Number(position),
            [3, position, ..] => Self::Text(position),
            [4, position, ..] => Self::Way(position),
            _ => return None,
        })
    }
}

pub fn size_of<const WORDS: usize>(table: &[impl Row<WORDS>]) -> usize {
    COUNT_BYTES + table.len() * WORDS * 4
}

/// Takes a file's bytes, in order.
pub type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

pub fn write<const WORDS: usize>(table: &[impl Row<WORDS>], sink: Sink) -> io::Result<()> {
    sink(&(table.len() as u32).to_le_bytes())?;
    let mut packed = Vec::new();
    table.chunks(BUFFER_BYTES / (WORDS * 4)).try_for_each(|rows| {
        packed.clear();
        packed.extend(rows.iter().map(|row| row.pack().map(u32::to_le_bytes)));
        sink(packed.as_flattened().as_flattened())
    })
}

pub fn write_bytes(bytes: &[u8], sink: Sink) -> io::Result<()> {
    sink(&(bytes.len() as u32).to_le_bytes())?;
    sink(bytes)
}

/// Adds up all that is read through it.
struct Summed<'a>(&'a mut dyn Read, Hasher);

impl Read for Summed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.update(&buffer[..count]);
        Ok(count)
    }
}

/// Takes the parts of a file in turn. None is sound until `close` has passed the checksum.
pub struct Reader<'a> {
    file: BufReader<Summed<'a>>,
    checksum: u32,
    bytes_left: u64,
}

impl From<io::Error> for LoadError {
    fn from(error: io::Error) -> LoadError {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => LoadError::Damaged,
            _ => LoadError::Unreadable(error.to_string()),
        }
    }
}

impl<'a> Reader<'a> {
    pub fn open(format: &Format, file: &'a mut dyn Read, length: u64) -> Result<Self, LoadError> {
        let header = &mut [0; HEADER_BYTES][..length.min(HEADER_BYTES as u64) as usize];
        file.read_exact(header)?;
        Ok(Reader {
            checksum: format.checksum_in(header, length)?,
            file: BufReader::with_capacity(BUFFER_BYTES, Summed(file, Hasher::new())),
            bytes_left: length - HEADER_BYTES as u64,
        })
    }

    pub fn close(self) -> Result<(), LoadError> {
        let is_sound = self.bytes_left == 0 && self.file.into_inner().1.finalize() == self.checksum;
        if is_sound { Ok(()) } else { Err(LoadError::Damaged) }
    }

    /// The count that starts a part, if the file has room for so many rows of this width.
    fn count(&mut self, width: usize) -> Result<usize, LoadError> {
        let mut count = [0; COUNT_BYTES];
        self.file.read_exact(&mut count)?;
        let count = u32::from_le_bytes(count);
        let bytes = COUNT_BYTES as u64 + u64::from(count) * width as u64;
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(LoadError::Damaged)?;
        Ok(count as usize)
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>, LoadError> {
        let count = self.count(1)?;
        // A block of zeroes would not be given huge pages.
        let mut bytes = Vec::with_capacity(count);
        // Each piece is added up while it is still in the cache.
        while let start = bytes.len()
            && start < count
        {
            bytes.resize(count.min(start + 4 * BUFFER_BYTES), 0);
            self.file.read_exact(&mut bytes[start..])?;
        }
        Ok(bytes)
    }

    pub fn rows<const WORDS: usize, T: Row<WORDS>>(&mut self) -> Result<Vec<T>, LoadError> {
        let count = self.count(WORDS * 4)?;
        let mut table = Vec::with_capacity(count);
        while table.len() < count {
            let (ready, _) = self.file.fill_buf()?.as_chunks::<4>().0.as_chunks::<WORDS>();
            let taken = ready.len().min(count - table.len());
            unpack_all(&ready[..taken], &mut table)?;
            self.file.consume(taken * WORDS * 4);
            if taken == 0 {
                let mut straddling = [[0; 4]; WORDS];
                self.file.read_exact(straddling.as_flattened_mut())?;
                unpack_all(&[straddling], &mut table)?;
            }
        }
        Ok(table)
    }
}

fn unpack_all<const WORDS: usize, T: Row<WORDS>>(
    rows: &[[[u8; 4]; WORDS]],
    table: &mut Vec<T>,
) -> Result<(), LoadError> {
    let blank = T::unpack([0; WORDS]).ok_or(LoadError::Damaged)?;
    let mut is_sound = true;
    // With no way out of the loop, plain rows are copied many at a time.
    table.extend(rows.iter().map(|row| {
        let row = T::unpack(row.map(u32::from_le_bytes));
        is_sound &= row.is_some();
        row.unwrap_or(blank)
    }));
    if is_sound { Ok(()) } else { Err(LoadError::Damaged) }
}
