//! Joins the functions into one run of code, with its table of source lines.

use advc_vm::image::{self, Line};

use crate::effects::Callee;
use crate::model::{FunctionId, Model, Ty};

pub fn emit_code(model: &mut Model) {
    let files = model.sources.files().iter();
    model.image.files = files.map(|file| model.image.strings.push(&file.name)).collect();
    let compiled = std::mem::take(&mut model.compiled);
    model.image.code.reserve(compiled.iter().map(|compiled| compiled.code.len()).sum());
    for (id, compiled) in FunctionId::all(&model.functions).zip(&compiled) {
        let result = Some(model.functions[id].result).filter(|result| *result != Ty::NOTHING);
        let result = result.map(|result| model.shape(result));
        let (function, image) = (&model.functions[id], &mut model.image);
        let start = image.code.len() as u32;
        image
            .lines
            .extend(compiled.lines.iter().map(|line| Line { start: start + line.start, ..*line }));
        image.code.extend(&compiled.code);
        image.registers.extend(&compiled.registers);
        image.functions.push(image::Function {
            name: image.strings.push(&function.stable_name),
            parameters: function.parameters.len() as u8,
            result,
            effect: model.effects.of(Callee::Function(id)).at_most(),
            registers_end: image.registers.len() as u32,
            code_end: image.code.len() as u32,
        });
    }
    // It goes with the model, which a build does not spend time freeing.
    model.compiled = compiled;
}
