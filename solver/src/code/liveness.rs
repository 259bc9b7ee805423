//! Finds the instructions of one function that a slice needs.

use advc_vm::image::{FunctionId, Op, Reg};
use advc_vm::limits::REGISTERS;

use super::Code;
use super::access::{Class, Registers, Touch, is_return, jump_target, successors};
use super::slice::Slice;

/// Contexts past this many share a bit, and are then never taken to be dead.
const CONTEXTS: usize = 128;

/// The registers and contexts whose values may yet matter.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Live([u128; 3]);

impl Live {
    fn context(context: u16) -> usize {
        REGISTERS + usize::from(context).min(CONTEXTS - 1)
    }

    pub fn has(&self, bit: usize) -> bool {
        self.0[bit / 128] >> (bit % 128) & 1 == 1
    }

    fn add(&mut self, bit: usize) {
        self.0[bit / 128] |= 1 << (bit % 128);
    }

    fn remove(&mut self, bit: usize) {
        if bit != Live::context(u16::MAX) {
            self.0[bit / 128] &= !(1 << (bit % 128));
        }
    }

    pub fn union(self, other: Live) -> Live {
        Live(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn contexts(self) -> Live {
        Live([0, 0, self.0[2]])
    }
}

pub struct Analysis<'a> {
    code: &'a Code,
    slice: &'a mut Slice,
    function: FunctionId,
    start: usize,
    /// Before each instruction.
    live: Vec<Live>,
    /// The contexts that the function sets, and so must put back.
    restored: Live,
}

impl<'a> Analysis<'a> {
    /// Adds what the function's needed instructions depend on, and gives what is live on entry.
    pub fn run(code: &'a Code, slice: &'a mut Slice, function: FunctionId) -> Live {
        let span = code.span(function);
        let (live, restored) = (vec![Live::default(); span.len()], Live::default());
        let mut analysis = Analysis { code, slice, function, start: span.start, live, restored };
        loop {
            // A function that calls itself may be made stale by its own analysis.
            while analysis.flow() | analysis.slice.stale.remove(&function) {}
            if !(analysis.keep_text() || analysis.keep_deciders() || analysis.keep_loops()) {
                return analysis.live[0];
            }
        }
    }

    /// Carries liveness backwards once, and says whether anything changed.
    fn flow(&mut self) -> bool {
        let (mut changed, restored) = (false, self.restored);
        for at in self.code.span(self.function).rev() {
            let live = self.before(at).union(self.live[at - self.start]);
            changed |= std::mem::replace(&mut self.live[at - self.start], live) != live;
        }
        changed || restored != self.restored
    }

    fn before(&mut self, at: usize) -> Live {
        let op = self.code.op(at);
        let [next, jumped] = successors(op, at).map(|to| {
            to.and_then(|to| self.live.get(to - self.start)).copied().unwrap_or_default()
        });
        let mut live = if is_return(op) { self.restored } else { next.union(jumped) };
        let is_live = |register: Option<Reg>| register.is_some_and(|it| live.has(it.into()));
        if let Some(call) = self.code.call(at) {
            let callee = self.code.callee(at);
            let wanted = is_live(call.result);
            if let Some(callee) = callee.filter(|_| wanted) {
                self.slice.want_result(self.code, callee);
            }
            if callee.is_some_and(|callee| self.slice.acts(callee)) {
                self.slice.keep_for_effect(self.code, at);
            }
            self.slice.needed[at] |= wanted;
            if self.slice.needed[at] {
                let entry = callee.map(|callee| self.slice.entry(callee));
                call.result.into_iter().for_each(|result| live.remove(result.into()));
                for (index, &argument) in call.arguments().iter().enumerate() {
                    let chooses = index == 0 && matches!(op, Op::CallMethod(..));
                    if chooses || entry.is_none_or(|entry| entry.has(index)) {
                        live.add(argument.into());
                    }
                }
                live = live.union(entry.unwrap_or_default().contexts());
            }
            return live;
        }
        let registers = Registers::of(op);
        self.slice.needed[at] |= match op {
            Op::SetContext(_, context) => live.has(Live::context(context)),
            Op::Fault(_) => true,
            Op::Return(_) => self.slice.gives(self.function),
            _ => is_live(registers.target) || is_live(registers.index),
        };
        if !self.slice.needed[at] {
            return live;
        }
        if let Some(Touch::Writes(Class::Tallies)) = self.code.touch(at) {
            // Its stream moves on even for a caller that has no use for the value.
            self.slice.keep_calls_to(self.code, self.function);
        }
        registers.target.into_iter().for_each(|target| live.remove(target.into()));
        match op {
            // It leaves its target alone when the list is done.
            Op::NextElement(..) => live = live.union(next),
            Op::SetContext(_, context) => {
                live.remove(Live::context(context));
                self.restored.add(Live::context(context));
            }
            Op::GetContext(_, context)
            | Op::GetContextField(_, context, _)
            | Op::JumpIfContext(context, _) => live.add(Live::context(context)),
            _ => {}
        }
        registers.sources().for_each(|source| live.add(source.into()));
        live
    }

