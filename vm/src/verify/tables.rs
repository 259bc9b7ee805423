//! Everything in an image but its types and instructions.

use super::{Checked, Verifier, each, ensure, row};
use crate::image::*;
use crate::limits::{ABOUT_BYTES, CELLS, ENTITIES, IMAGE_BYTES, PARAMETERS, REGISTERS};
use crate::markup::excerpt;
use crate::native::Native;

impl Verifier<'_> {
    #[inline(never)]
    pub(super) fn strings(&self) -> Checked {
        let About { title, author, ifid, .. } = &self.image.about;
        let about = title.len() + author.len() + ifid.as_ref().map_or(0, String::len);
        ensure!(
            about <= ABOUT_BYTES,
            "the title, author and IFID take more than {ABOUT_BYTES} bytes"
        );
        let Strings { text, packed, ends } = &self.image.strings;
        ensure!(text.is_empty() || packed.codes.is_empty(), "the text is both plain and packed");
        let bytes = text.len() + packed.codes.len();
        ensure!(bytes <= IMAGE_BYTES, "the text takes more than {IMAGE_BYTES} bytes");
        let mut start = 0;
        each(ends, "string", |&end| {
            let can_end = end as usize <= packed.codes.len() || text.is_char_boundary(end as usize);
            ensure!(start <= end && can_end, "it cannot end at {end}");
            start = end;
            Ok(())
        })
    }

    #[inline(never)]
    pub(super) fn tables(&mut self) -> Checked {
        let image = self.image;
        self.entities()?;
        self.constants()?;
        self.state()?;
        self.functions()?;
        each(&image.methods, "method", |method| self.named(method.name, || self.method(method)))?;
        self.names()?;
        self.grammar()?;
        for &name in &image.natives {
            self.string(name)?;
            let name = image.strings.get(name);
            let unknown = || format!("this advc has no native function `{}`", excerpt(name));
            self.natives.push(Native::named(name).ok_or_else(unknown)?);
        }
        let columns = image
            .properties
            .iter()
            .map(|it| &it.initial)
            .chain(image.methods.iter().map(|it| &it.functions));
        let flag_cells = image.flags.len() as u64 * u64::from(image.things().div_ceil(32));
        let cells = columns.map(Column::length).sum::<u64>() + flag_cells;
        ensure!(
            cells <= CELLS,
            "its flags, properties and methods take {cells} cells, and the limit is {CELLS}"
        );
        Ok(())
    }

    #[inline(never)]
    fn entities(&self) -> Checked {
        let Image { entities, kinds, .. } = self.image;
        ensure!(
            entities.len() <= ENTITIES,
            "it has {} entities, and the limit is {ENTITIES}",
            entities.len()
        );
        ensure!(kinds.first().is_some_and(|things| things.first == 0), "things do not come first");
        each(kinds, "kind", |kind| {
            ensure!(
                u64::from(kind.first) + u64::from(kind.count) <= entities.len() as u64,
                "it has too many entities"
            );
            self.string(kind.name)
        })?;
        each(entities, "entity", |entity| {
            let is_outermost =
                |owner| entities.get(owner as usize).is_some_and(|it| it.owner == NONE);
            ensure!(
                entity.owner == NONE || is_outermost(entity.owner),
                "{} cannot own it",
                entity.owner
            );
            self.string(entity.name)
        })?;
        self.holders().map_err(|problem| format!("holders: {problem}"))
    }

    #[inline(never)]
    fn holders(&self) -> Checked {
        let things = self.image.things() as usize;
        column(&self.image.holders, things, |holder| {
            ensure!(holder == NONE || (holder as usize) < things, "{holder} is not a thing");
            Ok(())
        })?;
        let mut holders = vec![NONE; things];
        self.image.holders.spans().for_each(|(span, holder)| holders[span].fill(holder));
        // Each walk outwards stamps what it passes, and stops at any stamp: its own means a cycle.
        let mut stamps = vec![0; things];
        for (start, stamp) in (0..things).zip(1u32..) {
            let mut at = start;
            while stamps.get(at) == Some(&0) {
                stamps[at] = stamp;
                at = holders[at] as usize;
            }
            ensure!(stamps.get(at) != Some(&stamp), "thing {at} is inside itself");
        }
        Ok(())
    }

    #[inline(never)]
    fn state(&self) -> Checked {
        let image = self.image;
        each(&image.flags, "flag", |flag| {
            self.named(flag.name, || {
                column(&flag.initial, image.things() as usize, |value| {
                    ensure!(matches!(value, 0 | 1 | NONE), "{value} is not a value of Bool");
                    Ok(())
                })
            })
        })?;
        each(&image.properties, "property", |property| {
            self.named(property.name, || {
                self.shape(property.ty)?;
                column(&property.initial, image.entities.len(), |value| {
                    self.value(value, property.ty)
                })
            })
        })?;
        let variable = |it: &Variable| self.named(it.name, || self.value(it.initial, it.ty));
        each(&image.globals, "global", variable)?;
        each(&image.contexts, "context", variable)
    }

    #[inline(never)]
    fn functions(&self) -> Checked {
        let image = self.image;
        image.registers.iter().copied().max().map_or(Ok(()), |last| self.shape(last).map(drop))?;
        let (mut code_start, mut registers_start) = (0, 0);
        each(&image.functions, "function", |function| {
            let code = image.code.get(code_start..function.code_end as usize);
            let registers = image.registers.get(registers_start..function.registers_end as usize);
            (code_start, registers_start) =
                (function.code_end as usize, function.registers_end as usize);
            self.named(function.name, || {
                ensure!(code.is_some(), "its code lies outside the table");
                let registers = registers.ok_or("its registers lie outside the table")?.len();
                ensure!(
                    registers <= REGISTERS,
                    "it has {registers} registers, and the limit is {REGISTERS}"
                );
                ensure!(
                    usize::from(function.parameters) <= registers.min(PARAMETERS),
                    "it has too many parameters"
                );
                function.result.map_or(Ok(()), |ty| self.shape(ty).map(drop))
            })
        })?;
        ensure!(code_start == image.code.len(), "some code is in no function");
        Ok(())
    }

    #[inline]
    pub(super) fn parameters(&self, function: FunctionId) -> &[TypeId] {
        let count = self.image.functions[function as usize].parameters.into();
        &self.image.register_types(function)[..count]
    }

    /// The shapes of a function's parameters and of its result.
    fn signature(&self, function: FunctionId) -> impl Iterator<Item = Option<TypeId>> {
        let parameters = self.parameters(function).iter().copied().map(Some);
        let types = parameters.chain([self.image.functions[function as usize].result]);
        types.map(|ty| Some(self.firsts[ty? as usize]))
    }

    fn method(&self, method: &Method) -> Checked {
        let Method { declared, effect, .. } = *method;
        row(&self.image.functions, declared, "function")?;
        ensure!(
            self.parameters(declared).first().map(|&ty| self.shapes[ty as usize])
                == Some(Type::Entity(None)),
            "it does not take an entity first"
        );
        column(&method.functions, self.image.entities.len(), |function| {
            if function == NONE {
                return Ok(());
            }
            let id = function as FunctionId;
            ensure!(
                row(&self.image.functions, id, "function")?.effect <= effect,
                "function {id} is not {effect:?}"
            );
            let alike = id == declared || self.signature(id).eq(self.signature(declared));
            ensure!(alike, "function {id} has another signature");
            Ok(())
        })
    }

    #[inline(never)]
    fn names(&self) -> Checked {
        let image = self.image;
        each(&image.files, "file", |&name| self.string(name))?;
        each(&image.sites, "site", |&name| self.string(name))?;
        each(&image.renames, "rename", |&(old, new)| self.string(old).and(self.string(new)))?;
        ensure!(image.lines.is_sorted_by_key(|line| line.start), "the line table is out of order");
        each(&image.lines, "line", |line| row(&image.files, line.file, "file").map(drop))?;
        each(&image.exports, "export", |export| {
            self.named(export.name, || match export.item {
                Exported::Function(id) => row(&image.functions, id, "function").map(drop),
                Exported::Constant(ty, value) => self.value(value, ty),
                Exported::Global(id) => row(&image.globals, id, "global").map(drop),
                Exported::Flag(id) => row(&image.flags, id, "flag").map(drop),
                Exported::Property(id) => row(&image.properties, id, "property").map(drop),
                Exported::Method(id) => row(&image.methods, id, "method").map(drop),
                Exported::Kind(id) => row(&image.kinds, id, "kind").map(drop),
                Exported::Enum(id) => row(&image.enums, id, "enum").map(drop),
                Exported::Record(id) => row(&image.records, id, "record").map(drop),
            })
        })
    }

    #[inline(never)]
    fn grammar(&self) -> Checked {
        let Phrasings { heads, tokens } = &self.image.grammar;
        let mut start = 0;
        each(heads, "grammar line", |head| {
            tokens.get(start..head.end as usize).ok_or("its tokens lie outside the table")?;
            start = head.end as usize;
            row(&self.image.entities, head.verb, "entity").map(drop)
        })?;
        each(tokens, "grammar token", |token| match *token {
            GrammarToken::Words { choices, .. } => self.string(choices),
            GrammarToken::Thing { kind, .. } => row(&self.image.kinds, kind, "kind").map(drop),
            GrammarToken::Number(_) | GrammarToken::Text(_) | GrammarToken::Way(_) => Ok(()),
        })
    }
}

#[inline(always)]
fn column(column: &Column, entities: usize, check: impl Fn(Value) -> Checked) -> Checked {
    ensure!(
        u64::from(column.first) + column.length() <= entities as u64,
        "it covers too many entities"
    );
    each(&column.runs, "run", |&(_, value)| check(value))
}
