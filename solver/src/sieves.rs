//! The library's functions that say what cannot matter. `solver/sieves.adv` supplies them.

use advc_vm::image::{FunctionId, Value};
use advc_vm::{LoadError, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Callee, Code};

/// The most arguments of a seeker that its partner may take.
pub const SEEKER_ARGUMENTS: usize = 3;
pub type SeekerArguments = [Value; SEEKER_ARGUMENTS];

pub struct Sieves {
    pub can_mention: FunctionId,
    pub verbs_answered: FunctionId,
    pub verbs_watched: FunctionId,
    pub acts_unaided: FunctionId,
    pub sift_move: FunctionId,
    pub verbs_ever_watched: FunctionId,
    /// The global that `sift_move` sets.
    pub may_matter: u32,
    pub remembers_things: FunctionId,
    pub likely_holders: FunctionId,
    pub imagine: FunctionId,
    pub seen: u32,
    /// Each function that looks through contents only for certain things, with the partner that says which.
    pub seekers: FxHashMap<Callee, FunctionId>,
    pub listers: FxHashSet<Callee>,
}

impl Sieves {
    pub fn find(code: &Code) -> Result<Sieves, LoadError> {
        use Shape::{Bool, Entity, List};
        let (program, functions) = (&code.program, &code.image().functions);
        let entities = Some(List(&Entity));
        let name = |function: usize| program.string(functions[function].name);
        let library = || {
            (0..functions.len()).filter(|&it| !code.is_authored(code.span(it as FunctionId).start))
        };
        let seekers = library().filter_map(|partner| {
            let sought = name(partner).strip_suffix("Seeks")?;
            let seeker = library().find(|&it| name(it) == sought)?;
            let most = usize::from(functions[seeker].parameters).min(SEEKER_ARGUMENTS) + 1;
            (usize::from(functions[partner].parameters) <= most)
                .then_some((seeker, partner as FunctionId))
        });
        let listers = code.span(program.function("listers", &[], Some(List(&List(&Entity))))?);
        Ok(Sieves {
            can_mention: program.function("canMention", &[Entity, Entity], Some(Bool))?,
            verbs_answered: program.function("verbsAnswered", &[Entity], entities)?,
            verbs_watched: program.function("verbsWatched", &[Entity], entities)?,
            acts_unaided: program.function("actsUnaided", &[Entity], Some(Bool))?,
            may_matter: program.global("mayMatter", Bool)?,
            sift_move: program.function("siftMove", &[Shape::Record, Shape::Text], Some(Bool))?,
            verbs_ever_watched: program.function("verbsEverWatched", &[], entities)?,
            remembers_things: program.function("remembersThings", &[Entity], Some(Bool))?,
            likely_holders: program.function("likelyHolders", &[Entity], entities)?,
            imagine: program.function("imagine", &[Entity, Entity], None)?,
            seen: program.flag("seen")?,
            seekers: seekers.collect(),
            listers: listers.filter_map(|at| code.callee(at)).collect(),
        })
    }

    /// Those that depend on the state, and so are run under a lens.
    pub fn questions(&self) -> impl Iterator<Item = FunctionId> {
        [self.can_mention, self.verbs_watched, self.sift_move]
            .into_iter()
            .chain(self.seekers.values().copied())
    }
}
