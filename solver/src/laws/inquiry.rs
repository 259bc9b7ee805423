//! Drafts laws round after round, until no draft gives a variable a value that it has not been tried with.

use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use advc_vm::image::{NONE, Value};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::ENDING;
use super::cases::Cases;
use super::commands::{Commands, Promise};
use super::domains::Domains;
use super::drafts::{self, Draft, Hearing, Naming};
use super::weight::Weight;
use crate::budget::{Halt, Limits, Progress};
use crate::code::access::Class;
use crate::model::focus::Lens;
use crate::model::variables::Variables;
use crate::moves::Deed;
use crate::threads::share;

/// How many times the work is widened before it takes in every command.
const TIERS: usize = 3;

/// What an entry costs in its table, and how many copies of a draft there may be while it is made into laws.
const ENTRY_BYTES: usize = 300;
const COPIES: usize = 3;

/// An answer, which stands until its setting changes or something that it depends on gains a value.
struct Entry<T> {
    found: T,
    setting: u64,
    basis: FixedBitSet,
    round: u32,
    bytes: usize,
}

type Entries<Key, T> = FxHashMap<Key, Entry<T>>;

struct Round<'a> {
    domains: &'a Domains<'a>,
    workers: Vec<Cases<'a>>,
    progress: &'a Progress,
    limits: Limits,
    /// What all the entries take up.
    bytes: &'a AtomicUsize,
}

impl Round<'_> {
    /// Works out the entries that are missing or stale, of those that are wanted in some settings.
    fn refresh<Key: Copy + Eq + Hash + Send + Sync, T: Weight + Send + Sync>(
        &mut self,
        entries: &mut Entries<Key, T>,
        wanted: impl IntoIterator<Item = (Key, u64)>,
        work: impl Fn(&mut Cases, Key) -> Result<T, Halt> + Sync,
    ) -> Result<(), Halt> {
        let Round { domains, progress, limits, bytes: total, .. } = *self;
        let is_stale = |(key, setting): &(Key, u64)| {
            entries
                .get(key)
                .is_none_or(|it| it.setting != *setting || domains.have_grown(&it.basis, it.round))
        };
        let stale: Vec<_> = wanted.into_iter().filter(is_stale).collect();
        let done = share(&mut self.workers, &stale, |cases, &(key, setting)| {
            cases.met.clear();
            let found = work(cases, key)?;
            progress.count(cases.take_count());
            let bytes = found.bytes() + size_of_val(cases.met.as_slice()) + ENTRY_BYTES;
            total.fetch_sub(entries.get(&key).map_or(0, |old| old.bytes), Relaxed);
            limits.check_memory(COPIES * total.fetch_add(bytes, Relaxed))?;
            Ok((
                key,
                Entry { found, setting, basis: cases.met.clone(), round: domains.round, bytes },
            ))
        });
        // Until all that is read is followed, a run may go anywhere, and nothing that went wrong counts.
        let needs: Vec<_> =
            self.workers.iter_mut().flat_map(|it| it.model.runner.tracer.needs.drain(..)).collect();
        if !needs.is_empty() {
            return Err(Halt::Needs(needs));
        }
        entries.extend(done?);
        Ok(())
    }
}

/// What is known so far. People go by their places in a list.
#[derive(Default)]
struct Findings {
    background: Entries<(), Vec<Draft>>,
    hearings: Entries<usize, Hearing>,
    namings: Entries<(usize, Value), Naming>,
    /// By the person, the first thing named, and whether there are more.
    lists: Entries<(usize, Value, bool), Vec<(Deed, Promise)>>,
    deeds: Entries<(usize, Deed, Promise), Vec<Draft>>,
    /// The deeds of the last round, in order.
    listed: Vec<(usize, Deed, Promise)>,
}