    /// Keeps the pieces of each text that is needed, and says whether there were any more.
    fn keep_text(&mut self) -> bool {
        let (mut open, mut changed) = (Vec::new(), false);
        for at in self.code.span(self.function).rev() {
            match self.code.op(at) {
                Op::EndText(..) | Op::Say(_) => open.push(self.slice.needed[at]),
                Op::BeginText(_) => _ = open.pop(),
                Op::AppendString(_)
                | Op::AppendText(_)
                | Op::AppendCapital(_)
                | Op::AppendInt(_)
                    if open.last() == Some(&true) =>
                {
                    changed |= !std::mem::replace(&mut self.slice.needed[at], true);
                }
                _ => {}
            }
        }
        changed
    }

    /// Points each instruction at the next needed one. A branch that leaves this in doubt is kept.
    fn keep_deciders(&mut self) -> bool {
        let span = self.code.span(self.function);
        let mut sources = vec![Vec::new(); span.len()];
        for at in span.clone() {
            let targets = successors(self.code.op(at), at).into_iter().flatten();
            targets.filter(|to| span.contains(to)).for_each(|to| sources[to - self.start].push(at));
        }
        let gives = self.slice.gives(self.function);
        let own_label = |at: usize| match self.code.op(at) {
            _ if self.slice.needed[at] => Some(at),
            // Returns that come to the same thing count as one.
            op if is_return(op) => span.clone().find(|&other| match gives {
                true => self.code.op(other) == op,
                false => is_return(self.code.op(other)),
            }),
            _ => None,
        };
        let mut labels: Vec<_> = span.clone().map(own_label).collect();
        let mut pending: Vec<_> =
            span.clone().filter(|at| labels[at - self.start].is_some()).collect();
        let mut deciders = Vec::new();
        while let Some(at) = pending.pop() {
            let label = labels[at - self.start];
            for &source in sources[at - self.start].iter().filter(|&&it| !self.slice.needed[it]) {
                if labels[source - self.start].is_none() {
                    labels[source - self.start] = label;
                    pending.push(source);
                } else if labels[source - self.start] != label {
                    deciders.push(source);
                }
            }
        }
        for (at, label) in span.zip(labels) {
            self.slice.next[at] = label.unwrap_or(at) as u32;
            // A loop with no way out runs as it is.
            deciders.extend(label.is_none().then_some(at));
        }
        deciders.iter().for_each(|&at| self.slice.needed[at] = true);
        !deciders.is_empty()
    }

    /// Keeps the jump that closes a needed loop, since that is where a runaway loop runs out of fuel.
    fn keep_loops(&mut self) -> bool {
        let mut changed = false;
        for at in self.code.span(self.function) {
            if let Op::Jump(_) = self.code.op(at)
                && let Some(target) = jump_target(self.code.op(at), at).filter(|&to| to <= at)
                && self.slice.needed[target..at].contains(&true)
            {
                changed |= !std::mem::replace(&mut self.slice.needed[at], true);
            }
        }
        changed
    }
}
