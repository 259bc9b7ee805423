//! An image's long tables as rows of 32-bit words, which cost little more than a copy to read or write.

use std::hint::select_unpredictable;
use std::io::{self, BufRead, BufReader, Read};

use crc32fast::Hasher;

use super::{
    Constant, Effect, Entity, Function, GrammarToken, Instruction, Line, LineHead, OP_COUNT,
    Origin, Role, Symbol, Value,
};
use crate::LoadError;
use crate::container::{Format, HEADER_BYTES};

/// Each part starts with a count of its rows or bytes.
const COUNT_BYTES: usize = 4;
/// Fresh memory costs more than reading does, so the buffer is small.
const BUFFER_BYTES: usize = 64 << 10;

pub trait Row<const WORDS: usize>: Copy {
    fn pack(self) -> [u32; WORDS];
    /// Only for words that are sound.
    fn unpack(words: [u32; WORDS]) -> Self;

    fn is_sound(_: [u32; WORDS]) -> bool {
        true
    }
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
            fn unpack([$($field),+]: [u32; $words]) -> Self {
                $(let $field = $field as _;)+
                $($whole)+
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
    fn unpack([low, high]: [u32; 2]) -> Instruction {
        Instruction(u64::from(high) << 32 | u64::from(low))
    }

    #[inline]
    fn is_sound(words: [u32; 2]) -> bool {
        Self::unpack(words).code() < OP_COUNT
    }
}

impl Row<3> for Symbol {
    fn pack(self) -> [u32; 3] {
        let bytes = u64::from_le_bytes(self.bytes);
        [bytes as u32, (bytes >> 32) as u32, self.length.into()]
    }

    fn unpack([low, high, length]: [u32; 3]) -> Symbol {
        let bytes = (u64::from(high) << 32 | u64::from(low)).to_le_bytes();
        Symbol { bytes, length: length as u8 }
    }

    fn is_sound([.., length]: [u32; 3]) -> bool {
        u8::try_from(length).is_ok()
    }
}

const EFFECTS: [Effect; 3] = [Effect::Pure, Effect::Shows, Effect::Changes];

impl Row<5> for Function {
    fn pack(self) -> [u32; 5] {
        let small = [self.parameters, self.effect as u8, self.result.is_some().into(), 0];
        let result = self.result.unwrap_or(0);
        [self.name, u32::from_le_bytes(small), result, self.registers_end, self.code_end]
    }

    #[inline]
    fn unpack([name, small, result, registers_end, code_end]: [u32; 5]) -> Function {
        let [parameters, effect, has_result, _] = small.to_le_bytes();
        let (effect, result) = (EFFECTS[usize::from(effect)], (has_result != 0).then_some(result));
        Function { name, parameters, result, effect, registers_end, code_end }
    }

    #[inline]
    fn is_sound([_, small, ..]: [u32; 5]) -> bool {
        usize::from(small.to_le_bytes()[1]) < EFFECTS.len()
    }
}

const ORIGINS: [Origin; 3] = [Origin::Command, Origin::Story, Origin::Library];

impl Row<3> for LineHead {
    fn pack(self) -> [u32; 3] {
        [self.verb, self.origin as u32, self.end]
    }

    #[inline]
    fn unpack([verb, origin, end]: [u32; 3]) -> LineHead {
        LineHead { verb, origin: ORIGINS[origin as usize], end }
    }

    #[inline]
    fn is_sound([_, origin, _]: [u32; 3]) -> bool {
        (origin as usize) < ORIGINS.len()
    }
}

const ROLES: [Role; 3] = [Role::Target, Role::Item, Role::Tool];
const TOKEN_SORTS: usize = 5;

impl Row<2> for GrammarToken {
    fn pack(self) -> [u32; 2] {
        let (small, index) = match self {
            Self::Words { choices, optional } => ([0, 0, optional.into(), 0], choices),
            Self::Thing { role, kind, many } => ([1, role as u8, many.into(), 0], kind),
            Self::Number(position) => ([2, 0, 0, position], 0),
            Self::Text(position) => ([3, 0, 0, position], 0),
            Self::Way(position) => ([4, 0, 0, position], 0),
        };
        [u32::from_le_bytes(small), index]
    }

    #[inline]
    fn unpack([small, index]: [u32; 2]) -> GrammarToken {
        let [sort, role, mark, position] = small.to_le_bytes();
        match sort {
            // Nearly all are one of these two, in no order that the processor could foresee.
            0 | 1 => select_unpredictable(
                sort == 0,
                Self::Words { choices: index, optional: mark != 0 },
                Self::Thing { role: ROLES[usize::from(role)], kind: index, many: mark != 0 },
            ),
            2 => Self::Number(position),
            3 => Self::Text(position),
            _ => Self::Way(position),
        }
    }

    #[inline]
    fn is_sound([small, _]: [u32; 2]) -> bool {
        let [sort, role, ..] = small.to_le_bytes().map(usize::from);
        (sort < TOKEN_SORTS) & (role < ROLES.len())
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
    let rows = rows.iter().map(|row| row.map(u32::from_le_bytes));
    // With no way out of either loop, rows are taken many at a time.
    if !rows.clone().fold(true, |so_far, row| so_far & T::is_sound(row)) {
        return Err(LoadError::Damaged);
    }
    table.extend(rows.map(T::unpack));
    Ok(())
}
