//! The library's functions that say what cannot matter. `debug/solver/sieves.adv` supplies them.

use advc_vm::image::{FunctionId, Value};
use advc_vm::{LoadError, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::access::Class;
use crate::code::{Callee, Code};

/// The most arguments of a seeker that its partner may take.
pub const SEEKER_ARGUMENTS: usize = 3;
pub type SeekerArguments = [Value; SEEKER_ARGUMENTS];

pub struct Sieves {
    pub can_mention: FunctionId,
    pub verbs_answered: FunctionId,
    pub watchers: FunctionId,
    pub verbs_watched: FunctionId,
    pub places_heeding: FunctionId,
    pub acts_unaided: FunctionId,
    pub sift_move: FunctionId,
    pub sift_watchers: FunctionId,
    pub sift_steps: FunctionId,
    /// The function that moves a thing, and then the events that are told where it came from.
    pub moving: Vec<Callee>,
    pub verbs_ever_watched: FunctionId,
    /// The global that `sift_move` sets.
    pub may_matter: u32,
    pub remembers_things: FunctionId,
    pub likely_holders: FunctionId,
    pub imagine_move: FunctionId,
    pub imagine_change: FunctionId,
    pub seen: u32,
    /// How a thing stands to its holder.
    pub bearing: Option<Class>,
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
        let sieve = |name| program.function(name, &[Shape::Record, Shape::Text], Some(Bool));
        Ok(Sieves {
            sift_watchers: sieve("siftWatchers")?,
            can_mention: program.function("canMention", &[Entity, Entity], Some(Bool))?,
            verbs_answered: program.function("verbsAnswered", &[Entity], entities)?,
            verbs_watched: program.function("verbsWatched", &[Entity], entities)?,
            watchers: program.function("watchersOf", &[Entity], entities)?,
            places_heeding: program.function("placesHeeding", &[Entity], entities)?,
            sift_steps: sieve("siftSteps")?,
            moving: code
                .span(program.function("moving", &[Entity, Entity], None)?)
                .filter_map(|at| code.callee(at))
                .collect(),
            acts_unaided: program.function("actsUnaided", &[Entity], Some(Bool))?,
            may_matter: program.global("mayMatter", Bool)?,
            sift_move: sieve("siftMove")?,
            verbs_ever_watched: program.function("verbsEverWatched", &[], entities)?,
            remembers_things: program.function("remembersThings", &[Entity], Some(Bool))?,
            likely_holders: program.function("likelyHolders", &[Entity], entities)?,
            imagine_move: program.function("imagineMove", &[Entity, Entity], None)?,
            imagine_change: program.function("imagineChange", &[Entity, Shape::Int], None)?,
            seen: program.flag("seen")?,
            bearing: code
                .classes_read(program.function("bearing", &[Entity], Some(Shape::Enum))?)
                .next(),
            seekers: seekers.collect(),
            listers: listers.filter_map(|at| code.callee(at)).collect(),
        })
    }

    /// Those that depend on the state, and so are run under a lens.
    pub fn questions(&self) -> impl Iterator<Item = FunctionId> {
        [
            self.can_mention,
            self.watchers,
            self.verbs_watched,
            self.sift_move,
            self.sift_watchers,
            self.sift_steps,
        ]
        .into_iter()
        .chain(self.seekers.values().copied())
    }
}
