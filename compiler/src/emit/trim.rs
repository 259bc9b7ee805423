//! Fits the image's code to its story, so that no game loads the parts of the library that it cannot run.
//!
//! Things are never made in play, so a kind that has none now never will.

use std::mem;

use advc_vm::image::{
    Exported, Function, FunctionId, Image, Line, NONE, Op, Operand, Place, Value,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Unreached,
    /// It is reached, and does nothing.
    Passed,
    Kept,
}

/// An operand of a kept instruction that names code, which may move.
struct Reference {
    at: usize,
    place: Place,
    operand: Operand,
}

struct Walk<'i> {
    image: &'i mut Image,
    fates: Vec<Fate>,
    called_methods: Vec<bool>,
    pending: Vec<usize>,
    references: Vec<Reference>,
}

/// Drops the code that no export leads to. The solver finds functions by name, so it can have `every_function`.
pub fn trim(image: &mut Image, every_function: bool) {
    let mut walk = Walk {
        fates: vec![Fate::Unreached; image.code.len()],
        called_methods: vec![false; image.methods.len()],
        pending: Vec::new(),
        references: Vec::new(),
        image,
    };
    walk.enter_roots(every_function);
    while let Some(at) = walk.pending.pop() {
        walk.run_from(at);
    }
    walk.close_functions();
    walk.compact();
}

impl Walk<'_> {
    fn enter_roots(&mut self, every_function: bool) {
        let image = &*self.image;
        let mut roots: Vec<_> = image.exports.iter().map(|export| export.item).collect();
        roots.extend(image.methods.iter().map(|method| Exported::Function(method.declared)));
        if every_function {
            roots.extend((0..image.functions.len() as u32).map(Exported::Function));
            roots.extend((0..image.methods.len() as u32).map(Exported::Method));
        }
        for root in roots {
            match root {
                Exported::Function(function) => self.enter(function),
                Exported::Method(method) => self.enter_method(method),
                _ => {}
            }
        }
    }

    fn enter(&mut self, function: FunctionId) {
        self.pending.push(self.image.code_span(function).start);
    }

    fn enter_method(&mut self, method: u32) {
        if !mem::replace(&mut self.called_methods[method as usize], true) {
            let runs = &self.image.methods[method as usize].functions.runs;
            let functions = runs.iter().filter(|(_, function)| *function != NONE);
            self.pending.extend(functions.map(|run| self.image.code_span(run.1 as u32).start));
        }
    }

    fn run_from(&mut self, mut at: usize) {
        while self.fates[at] == Fate::Unreached {
            self.fates[at] = Fate::Passed;
            if let Some(op) = self.settle(at) {
                self.keep(at, op);
                if op.stops() || self.always_faults(op, at) {
                    return;
                }
            }
            at += 1;
        }
    }

    /// An instruction as it works in this story, unless it does nothing.
    fn settle(&mut self, at: usize) -> Option<Op> {
        let is_empty = |kind: u16| self.image.kinds[usize::from(kind)].count == 0;
        let settled = match self.image.code[at].op() {
            Op::JumpIfKind(_, kind, _) | Op::NextOfKind(_, kind, _) if is_empty(kind) => {
                return None;
            }
            Op::JumpUnlessKind(_, kind, by) if is_empty(kind) => Op::Jump(by),
            Op::CallMethod(dst, a, b, method)
                if let [(_, only)] = self.image.methods[method as usize].functions.runs[..] =>
            {
                Op::Call(dst, a, b, only as u32)
            }
            op => return Some(op),
        };
        self.image.code[at] = settled.into();
        Some(settled)
    }

    fn keep(&mut self, at: usize, op: Op) {
        self.fates[at] = Fate::Kept;
        op.for_each_place(|operand, place| {
            match operand {
                Operand::Jump(by) => self.pending.push(destination(at, by)),
                Operand::Function(function) => self.enter(function),
                Operand::Method(method) => return self.enter_method(method),
                _ => return,
            }
            self.references.push(Reference { at, place, operand });
        });
    }

    /// Whether it needs a member that nothing has. A call is never parted from its `Arguments`.
    fn always_faults(&self, op: Op, at: usize) -> bool {
        let Image { properties, methods, code, .. } = &*self.image;
        match op {
            Op::GetProperty(.., id) | Op::SetProperty(.., id) => {
                properties[id as usize].initial.runs.is_empty()
            }
            Op::CallMethod(.., id) => {
                methods[id as usize].functions.runs.is_empty()
                    && !matches!(code[at + 1].op(), Op::Arguments(..))
            }
            _ => false,
        }
    }

    /// The verifier wants each function to end by stopping, even after an instruction that always faults.
    fn close_functions(&mut self) {
        for function in 0..self.image.functions.len() as FunctionId {
            let mut span = self.image.code_span(function);
            let last = span.rfind(|at| self.fates[*at] == Fate::Kept);
            if let Some(last) = last.filter(|last| !self.image.code[*last].op().stops()) {
                self.image.code[last + 1] = Op::Jump(-1).into();
                self.fates[last + 1] = Fate::Kept;
            }
        }
    }

    fn compact(self) {
        let Walk { image, fates, called_methods, references, .. } = self;
        let positions = new_indexes(fates.iter().map(|fate| *fate == Fate::Kept));
        let is_kept = |function| fates[image.code_span(function).start] != Fate::Unreached;
        let ids = new_indexes((0..image.functions.len() as FunctionId).map(is_kept));
        for Reference { at, place, operand } in references {
            let moved = match operand {
                Operand::Jump(by) => positions[destination(at, by)].wrapping_sub(positions[at] + 1),
                Operand::Function(function) => ids[function as usize],
                _ => continue,
            };
            image.code[at].set(place, moved);
        }
        let mut fates = fates.into_iter();
        image.code.retain(|_| fates.next() == Some(Fate::Kept));
        move_lines(image, &positions);
        move_functions(image, &ids, &positions);
        for (method, is_called) in image.methods.iter_mut().zip(called_methods) {
            method.declared = ids[method.declared as usize];
            if !is_called {
                method.functions.runs.clear();
            }
            for (_, function) in method.functions.runs.iter_mut().filter(|run| run.1 != NONE) {
                *function = ids[*function as usize] as Value;
            }
        }
        for export in &mut image.exports {
            if let Exported::Function(function) = &mut export.item {
                *function = ids[*function as usize];
            }
        }
    }
}

