//! Strings: their insertions, choices, variation and styles.

use advc_syntax::Span;
use advc_syntax::ast::{self, Expr, ExprKind, Name, Part, Path, Template, Variation};
use advc_vm::image::{Op, Reg, Value};
use advc_vm::markup::{self, Style};

use super::conditions::Jump;
use super::{Builder, Val};
use crate::effects::{Demand, Effects};
use crate::model::*;
use crate::wording::lower_first;
use crate::{ProbeKind, codes, walk};

/// What `{~word}` agrees with.
struct Subject<'a> {
    /// There is none in a string that has no use for it.
    thing: Option<Reg>,
    /// Until a thing is inserted or it is needed, the register is empty and stands for the actor.
    is_loaded: bool,
    /// The function that it was last inserted through.
    through: &'a str,
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn text(&mut self, template: &'a Template<'a>) -> Val {
        match template.as_plain() {
            Some(text) => {
                self.probe_prose(template);
                Val::known(self.model.string(text) as Value, Ty::TEXT)
            }
            None => self.built_text(|builder| builder.append_string(template)),
        }
    }

    pub(super) fn joined_text(&mut self, left: Val, right: &'a Expr<'a>) -> Val {
        self.built_text(|builder| {
            builder.append_value(left, false);
            builder.append_expr(right);
        })
    }

    fn built_text(&mut self, append: impl FnOnce(&mut Self)) -> Val {
        let mark = self.register(Ty::INT);
        self.emit(Op::BeginText(mark));
        append(self);
        self.compute(Ty::TEXT, |dst| Op::EndText(dst, mark))
    }

    /// Shows a paragraph, unless one of the library's contexts holds it back.
    pub(super) fn show(&mut self, text: &'a Expr<'a>, unless: &[GlobalId]) {
        let (mark, skip) = (self.register(Ty::INT), self.label());
        for context in unless {
            let context = self.context(*context);
            self.branch(skip, |to| Op::JumpIfContext(context, to));
        }
        self.emit(Op::BeginText(mark));
        self.append_expr(text);
        self.emit(Op::Say(mark));
        self.bind(skip);
    }

    fn append_expr(&mut self, text: &'a Expr<'a>) {
        if let ExprKind::Text(template) = &text.kind {
            return self.append_string(template);
        }
        let val = self.expr_as(text, Ty::TEXT);
        self.append_value(val, false);
    }

    fn append_value(&mut self, text: Val, capital: bool) {
        let op = match text.value() {
            Some(string) if !capital => Op::AppendString(string as u32),
            _ if capital => Op::AppendCapital(self.reg(text)),
            _ => Op::AppendText(self.reg(text)),
        };
        self.emit(op);
    }

    fn append_plain(&mut self, text: impl Into<std::borrow::Cow<'a, str>>) {
        let string = self.model.string(text);
        self.emit(Op::AppendString(string));
    }

    fn append_string(&mut self, template: &'a Template<'a>) {
        let mark = self.asm.mark();
        let thing = walk::any_part(template, &mut |part| matches!(part, Part::Agree(_, None)))
            .then(|| self.register(Ty::class(self.model.core.thing)));
        self.demanding(Some(Demand::Insertion), |builder| {
            builder.append_parts(template, &mut Subject { thing, is_loaded: false, through: "" })
        });
        self.asm.release(mark, None);
    }

    fn probe_prose(&mut self, template: &Template<'a>) {
        if !self.model.options.probes || self.function.is_none() {
            return;
        }
        let prose = template.parts.iter().find_map(|part| match part {
            Part::Prose(text, span) if text.contains(char::is_alphabetic) => Some(*span),
            _ => None,
        });
        if let Some(probe) = prose.and_then(|span| self.model.probe(span, ProbeKind::Prose)) {
            self.emit(Op::Probe(probe));
        }
    }

    fn append_parts(&mut self, template: &'a Template<'a>, subject: &mut Subject<'a>) {
        self.probe_prose(template);
        for part in &template.parts {
            let mark = self.asm.mark();
            if let Part::Agree(_, None) | Part::If(..) | Part::Vary(..) = part {
                self.load_subject(subject);
            }
            match part {
                Part::Prose(text, _) => self.append_plain(&**text),
                Part::Insert(expr) => self.insert(expr, subject),
                Part::Apply(function, argument) => self.apply(*function, argument, subject),
                Part::Agree(word, thing) => self.agree(*word, thing.as_deref(), subject),
                Part::If(arms, otherwise) => {
                    self.branches(arms, otherwise.as_ref(), |builder, then| {
                        builder.append_parts(then, subject)
                    })
                }
                Part::Vary(variation, choices, span) => {
                    self.vary(*variation, choices, *span, subject)
                }
                Part::Styled(style, inner) => {
                    let style = match style {
                        ast::Style::Bold => Style::Bold,
                        ast::Style::Italic => Style::Italic,
                        ast::Style::Fixed => Style::Fixed,
                        ast::Style::Heading => Style::Heading,
                    };
                    self.append_plain(style.mark().to_string());
                    self.append_parts(inner, subject);
                    self.append_plain(markup::END.to_string());
                }
                Part::Error => {}
            }
            self.asm.release(mark, None);
        }
    }

    fn load_subject(&mut self, subject: &mut Subject<'a>) {
        if let Some(thing) = subject.thing.filter(|_| !subject.is_loaded) {
            let actor = self.load_global(self.model.core.current_actor, Span::default());
            self.put(thing, actor);
            subject.is_loaded = true;
        }
    }

    /// Makes a value the subject if it is a thing, and gives it back from wherever it then is.
    fn note_subject(&mut self, val: Val, through: &'a str, subject: &mut Subject<'a>) -> Val {
        let is_thing = |_: &Reg| self.model.fits(val.ty, Ty::class(self.model.core.thing));
        let Some(thing) = subject.thing.filter(is_thing) else { return val };
        self.put(thing, val);
        self.asm.pin();
        (subject.is_loaded, subject.through) = (true, through);
        Val::new(thing, val.ty)
    }

    fn insert(&mut self, expr: &'a Expr<'a>, subject: &mut Subject<'a>) {
        self.asm.locate(expr.span.start);
        let val = self.expr(expr, None);
        let val = self.present(val, expr.span);
        let val = self.note_subject(val, "", subject);
        let name = if let Base::Class(class) = val.ty.base {
            self.model.member(class, "name", self.scope)
        } else {
            None
        };
        match (val.ty.base, name.filter(|name| self.model.members[*name].ty == Ty::TEXT)) {
            (Base::Text | Base::Error, _) => self.append_value(val, false),
            (Base::Int, _) => {
                let number = self.reg(val);
                self.emit(Op::AppendInt(number));
            }
            (Base::Enum(id), _) => {
                let cases = self.model.enums[id].cases;
                self.by_number(val, cases.len(), |builder, index| {
                    builder.append_plain(cases[index].text)
                });
            }
            (_, Some(name)) => {
                let name = self.load_member(val, name, expr.span);
                self.append_value(name, false);
            }
            (base, None) => {
                let (source, ty) = (self.source(expr.span), self.model.type_name(val.ty));
                let help = match base {
                    Base::Bool => {
                        format!("Choose the words yourself: `{{if {source}}}…{{else}}…{{end}}`.")
                    }
                    _ => "Pass it to a function that gives a Text.".to_owned(),
                };
                self.model.report(
                    codes::TYPE_MISMATCH
                        .at(expr.span, format!("`{ty}` has no wording of its own to insert."))
                        .help(help),
                );
            }
        }
    }

    /// `{the target}`
    fn apply(&mut self, written: Name<'a>, argument: &'a Expr<'a>, subject: &mut Subject<'a>) {
        self.asm.locate(written.span.start);
        let takes_one = |model: &Model<'a>, symbol| {
            let (parameters, result) = match symbol {
                Symbol::Function(id) => {
                    (&model.functions[id].parameters, model.functions[id].result)
                }
                Symbol::Native(id) => (&model.natives[id].parameters, model.natives[id].result),
                _ => return None,
            };
            let (first, rest) = parameters.split_first()?;
            (model.fits(result, Ty::TEXT) && rest.iter().all(|other| other.default.is_some()))
                .then_some((symbol, first.ty))
        };
        let capital = written.text.starts_with(char::is_uppercase);
        let lower = self
            .model
            .names
            .key(&lower_first(written.text))
            .filter(|_| capital)
            .unwrap_or(written.text);
        let path = |text| Path { module: None, name: Name { text, ..written } };
        let found =
            capital.then(|| self.model.find(&path(written.text), self.scope, takes_one)).flatten();
        let found = found.or_else(|| {
            self.model.resolve(
                &path(lower),
                self.scope,
                "function that gives the wording of one value",
                takes_one,
            )
        });
        let val = self.expr_as(argument, found.map_or(Ty::ERROR, |(_, ty)| ty));
        let val = self.note_subject(val, lower, subject);
        if let Some((symbol, _)) = found {
            let text = self.call_symbol(symbol, Some(val), &[], written, written.span);
            self.append_value(text, capital);
        }
    }

    /// `{~take}`. A subject that came through the function `they` agrees by `agreeAfterThey`, if there is one.
    fn agree(&mut self, word: Name<'a>, named: Option<&'a Expr<'a>>, subject: &Subject<'a>) {
        let thing = Ty::class(self.model.core.thing);
        let (val, function) = match named {
            Some(named) => (self.expr_as(named, thing), None),
            None => (
                Val::new(subject.thing.unwrap_or_default(), thing),
                self.model.library_function("agreeAfter", subject.through, &[thing, Ty::TEXT]),
            ),
        };
        let lower = Val::known(self.model.string(lower_first(word.text)) as Value, Ty::TEXT);
        let text =
            self.call_function(function.unwrap_or(self.model.core.agree), &[val, lower], word.span);
        self.append_value(text, word.text.starts_with(char::is_uppercase));
    }

    fn vary(
        &mut self,
        variation: Variation,
        choices: &'a [Template<'a>],
        span: Span,
        subject: &mut Subject<'a>,
    ) {
        // With no `{else}`, a first-time text has nothing to follow it.
        let count = choices.len().max(if variation == Variation::Once { 2 } else { 1 });
        let bound = Val::known(count as Value, Ty::INT);
        let number = if variation == Variation::Random {
            let bound = self.reg(bound);
            self.draw(bound, Effects::VARIES, span)
        } else {
            let (owner, site) = self.site(Effects::VARIES, span);
            self.compute(Ty::INT, |dst| Op::Tally(dst, owner, site))
        };
        if variation == Variation::Cycle {
            let (tally, bound) = (self.reg(number), self.reg(bound));
            self.emit(Op::Remainder(tally, tally, bound));
        }
        self.by_number(number, count, |builder, index| {
            choices.get(index).into_iter().for_each(|choice| builder.append_parts(choice, subject))
        });
    }

    /// Runs one of `count` branches by its number. The last takes all greater numbers too.
    fn by_number(&mut self, number: Val, count: usize, mut branch: impl FnMut(&mut Self, usize)) {
        let (number, end) = (Val::new(self.reg(number), number.ty), self.label());
        for index in 0..count {
            let next = self.label();
            if index + 1 < count {
                let mark = self.asm.mark();
                self.test_equal(
                    number,
                    Val::known(index as Value, number.ty),
                    Span::default(),
                    Jump::unless(next),
                );
                self.asm.release(mark, None);
            }
            branch(self, index);
            if index + 1 < count {
                self.goto(end);
            }
            self.bind(next);
        }
        self.bind(end);
    }
}
