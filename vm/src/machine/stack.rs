//! The registers and return addresses of the calls under way.

use crate::fault::{SourceLine, is_library_file};
use crate::image::{Reg, Value};
use crate::limits::REGISTERS;
use crate::markup::excerpt;
use crate::program::Program;
use crate::steps::Code;

/// The most lines in a trace, besides the story's own innermost.
const TRACE_LINES: usize = 32;

/// A function's registers and whatever lies above them. No operand can be out of its bounds.
pub(super) type Window = [Value; REGISTERS];

/// A function that is waiting for one that it called.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub resume_at: u32,
    pub base: u32,
    /// How many calls lay outside it, counting those that were inlined.
    pub depth: u32,
    pub dst: Reg,
}

#[derive(Default)]
pub(super) struct Stack {
    pub registers: Vec<Value>,
    pub frames: Vec<Frame>,
}

/// The registers from `base` on, made if need be.
#[inline(always)]
pub(super) fn window(registers: &mut Vec<Value>, base: u32) -> &mut Window {
    let base = base as usize;
    if base + REGISTERS <= registers.len() {
        return (&mut registers[base..base + REGISTERS])
            .try_into()
            .expect("the slice is a window long");
    }
    grow(registers, base)
}

#[cold]
fn grow(registers: &mut Vec<Value>, base: usize) -> &mut Window {
    registers.resize((base + REGISTERS) * 2, 0);
    window(registers, base as u32)
}

impl Stack {
    /// Where each frame had got to, innermost first.
    pub fn trace(&self, program: &Program, code: &Code) -> Vec<SourceLine> {
        let mut instructions: Vec<_> = self
            .frames
            .iter()
            .rev()
            .flat_map(|frame| code.instructions(frame.resume_at as usize - 1))
            .collect();
        instructions.dedup();
        let mut lines =
            instructions.into_iter().filter_map(|at| Some((at, program.line_at(at as usize)?)));
        let mut kept: Vec<_> = lines.by_ref().take(TRACE_LINES).collect();
        if kept.iter().all(|&(_, line)| is_library_file(program.file_name(line))) {
            kept.extend(lines.find(|&(_, line)| !is_library_file(program.file_name(line))));
        }
        let functions = &program.image.functions;
        let describe = |(at, line)| SourceLine {
            file: excerpt(program.file_name(line)),
            line: line.line,
            function: excerpt(
                program.string(functions[functions.partition_point(|it| it.code_end <= at)].name),
            ),
        };
        kept.into_iter().map(describe).collect()
    }
}
