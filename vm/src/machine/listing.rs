//! A thing's state as text, for an author who is debugging.

use super::state::State;
use crate::fault::Faulting;
use crate::image::{DEFERRED_TEXT, NONE, Type, TypeId, Value};
use crate::markup::excerpt;
use crate::program::Program;

/// A collection is cut short once its line is this long.
const LINE_BYTES: usize = 400;

/// A stable name without the kind or module that qualifies it.
fn plain_name(name: &str) -> String {
    excerpt(name).rsplit('.').next().unwrap_or_default().into()
}

impl State {
    pub(super) fn state_listing(&mut self, program: &Program, thing: Value) -> Faulting<Value> {
        let Program { image, layout, .. } = program;
        self.spend((image.flags.len() + image.properties.len()) * 4 * LINE_BYTES)?;
        let mut lines = Vec::new();
        for (id, flag) in (0..).zip(&image.flags) {
            if layout.flag(thing, id).is_some_and(|bit| self.store.flag(bit)) {
                lines.push(plain_name(program.string(flag.name)));
            }
        }
        for (property, strip) in image.properties.iter().zip(&layout.properties) {
            if let Some(cell) = strip.cell(thing).filter(|_| property.mutable) {
                let mut line = plain_name(program.string(property.name)) + ": ";
                self.show(program, self.store.get(cell), property.ty, &mut line);
                lines.push(line);
            }
        }
        Ok(self.text_list(lines.into_iter()))
    }

    fn show(&self, program: &Program, value: Value, ty: TypeId, line: &mut String) {
        let image = &program.image;
        let mut sequence =
            |[open, close]: [char; 2], part: &dyn Fn(usize) -> Option<(&'static str, TypeId)>| {
                line.push(open);
                for (at, &item) in self.items(value).unwrap_or_default().iter().enumerate() {
                    let Some((separator, ty)) = part(at).filter(|_| line.len() < LINE_BYTES) else {
                        line.push('…');
                        break;
                    };
                    line.push_str(if at == 0 { "" } else { separator });
                    self.show(program, item, ty, line);
                }
                line.push(close);
            };
        let shown = match program.shape(ty) {
            _ if value == NONE => "none".into(),
            Type::List(element) => return sequence(['[', ']'], &|_| Some((", ", element))),
            Type::Map(key, value) => {
                return sequence(['[', ']'], &|at| Some([(", ", key), (": ", value)][at % 2]));
            }
            Type::Record(id) => {
                return sequence(['(', ')'], &|at| {
                    Some((", ", image.records[id as usize].fields.get(at)?.ty))
                });
            }
            Type::Bool => (value != 0).to_string(),
            Type::Text if value == DEFERRED_TEXT => "\"{…}\"".into(),
            Type::Text => format!("\"{}\"", excerpt(self.text(value).unwrap_or_default())),
            Type::Entity(_) => program.stable_name_parts(value).map(excerpt).concat(),
            Type::Enum(id) => {
                let case = image.enums[id as usize].cases.get(value as usize);
                case.map(|&name| excerpt(program.string(name))).unwrap_or_default()
            }
            Type::Int | Type::Optional(_) => value.to_string(),
        };
        line.push_str(&shown);
    }
}
