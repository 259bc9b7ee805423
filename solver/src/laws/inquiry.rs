//! Drafts laws round after round, until no draft gives a variable a value that it has not been tried with.

use advc_vm::image::{NONE, Value};
use fixedbitset::FixedBitSet;

use super::ENDING;
use super::cases::Cases;
use super::domains::Domains;
use super::drafts::{self, Commands, Draft, Hearing, Naming};
use crate::budget::{Halt, Limits, Progress};
use crate::code::access::Class;
use crate::model::focus::Lens;
use crate::model::variables::Variables;
use crate::threads::share;

/// What a draft costs, roughly.
const DRAFT_BYTES: usize = 700;

/// The answer about a person and a thing, which stands until something that it depends on gains a value.
#[derive(Default)]
struct Entry<T> {
    /// The person's place among the people.
    person: usize,
    thing: Value,
    found: T,
    /// The variables that it depends on, and the round that it was worked out in.
    basis: Option<(FixedBitSet, u32)>,
}

fn entries<T: Default>(
    people: usize,
    things: impl Iterator<Item = Value> + Clone,
) -> Vec<Entry<T>> {
    let all = |person| things.clone().map(move |thing| Entry { person, thing, ..Entry::default() });
    (0..people).flat_map(all).collect()
}

struct Round<'a> {
    domains: &'a Domains<'a>,
    workers: Vec<Cases<'a>>,
    progress: &'a Progress,
}

impl Round<'_> {
    /// Works out the stale entries that are wanted, and gives the people whose entries changed.
    fn refresh<T: PartialEq + Send + Sync>(
        &mut self,
        entries: &mut [Entry<T>],
        is_wanted: impl Fn(Value) -> bool,
        work: impl Fn(&mut Cases, usize, Value) -> Result<T, Halt> + Sync,
    ) -> Result<Vec<usize>, Halt> {
        let is_stale = |entry: &Entry<T>| {
            entry.basis.as_ref().is_none_or(|(vars, round)| self.domains.have_grown(vars, *round))
        };
        let stale: Vec<_> = (0..entries.len())
            .filter(|&at| is_wanted(entries[at].thing) && is_stale(&entries[at]))
            .collect();
        let done = share(&mut self.workers, &stale, |cases, &at| {
            cases.met.clear();
            let found = work(cases, entries[at].person, entries[at].thing)?;
            self.progress.count(cases.take_count());
            Ok((found, cases.met.clone()))
        });
        // Until all that is read is followed, a run may go anywhere, and nothing that went wrong counts.
        let needs: Vec<_> =
            self.workers.iter_mut().flat_map(|it| it.model.runner.tracer.needs.drain(..)).collect();
        if !needs.is_empty() {
            return Err(Halt::Needs(needs));
        }
        let mut changed = Vec::new();
        for (at, (found, met)) in stale.into_iter().zip(done?) {
            changed.extend((entries[at].found != found).then_some(entries[at].person));
            (entries[at].found, entries[at].basis) = (found, Some((met, self.domains.round)));
        }
        changed.dedup();
        Ok(changed)
    }
}

fn forget<T>(entries: &mut [Entry<T>], people: &[usize]) {
    entries
        .iter_mut()
        .filter(|entry| people.contains(&entry.person))
        .for_each(|entry| entry.basis = None);
}

/// Gives a draft for all that any command can do, in any state whose values are in the domains as it leaves them.
pub fn inquire<'a>(
    lens: &'a Lens<'a>,
    domains: &mut Domains<'a>,
    limits: Limits,
    progress: &Progress,
) -> Result<Vec<Draft>, Halt> {
    let story = lens.story;
    let people: Vec<_> =
        story.things.clone().filter(|&thing| story.people[thing as usize]).collect();
    let mut background = entries::<Vec<Draft>>(1, [NONE].into_iter());
    let mut hearings = entries::<Hearing>(people.len(), [NONE].into_iter());
    let mut namings = entries::<Naming>(people.len(), story.things.clone());
    let mut deeds =
        entries::<Vec<Draft>>(people.len(), [NONE].into_iter().chain(story.things.clone()));
    // Cheap commands go first, so that the dear ones are seldom tried twice: those that name nothing, then fixtures.
    let mut tier = 0;
    while tier < 3 {
        let &[player] = domains.of(lens.variables.span(Class::Global(story.player)).start) else {
            return Err(Halt::baffled());
        };
        let workers =
            (0..limits.threads).map(|_| Cases::new(lens, domains, limits.deadline)).collect();
        let mut round = Round { domains, workers, progress };
        let tier_of = |thing| {
            if thing == NONE {
                0
            } else {
                1 + usize::from(domains.of(Variables::holder(thing)).contains(&player))
            }
        };
        round.refresh(&mut background, |_| true, |cases, _, _| drafts::background(cases))?;
        let changed = round.refresh(
            &mut hearings,
            |_| true,
            |cases, person, _| drafts::hearing(cases, people[person]),
        )?;
        forget(&mut namings, &changed);
        forget(&mut deeds, &changed);
        let changed = round.refresh(
            &mut namings,
            |_| tier > 0,
            |cases, person, thing| {
                drafts::naming(cases, &hearings[person].found, people[person], thing)
            },
        )?;
        forget(&mut deeds, &changed);
        let commands = namings.chunks(story.things.len()).zip(&hearings).zip(&people).map(
            |((namings, hearing), &actor)| Commands {
                actor,
                hearing: &hearing.found,
                namings: namings.iter().map(|it| &it.found).collect(),
            },
        );
        let commands: Vec<_> = commands.collect();
        round.refresh(
            &mut deeds,
            |thing| tier_of(thing) <= tier,
            |cases, person, thing| commands[person].draft(cases, thing),
        )?;

        let all = || background.iter().chain(&deeds).flat_map(|entry| &entry.found);
        if all().count() * DRAFT_BYTES > limits.bytes {
            return Err(Halt::baffled());
        }
        for (_, outcome) in
            all().filter(|it| it.1.writes.last().is_none_or(|write| write.0 != ENDING))
        {
            outcome.writes.iter().try_for_each(|&(var, value)| domains.add(var, value))?;
        }
        tier = if domains.end_round() { 0 } else { tier + 1 };
    }
    Ok(background.into_iter().chain(deeds).flat_map(|entry| entry.found).collect())
}
