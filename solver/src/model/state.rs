//! States, as their differences from the start, and a view that spreads one out for quick reading.

use advc_vm::image::{NONE, Value};

use super::variables::{Var, Variables};

/// The sum of a scrambled number for each difference from the start, so that a change updates it at once.
pub type Hash = u128;

#[derive(Clone, Default)]
pub struct State {
    /// In order of variable.
    pub differences: Box<[(Var, Value)]>,
    pub hash: Hash,
}

/// The finishing step of SplitMix64.
pub fn scramble(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

pub fn fingerprint(var: Var, value: Value) -> Hash {
    let low = scramble(u64::from(var) << 32 | u64::from(value as u32));
    Hash::from(scramble(low)) << 64 | Hash::from(low)
}

pub struct View<'a> {
    variables: &'a Variables,
    /// A holder's contents are a sum of scrambled numbers, and so need all the bits.
    values: Vec<i64>,
    hash: Hash,
    /// Each change since the start, with the values before and after it.
    changes: Vec<(Var, [Value; 2])>,
}

impl<'a> View<'a> {
    pub fn new(variables: &'a Variables) -> View<'a> {
        let values = variables.initial.iter().map(|&value| value.into()).collect();
        View { variables, values, hash: 0, changes: Vec::new() }
    }

    pub fn get(&self, var: Var) -> Value {
        self.values[var as usize] as Value
    }

    /// What tells one value of a variable from another, even if it stands for contents.
    pub fn key(&self, var: Var) -> i64 {
        self.values[var as usize]
    }

    pub fn hash(&self) -> Hash {
        self.hash
    }

    pub fn holder(&self, thing: Value) -> Value {
        self.get(Variables::holder(thing))
    }

    /// A thing, and then its holders from the inside out.
    pub fn outwards(&self, thing: Value) -> impl Iterator<Item = Value> {
        std::iter::successors(Some(thing), |&it| Some(self.holder(it)).filter(|&it| it != NONE))
    }

    fn replace(&mut self, var: Var, value: Value) -> Value {
        let old = std::mem::replace(&mut self.values[var as usize], value.into()) as Value;
        self.hash =
            self.hash.wrapping_add(fingerprint(var, value)).wrapping_sub(fingerprint(var, old));
        if let Some(thing) = self.variables.held(var) {
            let weight = scramble(thing as u64) as i64;
            for (holder, change) in [(old, weight.wrapping_neg()), (value, weight)] {
                if holder != NONE {
                    let contents = &mut self.values[self.variables.contents(holder) as usize];
                    *contents = contents.wrapping_add(change);
                }
            }
        }
        old
    }

    pub fn set(&mut self, var: Var, value: Value) {
        let old = self.replace(var, value);
        self.changes.push((var, [old, value]));
    }

    /// A point that `revert` can return to.
    pub fn mark(&self) -> usize {
        self.changes.len()
    }

    pub fn revert(&mut self, mark: usize) {
        while self.changes.len() > mark
            && let Some((var, [old, _])) = self.changes.pop()
        {
            self.replace(var, old);
        }
    }

    pub fn load(&mut self, state: &State) {
        if self.hash != state.hash {
            self.revert(0);
            state.differences.iter().for_each(|&(var, value)| self.set(var, value));
        }
    }

    /// Brings a copy of the changes up to date, and gives each variable that may differ from when it last was.
    pub fn catch_up(&self, copy: &mut Vec<(Var, [Value; 2])>) -> Vec<Var> {
        let shared = copy.iter().zip(&self.changes).take_while(|(old, new)| old == new).count();
        let news = &self.changes[shared..];
        let changed = copy.drain(shared..).chain(news.iter().copied()).map(|it| it.0).collect();
        copy.extend(news);
        changed
    }

    /// Each variable that has been set, as often as it was.
    pub fn written(&self) -> impl Iterator<Item = Var> {
        self.changes.iter().map(|change| change.0)
    }

    pub fn state(&self) -> State {
        let now = self.written().map(|var| (var, self.get(var)));
        let mut differences: Vec<_> =
            now.filter(|&(var, value)| value != self.variables.initial[var as usize]).collect();
        differences.sort();
        differences.dedup();
        State { differences: differences.into(), hash: self.hash }
    }
}
