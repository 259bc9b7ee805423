//! `rename`: the names under which earlier releases saved things.

use advc_syntax::ast::{DeclarationKind, Name, Path};
use advc_vm::image::Value;

use super::collect::Collected;
use crate::codes;
use crate::model::*;
use crate::wording::offer;

impl<'a> Model<'a> {
    pub(super) fn declare_renames(&mut self, collected: &Collected<'a>) {
        for origin in &collected.amendments {
            let DeclarationKind::Rename(old, new) = &origin.declaration.kind else { continue };
            let (Some(first), Some(last)) = (old.first(), old.last()) else { continue };
            let mut old_name = old.iter().map(|name| name.text).collect::<Vec<_>>().join(".");
            if old.len() == 1 && new.len() == 2 {
                old_name = format!("{}.{old_name}", new[0].text);
            }
            let Some((new_name, class)) = self.renamed(new, origin.scope) else { continue };
            if old.len() == 1
                && new.len() == 1
                && self.names.all(first.text).any(|it| it.scope == origin.scope)
            {
                let message =
                    format!("`{old_name}` is still declared, so a save could mean either.");
                let help = "The old name comes first, and nothing in the story may have it now.";
                self.report(codes::DECLARED_TWICE.at(first.span.to(last.span), message).help(help));
            }
            // A class's properties are saved under its name.
            let properties = self.members.iter().filter(|member| Some(member.class) == class);
            let mut pairs: Vec<_> = properties
                .map(|Member { origin, class, .. }| {
                    let old = self.qualified(origin.scope, &[&old_name, ".", origin.name.text]);
                    (old, self.stable_member_name(*class, origin.name.text, origin.scope))
                })
                .collect();
            pairs.push(match self.timer_name(new, origin.scope) {
                Some(timer) => {
                    let stem = timer.rsplit_once(' ').map_or("", |(stem, _)| stem);
                    (format!("{stem} {}", last.text), timer)
                }
                None => (self.qualified(origin.scope, &[&old_name]), new_name),
            });
            for (old, new) in pairs {
                let pair = (self.string(old), self.string(new));
                self.image.renames.push(pair);
            }
        }
    }

    /// The stable name of a timer, which ends in a space and its id.
    fn timer_name(&self, path: &[Name<'a>], scope: Scope) -> Option<String> {
        let member = match (self.names.get(path.first()?.text, scope)?, path.get(1)) {
            (Symbol::Member(member), None) => member,
            (Symbol::Class(class), Some(name)) => self.member(class, name.text, scope)?,
            _ => return None,
        };
        let MemberKind::Timer(timer) = self.members[member].kind else { return None };
        let entity = self.image.entities.get(timer as usize)?;
        let owner = self.object_at(entity.owner).map(|owner| self.stable_class_name(owner) + "/");
        Some(owner.unwrap_or_default() + self.text_of(entity.name as Value))
    }

    /// The stable name of what a rename leads to, and its class if it is one.
    fn renamed(&mut self, path: &[Name<'a>], scope: Scope) -> Option<(String, Option<ClassId>)> {
        let (first, second) = match *path {
            [first, second] if first.text == "verbs" => {
                let verb = self.resolve_verb(second, scope)?;
                return Some((self.stable_class_name(self.verbs[verb].class), None));
            }
            [first] => (first, None),
            [first, second, ..] => (first, Some(second)),
            [] => return None,
        };
        let is_saved = |_: &Self, symbol| {
            (!matches!(symbol, Symbol::Function(_) | Symbol::Native(_))).then_some(symbol)
        };
        let symbol = self.resolve(
            &Path { module: None, name: first },
            scope,
            "thing, kind, flag or variable",
            is_saved,
        )?;
        let origin = self.origin(symbol);
        let whole = self.qualified(origin.scope, &[origin.name.text]);
        let parts: Vec<&str> = match (symbol, second) {
            (Symbol::Class(class), None) => return Some((whole, Some(class))),
            (_, None) => return Some((whole, None)),
            (Symbol::Class(class), Some(name)) => {
                let member = self.resolve_member(class, name, scope)?;
                let Member { origin, class, .. } = self.members[member];
                return Some((self.stable_member_name(class, name.text, origin.scope), None));
            }
            (Symbol::Enum(id), _) => self.enums[id].cases.iter().map(|case| case.text).collect(),
            (Symbol::Record(id), _) => {
                self.records[id].fields.iter().map(|field| field.name.text).collect()
            }
            _ => Vec::new(),
        };
        let part = second?;
        if !parts.contains(&part.text) {
            let unknown = codes::UNKNOWN_MEMBER
                .at(part.span, format!("`{}` has nothing called `{}`.", first.text, part.text));
            self.report(offer(unknown, part.text, parts));
        }
        Some((format!("{whole}.{}", part.text), None))
    }
}
