//! Resolving a written name, and explaining when it does not resolve.

use advc_syntax::Diagnostic;
use advc_syntax::ast::{DeclarationKind, Name, Path, PatternPart};

use super::{
    Base, Binding, ClassId, Filter, GlobalKind, MemberId, MemberKind, Model, Scope, Symbol, VerbId,
};
use crate::codes;
use crate::wording::{nearest, offer, words_of};

impl<'a> Model<'a> {
    pub fn module(&self, name: &str) -> Option<Scope> {
        self.modules.iter().position(|module| *module == name).map(|index| Scope(index as u32))
    }

    /// The best visible meaning of a name among those that `pick` accepts.
    ///
    /// So `exit down` finds the library's direction even in a story with an object called `down`.
    pub fn find<T>(
        &mut self,
        path: &Path<'a>,
        from: Scope,
        pick: impl Fn(&Self, Symbol) -> Option<T>,
    ) -> Option<T> {
        let only = match path.module {
            Some(module) => Some(self.module(module.text)?),
            None => None,
        };
        let mut best: Option<(u8, Binding, T)> = None;
        let mut rival = None;
        for binding in
            self.names.all(path.name.text).filter(|b| only.is_none_or(|only| b.scope == only))
        {
            let Some((preference, picked)) =
                binding.preference(from).zip(pick(self, binding.symbol))
            else {
                continue;
            };
            match &best {
                Some((so_far, ..)) if *so_far > preference => {}
                Some((so_far, ..)) if *so_far == preference => rival = Some(binding.scope),
                _ => (best, rival) = (Some((preference, *binding, picked)), None),
            }
        }
        let (_, binding, picked) = best?;
        if let Some(rival) = rival {
            let choices =
                [rival, binding.scope].map(|scope| self.qualified(scope, &[path.name.text]));
            let message = format!("Two modules declare `{}`.", path.name.text);
            let help = format!("Write `{}` or `{}`.", choices[0], choices[1]);
            self.report(codes::AMBIGUOUS_NAME.at(path.span(), message).help(help));
        }
        self.refer(path.name.span, binding.symbol);
        Some(picked)
    }

    /// Like `find`, but reports a failure. `what` names the sort that `pick` accepts.
    pub fn resolve<T>(
        &mut self,
        path: &Path<'a>,
        from: Scope,
        what: &str,
        pick: impl Fn(&Self, Symbol) -> Option<T>,
    ) -> Option<T> {
        let found = self.find(path, from, &pick);
        if found.is_none() {
            self.report_unresolved(path, from, what, &[], |model, symbol| {
                pick(model, symbol).is_some()
            });
        }
        found
    }