fn destination(at: usize, by: i32) -> usize {
    (at + 1).wrapping_add_signed(by as isize)
}

/// For each row of a table, and for its end, how many before it are kept.
fn new_indexes(kept: impl Iterator<Item = bool>) -> Vec<u32> {
    let mut count = 0;
    let before = |is_kept| {
        count += u32::from(is_kept);
        count - u32::from(is_kept)
    };
    kept.chain([false]).map(before).collect()
}

fn move_lines(image: &mut Image, positions: &[u32]) {
    let mut lines: Vec<Line> = Vec::with_capacity(image.lines.len());
    for line in &image.lines {
        let start = positions[line.start as usize];
        lines.pop_if(|earlier| earlier.start == start);
        lines.push(Line { start, ..*line });
    }
    image.lines = lines;
}

fn move_functions(image: &mut Image, ids: &[u32], positions: &[u32]) {
    let (mut functions, mut registers) = (Vec::new(), Vec::with_capacity(image.registers.len()));
    for (id, function) in
        image.functions.iter().enumerate().filter(|(id, _)| ids[*id] < ids[id + 1])
    {
        registers.extend(image.register_types(id as FunctionId));
        let code_end = positions[function.code_end as usize];
        functions.push(Function { registers_end: registers.len() as u32, code_end, ..*function });
    }
    (image.functions, image.registers) = (functions, registers);
}
