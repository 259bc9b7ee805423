//! Searching an expression.

use advc_syntax::ast::{Expr, ExprKind, Part, Template};

/// Whether `test` holds for an expression or for any inside it.
pub fn any_expr<'a>(expr: &Expr<'a>, test: &mut dyn FnMut(&Expr<'a>) -> bool) -> bool {
    if test(expr) {
        return true;
    }
    let mut any = |inner: &Expr<'a>| any_expr(inner, test);
    match &expr.kind {
        ExprKind::Int(_)
        | ExprKind::Bool(_)
        | ExprKind::None
        | ExprKind::Name(_)
        | ExprKind::Error => false,
        ExprKind::Member(inner, _)
        | ExprKind::OptionalMember(inner, _)
        | ExprKind::Is(inner, ..) => any(inner),
        ExprKind::Not(inner) | ExprKind::Negate(inner) => any(inner),
        ExprKind::Index(a, b) | ExprKind::Binary(_, a, b) => any(a) || any(b),
        ExprKind::Call(callee, arguments) => {
            any(callee) || arguments.iter().any(|it| any(&it.value))
        }
        ExprKind::List(elements) => elements.iter().any(any),
        ExprKind::Map(entries) => entries.iter().any(|(key, value)| any(key) || any(value)),
        ExprKind::Collect(element, over, filter) => {
            any(element)
                || any(&over.over)
                || over.end.iter().map(|(end, _)| end).chain(filter.as_deref()).any(any)
        }
        ExprKind::If(arms, otherwise) => {
            arms.iter().any(|(test, then)| any(test) || any(then)) || any(otherwise)
        }
        ExprKind::Match(subject, arms) => any(subject) || arms.iter().any(|arm| any(&arm.then)),
        ExprKind::Do(deed) => deed.arguments.iter().map(|it| &it.value).chain(&deed.by).any(any),
        ExprKind::Text(template) => any_part(template, &mut |part| match part {
            Part::Insert(inner) => any(inner),
            Part::Apply(_, inner) | Part::Agree(_, Some(inner)) => any(inner),
            Part::If(arms, _) => arms.iter().any(|(test, _)| any(test)),
            _ => false,
        }),
    }
}

/// Whether `test` holds for any part of a string, in any of its branches.
pub fn any_part<'a>(template: &Template<'a>, test: &mut dyn FnMut(&Part<'a>) -> bool) -> bool {
    template.parts.iter().any(|part| {
        test(part)
            || match part {
                Part::If(arms, otherwise) => {
                    arms.iter().map(|(_, then)| then).chain(otherwise).any(|it| any_part(it, test))
                }
                Part::Vary(_, choices, _) => choices.iter().any(|choice| any_part(choice, test)),
                Part::Styled(_, inner) => any_part(inner, test),
                _ => false,
            }
    })
}
