//! A game's differences from its start, under names that outlive a release. See `docs/formats.md`.

mod directory;
mod losses;
mod restore;
mod values;
mod write;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::container::{self, Format, Refusal};
use crate::image::{About, StringId, Strings, Value};
use crate::limits::SAVE_BYTES;
pub use losses::Loss;

pub const FORMAT_VERSION: u32 = 1;

const FORMAT: Format =
    Format { magic: *b"\x89ADVS\r\n\x1a", version: FORMAT_VERSION, most_bytes: SAVE_BYTES };

/// What restoring did.
#[derive(Debug)]
pub struct Restored {
    /// The release that made the save.
    pub release: i32,
    /// What the host gave to be saved with the state.
    pub extra: Vec<u8>,
    /// What this release had no place for.
    pub losses: Vec<Loss>,
    /// Things that could not go back where they were. Each is now in the nearest of its holders that still
    /// exists, or else where this release starts it, which may be nowhere.
    pub displaced: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SaveError {
    NotASave,
    Version(u32),
    TooLarge,
    Damaged,
    /// The title of the story that made it.
    OtherStory(String),
    /// The story's code went wrong as it took the save up.
    Faulted(String),
}

/// A row of [`Save::entities`].
type EntityRef = u32;
/// A row of [`Save::values`].
type ValueRef = u32;

#[derive(Default, Serialize, Deserialize)]
struct Save {
    strings: Strings,
    entities: Vec<SavedEntity>,
    /// Each distinct value once. They refer to each other by position, so the format stays flat.
    values: Vec<Saved>,
    seed: u64,
    clock: Value,
    globals: Vec<(StringId, ValueRef)>,
    flags: Vec<(StringId, EntityRef, bool)>,
    properties: Vec<(StringId, EntityRef, ValueRef)>,
    /// A site, its owner and its count.
    counters: Vec<(StringId, Option<EntityRef>, Value)>,
    /// A timer, its owner and the turn when it is due.
    timers: Vec<(EntityRef, EntityRef, Value)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct SavedEntity {
    name: StringId,
    /// Where to look for the name first, which spares the same release an index of all its names.
    hint: Value,
    /// Given for each thing that has moved and for all that hold it, in case one of those is removed.
    holder: Option<EntityRef>,
    moved: bool,
}

/// A value that says what type it has.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Saved {
    None,
    Bool(bool),
    Int(Value),
    Text(StringId),
    Entity(EntityRef),
    /// An enum and its case.
    Case(StringId, StringId),
    List(Vec<ValueRef>),
    Map(Vec<(ValueRef, ValueRef)>),
    Record(StringId, Vec<(StringId, ValueRef)>),
}

/// Whether a file begins as a save does, sound or not.
pub fn is_save(file: &[u8]) -> bool {
    file.starts_with(&FORMAT.magic)
}

/// The story and release that made a save.
pub fn describe(file: &[u8]) -> Result<About, SaveError> {
    Ok(About::read(&mut FORMAT.open(file)?)?)
}

impl Save {
    fn encode(&self, about: &About, extra: &[u8]) -> Vec<u8> {
        FORMAT.seal(|file| {
            container::write(about, file);
            container::write_raw(extra, file);
            container::write_raw(self.strings.text.as_bytes(), file);
            container::write(self, file);
        })
    }

    fn decode(file: &[u8]) -> Result<(About, &[u8], Save), SaveError> {
        let mut rest = FORMAT.open(file)?;
        let about = About::read(&mut rest)?;
        let extra = container::read_raw(&mut rest)?;
        let text =
            str::from_utf8(container::read_raw(&mut rest)?).map_err(|_| SaveError::Damaged)?;
        let mut save = container::read::<Save, SAVE_BYTES>(&mut rest)?;
        save.strings.text = text.into();
        if rest.is_empty() { Ok((about, extra, save)) } else { Err(SaveError::Damaged) }
    }

    fn string(&self, id: StringId) -> Result<&str, SaveError> {
        self.strings.try_get(id).ok_or(SaveError::Damaged)
    }
}

/// Bounds the work of saving or restoring, whatever the image and the save hold.
struct Budget(usize);

impl Budget {
    fn spend(&mut self, amount: usize) -> Result<(), SaveError> {
        self.0 = self.0.checked_sub(amount).ok_or(SaveError::TooLarge)?;
        Ok(())
    }
}

impl About {
    /// Whether each takes the other's saves: they have one IFID or, if either has none, one title.
    pub fn is_same_story(&self, other: &About) -> bool {
        match (&self.ifid, &other.ifid) {
            (Some(mine), Some(theirs)) => mine.eq_ignore_ascii_case(theirs),
            _ => self.title == other.title,
        }
    }
}

impl From<Refusal> for SaveError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Foreign => Self::NotASave,
            Refusal::Version(version) => Self::Version(version),
            Refusal::TooLarge => Self::TooLarge,
            Refusal::Damaged => Self::Damaged,
        }
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotASave => write!(f, "it is not a saved game"),
            Self::Version(found) => write!(
                f,
                "the save is in format {found}, and this advc reads format {FORMAT_VERSION}"
            ),
            Self::TooLarge => write!(f, "the save is too large"),
            Self::Damaged => write!(f, "the save is damaged or incomplete"),
            Self::Faulted(fault) => {
                write!(f, "the story went wrong as it took the save up: {fault}")
            }
            Self::OtherStory(title) => write!(f, "the save is from another story, \"{title}\""),
        }
    }
}

impl std::error::Error for SaveError {}
