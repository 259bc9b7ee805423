//! A verified image, with the tables that the machine derives from it.

mod disassemble;
mod exports;
pub(crate) mod layout;

use std::fmt;
use std::io::Read;
use std::ops::Range;

use crate::container::Refusal;
use crate::image::{
    FORMAT_VERSION, Field, FunctionId, Image, KindId, Line, NONE, Op, StringId, Type, TypeId, Value,
};
use crate::limits::IMAGE_BYTES;
use crate::native::Native;
use crate::verify::{Findings, verify};
use layout::{Dispatch, Layout};

/// A story that is safe to run. It never changes, so any number of machines can share it.
pub struct Program {
    pub(crate) image: Image,
    shapes: Vec<Type>,
    pub(crate) natives: Vec<Native>,
    pub(crate) dispatch: Dispatch,
    pub(crate) layout: Layout,
}

/// What a call passes and gets back.
#[derive(Clone, Copy, Default)]
pub struct Signature {
    pub parameters: usize,
    pub gives: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadError {
    NotAnImage,
    Version(u32),
    TooLarge,
    Damaged,
    /// The reader's reason.
    Unreadable(String),
    /// The verifier's reason.
    Invalid(String),
}

impl Program {
    pub fn load(file: Vec<u8>) -> Result<Program, LoadError> {
        Program::read(&mut file.as_slice(), file.len() as u64)
    }

    /// Loads a file of this length a piece at a time, so that it is never in memory twice.
    pub fn read(file: &mut dyn Read, length: u64) -> Result<Program, LoadError> {
        Program::verify(Image::decode(file, length)?)
    }

    pub fn verify(mut image: Image) -> Result<Program, LoadError> {
        let Findings { shapes, natives, map_counts } =
            verify(&image).map_err(LoadError::Invalid)?;
        for at in map_counts {
            if let Op::Count(dst, map) = image.code[at].op() {
                image.code[at] = Op::CountKeys(dst, map).into();
            }
        }
        Ok(Program {
            dispatch: Dispatch::new(&image),
            layout: Layout::new(&image),
            shapes,
            natives,
            image,
        })
    }

    /// Verifies an image that is not to be run.
    pub fn check(image: &Image) -> Result<(), LoadError> {
        verify(image).map(drop).map_err(LoadError::Invalid)
    }

    pub fn image(&self) -> &Image {
        &self.image
    }

    #[inline]
    pub fn string(&self, id: StringId) -> &str {
        self.image.strings.try_get(id).unwrap_or_default()
    }

    /// That of the function which an instruction calls. Any other instruction has an empty one.
    #[inline]
    pub fn signature(&self, op: Op) -> Signature {
        let of = |function: FunctionId| {
            let function = &self.image.functions[function as usize];
            Signature { parameters: function.parameters.into(), gives: function.result.is_some() }
        };
        match op {
            Op::Call(.., function) => of(function),
            Op::CallMethod(.., method) => of(self.image.methods[method as usize].declared),
            Op::CallNative(.., native) => {
                let native = self.natives[native as usize];
                Signature {
                    parameters: native.parameters().len(),
                    gives: native.result().is_some(),
                }
            }
            _ => Signature::default(),
        }
    }

    /// The name that an entity keeps from one release to the next.
    pub fn stable_name(&self, entity: Value) -> String {
        self.stable_name_parts(entity).concat()
    }

    pub(crate) fn stable_name_parts(&self, entity: Value) -> [&str; 3] {
        let Some(entity) = self.image.entities.get(entity as usize) else { return [""; 3] };
        match entity.owner {
            NONE => ["", "", self.string(entity.name)],
            owner => [
                self.string(self.image.entities[owner as usize].name),
                "/",
                self.string(entity.name),
            ],
        }
    }

    #[inline]
    pub fn is_a(&self, entity: Value, kind: KindId) -> bool {
        self.image
            .kinds
            .get(kind as usize)
            .is_some_and(|kind| (entity as u32).wrapping_sub(kind.first) < kind.count)
    }

    /// All of a kind.
    #[inline]
    pub fn entities(&self, kind: KindId) -> Range<Value> {
        self.image
            .kinds
            .get(kind as usize)
            .map_or(0..0, |kind| kind.first as Value..(kind.first + kind.count) as Value)
    }

    /// A type with its kinds and optionality erased.
    #[inline]
    pub(crate) fn shape(&self, ty: TypeId) -> Type {
        self.shapes[ty as usize]
    }

    /// What a field holds in a record from a release that did not have it.
    pub(crate) fn field_fallback(&self, field: &Field) -> Option<Value> {
        field
            .default
            .or(matches!(self.image.types[field.ty as usize], Type::Optional(_)).then_some(NONE))
    }

    pub(crate) fn line_at(&self, instruction: usize) -> Option<Line> {
        let lines = &self.image.lines;
        lines[..lines.partition_point(|line| line.start as usize <= instruction)].last().copied()
    }

    pub(crate) fn file_name(&self, line: Line) -> &str {
        self.string(self.image.files[line.file as usize])
    }
}

impl From<Refusal> for LoadError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Foreign => Self::NotAnImage,
            Refusal::Version(version) => Self::Version(version),
            Refusal::TooLarge => Self::TooLarge,
            Refusal::Damaged => Self::Damaged,
        }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAnImage => write!(f, "it is not a story image"),
            Self::Version(found) => write!(
                f,
                "the image is in format {found}, and this advc reads format {FORMAT_VERSION}"
            ),
            Self::TooLarge => {
                write!(f, "the image is larger than the limit of {} MiB", IMAGE_BYTES >> 20)
            }
            Self::Damaged => write!(f, "the image is damaged or incomplete"),
            Self::Unreadable(reason) => write!(f, "{reason}"),
            Self::Invalid(reason) => write!(f, "the image is invalid: {reason}"),
        }
    }
}

impl std::error::Error for LoadError {}
