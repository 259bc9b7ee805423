//! What can be told from a story's code without running it.

pub mod access;
pub mod comparisons;
pub mod counters;
mod liveness;
pub mod mentions;
pub mod slice;

use std::ops::Range;
use std::sync::Arc;

use advc_vm::image::{FunctionId, Image, Op, Reg, Type, TypeId};
use advc_vm::{Native, Program, SourceLine};
use rustc_hash::{FxHashMap, FxHashSet};

use self::access::{Class, Registers, Touch};

/// A function, or a method after all the functions.
pub type Callee = usize;

pub struct Code {
    pub program: Arc<Program>,
    pub natives: Vec<Native>,
    ops: Vec<Op>,
    /// For each instruction, whether the author wrote it.
    authored: Vec<bool>,
    /// For each callee, the functions that call it.
    callers: Vec<Vec<FunctionId>>,
    /// For each function, the methods that may choose it.
    methods: Vec<Vec<Callee>>,
    /// For each method, the functions that it may choose.
    choices: Vec<Vec<FunctionId>>,
    readers: FxHashMap<Class, Vec<usize>>,
    writers: FxHashMap<Class, Vec<usize>>,
}

/// A call's registers.
pub struct Call {
    pub result: Option<Reg>,
    arguments: [Reg; 9],
    count: usize,
}

impl Call {
    pub fn arguments(&self) -> &[Reg] {
        &self.arguments[..self.count]
    }
}

impl Code {
    pub fn new(program: Arc<Program>) -> Code {
        let image = program.image();
        let natives = image.natives.iter().filter_map(|&name| Native::named(program.string(name)));
        let mut code = Code {
            natives: natives.collect(),
            ops: image.code.iter().map(|instruction| instruction.op()).collect(),
            authored: vec![false; image.code.len()],
            callers: vec![Vec::new(); image.functions.len() + image.methods.len()],
            methods: vec![Vec::new(); image.functions.len()],
            choices: Vec::new(),
            readers: FxHashMap::default(),
            writers: FxHashMap::default(),
            program: program.clone(),
        };
        let ends = image.lines.iter().skip(1).map(|line| line.start as usize);
        for (line, end) in image.lines.iter().zip(ends.chain([image.code.len()])) {
            let authored = !program.string(image.files[line.file as usize]).starts_with("std/");
            code.authored[line.start as usize..end].fill(authored);
        }
        for (method, callee) in image.methods.iter().zip(image.functions.len()..) {
            let runs = method.functions.runs.iter();
            let mut choices: Vec<_> = runs.filter_map(|run| u32::try_from(run.1).ok()).collect();
            choices.sort_unstable();
            choices.dedup();
            choices.iter().for_each(|&function| code.methods[function as usize].push(callee));
            code.choices.push(choices);
        }
        for function in 0..image.functions.len() as FunctionId {
            for at in code.span(function) {
                if let Some(callee) = code.callee(at) {
                    code.callers[callee].push(function);
                }
                match code.touch(at) {
                    Some(Touch::Reads(class)) => code.readers.entry(class).or_default().push(at),
                    Some(Touch::Writes(class)) => code.writers.entry(class).or_default().push(at),
                    None => {}
                }
            }
        }
        code.callers.iter_mut().for_each(Vec::dedup);
        code
    }

    pub fn image(&self) -> &Image {
        self.program.image()
    }

    /// A type without its optionality.
    pub fn plain_type(&self, ty: TypeId) -> Type {
        match self.image().types[ty as usize] {
            Type::Optional(inner) => self.plain_type(inner),
            plain => plain,
        }
    }

    pub fn holds_numbers(&self, class: Class) -> bool {
        match class {
            Class::Global(id) => self.plain_type(self.image().globals[id as usize].ty) == Type::Int,
            Class::Property(id) => {
                self.plain_type(self.image().properties[id as usize].ty) == Type::Int
            }
            _ => class == Class::Clock,
        }
    }

    pub fn op(&self, at: usize) -> Op {
        self.ops[at]
    }

