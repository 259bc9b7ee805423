//! The library's advice on names that authors reach for and it lacks.

use advc_syntax::ast::{Expr, ExprKind};

use super::{Model, Scope, Symbol};

impl<'a> Model<'a> {
    /// What one of the library's constants is written as. Reading it so keeps it out of the image.
    pub fn library_constant(&self, name: &'a str) -> Option<&'a Expr<'a>> {
        let Symbol::Global(global) = self.names.get(name, Scope::LIBRARY)? else { return None };
        Some(self.globals[global].value?.0)
    }

    /// The cure for writing `name` where a `sort` of name was wanted.
    pub fn cure_for(&self, sort: &str, name: &str) -> Option<&'a str> {
        let ExprKind::Map(slips) = &self.library_constant("commonSlips")?.kind else { return None };
        let is_it =
            |key: &Expr| plain_text(key).and_then(|key| key.split_once(' ')) == Some((sort, name));
        plain_text(&slips.iter().find(|(key, _)| is_it(key))?.1)
    }
}

pub fn plain_text<'e>(expr: &'e Expr) -> Option<&'e str> {
    if let ExprKind::Text(text) = &expr.kind { text.as_plain() } else { None }
}