    /// Explains why a name is not a `what`. It may be a slip for one that `accepts` or one of `others`.
    pub fn report_unresolved(
        &mut self,
        path: &Path<'a>,
        from: Scope,
        what: &str,
        others: &[&'a str],
        accepts: impl Fn(&Self, Symbol) -> bool,
    ) {
        let Name { text, span } = path.name;
        if self.broken.contains(text) || text.is_empty() {
            return;
        }
        if let Some(module) = path.module.filter(|module| self.module(module.text).is_none()) {
            let unknown = codes::UNKNOWN_NAME
                .at(module.span, format!("There is no module called `{}`.", module.text));
            let modules = self.modules.iter().filter(|name| !name.is_empty());
            return self.report(offer(unknown, module.text, modules));
        }
        let only = path.module.and_then(|module| self.module(module.text));
        let hidden = self.names.all(text).find(|it| {
            let is_meant = only.map_or(it.scope != Scope::LIBRARY, |only| only == it.scope);
            is_meant && it.private && it.scope != from && accepts(self, it.symbol)
        });
        if let Some(hidden) = hidden.filter(|it| it.scope != Scope::STORY) {
            let private =
                codes::UNKNOWN_NAME.at(span, format!("`{text}` is private to its module."));
            let private = self.with_declaration(private, hidden.symbol);
            return self.report(private.help("To use it here, take `private` off it."));
        }
        let diagnostic = match self.names.get(text, from).filter(|_| path.module.is_none()) {
            Some(Symbol::Class(class)) if self.classes[class].broken => return,
            Some(symbol) => {
                let article = if what.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
                let message = format!(
                    "`{text}` is {}, but this needs {article} {what}.",
                    self.describe(symbol)
                );
                self.with_declaration(codes::WRONG_SORT.at(span, message), symbol)
            }
            None => codes::UNKNOWN_NAME.at(span, format!("There is no {what} called `{text}`.")),
        };
        if let Some(cure) = self.cure_for(what, text) {
            return self.report(diagnostic.help(cure));
        }
        let fitting = self.names.visible(from).filter(|(_, symbol)| accepts(self, *symbol));
        let built_in: &[&str] = if what == "type" { &["Bool", "Int", "Text"] } else { &[] };
        let candidates =
            fitting.map(|(name, _)| name).chain(others.iter().chain(built_in).copied());
        let candidates: Vec<&str> = candidates.take_while(|_| self.may_search()).collect();
        self.report(offer(diagnostic, text, candidates));
    }

    /// Whether to go through every name for a suggestion. That is left out once errors and names are both
    /// so many that it would keep the author waiting.
    pub fn may_search(&self) -> bool {
        self.diagnostics().len() * (self.classes.len() + self.members.len()) < 1_000_000
    }

    /// Points at where the story declared a symbol.
    pub fn with_declaration(&self, diagnostic: Diagnostic, symbol: Symbol) -> Diagnostic {
        match self.origin(symbol) {
            origin if origin.scope == Scope::LIBRARY => diagnostic,
            origin => diagnostic.related(origin.name.span, "It is declared here."),
        }
    }

    /// What sort of thing a symbol is, with its article.
    pub fn describe(&self, symbol: Symbol) -> &'static str {
        match symbol {
            Symbol::Class(class) if self.classes[class].is_kind() => "a kind",
            Symbol::Class(class) if self.derives(class, self.core.room) => "a room",
            Symbol::Class(class) if self.derives(class, self.core.direction) => "a direction",
            Symbol::Class(_) => "an object",
            Symbol::Member(member) => match self.members[member].kind {
                MemberKind::Flag => "a flag",
                MemberKind::Method(_) => "a method",
                MemberKind::Event(_) => "an event",
                MemberKind::Timer(_) => "a timer",
                _ => "a property",
            },
            Symbol::Global(global) if self.globals[global].kind == GlobalKind::Const => {
                "a constant"
            }
            Symbol::Global(_) => "a variable",
            Symbol::Function(_) | Symbol::Native(_) => {
                match &self.origin(symbol).declaration.kind {
                    DeclarationKind::Function(function) if function.is_message => "a message",
                    _ => "a function",
                }
            }
            Symbol::Verb(_) => "a verb",
            Symbol::Enum(_) => "an enum",
            Symbol::Record(_) => "a record",
        }
    }

    pub fn resolve_kind(&mut self, path: &Path<'a>, from: Scope) -> Option<ClassId> {
        self.resolve(path, from, "kind", |model, symbol| match symbol {
            Symbol::Class(class) if model.classes[class].is_kind() => Some(class),
            _ => None,
        })
    }

    /// An object of a kind. A variable such as `player` stands for the object that it starts with.
    pub fn resolve_object(
        &mut self,
        path: &Path<'a>,
        from: Scope,
        kind: ClassId,
        what: &str,
    ) -> Option<ClassId> {
        self.resolve(path, from, what, |model, symbol| {
            let class = model.class_named_by(symbol)?;
            (!model.classes[class].is_kind() && model.derives(class, kind)).then_some(class)
        })
    }

    /// A class, or the object that a variable starts with.
    pub fn class_named_by(&self, symbol: Symbol) -> Option<ClassId> {
        let symbol = match symbol {
            Symbol::Global(global) if matches!(self.globals[global].kind, GlobalKind::Var(_)) => {
                let (value, scope) = self.globals[global].value?;
                let advc_syntax::ast::ExprKind::Name(name) = value.kind else { return None };
                self.names.get(name.text, scope)?
            }
            _ => symbol,
        };
        if let Symbol::Class(class) = symbol { Some(class) } else { None }
    }

    pub fn resolve_flag(&mut self, path: &Path<'a>, from: Scope) -> Option<MemberId> {
        self.resolve(path, from, "flag", |model, symbol| match symbol {
            Symbol::Member(member) if model.members[member].kind == MemberKind::Flag => {
                Some(member)
            }
            _ => None,
        })
    }

    pub fn find_verb(&mut self, name: Name<'a>, from: Scope) -> Option<VerbId> {
        let Symbol::Verb(verb) = self.verb_names.get(name.text, from)? else { return None };
        self.refer(name.span, Symbol::Verb(verb));
        Some(verb)
    }

    pub fn resolve_verb(&mut self, name: Name<'a>, from: Scope) -> Option<VerbId> {
        let found = self.find_verb(name, from);
        if found.is_none() && !self.broken.contains(name.text) && !name.text.is_empty() {
            let unknown = codes::UNKNOWN_VERB
                .at(name.span, format!("There is no verb called `{}`.", name.text));
            let ids = self.verb_names.visible(from).map(|(id, _)| id);
            self.report(
                match self.verb_typed_as(name.text, from).or_else(|| nearest(name.text, ids)) {
                    Some(id) => unknown.suggest(id),
                    None => unknown,
                },
            );
        }
        found
    }