impl Findings {
    /// New values mostly come of fixtures that answer for themselves, so those go first, and the rest is seldom
    /// tried twice: the commands that name at most one thing, and then the others.
    fn update(&mut self, round: &mut Round, lens: &Lens, tier: usize) -> Result<(), Halt> {
        let (story, domains) = (lens.story, round.domains);
        let &[player] = domains.of(lens.variables.span(Class::Global(story.player)).start) else {
            return Err(Halt::baffled());
        };
        let people: Vec<_> =
            story.things.clone().filter(|&thing| story.people[thing as usize]).collect();
        let everyone = || 0..people.len();
        round.refresh(&mut self.background, [((), 0)], |cases, ()| drafts::background(cases))?;
        round.refresh(
            &mut self.hearings,
            everyone().map(|person| (person, 0)),
            |cases, person| drafts::hearing(cases, people[person]),
        )?;
        let hearing = |person: usize| &self.hearings[&person].found;
        let names = everyone().flat_map(|person| {
            let setting = hearing(person).setting();
            story.things.clone().map(move |thing| ((person, thing), setting))
        });
        round.refresh(&mut self.namings, names, |cases, (person, thing)| {
            drafts::naming(cases, hearing(person), people[person], thing)
        })?;
        let commands = everyone().map(|person| {
            let namings = story.things.clone().map(|thing| &self.namings[&(person, thing)].found);
            Commands::new(story, people[person], hearing(person), namings)
        });
        let commands: Vec<_> = commands.collect();

        let is_fixture =
            |thing| thing != player && !domains.of(Variables::holder(thing)).contains(&player);
        let tier_of = |&(thing, has_more): &(Value, bool)| match thing {
            NONE => 1,
            _ if is_fixture(thing) && story.repertoire.has_answers(thing) => 0,
            _ if is_fixture(thing) && story.people[thing as usize] => 0,
            _ if !has_more => 1,
            _ => 2,
        };
        let heads = story.things.clone().flat_map(|thing| [(thing, false), (thing, true)]);
        let heads: Vec<_> =
            [(NONE, false)].into_iter().chain(heads).filter(|it| tier_of(it) <= tier).collect();
        let lists = everyone().flat_map(|person| {
            let setting = commands[person].list_setting();
            heads.iter().map(move |&(thing, has_more)| ((person, thing, has_more), setting))
        });
        let lists: Vec<_> = lists.collect();
        round.refresh(&mut self.lists, lists.clone(), |cases, (person, thing, has_more)| {
            commands[person].list(cases, thing, has_more)
        })?;
        let listed = lists
            .iter()
            .flat_map(|(key, _)| self.lists[key].found.iter().map(|it| (key.0, it.0, it.1)));
        self.listed = listed.collect();
        // Of commands that do the same, the first is kept, so the plainest go first.
        self.listed.sort_by_key(|(_, deed, _)| {
            (deed.actor != player, story.forms[deed.form as usize].arity())
        });
        let deeds = self.listed.iter().map(|&key| (key, commands[key.0].setting(key.1, key.2)));
        round.refresh(&mut self.deeds, deeds, |cases, (person, deed, promise)| {
            commands[person].draft(cases, deed, promise)
        })
    }

    fn drafts(&self) -> impl Iterator<Item = &Draft> {
        let deeds = self.listed.iter().map(|key| &self.deeds[key]);
        self.background.values().chain(deeds).flat_map(|entry| &entry.found)
    }
}

/// Gives a draft for all that any command can do, in any state whose values are in the domains as it leaves them.
pub fn inquire<'a>(
    lens: &'a Lens<'a>,
    domains: &mut Domains<'a>,
    limits: Limits,
    progress: &Progress,
) -> Result<Vec<Draft>, Halt> {
    let (mut findings, mut tier, bytes) = (Findings::default(), 0, &AtomicUsize::new(0));
    while tier < TIERS {
        let workers =
            (0..limits.threads).map(|_| Cases::new(lens, domains, limits.deadline)).collect();
        findings.update(&mut Round { domains, workers, progress, limits, bytes }, lens, tier)?;
        for (guard, outcome) in findings.drafts() {
            if outcome.writes.last().is_none_or(|write| write.0 != ENDING) {
                domains.admit(guard, &outcome.writes)?;
            }
        }
        tier = if domains.end_round() { 0 } else { tier + 1 };
    }
    Ok(findings.drafts().cloned().collect())
}
