//! All that instructions work on besides their registers, and the instructions too long for the main loop.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::output::Output;
use super::stack::Window;
use crate::fault::{FaultKind, Faulting, OrBad};
use crate::image::{NONE, Op, Type, Value};
use crate::limits::HEAP_BYTES;
use crate::markup::excerpt;
use crate::program::Program;
use crate::store::Store;

pub(crate) struct State {
    pub store: Store,
    pub(super) contexts: Vec<Value>,
    /// The texts that are being built, end to end.
    pub(super) building: String,
    pub(super) output: Output,
    pub(super) fuel: i64,
    pub(super) changes_before_turn: u64,
    /// The values that the host has this turn.
    pub(super) held: Vec<Value>,
    pub(super) probes: BTreeSet<u32>,
}

impl State {
    pub(super) fn new(program: &Arc<Program>, seed: u64, fuel: i64) -> State {
        let (contexts, building, output, held, probes) = Default::default();
        State {
            store: Store::new(program, seed),
            contexts,
            building,
            output,
            fuel,
            changes_before_turn: 0,
            held,
            probes,
        }
    }

    pub(super) fn enter(&mut self, program: &Program) {
        self.building.clear();
        self.contexts.clear();
        self.contexts.extend(program.image.contexts.iter().map(|context| context.initial));
        self.fuel -= self.contexts.len() as i64;
    }

    pub(super) fn begin_turn(&mut self, fuel: i64) {
        self.held.clear();
        self.store.tidy();
        self.fuel = fuel;
        self.changes_before_turn = self.store.changes;
        self.output.said = 0;
        self.output.prefix.clear();
    }

    #[inline]
    pub(super) fn spend(&mut self, fuel: usize) -> Faulting {
        self.fuel -= fuel as i64;
        if self.fuel < 0 { Err(FaultKind::Fuel) } else { Ok(()) }
    }

    #[cold]
    pub(super) fn collect(&mut self, registers: &[Value]) -> Faulting {
        let work =
            self.store.collect(registers.iter().chain(&self.contexts).chain(&self.held).copied());
        if self.store.heap.live_bytes() > HEAP_BYTES {
            return Err(FaultKind::Heap);
        }
        self.spend(work / 4)
    }

    /// Runs an instruction that has no step of its own.
    #[inline(never)]
    pub(super) fn perform(&mut self, program: &Program, op: Op, frame: &mut Window) -> Faulting {
        macro_rules! r {
            ($register:expr) => {
                frame[usize::from($register)]
            };
        }
        match op {
            Op::Same(dst, a, b, ty) => r!(dst) = self.same(program, r!(a), r!(b), ty)?.into(),
            Op::Fault(reason) => return Err(FaultKind::Story(excerpt(self.text(r!(reason))?))),

            Op::GetFlag(dst, thing, flag) => {
                r!(dst) =
                    self.store.flag(program.layout.flag(r!(thing), flag.into()).or_bad()?).into()
            }

            Op::Insert(list, index, value, _) => {
                r!(list) = self.edit_list(r!(list), r!(index), 0, &[r!(value)])?
            }
            Op::RemoveAt(list, index) => r!(list) = self.edit_list(r!(list), r!(index), 1, &[])?,
            Op::PushAll(list, more, _) => r!(list) = self.push_all(r!(list), r!(more))?,
            Op::Find(dst, list, value, ty) => {
                r!(dst) = self.find(program, r!(list), r!(value), ty)?
            }
            Op::Sort(list, keys, ty) => r!(list) = self.sort(program, r!(list), r!(keys), ty)?,
            Op::GetEntry(dst, map, key, ty) => {
                r!(dst) = self.entry(program, r!(map), r!(key), ty)?
            }
            Op::SetEntry(map, key, value, ty) => {
                r!(map) = self.set_entry(program, r!(map), r!(key), Some(r!(value)), ty)?
            }
            Op::RemoveEntry(map, key, ty) => {
                r!(map) = self.set_entry(program, r!(map), r!(key), None, ty)?
            }
            Op::Keys(dst, map, _) => r!(dst) = self.keys(r!(map))?,
            Op::NewRecord(dst, ty) => {
                let Type::Record(record) = program.shape(ty) else {
                    return Err(FaultKind::BadValue);
                };
                r!(dst) = self.new_record(program, record);
            }

            Op::AppendCapital(text) => self.append_capital(r!(text))?,
            Op::AppendInt(number) => self.append_number(r!(number))?,
            Op::Say(mark) => self.say(r!(mark) as usize)?,

            Op::Tally(dst, owner, site) => r!(dst) = self.tally(program, site, r!(owner))?,
            Op::Vary(dst, bound, owner, site) => {
                r!(dst) = self.draw(program, site, r!(owner), r!(bound))?
            }
            Op::Draw(dst, bound, owner, site) => {
                r!(dst) = self.draw(program, site, r!(owner), r!(bound))?;
                self.store.changes += 1;
            }
            Op::Probe(probe) => _ = self.probes.insert(probe),
            op => unreachable!("the main loop runs {op:?}"),
        }
        Ok(())
    }

    fn tally(&mut self, program: &Program, site: u32, owner: Value) -> Faulting<Value> {
        if owner != NONE {
            program.image.entities.get(owner as usize).or_bad()?;
        }
        self.store.tally(site, owner)
    }

    /// The next number below `bound` in a stream. It depends on stable names, and not on positions in the
    /// image, so a new release leaves it as it was.
    fn draw(
        &mut self,
        program: &Program,
        site: u32,
        owner: Value,
        bound: Value,
    ) -> Faulting<Value> {
        if bound <= 0 {
            return Err(FaultKind::Story("there is nothing to choose from at random".into()));
        }
        let count = self.tally(program, site, owner)?;
        let [outer, slash, inner] = program.stable_name_parts(owner);
        let name = [program.string(program.image.sites[site as usize]), "\0", outer, slash, inner];
        self.spend(name.iter().map(|part| part.len()).sum())?;
        let fnv = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let stream =
            name.iter().flat_map(|part| part.bytes()).fold(split_mix(self.store.seed(), 0), fnv);
        Ok(((u128::from(split_mix(stream, count as u64)) * bound as u128) >> 64) as Value)
    }
}

/// One number of SplitMix64. It is written out because saves and tests rely on it never changing.
fn split_mix(seed: u64, index: u64) -> u64 {
    let mut bits = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