    pub fn touch(&self, at: usize) -> Option<Touch> {
        access::touch(self.op(at), &self.natives)
    }

    pub fn is_authored(&self, at: usize) -> bool {
        self.authored[at]
    }

    pub fn span(&self, function: FunctionId) -> Range<usize> {
        let end = |id: FunctionId| self.image().functions[id as usize].code_end as usize;
        function.checked_sub(1).map_or(0, end)..end(function)
    }

    pub fn function_at(&self, at: usize) -> FunctionId {
        self.image().functions.partition_point(|it| it.code_end as usize <= at) as FunctionId
    }

    pub fn is_in_method(&self, at: usize) -> bool {
        !self.methods[self.function_at(at) as usize].is_empty()
    }

    pub fn callee(&self, at: usize) -> Option<Callee> {
        match self.op(at) {
            Op::Call(.., function) => Some(function as Callee),
            Op::CallMethod(.., method) => Some(self.image().functions.len() + method as usize),
            _ => None,
        }
    }

    /// The functions that a call may run.
    pub fn functions_of(&self, callee: Callee) -> Vec<FunctionId> {
        match callee.checked_sub(self.image().functions.len()) {
            Some(method) => self.choices[method].clone(),
            None => vec![callee as FunctionId],
        }
    }

    pub fn call(&self, at: usize) -> Option<Call> {
        let op = Some(self.op(at)).filter(|op| op.is_call())?;
        let signature = self.program.signature(op);
        Some(Call {
            result: op.first_register().filter(|_| signature.gives),
            arguments: op.arguments(self.ops.get(at + 1).copied()),
            count: signature.parameters,
        })
    }

    /// The register that an instruction may change.
    fn target(&self, at: usize) -> Option<Reg> {
        self.call(at).map_or(Registers::of(self.op(at)).target, |call| call.result)
    }

    /// A function, and the methods that may choose it.
    fn callees(&self, function: FunctionId) -> impl Iterator<Item = Callee> {
        self.methods[function as usize].iter().copied().chain([function as Callee])
    }

    /// The instructions that may call a function.
    fn calls_to(&self, function: FunctionId) -> impl Iterator<Item = usize> {
        self.callees(function).flat_map(move |callee| {
            let code = self.callers[callee].iter().flat_map(|&caller| self.span(caller));
            code.filter(move |&at| self.callee(at) == Some(callee))
        })
    }

    pub fn readers(&self, class: Class) -> &[usize] {
        self.readers.get(&class).map_or(&[], Vec::as_slice)
    }

    /// The instructions that change a class of state.
    pub fn writers(&self, class: Class) -> &[usize] {
        self.writers.get(&class).map_or(&[], Vec::as_slice)
    }

    /// What a function's own instructions read.
    pub fn classes_read(&self, function: FunctionId) -> impl Iterator<Item = Class> {
        self.span(function).filter_map(|at| self.class_read(at))
    }

    pub fn class_read(&self, at: usize) -> Option<Class> {
        if let Touch::Reads(class) = self.touch(at)? { Some(class) } else { None }
    }

    /// All that a function may change, through all its calls.
    pub fn written_by(&self, function: FunctionId) -> FxHashSet<Class> {
        let (mut written, mut pending) = (FxHashSet::default(), vec![function]);
        let mut met = FxHashSet::default();
        while let Some(function) = pending.pop() {
            for at in self.span(function) {
                if let Some(callee) = self.callee(at).filter(|&callee| met.insert(callee)) {
                    pending.extend(self.functions_of(callee));
                } else if let Some(Touch::Writes(class)) = self.touch(at) {
                    written.insert(class);
                }
            }
        }
        written
    }

    pub fn source(&self, at: usize) -> Option<SourceLine> {
        let image = self.image();
        let line =
            image.lines[..image.lines.partition_point(|it| it.start as usize <= at)].last()?;
        Some(SourceLine {
            file: self.program.string(image.files[line.file as usize]).into(),
            line: line.line,
            function: self
                .program
                .string(image.functions[self.function_at(at) as usize].name)
                .into(),
        })
    }
}
