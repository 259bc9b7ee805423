//! Which commands could do more than let a turn pass, as far as that never changes.

use std::ops::Range;

use advc_vm::Machine;
use advc_vm::image::{FunctionId, NONE, Value};
use fixedbitset::FixedBitSet;

use crate::moves::{Deed, Form};
use crate::sieves::Sieves;
use crate::story::consult;

/// Each set is of forms.
pub struct Repertoire {
    /// They can act with no handler's help.
    unaided: FixedBitSet,
    /// Some place or person could answer them, whatever they name.
    watched: FixedBitSet,
    /// For each thing, those that it could answer.
    answered: Vec<FixedBitSet>,
    /// They mark their target and item as seen.
    pub remembering: FixedBitSet,
}

impl Repertoire {
    pub fn new(
        machine: &mut Machine,
        sieves: &Sieves,
        forms: &[Form],
        things: Range<Value>,
    ) -> Repertoire {
        let those = |test: &mut dyn FnMut(&Form) -> bool| {
            (0..forms.len())
                .filter(|&at| forms[at].verb != NONE && test(&forms[at]))
                .collect::<FixedBitSet>()
        };
        let mut passing = |test| those(&mut |form| consult(machine, test, &[form.verb]) != Some(0));
        let (mut unaided, remembering) =
            (passing(sieves.acts_unaided), passing(sieves.remembers_things));
        unaided.union_with(&those(&mut |form| form.is_command));
        let mut listed = |function: FunctionId, arguments: &[Value]| {
            let verbs = consult(machine, function, arguments).map(|list| machine.items(list));
            those(&mut |form| verbs.is_none_or(|verbs| verbs.contains(&form.verb)))
        };
        let watched = listed(sieves.verbs_ever_watched, &[]);
        Repertoire {
            unaided,
            watched,
            answered: things.map(|thing| listed(sieves.verbs_answered, &[thing])).collect(),
            remembering,
        }
    }

    /// Whether a deed's own verb or things could make anything of it. Any order could, by an implicit action.
    pub fn could_act(&self, deed: Deed, player: Value) -> bool {
        let form = deed.form as usize;
        deed.actor != player
            || self.unaided.contains(form)
            || deed.things.iter().any(|&it| it != NONE && self.answered[it as usize].contains(form))
    }

    pub fn has_answers(&self, thing: Value) -> bool {
        !self.answered[thing as usize].is_clear()
    }

    /// Whether anything could. If not, any idle command that names nothing does as well.
    pub fn could_matter(&self, deed: Deed, player: Value) -> bool {
        deed.things == [NONE; 3]
            || self.watched.contains(deed.form as usize)
            || self.could_act(deed, player)
    }
}
