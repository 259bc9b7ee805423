//! Syntax lines and command patterns: their slots, and their grammar in the image.

use std::borrow::Cow;
use std::sync::Arc;

use advc_syntax::ast::{self, Name, Pattern, PatternPart};
use advc_vm::image::{self, GrammarLine, GrammarToken, Role, Value};

use super::rule::Rule;
use crate::model::*;
use crate::wording::{nearest, offer};
use crate::{codes, limits};

impl<'a> Model<'a> {
    /// The slots that some lines have between them. One that a line lacks is optional.
    pub(super) fn slots_of(&mut self, lines: &[(&'a Pattern<'a>, Scope)]) -> Vec<Slot<'a>> {
        let mut slots: Vec<Slot> = Vec::new();
        for (number, (line, scope)) in lines.iter().enumerate() {
            let own = self.line_slots(line, *scope);
            for slot in slots
                .iter_mut()
                .filter(|slot| own.iter().all(|own| own.name.text != slot.name.text))
            {
                // A line with a mistake may have meant to have it.
                slot.ty.optional |= own.len() == slot_parts(line).count()
                    && !line.parts.contains(&PatternPart::Error);
            }
            for slot in own {
                match slots.iter_mut().find(|known| known.name.text == slot.name.text) {
                    None => self.append_slot(
                        &mut slots,
                        Slot { ty: Ty { optional: number > 0, ..slot.ty }, ..slot },
                    ),
                    Some(known) => match self.join(known.ty, slot.ty) {
                        Some(ty) => known.ty = ty,
                        None => self.report_retyped(slot.name, known.ty),
                    },
                }
            }
        }
        slots.sort_by_key(|slot| {
            if let Position::Thing(role) = slot.position { role as usize } else { ROLES.len() }
        });
        slots
    }

    /// Takes in a line that is added to a verb, which must leave the types of its slots as they are.
    pub(super) fn extend_slots(
        &mut self,
        slots: &mut Vec<Slot<'a>>,
        line: &'a Pattern<'a>,
        scope: Scope,
    ) {
        let own = self.line_slots(line, scope);
        let is_whole =
            own.len() == slot_parts(line).count() && !line.parts.contains(&PatternPart::Error);
        let lacks = |slot: &&Slot| {
            is_whole && !slot.ty.optional && own.iter().all(|own| own.name.text != slot.name.text)
        };
        if let Some(lacking) = slots.iter().find(lacks) {
            let name = lacking.name.text;
            let message = format!("The verb always has `{name}`, and its code relies on that.");
            self.report(
                codes::BAD_SLOT
                    .at(line.span, message)
                    .help(format!("Add `<{name}>` to this line.")),
            );
        }
        for slot in own {
            match slots.iter().find(|known| known.name.text == slot.name.text) {
                None => self.append_slot(slots, Slot { ty: slot.ty.or_none(), ..slot }),
                Some(known) if !self.fits(slot.ty, known.ty) => {
                    self.report_retyped(slot.name, known.ty)
                }
                Some(_) => {}
            }
        }
    }

    /// Adds a slot, after the others of its sort.
    fn append_slot(&mut self, slots: &mut Vec<Slot<'a>>, mut slot: Slot<'a>) {
        if slots.iter().filter(|slot| !matches!(slot.position, Position::Thing(_))).count()
            >= limits::VALUE_SLOTS
        {
            self.broken.insert(slot.name.text);
            return self.report_too_many(slot.name.span, "slots for values", limits::VALUE_SLOTS);
        }
        let earlier = slots
            .iter()
            .filter(|other| other.position.field().0 == slot.position.field().0)
            .count();
        if let Position::Number(index) | Position::Text(index) | Position::Way(index) =
            &mut slot.position
        {
            *index = earlier as u8;
        }
        slots.push(slot);
    }

    fn report_retyped(&mut self, name: Name<'a>, known: Ty) {
        let ty = self.type_name(known.present());
        let wrong =
            codes::BAD_SLOT.at(name.span, format!("Another line has `{}` as `{ty}`.", name.text));
        self.report(wrong.help(format!("Write `<{}: {ty}>`.", name.text)));
    }

    fn line_slots(&mut self, line: &'a Pattern<'a>, scope: Scope) -> Vec<Slot<'a>> {
        if line.parts.iter().all(|part| matches!(part, PatternPart::Words { optional: true, .. })) {
            let empty = codes::BAD_SLOT.at(line.span, "This line would match with nothing typed.");
            self.report(empty.help("Give it a word that is not optional."));
        }
        self.check_distinct(slot_parts(line).map(|(name, ..)| name));
        let mut lists =
            slot_parts(line).flat_map(|(_, _, marks)| marks).filter(|mark| mark.text == "many");
        if let Some(second) = lists.nth(1) {
            let twice =
                codes::BAD_SLOT.at(second.span, "Only one slot of a line can take `many` things.");
            self.report(twice.help("Take this mark out.").fix(second.span, ""));
        }
        if line.parts.contains(&PatternPart::Error) {
            self.broken.extend(ROLES.map(role_name));
        }
        let slots = slot_parts(line).filter_map(|(name, ty, marks)| {
            let slot = self.slot(name, ty, marks, scope);
            if slot.is_none() {
                self.broken.extend([name.text, "target", "item", "tool"]);
                self.has_holes = true;
            }
            slot
        });
        slots.collect()
    }

    fn slot(
        &mut self,
        name: Name<'a>,
        ty: Option<&ast::Path<'a>>,
        marks: &[Name<'a>],
        scope: Scope,
    ) -> Option<Slot<'a>> {
        let role = ROLES.into_iter().find(|role| role_name(*role) == name.text);
        let ty = ty
            .map(|path| self.named_type(path, scope))
            .or(role.map(|_| Ty::class(self.core.thing)));
        let is_thing = ty.is_some_and(|ty| self.fits(ty, Ty::class(self.core.thing)));
        let position = match (role, ty.map(|ty| ty.base)) {
            (Some(role), _) if is_thing => Position::Thing(role),
            (None, Some(Base::Error)) => return None,
            (None, Some(Base::Int)) => Position::Number(0),
            (None, Some(Base::Text)) => Position::Text(0),
            (None, Some(Base::Class(kind))) if kind == self.core.direction => Position::Way(0),
            _ => {
                let help = "Things go in `<target>`, `<item>` and `<tool>`. Values go in slots such as `<n: Int>`, `<words: Text>` and `<way: Direction>`.";
                let wrong = codes::BAD_SLOT
                    .at(name.span, format!("`{}` cannot be a slot like this.", name.text))
                    .help(help);
                self.report(
                    match nearest(name.text, ROLES.map(role_name)).filter(|_| role.is_none()) {
                        Some(role) => wrong.suggest(role),
                        None => wrong,
                    },
                );
                return None;
            }
        };
        for mark in marks {
            if role.is_none() {
                let wrong = codes::BAD_SLOT.at(mark.span, "Only a slot for a thing takes marks.");
                self.report(wrong.help("Take this mark out.").fix(mark.span, ""));
            } else if !self.slot_marks().any(|known| known == mark.text) {
                let unknown = codes::BAD_SLOT
                    .at(mark.span, format!("A slot cannot be marked `{}`.", mark.text));
                self.report(offer(unknown, mark.text, self.slot_marks()));
            }
        }
        Some(Slot { name, ty: ty?, position })
    }

    /// The marks that the library defines.
    pub fn slot_marks(&self) -> impl Iterator<Item = &'a str> {
        let fields = self.records[self.core.slot].fields.iter();
        fields
            .filter(|field| field.ty == Ty::BOOL && field.name.text != "required")
            .map(|field| field.name.text)
    }

    /// Tells the library what a verb's or a pattern's slots ask for.
    pub(super) fn put_slots(
        &mut self,
        rule: Rule<'a>,
        slots: &Arc<[Slot<'a>]>,
        lines: &[(&'a Pattern<'a>, Scope)],
    ) {
        let mut fits = Vec::new();
        for slot in slots.iter() {
            let Position::Thing(role) = slot.position else { continue };
            let parts = lines
                .iter()
                .flat_map(|(line, _)| slot_parts(line))
                .filter(|(name, ..)| name.text == slot.name.text);
            let mut fields: Vec<_> =
                parts.flat_map(|(_, _, marks)| marks).map(|mark| (mark.text, 1)).collect();
            fields.push(("required", !slot.ty.optional as Value));
            let record = self.core_record(self.core.slot, &fields);
            self.put(rule, ["targetSlot", "itemSlot", "toolSlot"][role as usize], record);
            if let Base::Class(kind) = slot.ty.base
                && kind != self.core.thing
            {
                let absent = slot.ty.optional.then_some(Filter::Nothing);
                fits.push(Step::Among(
                    Subject::Slot(role),
                    absent.into_iter().chain([Filter::Class(kind)]).collect(),
                ));
            }
        }
        self.put_code(rule, "fits", slots, fits);
        let needs_values = slots
            .iter()
            .any(|slot| !slot.ty.optional && !matches!(slot.position, Position::Thing(_)));
        self.put_if(rule, "needsValues", needs_values);
    }

    pub(super) fn add_grammar(
        &mut self,
        verb: Value,
        origin: image::Origin,
        slots: &[Slot<'a>],
        line: &'a Pattern<'a>,
        scope: Scope,
    ) {
        let tokens = line.parts.iter().filter_map(|part| match part {
            PatternPart::Words { choices, optional } => {
                let choices = self.sources.text(choices.first()?.span.to(choices.last()?.span));
                Some(GrammarToken::Words { choices: self.string(choices), optional: *optional })
            }
            PatternPart::Slot { name, ty, marks } => {
                Some(match slots.iter().find(|slot| slot.name.text == name.text)?.position {
                    Position::Thing(role) => self.thing_token(role, ty.as_ref(), marks, scope),
                    Position::Number(index) => GrammarToken::Number(index),
                    Position::Text(index) => GrammarToken::Text(index),
                    Position::Way(index) => GrammarToken::Way(index),
                })
            }
            PatternPart::Error => None,
        });
        let tokens = &tokens.collect::<Vec<_>>();
        self.image.grammar.push(GrammarLine { verb: verb as u32, origin, tokens });
    }

    fn thing_token(
        &mut self,
        role: Role,
        ty: Option<&ast::Path<'a>>,
        marks: &[Name<'a>],
        scope: Scope,
    ) -> GrammarToken {
        let kind = match ty.map(|path| self.named_type(path, scope).base) {
            Some(Base::Class(kind)) => kind,
            _ => self.core.thing,
        };
        GrammarToken::Thing {
            role,
            kind: self.kind_index(kind).into(),
            many: marks.iter().any(|mark| mark.text == "many"),
        }
    }
}

fn slot_parts<'a>(
    line: &'a Pattern<'a>,
) -> impl Iterator<Item = (Name<'a>, Option<&'a ast::Path<'a>>, &'a [Name<'a>])> {
    line.parts.iter().filter_map(|part| match part {
        PatternPart::Slot { name, ty, marks } => Some((*name, ty.as_ref(), marks.as_slice())),
        _ => None,
    })
}

/// A pattern as a player would be told it: its first words, and its slots by name.
pub(super) fn phrase(pattern: &Pattern) -> String {
    let words = pattern.parts.iter().filter_map(|part| match part {
        PatternPart::Words { choices, optional: false } => {
            choices.first().map(|word| Cow::from(word.text))
        }
        PatternPart::Slot { name, .. } => Some(["<", name.text, ">"].concat().into()),
        _ => None,
    });
    words.collect::<Vec<_>>().join(" ")
}
