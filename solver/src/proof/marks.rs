//! Finds what each irreversible law leaves behind once all else is undone, and checks that it gets in the way of
//! no undoing.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::detours::{UNKNOWN, known};
use super::undoing::{Snag, Undoing};
use crate::budget::{Deadline, Halt, Limits};
use crate::laws::{Agent, Fact, Law, Laws, WON};
use crate::model::variables::TIMERS;
use crate::threads::share;

/// How many of a law's changes are tried both in and out of its mark, and how often a mark may be added to.
const MOST_OPTIONAL: usize = 5;
const MOST_WIDENINGS: usize = 3;
/// How many of the laws that a mark spoils are looked for, and for how many marks that is remembered.
const MOST_SPOILT: usize = 50;
const MOST_REMEMBERED: usize = 5000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Mark {
    /// In order.
    pub facts: Vec<Fact>,
    /// The facts that can be true when it is made, with their kin.
    pub setting: FixedBitSet,
}

#[derive(Default)]
pub struct Survey {
    pub marks: Vec<Mark>,
    pub snags: Vec<Snag>,
    /// Every law has a mark.
    pub is_whole: bool,
}

/// How the reversible laws fare after a mark.
#[derive(Clone, Default)]
struct Aftermath {
    /// Those that can no longer be matched, simplest first.
    spoilt: Vec<usize>,
    most_commands: usize,
}

struct Surveyor<'a> {
    undoing: &'a Undoing<'a>,
    /// For each slot, the reversible laws that test it.
    testers: &'a [Vec<usize>],
    deadline: Deadline,
    aftermaths: FxHashMap<Mark, Aftermath>,
}

pub fn survey(undoing: &Undoing, limits: Limits) -> Result<Survey, Halt> {
    let laws = undoing.laws;
    let mut testers = vec![Vec::new(); laws.slots.len()];
    undoing
        .reversible
        .ones()
        .for_each(|at| laws.all[at].tests.iter().for_each(|test| testers[test.slot].push(at)));
    let goes_on = |&at: &usize| !laws.all[at].changes.is_empty() && !laws.ends(&laws.all[at]);
    let lasting: Vec<_> = undoing.reversible.zeroes().filter(goes_on).collect();
    let surveyor = |_| Surveyor {
        undoing,
        testers: &testers,
        deadline: limits.deadline,
        aftermaths: FxHashMap::default(),
    };
    let mut surveyors: Vec<_> = (0..limits.threads).map(surveyor).collect();
    let found = share(&mut surveyors, &lasting, |surveyor, &at| surveyor.mark(at))?;

    // Undoing takes turns, so time must not be able to end the story meanwhile.
    let is_fatal =
        |&at: &usize| laws.ends(&laws.all[at]) && laws.all[at].changes != [laws.slots.ending(WON)];
    let mut survey = Survey { is_whole: !laws.ticks.iter().any(is_fatal), ..Survey::default() };
    let (mut marks, mut harmless) = (FxHashSet::default(), Vec::new());
    for (law, found) in lasting.into_iter().zip(found) {
        match found {
            Ok(mark) => {
                harmless.push(Snag { law, tests: Vec::new() });
                survey
                    .marks
                    .extend((!mark.facts.is_empty() && marks.insert(mark.clone())).then_some(mark));
            }
            Err(snags) => {
                survey.is_whole = false;
                survey.snags.extend(snags);
            }
        }
    }
    survey.snags.extend(
        laws.ticks.iter().copied().filter(is_fatal).map(|law| Snag { law, tests: Vec::new() }),
    );
    survey.snags.extend(harmless);
    Ok(survey)
}

/// Whether a law of time can happen only so often, because the timers never come back to what they were.
fn runs_down(undoing: &Undoing, tick: &Law) -> bool {
    let laws = undoing.laws;
    let timers = laws.slots.find(TIMERS);
    let step =
        |law: &Law| laws.replacements(law).find(|pair| Some(laws.slots.of(pair[0])) == timers);
    let Some([before, after]) = step(tick) else { return false };
    let steps: Vec<_> = laws.ticks.iter().filter_map(|&at| step(&laws.all[at])).collect();
    let (mut pending, mut met) = (vec![after], FxHashSet::default());
    while let Some(fact) = pending.pop() {
        pending.extend(
            steps
                .iter()
                .filter(|it| undoing.kin.are_akin(it[0], fact) && met.insert(it[1]))
                .map(|it| it[1]),
        );
    }
    !met.into_iter().chain([after]).any(|fact| undoing.kin.are_akin(fact, before))
}

