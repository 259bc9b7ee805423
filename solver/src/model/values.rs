//! Texts and collections, kept outside any machine and numbered so that equal contents get equal numbers.

use std::sync::{Arc, RwLock};

use advc_vm::Machine;
use advc_vm::image::{DEFERRED_TEXT, NONE, Type, TypeId, Value};
use rustc_hash::FxHashMap;

use crate::code::Code;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Frozen {
    Text(Arc<str>),
    Items(Arc<[Value]>),
}

#[derive(Default)]
struct Table {
    all: Vec<Frozen>,
    numbers: FxHashMap<Frozen, Value>,
    bytes: usize,
}

#[derive(Default)]
pub struct Values(RwLock<Table>);

/// Numbers start above `DEFERRED_TEXT`, which stands for itself.
const FIRST: Value = DEFERRED_TEXT + 1;
const ENTRY_BYTES: usize = 96;
const UNPOISONED: &str = "no thread panics while it holds the table";

impl Values {
    fn number(&self, frozen: Frozen) -> Value {
        if let Some(&number) = self.0.read().expect(UNPOISONED).numbers.get(&frozen) {
            return number;
        }
        let Table { all, numbers, bytes } = &mut *self.0.write().expect(UNPOISONED);
        *numbers.entry(frozen).or_insert_with_key(|frozen| {
            *bytes += ENTRY_BYTES
                + match frozen {
                    Frozen::Text(text) => text.len(),
                    Frozen::Items(items) => size_of_val(&**items),
                };
            all.push(frozen.clone());
            FIRST + all.len() as Value - 1
        })
    }

    fn get(&self, number: Value) -> Frozen {
        self.0.read().expect(UNPOISONED).all[(number - FIRST) as usize].clone()
    }

    pub fn bytes(&self) -> usize {
        self.0.read().expect(UNPOISONED).bytes
    }

    pub fn of_items(&self, items: &[Value]) -> Value {
        self.number(Frozen::Items(items.into()))
    }

    pub fn items(&self, number: Value) -> Arc<[Value]> {
        if let Frozen::Items(items) = self.get(number) { items } else { Arc::default() }
    }

    pub fn text(&self, number: Value) -> Arc<str> {
        if let Frozen::Text(text) = self.get(number) { text } else { Arc::default() }
    }

    pub fn freeze(&self, code: &Code, machine: &Machine, value: Value, ty: TypeId) -> Value {
        match code.plain_type(ty) {
            _ if value == NONE => NONE,
            Type::Text if value != DEFERRED_TEXT => {
                self.number(Frozen::Text(machine.text(value).into()))
            }
            whole @ (Type::List(_) | Type::Map(..) | Type::Record(_)) => {
                let freeze = |(at, &item)| self.freeze(code, machine, item, part(code, whole, at));
                self.number(Frozen::Items(
                    machine.items(value).iter().enumerate().map(freeze).collect(),
                ))
            }
            _ => value,
        }
    }

    pub fn thaw(&self, code: &Code, machine: &mut Machine, value: Value, ty: TypeId) -> Value {
        match code.plain_type(ty) {
            _ if value == NONE => NONE,
            Type::Text if value != DEFERRED_TEXT => machine.new_text(&self.text(value)),
            whole @ (Type::List(_) | Type::Map(..) | Type::Record(_)) => {
                let thaw = |(at, &item)| self.thaw(code, machine, item, part(code, whole, at));
                let items: Vec<_> = self.items(value).iter().enumerate().map(thaw).collect();
                machine.new_list(&items)
            }
            _ => value,
        }
    }
}

/// The type of one item of a list, map or record.
fn part(code: &Code, whole: Type, at: usize) -> TypeId {
    match whole {
        Type::List(element) => element,
        Type::Map(key, value) => [key, value][at % 2],
        Type::Record(record) => code.image().records[record as usize].fields[at].ty,
        _ => unreachable!("only collections and records have parts"),
    }
}
