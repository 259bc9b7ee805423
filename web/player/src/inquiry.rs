//! Calls a function that the library exports, and gives its result as JSON.

use advc_vm::game::Game;
use advc_vm::image::{Exported, NONE, Type, TypeId, Value};
use advc_vm::{Machine, markup};
use serde_json::Value as Json;

use crate::text;

/// Calls a function of numbers, truths and entities between turns, and takes back any trace of the call.
pub fn ask(game: &mut Game, name: &str, arguments: &[Value]) -> Result<Json, String> {
    let machine = game.machine_mut();
    let program = machine.program().clone();
    let Some(Exported::Function(id)) = program.export(name) else {
        return Err(format!("the library exports no function `{name}`"));
    };
    let start = machine.begin_turn();
    let result = machine.call(id, arguments).map_err(text);
    let ty = program.image().functions[id as usize].result;
    let json = result.map(|value| ty.map_or(Json::Null, |ty| to_json(machine, ty, value)));
    machine.rollback(start);
    json
}

/// An entity or a case is its number, and a text loses its styles.
fn to_json(machine: &Machine, ty: TypeId, value: Value) -> Json {
    let program = machine.program();
    match program.image().types[ty as usize] {
        _ if value == NONE => Json::Null,
        Type::Optional(inner) => to_json(machine, inner, value),
        Type::Bool => (value != 0).into(),
        Type::Int | Type::Entity(_) | Type::Enum(_) => value.into(),
        Type::Text => markup::plain(machine.text(value)).into(),
        Type::List(of) => machine.items(value).iter().map(|&it| to_json(machine, of, it)).collect(),
        Type::Map(key, of) => {
            let entry = |&[first, second]: &[Value; 2]| {
                [to_json(machine, key, first), to_json(machine, of, second)]
            };
            machine.items(value).as_chunks().0.iter().map(entry).collect()
        }
        Type::Record(record) => {
            let fields = program.image().records[record as usize].fields.iter();
            let fields = fields.zip(machine.items(value));
            fields
                .map(|(field, &it)| (program.string(field.name), to_json(machine, field.ty, it)))
                .collect()
        }
    }
}