    /// The id of a verb whose syntax starts with the words of a name: `turnOn` is "turn on".
    pub fn verb_typed_as(&self, name: &str, from: Scope) -> Option<&'a str> {
        let words = words_of(name);
        let starts_with_word = |verb: VerbId| {
            let has_word = |(part, word): (&PatternPart, &String)| matches!(part, PatternPart::Words { choices, .. } if choices.iter().any(|choice| choice.text == word));
            let lines = self.syntax_lines(verb).map(|(line, _)| &line.parts);
            lines
                .filter(|parts| {
                    parts.len() >= words.len() && parts.iter().zip(&words).all(has_word)
                })
                .map(Vec::len)
                .min()
        };
        let typed = self.verb_names.visible(from).filter_map(|(id, symbol)| match symbol {
            Symbol::Verb(verb) => Some((starts_with_word(verb)?, id)),
            _ => None,
        });
        typed.min().map(|(_, id)| id)
    }

    /// An entry of `deny`, `with` or `by`, or a handler's filter.
    pub fn resolve_filter(&mut self, path: &Path<'a>, from: Scope) -> Option<Filter> {
        match path.name.text {
            "anyone" => return Some(Filter::Class(self.core.actor)),
            "anything" => return Some(Filter::Anything),
            "nothing" => return Some(Filter::Nothing),
            _ => {}
        }
        self.resolve(path, from, "object, kind or flag", |model, symbol| match symbol {
            Symbol::Class(class) if model.derives(class, model.core.thing) => {
                Some(Filter::Class(class))
            }
            Symbol::Member(flag) if model.members[flag].kind == MemberKind::Flag => {
                Some(Filter::Flag(flag))
            }
            Symbol::Global(global) => {
                let class = match model.globals[global].ty.map(|ty| ty.base) {
                    Some(Base::Class(class)) => class,
                    _ => model.class_named_by(symbol)?,
                };
                model.derives(class, model.core.thing).then_some(Filter::Held(global))
            }
            _ => None,
        })
    }

    pub fn resolve_filters(&mut self, paths: &[Path<'a>], from: Scope) -> Vec<Filter> {
        paths.iter().filter_map(|path| self.resolve_filter(path, from)).collect()
    }

    /// A member of a class, reporting a failure.
    pub fn resolve_member(
        &mut self,
        class: ClassId,
        name: Name<'a>,
        from: Scope,
    ) -> Option<MemberId> {
        let found = self.member(class, name.text, from);
        match found {
            Some(member) => self.refer(name.span, Symbol::Member(member)),
            None => self.report_no_member(class, name, from),
        }
        found
    }

    pub fn report_no_member(&mut self, class: ClassId, name: Name<'a>, from: Scope) {
        if !self.classes[class].broken && !self.broken.contains(name.text) && !name.text.is_empty()
        {
            self.report(self.unknown_member(class, name, from));
        }
    }

    fn unknown_member(&self, class: ClassId, name: Name<'a>, from: Scope) -> Diagnostic {
        let owner = self.classes[class].origin.name.text;
        let unknown = codes::UNKNOWN_MEMBER
            .at(name.span, format!("`{owner}` has nothing called `{}`.", name.text));
        if !self.may_search() {
            return unknown;
        }
        if let Some(cure) = self.cure_for("property", name.text) {
            return unknown.help(cure);
        }
        let namesakes = self.visible_members(from).filter(|it| it.origin.name.text == name.text);
        let others = namesakes.map(|other| other.class);
        if let Some(other) = others.filter(|other| self.common_kind(class, *other).is_some()).min()
        {
            let has_it = self.classes[other].origin.name.text;
            let cure = match (self.derives(other, class), self.classes[other].is_kind()) {
                (true, true) => format!(" Test for it first: `if … is {has_it} {{ … }}`."),
                (true, false) => format!(" Test for it first: `if … == {has_it} {{ … }}`."),
                (false, _) => String::new(),
            };
            return unknown.help(format!("`{}` belongs to `{has_it}`.{cure}", name.text));
        }
        match nearest(name.text, self.members_of(class, from).map(|member| member.origin.name.text))
        {
            Some(near) => unknown.suggest(near),
            None => unknown.help(format!(
                "If it is one of your own, declare it in an object or kind: `var {} = …`.",
                name.text
            )),
        }
    }
}
