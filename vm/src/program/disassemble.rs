//! A program's code as text.

use std::fmt::{self, Write};

use super::Program;
use crate::image::{FunctionId, NONE, Operand, StringId, Type, TypeId};
use crate::markup::excerpt;

impl Program {
    /// Every function, with its registers, instructions and source lines.
    pub fn disassemble(&self) -> String {
        let mut listing = String::new();
        for id in 0..self.image.functions.len() as FunctionId {
            self.list_function(id, &mut listing).expect("a string takes any text");
        }
        listing
    }

    fn list_function(&self, id: FunctionId, out: &mut String) -> fmt::Result {
        let function = self.image.functions[id as usize];
        let declare = |(index, &ty)| format!("r{index}: {}", self.type_name(ty));
        let registers: Vec<_> =
            self.image.register_types(id).iter().enumerate().map(declare).collect();
        let (parameters, locals) = registers.split_at(function.parameters.into());
        let result =
            function.result.map(|ty| format!(" -> {}", self.type_name(ty))).unwrap_or_default();
        writeln!(
            out,
            "fn {}({}){result}  [{:?}]",
            self.name(function.name),
            parameters.join(", "),
            function.effect
        )?;
        if !locals.is_empty() {
            writeln!(out, "  let {}", locals.join(", "))?;
        }
        for (at, instruction) in self.image.code_span(id).enumerate() {
            if let Some(line) = self
                .line_at(instruction)
                .filter(|line| at == 0 || line.start as usize == instruction)
            {
                writeln!(out, "  // {}:{}", excerpt(self.file_name(line)), line.line)?;
            }
            let op = self.image.code[instruction].op();
            let mut operands = Vec::new();
            op.for_each_operand(|operand| operands.push(self.operand(operand, at)));
            writeln!(
                out,
                "{}",
                format!("{at:6}  {:20} {}", op.name(), operands.join(", ")).trim_end()
            )?;
        }
        writeln!(out)
    }

    fn operand(&self, operand: Operand, at: usize) -> String {
        use Operand::*;
        let image = &self.image;
        match operand {
            Any(it) | Bool(it) | Int(it) | Text(it) | Entity(it) | List(it) | Map(it)
            | Record(it) | Passed(it) => {
                format!("r{it}")
            }
            Literal(NONE) => "none".into(),
            Literal(value) => value.to_string(),
            Small(value) => value.to_string(),
            Field(index) => format!(".{index}"),
            Probe(index) => format!("#{index}"),
            Jump(by) => format!("to {}", at as i64 + 1 + i64::from(by)),
            String(id) => format!("{:?}", self.name(id)),
            Type(id) => self.type_name(id),
            Kind(id) => self.name(image.kinds[usize::from(id)].name),
            Flag(id) => self.name(image.flags[usize::from(id)].name),
            Property(id) => self.name(image.properties[id as usize].name),
            Global(id) => self.name(image.globals[id as usize].name),
            Context(id) => self.name(image.contexts[usize::from(id)].name),
            Function(id) => self.name(image.functions[id as usize].name),
            Method(id) => self.name(image.methods[id as usize].name),
            Native(id) => self.name(image.natives[id as usize]),
            Site(id) => self.name(image.sites[id as usize]),
        }
    }

    fn name(&self, id: StringId) -> String {
        excerpt(self.string(id))
    }

    /// A type as an author would write it.
    pub(crate) fn type_name(&self, ty: TypeId) -> String {
        match self.image.types[ty as usize] {
            Type::Bool => "Bool".into(),
            Type::Int => "Int".into(),
            Type::Text => "Text".into(),
            Type::Entity(None) => "Entity".into(),
            Type::Entity(Some(kind)) => self.name(self.image.kinds[kind as usize].name),
            Type::Enum(id) => self.name(self.image.enums[id as usize].name),
            Type::Record(id) => self.name(self.image.records[id as usize].name),
            Type::List(element) => format!("[{}]", self.type_name(element)),
            Type::Map(key, value) => {
                format!("[{}: {}]", self.type_name(key), self.type_name(value))
            }
            Type::Optional(inner) => format!("{}?", self.type_name(inner)),
        }
    }
}
