//! Joins the functions into one run of code, with its table of source lines.

use advc_vm::image::{self, Line};

use crate::effects::Callee;
use crate::model::{FunctionId, Model, Ty};

pub fn emit_code(model: &mut Model) {
    let sources = model.sources;
    model.image.files =
        sources.files().iter().map(|file| model.image.strings.push(&file.name)).collect();
    for (id, compiled) in FunctionId::all(&model.functions).zip(std::mem::take(&mut model.compiled))
    {
        let result = Some(model.functions[id].result)
            .filter(|result| *result != Ty::NOTHING)
            .map(|result| model.shape(result));
        let (function, image) = (&model.functions[id], &mut model.image);
        for (start, offset) in compiled
            .offsets
            .into_iter()
            .filter(|(start, _)| (*start as usize) < compiled.code.len())
        {
            let file = sources.index_at(offset);
            let line = Line {
                start: image.code.len() as u32 + start,
                file: file as u32,
                line: sources.files()[file].line(offset),
            };
            if image
                .lines
                .last()
                .is_none_or(|last| (last.file, last.line) != (line.file, line.line))
            {
                image.lines.push(line);
            }
        }
        image.code.extend(compiled.code);
        image.registers.extend(compiled.registers);
        image.functions.push(image::Function {
            name: image.strings.push(&function.stable_name),
            parameters: function.parameters.len() as u8,
            result,
            effect: model.effects.of(Callee::Function(id)).at_most(),
            registers_end: image.registers.len() as u32,
            code_end: image.code.len() as u32,
        });
    }
}
