//! Follows a known win from every tidy state at once.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::detours::{Detour, Detours, known};
use super::kinship::link;
use super::marks::Mark;
use super::undoing::Undoing;
use crate::budget::{Deadline, Halt};
use crate::laws::{Fact, Facts, Laws, Slot, WON};
use crate::model::variables::TIMERS;

const MOST_ROWS: usize = 50_000;

/// The ways that some slots can be. A set of states is any choice of one row from each of its tables.
#[derive(Clone)]
struct Table {
    slots: Vec<Slot>,
    rows: Vec<Vec<Fact>>,
}

impl Table {
    fn new(slots: Vec<Slot>, mut rows: Vec<Vec<Fact>>) -> Table {
        rows.sort_unstable();
        rows.dedup();
        Table { slots, rows }
    }

    fn times(&self, other: &Table) -> Option<Table> {
        let rows = self
            .rows
            .iter()
            .flat_map(|row| other.rows.iter().map(move |theirs| [&row[..], theirs].concat()));
        (self.rows.len() * other.rows.len() <= MOST_ROWS).then(|| Table {
            slots: [&self.slots[..], &other.slots].concat(),
            rows: rows.collect(),
        })
    }

    fn part(&self, is_wanted: impl Fn(Slot) -> bool) -> Table {
        let pick = |row: &[usize]| {
            row.iter().zip(&self.slots).filter(|it| is_wanted(*it.1)).map(|it| *it.0).collect()
        };
        Table::new(pick(&self.slots), self.rows.iter().map(|row| pick(row)).collect())
    }

    /// Splits off each slot, and each family of slots, that has no bearing on the rest.
    fn factors(mut self, families: &[usize]) -> Vec<Table> {
        let mut factors = Vec::new();
        for by_family in [false, true] {
            for slot in self.slots.clone() {
                let is_own =
                    |other| other == slot || (by_family && families[other] == families[slot]);
                let [own, rest] =
                    [true, false].map(|side| self.part(|other| is_own(other) == side));
                if !own.slots.is_empty() && own.rows.len() * rest.rows.len() == self.rows.len() {
                    factors.push(own);
                    self = rest;
                }
            }
        }
        factors.extend((!self.slots.is_empty()).then_some(self));
        factors
    }
}

/// The beginnings, with any marks that could be made on a family of slots.
fn tidy_table(laws: &Laws, marks: &[Mark], slots: Vec<Slot>) -> Option<Table> {
    let place = |fact: Fact| slots.iter().position(|&slot| slot == laws.slots.of(fact));
    let marks: Vec<_> = marks.iter().filter(|mark| place(mark.facts[0]).is_some()).collect();
    let mut pending: Vec<Vec<_>> = laws
        .beginnings
        .iter()
        .map(|state| slots.iter().map(|&slot| state[slot]).collect())
        .collect();
    let mut rows = FxHashSet::from_iter(pending.clone());
    while let Some(row) = pending.pop() {
        for mark in marks.iter().filter(|mark| row.iter().all(|&fact| mark.setting.contains(fact)))
        {
            let mut next = row.clone();
            mark.facts.iter().try_for_each(|&fact| place(fact).map(|place| next[place] = fact))?;
            pending.extend(rows.insert(next.clone()).then_some(next));
        }
        (rows.len() <= MOST_ROWS).then_some(())?;
    }
    // A row that no real game has may still lead to one that it does, so none is left out before this.
    Some(Table::new(slots.clone(), rows.into_iter().filter(|row| laws.pairs.allow(row)).collect()))
}

struct Follower<'a> {
    laws: &'a Laws,
    detours: Detours<'a>,
    /// For each slot, the least that marks are made on together with it.
    families: Vec<usize>,
    tables: Vec<Table>,
    deadline: Deadline,
}

