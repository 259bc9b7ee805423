//! Choosing between branches: `if`, `match`, `??` and `?.`, as statements and as values.

use advc_syntax::Span;
use advc_syntax::ast::{Arm, Expr};
use advc_vm::image::{NONE, Op, Reg};

use super::conditions::Jump;
use super::{At, Builder, Val};
use crate::codes;
use crate::model::{Base, Ty};
use crate::wording::listed;

/// The one register that the branches of an expression leave their values in.
struct Choice {
    expected: Option<Ty>,
    ty: Option<Ty>,
    dst: Option<Reg>,
    /// Instructions that are to load `none`, from before any branch had shown the register's shape.
    waiting: Vec<usize>,
}

impl Choice {
    fn new(expected: Option<Ty>) -> Choice {
        Choice { expected, ty: None, dst: None, waiting: Vec::new() }
    }
}

impl<'a> Builder<'_, 'a> {
    /// Runs the first branch whose test holds, or else `otherwise`.
    pub(super) fn branches<T>(
        &mut self,
        arms: &'a [(Expr<'a>, T)],
        otherwise: Option<&'a T>,
        mut run: impl FnMut(&mut Self, &'a T),
    ) {
        let end = self.label();
        for (index, (test, then)) in arms.iter().enumerate() {
            let next = self.label();
            self.asm.locate(test.span.start);
            self.condition(test, Jump::unless(next));
            run(self, then);
            if otherwise.is_some() || index + 1 < arms.len() {
                self.goto(end);
            }
            self.bind(next);
        }
        otherwise.into_iter().for_each(|then| run(self, then));
        self.bind(end);
    }

    /// Runs the arm that matches. With `total`, or for an enum, some arm must.
    pub(super) fn arms<T>(
        &mut self,
        subject: &'a Expr<'a>,
        arms: &'a [Arm<'a, T>],
        total: bool,
        mut run: impl FnMut(&mut Self, &'a T),
    ) {
        let val = self.expr(subject, None);
        let val = Val { at: At::Reg(self.reg(val)), ..val };
        self.asm.pin();
        let (end, mut seen) = (self.label(), Vec::new());
        for arm in arms {
            let next = self.label();
            if !arm.cases.is_empty() {
                self.any_of(true, arm.cases.len(), Jump::unless(next), |builder, index, jump| {
                    let (written, mark) = (&arm.cases[index], builder.asm.mark());
                    let case = builder.expr(written, Some(builder.model.widen(val.ty)));
                    seen.push((
                        case.value().filter(|_| !case.ty.is_error()),
                        written.span,
                        case.ty.is_error(),
                    ));
                    builder.test_equal(builder.at_path(val, val.path), case, written.span, jump);
                    builder.asm.release(mark, None);
                });
            }
            run(self, &arm.then);
            self.goto(end);
            self.bind(next);
        }
        seen.sort();
        for pair in seen.windows(2).filter(|pair| pair[0].0.is_some() && pair[0].0 == pair[1].0) {
            let twice = codes::GIVEN_TWICE
                .at(pair[1].1, "An earlier arm has this case, so this one could never be chosen.");
            self.model.report(twice.related(pair[0].1, "The first is here."));
        }
        let is_enum = matches!(val.ty.base, Base::Enum(_) | Base::Error);
        if (total || is_enum) && arms.iter().all(|arm| !arm.cases.is_empty()) {
            if !seen.iter().any(|(_, _, broken)| *broken) {
                self.check_cases(
                    val.ty,
                    |case| seen.binary_search_by_key(&Some(case), |seen| seen.0).is_ok(),
                    subject.span,
                );
            }
            self.flow.alive = false;
        }
        self.bind(end);
    }

    fn check_cases(&mut self, ty: Ty, is_covered: impl Fn(i32) -> bool, span: Span) {
        let cases: Vec<(&str, i32)> = match ty.base {
            Base::Enum(id) => {
                self.model.enums[id].cases.iter().map(|case| case.text).zip(0..).collect()
            }
            Base::Bool => vec![("false", 0), ("true", 1)],
            Base::Error => return,
            _ => {
                let partial = codes::MISSING_CASES
                    .at(span, "This `match` has to give a value whatever this is.");
                return self.model.report_absence(partial.help("Add an arm `else -> …`."));
            }
        };
        let all = cases.into_iter().chain(ty.optional.then_some(("none", NONE)));
        let missing: Vec<&str> =
            all.filter(|(_, value)| !is_covered(*value)).map(|(name, _)| name).collect();
        if let Some(first) = missing.first() {
            let partial = codes::MISSING_CASES
                .at(span, format!("This `match` has no arm for {}.", listed(&missing, "or")));
            let help = match self.local(first) {
                Some(_) => format!(
                    "Here `{first}` is a variable. For the case, write `{}.{first}`.",
                    self.model.type_name(ty.present())
                ),
                None => format!("Add `{first} -> …`, or `else -> …` for all the rest."),
            };
            self.model.report_absence(partial.help(help));
        }
    }

    pub(super) fn if_value(
        &mut self,
        arms: &'a [(Expr<'a>, Expr<'a>)],
        otherwise: &'a Expr<'a>,
        expected: Option<Ty>,
    ) -> Val {
        let mut choice = Choice::new(expected);
        self.branches(arms, Some(otherwise), |builder, then| {
            builder.choose_expr(&mut choice, then)
        });
        self.chosen(choice)
    }

    pub(super) fn match_value(
        &mut self,
        subject: &'a Expr<'a>,
        arms: &'a [Arm<'a, Expr<'a>>],
        expected: Option<Ty>,
    ) -> Val {
        let mut choice = Choice::new(expected);
        self.arms(subject, arms, true, |builder, then| builder.choose_expr(&mut choice, then));
        self.chosen(choice)
    }

    pub(super) fn or_else(
        &mut self,
        first: &'a Expr<'a>,
        fallback: &'a Expr<'a>,
        expected: Option<Ty>,
    ) -> Val {
        let (mut choice, done) = (Choice::new(expected), self.label());
        let val = self.expr(first, expected.map(Ty::or_none));
        if val.ty.base != Base::None {
            self.choose(&mut choice, Val { ty: val.ty.present(), ..val }, first.span);
            self.test_some(Val::new(choice.dst.unwrap_or_default(), val.ty), Jump::when(done));
        }
        self.choose_expr(&mut choice, fallback);
        self.bind(done);
        self.chosen(choice)
    }

    /// `base?.…`, where `then` does the rest with a base that is there.
    pub(super) fn optional_chain(
        &mut self,
        base: &'a Expr<'a>,
        then: impl FnOnce(&mut Self, Val) -> Val,
    ) -> Val {
        let (mut choice, absent, done) = (Choice::new(None), self.label(), self.label());
        let receiver = self.expr(base, None);
        self.test_some(receiver, Jump::unless(absent));
        let val = then(self, Val { ty: receiver.ty.present(), ..receiver });
        if val.ty == Ty::NOTHING {
            self.bind(absent);
            return val;
        }
        self.choose(&mut choice, val, base.span);
        self.goto(done);
        self.bind(absent);
        self.choose(&mut choice, Val::NONE, base.span);
        self.bind(done);
        self.chosen(choice)
    }

    fn choose_expr(&mut self, choice: &mut Choice, expr: &'a Expr<'a>) {
        let mark = self.asm.mark();
        let hint = choice
            .expected
            .or(choice.ty.filter(|ty| *ty != Ty::NONE).map(|ty| self.model.widen(ty)));
        let val = self.expr(expr, hint);
        self.choose(choice, val, expr.span);
        self.asm.release(mark, choice.dst);
    }

    fn choose(&mut self, choice: &mut Choice, val: Val, span: Span) {
        choice.ty = Some(self.joined(choice.ty, val.ty, "branch", span));
        if val.ty.base == Base::None {
            choice.waiting.push(self.asm.emit(Op::Const(0, NONE)));
        } else {
            let dst = choice.dst.unwrap_or_else(|| self.register(val.ty));
            choice.dst = Some(dst);
            self.put(dst, val);
        }
    }

    /// The type that covers the parts of something so far, and one more.
    pub(super) fn joined(&mut self, so_far: Option<Ty>, ty: Ty, part: &str, span: Span) -> Ty {
        if ty == Ty::NOTHING {
            return self.error(codes::TYPE_MISMATCH.at(span, "This gives no value.")).ty;
        }
        let Some(so_far) = so_far else { return ty };
        self.model.join(so_far, ty).unwrap_or_else(|| {
            let [this, earlier] = [ty, so_far].map(|ty| self.model.type_name(ty));
            self.error(codes::TYPE_MISMATCH.at(
                span,
                format!("This {part} is `{this}`, but the one before it is `{earlier}`."),
            ))
            .ty
        })
    }

    fn chosen(&mut self, choice: Choice) -> Val {
        let ty = choice.ty.unwrap_or(Ty::ERROR);
        let dst = choice.dst.unwrap_or_else(|| self.register(ty));
        choice.waiting.into_iter().for_each(|index| self.asm.patch(index, Op::Const(dst, NONE)));
        if ty == Ty::NONE { Val::NONE } else { Val::new(dst, ty) }
    }
}
