//! Proves from a story's laws that it has no dead end, without visiting its states.
//!
//! 1. Most laws can be undone on the spot, as walking and dropping can. These are *reversible*.
//! 2. Each other law leaves a *mark*, and whatever could be undone before it still can be afterwards.
//! 3. So from any state, undoing leads to a *tidy* one: the beginning, with some marks on it.
//! 4. Following one known win, and leaving out what is done already, wins from every tidy state.

mod detours;
mod kinship;
mod marks;
mod tidy;
mod undoing;

pub use self::kinship::Kinship;
pub use self::undoing::{Snag, Undoing};
use crate::budget::{Halt, Limits};
use crate::laws::{Agent, Fact, Facts, Laws};

pub struct Attempt<'a> {
    pub is_proved: bool,
    pub undoing: Undoing<'a>,
    /// Where a dead end would be, most likely first.
    pub snags: Vec<Snag>,
}

/// The laws that plainly cannot be undone, simplest first. It is much quicker than a proof.
pub fn suspects(laws: &Laws) -> (Kinship, Vec<Snag>) {
    let kin = Kinship::by(laws, &kinship::candidates(laws));
    let lasts = |[old, new]: [Fact; 2]| {
        !kin.are_akin(old, new) && !laws.noticed.contains(&laws.slots.of(new))
    };
    let is_suspect = |&at: &usize| match &laws.all[at] {
        law if laws.ends(law) => law.agent == Agent::Time,
        law => laws.replacements(law).any(lasts),
    };
    let mut suspects: Vec<_> = (0..laws.all.len()).filter(is_suspect).collect();
    suspects.sort_by_key(|&at| (laws.all[at].changes.len(), laws.all[at].tests.len()));
    let snags = suspects.into_iter().map(|law| Snag { law, tests: Vec::new() });
    (kin, snags.collect())
}

/// `guide` has the states of a won game, up to the last command.
pub fn attempt<'a>(laws: &'a Laws, guide: &[Facts], limits: Limits) -> Result<Attempt<'a>, Halt> {
    let (undoing, stuck) = Undoing::find(laws, limits)?;
    let marks::Survey { marks, mut snags, is_whole } = marks::survey(&undoing, limits)?;
    snags.extend(stuck);
    let is_proved =
        is_whole && laws.is_complete && tidy::all_win(&undoing, &marks, guide, limits.deadline)?;
    Ok(Attempt { is_proved, undoing, snags })
}