pub fn all_win(
    undoing: &Undoing,
    marks: &[Mark],
    guide: &[Facts],
    deadline: Deadline,
) -> Result<bool, Halt> {
    let (laws, slots) = (undoing.laws, &undoing.laws.slots);
    let together = marks
        .iter()
        .flat_map(|mark| mark.facts.windows(2))
        .map(|pair| [slots.of(pair[0]), slots.of(pair[1])]);
    let families = link(slots.len(), together);
    let family = |head| (0..slots.len()).filter(|&slot| families[slot] == head).collect();
    let tables = (0..slots.len())
        .filter(|&slot| families[slot] == slot)
        .map(|head| tidy_table(laws, marks, family(head)));
    let Some(tables) = tables.collect::<Option<Vec<Table>>>() else { return Ok(false) };
    if laws.ticks.iter().any(|&at| laws.all[at].turns.is_none()) {
        return Ok(false);
    }
    let detours =
        Detours::new(laws, (0..laws.all.len()).filter(|&at| laws.all[at].is_sure()), true);
    let mut follower = Follower { laws, detours, families, tables, deadline };
    for pair in guide.windows(2) {
        let mut goal: Vec<_> =
            pair[1].iter().copied().filter(|&fact| pair[0][slots.of(fact)] != fact).collect();
        // What the player has noticed is only an aid, and timers matter only when the guide is waiting for one.
        goal.retain(|&fact| !laws.noticed.contains(&slots.of(fact)));
        if goal.len() > 1 {
            goal.retain(|&fact| Some(slots.of(fact)) != slots.find(TIMERS));
        }
        goal.sort_by_key(|&fact| Some(slots.of(fact)) != laws.place);
        if !follower.advance(&goal)? {
            return Ok(false);
        }
    }
    let won = follower.advance(&[slots.ending(WON)])? && follower.has_won();
    Ok(won)
}

impl Follower<'_> {
    fn has_won(&self) -> bool {
        self.tables.iter().any(|table| table.rows.is_empty())
    }

    /// Takes every state as near to a goal as it will go, and drops those that win. It fails if there are too many.
    fn advance(&mut self, goal: &[Fact]) -> Result<bool, Halt> {
        let slots = &self.laws.slots;
        let mut active = Table { slots: Vec::new(), rows: vec![Vec::new()] };
        let mut needed: Vec<_> = goal.iter().map(|&fact| slots.of(fact)).collect();
        while !self.has_won() {
            for table in self
                .tables
                .extract_if(.., |table| table.slots.iter().any(|slot| needed.contains(slot)))
            {
                let Some(product) = active.times(&table) else { return Ok(false) };
                active = product;
            }
            match self.advance_rows(&active, goal)? {
                Ok(rows) if rows.is_empty() => {
                    self.tables.push(Table { slots: active.slots.clone(), rows })
                }
                Ok(rows) => {
                    self.tables.extend(Table::new(active.slots, rows).factors(&self.families));
                    break;
                }
                Err(more) => needed = more,
            }
        }
        Ok(true)
    }

    /// Gives the rows that some lead to, or else slots of other tables that this depends on or changes.
    fn advance_rows(
        &self,
        active: &Table,
        goal: &[Fact],
    ) -> Result<Result<Vec<Vec<Fact>>, Vec<Slot>>, Halt> {
        let (laws, slots) = (self.laws, &self.laws.slots);
        let mut others = FixedBitSet::with_capacity(slots.facts());
        others.extend(self.tables.iter().flat_map(|table| table.rows.iter().flatten().copied()));
        let mut rows = Vec::new();
        for row in &active.rows {
            self.deadline.check()?;
            let mut possible = others.clone();
            possible.extend(row.iter().copied());
            let Some(possible) = laws.pairs.tighten(slots, possible) else { continue };
            let start = known(laws, &possible);
            let end = match self.approach(&start, &possible, goal) {
                Ok(end) if end[slots.len() - 1] == slots.ending(WON) => continue,
                Ok(end) => end,
                Err(slot) => return Ok(Err(vec![slot])),
            };
            let strays: Vec<_> = (0..slots.len())
                .filter(|slot| start[*slot] != end[*slot] && !active.slots.contains(slot))
                .collect();
            if !strays.is_empty() {
                return Ok(Err(strays));
            }
            rows.push(active.slots.iter().map(|&slot| end[slot]).collect());
        }
        Ok(Ok(rows))
    }

    /// Reaches a goal, or else as many of its facts as it can in turn: the rest may have been overtaken already.
    fn approach(
        &self,
        start: &Facts,
        possible: &FixedBitSet,
        goal: &[Fact],
    ) -> Result<Facts, Slot> {
        let reach = |goal: &[Fact]| match self.detours.find(start, possible, goal) {
            Detour::Found { state, .. } => Ok(Some(state)),
            Detour::Depends(test) => Err(test.slot),
            Detour::Lacking => Ok(None),
        };
        if let Some(end) = reach(goal)? {
            return Ok(end);
        }
        let (mut kept, mut best) = (Vec::new(), start.clone());
        for &fact in goal.iter().take_while(|_| goal.len() > 1) {
            kept.push(fact);
            match reach(&kept)? {
                Some(end) => best = end,
                None => _ = kept.pop(),
            }
        }
        Ok(best)
    }
}