impl Surveyor<'_> {
    /// The least mark that will do for a law, or else what stood in the way of the first that was tried.
    fn mark(&mut self, at: usize) -> Result<Result<Mark, Vec<Snag>>, Halt> {
        let (undoing, laws) = (self.undoing, self.undoing.laws);
        let (law, slots) = (&laws.all[at], &laws.slots);
        let Some(possible) = laws.pairs.given(slots, &law.tests) else {
            return Ok(Ok(Mark { facts: Vec::new(), setting: FixedBitSet::new() }));
        };
        let setting = undoing.kin.with_kin(&possible);
        let mut after = known(laws, &possible);
        slots.apply(&law.changes, &mut after);
        let (optional, lasting): (Vec<_>, Vec<_>) =
            laws.replacements(law).partition(|&[old, new]| undoing.kin.are_akin(old, new));
        let mut choices: Vec<usize> = (0..1 << optional.len().min(MOST_OPTIONAL)).collect();
        choices.sort_by_key(|choice| choice.count_ones());
        let is_endless = law.agent == Agent::Time && !runs_down(undoing, law);
        let mut snags = vec![Snag { law: at, tests: Vec::new() }];
        // A mark may put a slot back as it began, so that it need not say what goes with the new value.
        for (choice, goes_home) in
            choices.into_iter().flat_map(|choice| [(choice, false), (choice, true)])
        {
            let value = |slot: usize| {
                let home = laws.beginnings[0][slot];
                if after[slot] == UNKNOWN || (goes_home && undoing.kin.are_akin(home, after[slot]))
                {
                    home
                } else {
                    after[slot]
                }
            };
            let chosen =
                optional.iter().enumerate().filter(|it| choice >> it.0 & 1 == 1).map(|it| it.1);
            let mut marked: Vec<_> =
                lasting.iter().chain(chosen).map(|pair| slots.of(pair[1])).collect();
            for _ in 0..MOST_WIDENINGS {
                self.deadline.check()?;
                marked.sort_unstable();
                let mark = Mark {
                    facts: marked.iter().map(|&slot| value(slot)).collect(),
                    setting: setting.clone(),
                };
                let Some(tidying) = self.tidying(law, &possible, &mark.facts) else { break };
                let Aftermath { spoilt, most_commands } = self.aftermath(&mark)?;
                let Some(&first) = spoilt.first() else {
                    // Turns that go by for ever must not make the undoing any longer.
                    if is_endless && (tidying > 0 || most_commands > 1) {
                        break;
                    }
                    return Ok(Ok(mark));
                };
                if snags.len() == 1 {
                    snags.extend(spoilt.iter().map(|&spoilt| snag(laws, at, &laws.all[spoilt])));
                }
                let more = laws.all[first].changes.iter().map(|&fact| slots.of(fact));
                let more: Vec<_> = more.filter(|slot| !marked.contains(slot)).collect();
                if more.is_empty()
                    || laws
                        .place
                        .is_some_and(|place| more.contains(&place) || marked.contains(&place))
                {
                    break;
                }
                marked.extend(more);
            }
        }
        Ok(Err(snags))
    }

    /// The most commands that it takes to leave nothing of a law but a mark.
    fn tidying(&self, law: &Law, possible: &FixedBitSet, mark: &[Fact]) -> Option<usize> {
        let (laws, mut cases) = (self.undoing.laws, vec![possible.clone()]);
        for slot in mark.iter().map(|&fact| laws.slots.of(fact)) {
            cases =
                cases.iter().flat_map(|case| laws.pairs.cases(&laws.slots, case, slot)).collect();
        }
        cases.into_iter().try_fold(0, |most, case| {
            let bridge = self.undoing.bridge(Some(case), &[&law.changes], &[mark]);
            bridge.failures.is_empty().then_some(bridge.most_commands.max(most))
        })
    }

    fn aftermath(&mut self, mark: &Mark) -> Result<Aftermath, Halt> {
        if let Some(known) = self.aftermaths.get(mark) {
            return Ok(known.clone());
        }
        let (laws, slots) = (self.undoing.laws, &self.undoing.laws.slots);
        let could_hold = |&at: &usize| {
            laws.all[at]
                .tests
                .iter()
                .all(|test| test.facts.iter().any(|&it| mark.setting.contains(it)))
        };
        let mut affected: Vec<_> = mark
            .facts
            .iter()
            .flat_map(|&fact| &self.testers[slots.of(fact)])
            .copied()
            .filter(could_hold)
            .collect();
        affected.sort_unstable_by_key(|&at| (laws.all[at].changes.len(), at));
        affected.dedup();
        let mut aftermath = Aftermath::default();
        for at in affected {
            self.deadline.check()?;
            let law = &laws.all[at];
            let is_marked =
                |fact: &Fact| mark.facts.iter().any(|&it| slots.of(it) == slots.of(*fact));
            let still_holds = |fact: &Fact| {
                law.tests.iter().all(|test| test.slot != slots.of(*fact) || test.allows(*fact))
            };
            if law.changes.iter().all(is_marked)
                || (!law.changes.iter().any(is_marked) && mark.facts.iter().all(still_holds))
            {
                continue;
            }
            let possible = laws.pairs.assume(slots, mark.setting.clone(), &law.tests);
            let bridge =
                self.undoing.bridge(possible, &[&mark.facts], &[&law.changes, &mark.facts]);
            aftermath.most_commands = aftermath.most_commands.max(bridge.most_commands);
            aftermath.spoilt.extend(bridge.failures.first().map(|_| at));
            if aftermath.spoilt.len() == MOST_SPOILT {
                break;
            }
        }
        if self.aftermaths.len() == MOST_REMEMBERED {
            self.aftermaths.clear();
        }
        Ok(self.aftermaths.entry(mark.clone()).or_insert(aftermath).clone())
    }
}

/// The case of a law in which another still has its changes to make, wherever the player is.
fn snag(laws: &Laws, law: usize, spoilt: &Law) -> Snag {
    let is_changed = |slot| {
        Some(slot) != laws.place && spoilt.changes.iter().any(|&fact| laws.slots.of(fact) == slot)
    };
    Snag { law, tests: spoilt.tests.iter().filter(|test| is_changed(test.slot)).cloned().collect() }
}
