//! `rename`: the names under which earlier releases saved things.

use advc_syntax::ast::{DeclarationKind, Name, Path};
use advc_vm::image::{Entity, Value};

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
            if let [owner, verb] = new[..]
                && owner.text == "verbs"
            {
                pairs.extend(self.rules_named_after(verb.text, last.text));
            }
            for (old, new) in pairs {
                let pair = (self.string(old), self.string(new));
                self.image.renames.push(pair);
            }
        }
    }

    /// The old and new stable names of the subscriptions and handlers of a verb that had another id.
    fn rules_named_after(&self, verb: &str, was: &str) -> Vec<(String, String)> {
        let lines = ["accepts ", "serves "].map(|word| [was, verb].map(|id| [word, id].concat()));
        let handlers = PHASES.map(|phase| [was, verb].map(|id| [phase, &pascal_case(id)].concat()));
        let beginnings = [&lines[..], &handlers].concat();
        let renamed = |entity: &Entity| {
            let name = self.text_of(entity.name as Value);
            let (lead, own) = name.split_at(name.rfind(['/', ':']).map_or(0, |end| end + 1));
            let (old, rest) =
                beginnings.iter().find_map(|[old, new]| Some((old, own.strip_prefix(new)?)))?;
            let is_whole = rest.starts_with("As") || !rest.starts_with(char::is_alphanumeric);
            is_whole.then(|| {
                let owner = self.owner_prefix(entity);
                (format!("{owner}{lead}{old}{rest}"), owner + name)
            })
        };
        self.image.entities.iter().filter_map(renamed).collect()
    }

    /// What stands before an entity's own name in its stable name.
    fn owner_prefix(&self, entity: &Entity) -> String {
        self.object_at(entity.owner).map_or(String::new(), |it| self.stable_class_name(it) + "/")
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
        Some(self.owner_prefix(entity) + self.text_of(entity.name as Value))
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
