//! Lays the checked model out as the image's tables.

mod awards;
mod code;
mod columns;
mod packing;
mod trim;

use advc_syntax::ast::Modifier;
use advc_vm::image::{self, About, Effect, Export, Exported, NONE, StringId, Value};

use self::columns::column;
use crate::effects::Callee;
use crate::model::*;

pub fn emit(model: &mut Model) {
    awards::list_awards(model);
    model.emit_about();
    model.emit_definitions();
    model.emit_globals();
    model.mark_acting_fallbacks();
    model.emit_members();
    model.emit_holders();
    model.emit_exports();
    code::emit_code(model);
    trim::trim(&mut model.image, model.options.debug);
    packing::pack(&mut model.image.strings);
}

impl<'a> Model<'a> {
    fn stable_name(&mut self, origin: Origin<'a>) -> StringId {
        let name = self.qualified(origin.scope, &[origin.name.text]);
        self.image.strings.push(&name)
    }

    fn emit_about(&mut self) {
        let text = |name| {
            self.core_initial(self.core.story, name).map(|value| self.text_of(value).to_owned())
        };
        self.image.about = About {
            title: text("name").unwrap_or_default(),
            author: text("author").unwrap_or_default(),
            release: self.core_initial(self.core.story, "release").unwrap_or_default(),
            ifid: text("ifid"),
        };
    }

    fn emit_definitions(&mut self) {
        for id in EnumId::all(&self.enums) {
            let Enum { origin, cases, .. } = self.enums[id];
            let emitted = image::Enum {
                name: self.stable_name(origin),
                cases: cases.iter().map(|case| self.string(case.text)).collect(),
            };
            self.image.enums.push(emitted);
        }
        for id in RecordId::all(&self.records) {
            let written = self.records[id].fields.clone();
            let fields = written.iter().enumerate().map(|(index, field)| image::Field {
                name: self.string(field.name.text),
                ty: self.stored_type(field.ty),
                default: self.field_default(id, index),
            });
            let emitted = image::Record {
                fields: fields.collect(),
                name: self.stable_name(self.records[id].origin),
            };
            self.image.records.push(emitted);
        }
    }

    fn emit_globals(&mut self) {
        for id in GlobalId::all(&self.globals) {
            let Global { origin, kind, .. } = self.globals[id];
            if let GlobalKind::Var(_) | GlobalKind::Context(_) = kind {
                let (initial, ty) = self.global_value(id);
                let variable = image::Variable {
                    name: self.stable_name(origin),
                    ty: self.stored_type(ty),
                    initial,
                };
                let table = if matches!(kind, GlobalKind::Var(_)) {
                    &mut self.image.globals
                } else {
                    &mut self.image.contexts
                };
                table.push(variable);
            }
        }
    }

    /// Tells a dry run which verbs can change the world even where nothing else answers.
    fn mark_acting_fallbacks(&mut self) {
        let [fallback, acts] =
            ["fallback", "fallbackActs"].map(|name| self.core_member(self.core.verb, name));
        let changes = |given: &&Given| {
            self.effects.of(Callee::Function(FunctionId(given.value as u32))).at_most()
                == Effect::Changes
        };
        let acting: Vec<Given> = self.members[fallback]
            .given
            .iter()
            .filter(changes)
            .map(|given| Given { value: 1, ..*given })
            .collect();
        self.members[acts].given.extend(acting);
    }

    fn emit_members(&mut self) {
        let mut flags = Vec::new();
        for id in MemberId::all(&self.members) {
            let Member { origin, class, ty, kind, slot, .. } = self.members[id];
            let declared = self.members[id].declared_function();
            let Class { first, count, .. } = self.classes[class];
            let initial = column(
                first,
                count,
                &mut self.members[id].given,
                declared.map_or(NONE, |function| function.0 as i32),
            );
            let name = match kind {
                MemberKind::Flag => self.stable_name(origin),
                _ => self.image.strings.push(&self.stable_member_name(
                    class,
                    origin.name.text,
                    origin.scope,
                )),
            };
            match (kind, declared) {
                (_, Some(declared)) => {
                    let effect = self.effects.of(Callee::Method(id)).at_most();
                    self.image.methods.push(image::Method {
                        name,
                        declared: declared.0,
                        effect,
                        functions: initial,
                    });
                }
                (MemberKind::Flag, _) => flags.push((slot, image::Flag { name, initial })),
                (MemberKind::Timer(_), _) => {}
                _ => {
                    let (ty, mutable) = (
                        self.stored_type(ty),
                        matches!(kind, MemberKind::Stored { mutable: true, .. }),
                    );
                    self.image.properties.push(image::Property { name, ty, mutable, initial });
                }
            }
        }
        flags.sort_by_key(|(slot, _)| *slot);
        self.image.flags = flags.into_iter().map(|(_, flag)| flag).collect();
    }

    fn emit_holders(&mut self) {
        let held = self.class_order.iter().map(|class| &self.classes[*class]);
        let mut holders: Vec<Given> = held
            .filter_map(|class| {
                Some(Given {
                    first: class.first,
                    count: 1,
                    depth: 0,
                    value: self.classes[class.holder?].value(),
                })
            })
            .collect();
        self.image.holders = column(0, self.classes[self.core.thing].count, &mut holders, NONE);
    }

    fn emit_exports(&mut self) {
        let symbols = self
            .names
            .symbols()
            .chain(self.member_symbols().filter(|symbol| !self.is_flag(*symbol)));
        let exported: Vec<Symbol> = symbols
            .filter(|symbol| self.origin(*symbol).declaration.has(Modifier::Export))
            .collect();
        let mut exports = Vec::new();
        for symbol in exported {
            let mut name = self.origin(symbol).name.text.to_owned();
            let item = match symbol {
                Symbol::Function(id) => Exported::Function(id.0),
                Symbol::Enum(id) => Exported::Enum(id.0),
                Symbol::Record(id) => Exported::Record(id.0),
                Symbol::Class(class) if self.classes[class].is_kind() => {
                    Exported::Kind(self.kind_index(class).into())
                }
                Symbol::Class(class) => Exported::Constant(
                    self.stored_type(Ty::class(class)),
                    self.classes[class].value(),
                ),
                Symbol::Global(id) => match (self.globals[id].kind, self.global_value(id)) {
                    (GlobalKind::Var(index), _) => Exported::Global(index),
                    (GlobalKind::Computed(function), _) => Exported::Function(function.0),
                    (_, (value, ty)) => Exported::Constant(self.stored_type(ty), value),
                },
                Symbol::Member(id) if self.is_flag(symbol) => Exported::Flag(self.members[id].slot),
                Symbol::Member(id) => {
                    let member = &self.members[id];
                    name = format!("{}.{name}", self.class_name(member.class));
                    if member.declared_function().is_some() {
                        Exported::Method(member.slot)
                    } else {
                        Exported::Property(member.slot)
                    }
                }
                Symbol::Native(_) | Symbol::Verb(_) => continue,
            };
            let name = self.string(name);
            exports.push(Export { name, item });
        }
        exports.sort_by_key(|export| self.text_of(export.name as Value));
        self.image.exports = exports;
    }

    fn is_flag(&self, symbol: Symbol) -> bool {
        matches!(symbol, Symbol::Member(id) if self.members[id].kind == MemberKind::Flag)
    }
}
