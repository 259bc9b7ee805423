//! The machine, and the questions that the matcher puts to the library. `parser/hooks.adv` answers them.

use super::binding::{RecordType, hooks};
use crate::image::{DEFERRED_TEXT, FunctionId, NONE, Role, Value};
use crate::{Fault, LoadError, Machine, Program, Shape};

hooks!(Questions {
    nameable "nameable"(Entity) -> [Entity];
    name "nameToMatch"(Entity) -> Text;
    plural "pluralToMatch"(Entity) -> Text;
    likeness "likeness"(Entity) -> Text;
    definite "nameInQuestion"(Entity) -> Text;
    choice_labels "choiceLabels"([Entity]) -> [Text];
    door_towards "doorTowards"(Entity, Entity) -> Entity;
    referents "referents"(Enum, Entity) -> [Entity];
    admits_absent "admitsAbsent"(Entity, Enum) -> Bool;
    likelihood "likelihood"(Record, Text, Bool) -> Int;
    wants_person "wantsPerson"(Entity, Enum) -> Bool;
    included_in_all "includedInAll"(Record, Enum, Entity) -> Bool;
    guessable "guessable"(Record, Enum) -> Bool;
    pattern_at_hand "patternAtHand"(Entity) -> Bool;
    offered_patterns "offeredPatterns"() -> [Entity];
    prose "proseInView"() -> [Text];
});

/// An action that the matcher is putting together.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub verb: Value,
    /// By role.
    pub things: [Value; 3],
    /// The lists of numbers, texts and directions, where the verb has such slots.
    pub values: [Option<Value>; 3],
}

pub const ROLES: [Role; 3] = [Role::Target, Role::Item, Role::Tool];

impl Attempt {
    pub fn of(verb: Value) -> Attempt {
        Attempt { verb, things: [NONE; 3], values: [None; 3] }
    }

    pub fn with(mut self, role: Role, thing: Value) -> Attempt {
        self.things[role as usize] = thing;
        self
    }
}

pub struct World {
    pub machine: Machine,
    pub ask: Questions,
    action: RecordType<8>,
    roles: [Value; 3],
    name: u32,
    words: u32,
    seen: u32,
}

impl World {
    pub fn new(mut machine: Machine) -> Result<World, LoadError> {
        let program = machine.program().clone();
        let name = program.property("Thing.name", Shape::Text)?;
        let words = program.property("Thing.words", Shape::List(&Shape::Text))?;
        let seen = program.flag("seen")?;
        machine.watch(name);
        machine.watch(words);
        machine.watch_flag(seen);
        let fields = [
            ("verb", Shape::Entity),
            ("actor", Shape::Entity),
            ("target", Shape::Entity),
            ("item", Shape::Entity),
            ("tool", Shape::Entity),
            ("numbers", Shape::List(&Shape::Int)),
            ("texts", Shape::List(&Shape::Text)),
            ("ways", Shape::List(&Shape::Entity)),
        ];
        Ok(World {
            ask: Questions::find(&program)?,
            action: RecordType::find(&program, "Action", fields)?,
            roles: program.roles()?,
            machine,
            name,
            words,
            seen,
        })
    }

    pub fn role(&self, role: Role) -> Value {
        self.roles[role as usize]
    }

    /// Makes the library's `Action` record.
    pub fn action(&mut self, attempt: &Attempt, actor: Value) -> Value {
        let [target, item, tool] = attempt.things;
        let lists = attempt
            .values
            .into_iter()
            .enumerate()
            .filter_map(|(sort, list)| Some((5 + sort, list?)));
        let given = [attempt.verb, actor, target, item, tool].into_iter().enumerate().chain(lists);
        let (mut fields, mut count) = ([(0, NONE); 8], 0);
        for (field, value) in given {
            fields[count] = (self.action.fields[field], value);
            count += 1;
        }
        self.machine.new_record(self.action.id, &fields[..count])
    }

    /// Calls the library and takes back any trace of the call, such as a step of a varying text.
    pub fn peek(&mut self, function: FunctionId, arguments: &[Value]) -> Result<Value, Fault> {
        let mark = self.machine.mark();
        let result = self.machine.call(function, arguments);
        self.machine.rollback(mark);
        result
    }

    pub fn test(&mut self, function: FunctionId, arguments: &[Value]) -> Result<bool, Fault> {
        Ok(self.machine.call(function, arguments)? == 1)
    }

    pub fn stored_name(&self, thing: Value) -> Value {
        self.machine.property(thing, self.name)
    }

    /// A thing's name, and then each of its `words`.
    pub fn names_of(&mut self, thing: Value) -> Result<impl Iterator<Item = &str>, Fault> {
        let mut name = self.stored_name(thing);
        if name == DEFERRED_TEXT {
            name = self.peek(self.ask.name, &[thing])?;
        }
        let machine = &self.machine;
        let words = machine.items(machine.property(thing, self.words));
        Ok([name].into_iter().chain(words.iter().copied()).map(|text| machine.text(text)))
    }

    pub fn is_seen(&self, thing: Value) -> bool {
        self.machine.flag(thing, self.seen)
    }

    pub fn seen_at_start(&self) -> Vec<Value> {
        let column = &self.machine.program().image().flags[self.seen as usize].initial;
        let (mut things, mut next) = (Vec::new(), column.first as Value);
        for &(count, seen) in &column.runs {
            let run = next..next + count as Value;
            next = run.end;
            if seen != 0 {
                things.extend(run);
            }
        }
        things
    }

    pub fn is_within(&self, thing: Value, holder: Value) -> bool {
        let outward =
            |&inner: &Value| Some(self.machine.holder(inner)).filter(|&outer| outer != NONE);
        std::iter::successors(outward(&thing), outward).any(|outer| outer == holder)
    }
}
