//! Picks out one person's commands that could matter, and tries each in every case.

use advc_vm::image::{NONE, Value};
use rustc_hash::FxHashMap;

use super::cases::{Cases, Guard, both};
use super::drafts::{Draft, Hearing, Naming, digest, outcomes};
use crate::budget::Halt;
use crate::code::access::Class;
use crate::model::Model;
use crate::model::variables::Var;
use crate::moves::{Deed, Form};
use crate::story::Story;

/// It is not worth more cases than this to show that a command need not be tried.
const MOST_SIFTINGS: usize = 30;
/// The same, for one that can be sifted again where its first thing is.
const FEW_SIFTINGS: usize = 6;

/// When a deed's own verb and things could make something of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Promise {
    Never,
    /// Only where the sieve says so. With no implicit action, the first change is made to the state that it sees.
    WhereSifted,
    Anywhere,
}

pub struct Commands<'a> {
    story: &'a Story,
    actor: Value,
    hearing: &'a Hearing,
    /// For each thing, with its digest.
    namings: Vec<(&'a Naming, u64)>,
}

impl<'a> Commands<'a> {
    pub fn new(
        story: &'a Story,
        actor: Value,
        hearing: &'a Hearing,
        namings: impl Iterator<Item = &'a Naming>,
    ) -> Commands<'a> {
        Commands { story, actor, hearing, namings: namings.map(|it| (it, digest(it))).collect() }
    }

    /// Stands for all that the lists depend on, besides the domains.
    pub fn list_setting(&self) -> u64 {
        let mut watched: Vec<_> = self.hearing.watched.keys().collect();
        watched.sort_unstable();
        digest((watched, self.namings.iter().map(|it| it.1).collect::<Vec<_>>()))
    }

    /// The deeds worth trying that name a thing first, with or without more, or that name none.
    pub fn list(
        &self,
        cases: &mut Cases,
        first: Value,
        has_more: bool,
    ) -> Result<Vec<(Deed, Promise)>, Halt> {
        let (story, mut listed) = (self.story, Vec::new());
        let mut others: FxHashMap<[bool; 2], Vec<Value>> = FxHashMap::default();
        for (index, form) in (0..).zip(&story.forms).skip(1) {
            if (first == NONE, has_more) != (form.arity() == 0, form.arity() > 1)
                || (form.is_command && self.actor != cases.model.player())
            {
                continue;
            }
            let roles: Vec<_> = (0..3).filter(|&role| form.kinds[role].is_some()).collect();
            if roles
                .first()
                .is_some_and(|&role| self.guards(first, form.admits_absent(role)).is_empty())
            {
                continue;
            }
            let [seconds, thirds] = [1, 2].map(|place| match roles.get(place) {
                None => vec![NONE],
                Some(&role) => {
                    let absent = [roles[0], role].map(|role| form.admits_absent(role));
                    others.entry(absent).or_insert_with(|| self.named_with(first, absent)).clone()
                }
            });
            for (&second, &third) in
                seconds.iter().flat_map(|it| thirds.iter().map(move |third| (it, third)))
            {
                let deed = Deed {
                    form: index,
                    actor: self.actor,
                    things: form.cast([first, second, third]),
                };
                if story.repertoire.could_matter(deed, cases.model.player())
                    && cases.model.fits(deed)
                {
                    let promise = self.promise(cases, deed)?;
                    if promise != Promise::Never || !self.watched(deed).is_empty() {
                        listed.push((deed, promise));
                    }
                }
            }
        }
        Ok(listed)
    }

    fn form(&self, deed: Deed) -> &'a Form {
        &self.story.forms[deed.form as usize]
    }

    fn guards(&self, thing: Value, may_be_absent: bool) -> &'a [Guard] {
        &self.namings[thing as usize].0[usize::from(may_be_absent)]
    }

    /// When the surroundings could make something of a deed.
    fn watched(&self, deed: Deed) -> &'a [Guard] {
        self.hearing.watched.get(&self.form(deed).verb).map_or(&[], Vec::as_slice)
    }

    /// The things that could be named in one command with another.
    fn named_with(&self, first: Value, absent: [bool; 2]) -> Vec<Value> {
        let can_meet =
            |guard| self.guards(first, absent[0]).iter().any(|own| both(own, guard).is_some());
        (0..self.namings.len() as Value)
            .filter(|&other| self.guards(other, absent[1]).iter().any(can_meet))
            .collect()
    }

    fn promise(&self, cases: &mut Cases, deed: Deed) -> Result<Promise, Halt> {
        let (sieves, form) = (&self.story.sieves, self.form(deed));
        if form.is_command {
            return Ok(Promise::Anywhere);
        }
        let could_act =
            form.arity() == 0 || self.story.repertoire.could_act(deed, cases.model.player());
        let mut passes =
            |sieve, most| cases.may_hold(&Guard::new(), most, |model| model.sift(sieve, deed));
        Ok(if !could_act || !passes(sieves.sift_move, FEW_SIFTINGS)? {
            Promise::Never
        } else if !passes(sieves.sift_steps, FEW_SIFTINGS)? {
            Promise::WhereSifted
        } else if passes(sieves.sift_move, MOST_SIFTINGS)? {
            Promise::Anywhere
        } else {
            Promise::Never
        })
    }

    /// Stands for all that a deed's drafts depend on, besides the domains.
    pub fn setting(&self, deed: Deed, promise: Promise) -> u64 {
        let namings = deed.things.map(|thing| self.namings.get(thing as usize).map(|it| it.1));
        let present = (deed.things == [NONE; 3]).then_some(&self.hearing.present);
        digest((promise, namings, present, self.watched(deed)))
    }

    /// The guards under which a deed could be typed and could do more than let time pass.
    fn occasions(
        &self,
        cases: &mut Cases,
        deed: Deed,
        promise: Promise,
    ) -> Result<Vec<Guard>, Halt> {
        let roles = (0..3).filter(|&role| deed.things[role] != NONE);
        let mut namings =
            roles.map(|role| self.guards(deed.things[role], self.form(deed).admits_absent(role)));
        let first = namings.next().unwrap_or(&self.hearing.present);
        let (sieves, mut guards) = (&self.story.sieves, Vec::new());
        if promise == Promise::Anywhere {
            guards.extend_from_slice(first);
        }
        for guard in self.watched(deed).iter().filter(|_| promise != Promise::Anywhere) {
            let both = each_pair(first, std::slice::from_ref(guard));
            if !both.is_empty()
                && cases.may_hold(guard, MOST_SIFTINGS, |model| {
                    model.sift(sieves.sift_watchers, deed)
                })?
            {
                guards.extend(both);
            }
        }
        for guard in first.iter().filter(|_| promise == Promise::WhereSifted) {
            guards.extend(cases.wherever(guard, |model| model.sift(sieves.sift_move, deed))?);
        }
        Ok(namings.fold(guards, |guards, named| each_pair(&guards, named)))
    }

    pub fn draft(
        &self,
        cases: &mut Cases,
        deed: Deed,
        promise: Promise,
    ) -> Result<Vec<Draft>, Halt> {
        let (lens, story, mut drafts) = (cases.model.lens, self.story, Vec::new());
        let remembers = story.repertoire.remembering.contains(deed.form as usize);
        let seen = lens.variables.offset(Class::Flag(story.sieves.seen)).filter(|_| remembers);
        let named = deed.things[..2].iter().filter(|&&thing| thing != NONE);
        let mut seen: Vec<_> =
            named.filter_map(|&thing| Some(seen?.wrapping_add(thing as Var))).collect();
        seen.dedup();
        for guard in self.occasions(cases, deed, promise)? {
            // Each direction or topic has its own cases, and trying them together would multiply those.
            for (guard, values) in cases.within(&guard, |model| model.first_tuples(deed))? {
                let work = |model: &mut Model| {
                    outcomes(lens, model.try_from(deed, vec![values.clone()]), &seen)
                };
                drafts.extend(cases.within(&guard, work)?);
            }
        }
        Ok(drafts)
    }
}

fn each_pair(ones: &[Guard], others: &[Guard]) -> Vec<Guard> {
    ones.iter().flat_map(|one| others.iter().filter_map(move |other| both(one, other))).collect()
}
