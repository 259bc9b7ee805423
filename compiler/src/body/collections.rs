//! Lists and maps: making them, asking about them and changing them.

use advc_syntax::Span;
use advc_syntax::ast::{Argument, Expr, Loop, Name};
use advc_vm::image::{NONE, Op, Reg, Value};

use super::conditions::Jump;
use super::places::Place;
use super::{Builder, Source, Val};
use crate::codes;
use crate::effects::Effects;
use crate::model::{Base, Parameter, Ty};

const LIST_PROPERTIES: [&str; 4] = ["count", "isEmpty", "first", "last"];
const LIST_METHODS: [&str; 8] =
    ["add", "addAll", "insert", "remove", "removeAt", "indexOf", "pick", "sortBy"];
const MAP_PROPERTIES: [&str; 3] = ["count", "isEmpty", "keys"];

/// The names that can follow a list or a map.
pub fn members_of(ty: Ty) -> Vec<&'static str> {
    match ty.base {
        Base::List(_) => [&LIST_PROPERTIES[..], &LIST_METHODS].concat(),
        Base::Map(..) => [&MAP_PROPERTIES[..], &["remove"]].concat(),
        _ => Vec::new(),
    }
}

pub fn is_method_of(ty: Ty, name: &str) -> bool {
    match ty.base {
        Base::List(_) => LIST_METHODS.contains(&name),
        Base::Map(..) => name == "remove",
        _ => false,
    }
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn list(
        &mut self,
        elements: &'a [Expr<'a>],
        expected: Option<Ty>,
        span: Span,
    ) -> Val {
        let hint =
            expected.and_then(|ty| self.model.types.element(ty).or(ty.is_error().then_some(ty)));
        let mut so_far = None;
        let values: Vec<Val> = elements
            .iter()
            .map(|element| self.part(element, hint, &mut so_far, "element"))
            .collect();
        let element = self.part_type(so_far, hint, span);
        let ty = self.model.list_of(element, span);
        self.list_of_values(ty, &values)
    }

    pub(super) fn list_of_values(&mut self, ty: Ty, values: &[Val]) -> Val {
        let Some(element) = self.model.types.element(ty) else { return Val::ERROR };
        let known: Vec<Value> = values.iter().map_while(|val| val.value()).collect();
        let start = Val::known(self.model.constant(ty, &known), ty);
        if known.len() == values.len() {
            return start;
        }
        let (list, shape) = (self.reg(start), self.model.shape(ty));
        for val in &values[known.len()..] {
            let mark = self.asm.mark();
            let value = self.reg(Val { ty: element, ..*val });
            self.emit(Op::Push(list, value, shape));
            self.asm.release(mark, None);
        }
        Val::new(list, ty)
    }

    pub(super) fn map(
        &mut self,
        entries: &'a [(Expr<'a>, Expr<'a>)],
        expected: Option<Ty>,
        span: Span,
    ) -> Val {
        let (key_hint, value_hint) = match expected.map(|ty| ty.base) {
            Some(Base::Map(key, value)) => {
                (Some(self.model.types[key]), Some(self.model.types[value]))
            }
            Some(Base::Error) => (expected, expected),
            _ => (None, None),
        };
        let (mut keys, mut values) = (None, None);
        let mut parts: Vec<(Val, Val, Span)> = (entries.iter())
            .map(|(key, value)| {
                (
                    self.part(key, key_hint, &mut keys, "key"),
                    self.part(value, value_hint, &mut values, "value"),
                    key.span,
                )
            })
            .collect();
        let (key_type, value_type) =
            (self.part_type(keys, key_hint, span), self.part_type(values, value_hint, span));
        let ty = self.model.map_of(key_type, value_type, span);
        if ty.is_error() {
            return Val::ERROR;
        }
        let mut known: Vec<_> = parts
            .extract_if(.., |(key, value, _)| key.value().and(value.value()).is_some())
            .collect();
        let order = |(key, ..): &(Val, Val, Span)| match key.value() {
            Some(text) if key_type == Ty::TEXT => (self.model.text_of(text), 0),
            other => ("", other.unwrap_or_default()),
        };
        known.sort_by_key(order);
        if let Some(pair) = known.windows(2).find(|pair| order(&pair[0]) == order(&pair[1])) {
            let twice = codes::GIVEN_TWICE.at(pair[1].2, "The map has this key already.");
            return self.error(twice.related(pair[0].2, "The first is here."));
        }
        let known: Vec<Value> = known
            .iter()
            .flat_map(|(key, value, _)| [key.value(), value.value()])
            .flatten()
            .collect();
        let start = Val::known(self.model.constant(ty, &known), ty);
        if parts.is_empty() {
            return start;
        }
        let (map, shape) = (self.reg(start), self.model.shape(ty));
        for (key, value, _) in parts {
            let (key, value) = (self.reg(key), self.reg(Val { ty: value_type, ..value }));
            self.emit(Op::SetEntry(map, key, value, shape));
        }
        Val::new(map, ty)
    }

    fn part(
        &mut self,
        expr: &'a Expr<'a>,
        hint: Option<Ty>,
        so_far: &mut Option<Ty>,
        what: &str,
    ) -> Val {
        let val = self.expr(
            expr,
            hint.or(so_far.filter(|ty| *ty != Ty::NONE).map(|ty| self.model.widen(ty))),
        );
        *so_far = Some(self.joined(*so_far, val.ty, what, expr.span));
        self.kept(val)
    }

    /// The type of a literal's parts: the one expected if they fit it, or else their own.
    fn part_type(&mut self, found: Option<Ty>, hint: Option<Ty>, span: Span) -> Ty {
        match (found, hint) {
            (Some(found), _) if found.is_error() => found,
            (None, Some(hint)) => hint,
            (Some(found), Some(hint)) if self.model.fits(found, hint) && !hint.is_error() => hint,
            (Some(found), _) if found != Ty::NONE => self.model.widen(found),
            _ => {
                let untyped = codes::UNKNOWN_TYPE.at(span, "Nothing says what this can hold.");
                self.error(untyped.help(
                    "Write the type, as in `coins: [Coin] = []` or `prices: [Text: Int] = [:]`.",
                ))
                .ty
            }
        }
    }

    /// `[element for … if filter]`
    pub(super) fn collect(
        &mut self,
        element: &'a Expr<'a>,
        over: &'a Loop<'a>,
        filter: Option<&'a Expr<'a>>,
        expected: Option<Ty>,
        span: Span,
    ) -> Val {
        let hint = expected.and_then(|ty| self.model.types.element(ty));
        // The element settles the type, but is compiled after the list is started.
        let list = self.asm.new_register(u32::MAX);
        let start = self.asm.emit(Op::Const(list, NONE));
        let mut ty = Ty::ERROR;
        self.each(over, span, |builder, next| {
            filter.into_iter().for_each(|filter| builder.condition(filter, Jump::unless(next)));
            let mut found = None;
            let val = builder.part(element, hint, &mut found, "element");
            let element_type = builder.part_type(found, hint, span);
            ty = builder.model.list_of(element_type, span);
            let (value, shape) =
                (builder.reg(Val { ty: element_type, ..val }), builder.model.shape(ty));
            builder.emit(Op::Push(list, value, shape));
        });
        let (shape, empty) = (self.model.shape(ty), self.model.constant(ty, &[]));
        self.asm.reshape(list, shape);
        self.asm.patch(start, Op::Const(list, empty));
        Val::new(list, ty)
    }

    pub(super) fn joined_list(&mut self, left: Val, right: &'a Expr<'a>) -> Val {
        let left = self.kept(left);
        let more = self.expr(right, Some(left.ty));
        let more = self.present(more, right.span);
        let ty = self.joined(Some(left.ty), more.ty, "list", right.span);
        if let Some((a, b)) = left.value().zip(more.value()).filter(|_| !ty.is_error()) {
            let elements = [self.model.elements_of(a), self.model.elements_of(b)].concat();
            return Val::known(self.model.constant(ty, &elements), ty);
        }
        let (list, more, shape) = (self.copied(left), self.reg(more), self.model.shape(ty));
        self.emit(Op::PushAll(list, more, shape));
        Val::new(list, ty)
    }

    pub(super) fn load_element(&mut self, collection: Val, index: Val, ty: Ty) -> Val {
        let (whole, index, shape) =
            (self.reg(collection), self.reg(index), self.model.shape(collection.ty));
        let element = match collection.ty.base {
            Base::Map(..) => {
                self.compute(ty.or_none(), |dst| Op::GetEntry(dst, whole, index, shape))
            }
            _ => self.compute(ty, |dst| Op::GetElement(dst, whole, index)),
        };
        element.from(Source::Borrowed)
    }

    pub(super) fn store_element(&mut self, outer: &Place, index: Val, val: Val, span: Span) {
        let (value, index) = (self.kept_in_register(val), self.reg(index));
        let is_map = matches!(self.declared_type(outer).base, Base::Map(..));
        self.change(outer, span, |builder, whole, shape| {
            builder.emit(if is_map {
                Op::SetEntry(whole, index, value, shape)
            } else {
                Op::SetElement(whole, index, value)
            });
        });
    }

    /// Changes the collection at a place. The change may leave a copy in the register, which is stored back.
    fn change(&mut self, place: &Place, span: Span, edit: impl FnOnce(&mut Self, Reg, u32)) {
        let whole = self.load_collection(place);
        // An element may also be in a copy of the collection that holds it.
        let whole = self.shared_if(whole, matches!(place, Place::Element(..)));
        let (reg, shape) = (self.reg(whole), self.model.shape(whole.ty));
        edit(self, reg, shape);
        if !matches!(place, Place::Local(_)) {
            self.store(place, Val::new(reg, whole.ty), span);
        }
    }

    /// The index of an element, or anything for a key that is there; otherwise `none`.
    pub(super) fn search(&mut self, whole: Val, wanted: Val, span: Span) -> Val {
        let (Base::List(part) | Base::Map(part, _)) = whole.ty.base else { return Val::ERROR };
        let part = self.model.types[part];
        let is_list = matches!(whole.ty.base, Base::List(_));
        // It is fair to look for any thing in a list of coins.
        let loosest = self.model.join(part, wanted.ty).unwrap_or(part);
        let wanted = self.coerce(wanted, Ty { optional: is_list, ..loosest }, span);
        let [whole, wanted] = [whole, wanted].map(|val| Val::new(self.reg(val), val.ty));
        let (collection, value, shape) =
            (self.reg(whole), self.reg(wanted), self.model.shape(whole.ty));
        match whole.ty.base {
            Base::Map(_, values) if !self.model.types[values].optional => {
                self.load_element(whole, wanted, self.model.types[values])
            }
            Base::Map(..) => {
                let keys = self.keys(whole);
                self.search(keys, wanted, span)
            }
            _ => self.compute(Ty::INT.or_none(), |dst| Op::Find(dst, collection, value, shape)),
        }
    }

    fn keys(&mut self, map: Val) -> Val {
        let Base::Map(key, _) = map.ty.base else { return Val::ERROR };
        let (ty, reg, shape) =
            (self.model.types.list(self.model.types[key]), self.reg(map), self.model.shape(map.ty));
        self.compute(ty, |dst| Op::Keys(dst, reg, shape))
    }

    pub(super) fn count(&mut self, whole: Val) -> Val {
        let reg = self.reg(whole);
        self.compute(Ty::INT, |dst| Op::Count(dst, reg))
    }

    pub(super) fn test_empty(&mut self, whole: Val, jump: Jump) {
        let count = self.count(whole);
        self.test_equal(count, Val::known(0, Ty::INT), Span::default(), jump);
    }

    pub(super) fn collection_property(&mut self, whole: Val, name: Name<'a>) -> Val {
        match (name.text, whole.ty.base) {
            ("count", _) => self.count(whole),
            ("keys", Base::Map(..)) => self.keys(whole),
            ("first", Base::List(_)) => self.some_element(whole, |_, _| Val::known(0, Ty::INT)),
            ("last", Base::List(_)) => self.some_element(whole, |builder, count| {
                builder.compute(Ty::INT, |dst| Op::AddSmall(dst, count, -1))
            }),
            (method, _) if is_method_of(whole.ty, method) => self.error(
                codes::WRONG_SORT
                    .at(name.span, format!("`{method}` has to be called."))
                    .suggest(&format!("{method}()")),
            ),
            _ => self.no_such_part(whole.ty, name, members_of(whole.ty)),
        }
    }

    /// The element at an index that is worked out from the count, or `none` for an empty list.
    fn some_element(&mut self, list: Val, index: impl FnOnce(&mut Self, Reg) -> Val) -> Val {
        let ty = self.model.types.element(list.ty).unwrap_or(Ty::ERROR).or_none();
        let list = Val::new(self.reg(list), list.ty);
        let (dst, done, count) =
            (self.copied(Val::known(NONE, ty)), self.label(), self.count(list));
        self.test_equal(count, Val::known(0, Ty::INT), Span::default(), Jump::when(done));
        let count = self.reg(count);
        let index = index(self, count);
        let element = self.load_element(list, index, ty);
        self.put(dst, element);
        self.bind(done);
        Val::new(dst, ty)
    }

    /// `list += more`
    pub(super) fn append(&mut self, place: &Place, more: Val, span: Span) {
        let more = self.kept_in_register(more);
        self.change(place, span, |builder, list, shape| {
            builder.emit(Op::PushAll(list, more, shape))
        });
    }

    /// Calls one of the methods that `is_method_of` knows. `receiver` is where the collection was written.
    pub(super) fn collection_method(
        &mut self,
        place: &Place,
        ty: Ty,
        receiver: Span,
        name: Name<'a>,
        arguments: &'a [Argument<'a>],
        span: Span,
    ) -> Val {
        let (Base::List(part) | Base::Map(part, _)) = ty.base else { return Val::ERROR };
        let (part, is_map) = (self.model.types[part], matches!(ty.base, Base::Map(..)));
        let (index, element) = (
            Parameter::implicit("index", Ty::INT),
            Parameter::implicit(if is_map { "key" } else { "element" }, part),
        );
        let parameters: &[Parameter] = match name.text {
            "pick" => &[],
            "insert" => &[index, element],
            "removeAt" => &[index],
            "addAll" => &[Parameter::implicit("elements", ty)],
            // These are checked below, more loosely than one type could.
            "sortBy" => &[Parameter::implicit("keys", Ty::ERROR)],
            _ => &[element],
        };
        let Some(values) = self.arguments(parameters, None, arguments, name) else {
            return Val::ERROR;
        };
        let values: Vec<Val> = values.into_iter().map(|val| self.kept(val)).collect();
        match name.text {
            "indexOf" => {
                let whole = self.load_collection(place);
                return self.search(whole, values[0], span);
            }
            "pick" => {
                let whole = self.load_collection(place);
                return self.some_element(whole, |builder, count| {
                    builder.draw(count, Effects::DRAWS, span)
                });
            }
            _ if !self.check_assignable(place, receiver) => return Val::NOTHING,
            "sortBy"
                if ![Ty::INT, Ty::TEXT]
                    .into_iter()
                    .any(|key| self.model.types.element(values[0].ty) == Some(key)) =>
            {
                let numbers = self.model.types.list(Ty::INT);
                self.coerce(values[0], numbers, arguments[0].value.span);
            }
            _ => {}
        }
        let registers: Vec<Reg> = values.iter().map(|val| self.reg(*val)).collect();
        let (first, first_shape) = (registers[0], self.model.shape(values[0].ty));
        self.change(place, span, |builder, whole, shape| match name.text {
            "add" => builder.emit(Op::Push(whole, first, shape)),
            "addAll" => builder.emit(Op::PushAll(whole, first, shape)),
            "insert" => builder.emit(Op::Insert(whole, first, registers[1], shape)),
            "removeAt" => builder.emit(Op::RemoveAt(whole, first)),
            "sortBy" => builder.emit(Op::Sort(whole, first, first_shape)),
            _ if is_map => builder.emit(Op::RemoveEntry(whole, first, shape)),
            _ => {
                let (found, absent) = (
                    builder.search(Val::new(whole, ty), Val::new(first, part), span),
                    builder.label(),
                );
                builder.test_some(found, Jump::unless(absent));
                let index = builder.reg(found);
                builder.emit(Op::RemoveAt(whole, index));
                builder.bind(absent);
            }
        });
        Val::NOTHING
    }
}
