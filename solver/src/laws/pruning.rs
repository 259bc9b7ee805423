//! Leaves out the variables that cannot affect an ending, and the drafts that say nothing new about the rest.

use advc_vm::image::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cases::Guard;
use super::domains::Domains;
use super::drafts::{Draft, Outcome};
use super::{Agent, ENDING};
use crate::model::variables::Var;

/// Gives the variables that matter, and the drafts with their writes to only those.
pub fn prune(mut drafts: Vec<Draft>, domains: &Domains) -> (Vec<Var>, Vec<Draft>) {
    for (guard, Outcome { writes, .. }) in &mut drafts {
        guard.retain(|(var, values)| values != domains.of(*var));
        if writes.last().is_some_and(|write| write.0 == ENDING) {
            writes.drain(..writes.len() - 1);
            continue;
        }
        writes.retain(|&(var, value)| {
            guard.iter().find(|it| it.0 == var).map_or(domains.of(var), |it| &it.1) != [value]
        });
    }
    // The most general go first, and of those the player's own and the shortest to type.
    drafts.sort_by_key(|(guard, outcome)| (outcome.turns.is_none(), guard.len()));
    let mut vars = FxHashSet::from_iter([ENDING]);
    loop {
        let (kept, before) = (distinct(&drafts, &vars), vars.len());
        let is_wait = |draft: &&Draft| draft.1.writes.is_empty();
        vars.extend(kept.iter().filter(|it| !is_wait(it)).flat_map(|it| &it.0).map(|test| test.0));
        if vars.len() == before {
            let is_known = |draft: &Draft| draft.0.iter().all(|test| vars.contains(&test.0));
            let kept = kept.into_iter().filter(is_known).collect();
            let mut vars: Vec<_> = vars.into_iter().collect();
            vars.sort_unstable();
            return (vars, kept);
        }
    }
}

fn distinct(drafts: &[Draft], vars: &FxHashSet<Var>) -> Vec<Draft> {
    type Likeness = (Vec<(Var, Value)>, bool, Option<Value>);
    let (mut groups, mut kept) = (FxHashMap::<Likeness, Vec<&Guard>>::default(), Vec::new());
    for (guard, outcome) in drafts {
        let writes: Vec<_> =
            outcome.writes.iter().copied().filter(|it| vars.contains(&it.0)).collect();
        let is_wait = outcome.writes.is_empty()
            && outcome.turns == Some(1)
            && matches!(outcome.agent, Agent::Player(_));
        if writes.is_empty() && !is_wait {
            continue;
        }
        let group = groups
            .entry((writes.clone(), outcome.agent == Agent::Time, outcome.turns))
            .or_default();
        if !group.iter().any(|known| follows(known, guard)) {
            group.push(guard);
            kept.push((guard.clone(), Outcome { writes, ..outcome.clone() }));
        }
    }
    kept
}

/// Whether one guard holds whenever another does.
fn follows(wide: &Guard, narrow: &Guard) -> bool {
    wide.iter().all(|(var, allowed)| {
        let own = narrow.iter().find(|it| it.0 == *var);
        own.is_some_and(|it| it.1.iter().all(|value| allowed.binary_search(value).is_ok()))
    })
}
