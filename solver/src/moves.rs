//! The shapes that a command can take, read from the story's grammar, and the moves that fill them in.

use advc_vm::image::{GrammarLine, GrammarToken, KindId, NONE, Origin, Value};
use advc_vm::{LoadError, Machine, Shape};

use crate::code::mentions::Mentions;
use crate::story::consult;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Number,
    Text,
    Way,
}

/// A verb, with the slots that some of its grammar lines have.
#[derive(Default)]
pub struct Form {
    /// It is `NONE` for a line that is no command, such as the answer to a question.
    pub verb: Value,
    /// The kind that the target, the item and the tool must be, where it has them.
    pub kinds: [Option<KindId>; 3],
    /// As bits, the roles that can be filled by a thing that is only remembered.
    pub admits_absent: u8,
    /// Each value slot, with its place among the verb's slots of that sort.
    pub values: Vec<(Sort, usize)>,
    /// How many slots of each sort the verb has in all its lines.
    pub lengths: [usize; 3],
    pub is_command: bool,
    pub is_authored: bool,
    pub is_plain: bool,
    /// Its rows in the grammar.
    pub lines: Vec<usize>,
}

/// Among a story's forms, the line that is no command.
pub const BARE_LINE: u32 = 0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Given {
    Number(Value),
    /// Text that stands for all that the story treats alike.
    Text(String),
    /// One of the answers that a prompt lists.
    Answer(String),
    Way(Value),
}

/// Who does something, by which form, and to which things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Deed {
    pub form: u32,
    pub actor: Value,
    pub things: [Value; 3],
}

/// All that a player says in one command.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub deed: Deed,
    pub values: Vec<Given>,
}

impl Form {
    pub fn all(machine: &mut Machine, named: &Mentions) -> Result<Vec<Form>, LoadError> {
        use Shape::{Bool, Entity, Enum};
        let program = machine.program().clone();
        let is_move = program.function("isMove", &[Entity, Bool, Bool], Some(Bool))?;
        let admits_absent = program.function("admitsAbsent", &[Entity, Enum], Some(Bool))?;
        let is_plain = program.function("isPlain", &[Entity], Some(Bool))?;
        let roles = program.roles()?;

        let bare_line = Form { verb: NONE, values: vec![(Sort::Text, 0)], ..Form::default() };
        let mut forms = vec![bare_line];
        for (row, line) in program.image().grammar.lines().enumerate() {
            let mut form = Form::of(line);
            let is_twin = |other: &&mut Form| {
                (other.verb, other.kinds, &other.values) == (form.verb, form.kinds, &form.values)
            };
            if let Some(twin) = forms.iter_mut().find(is_twin) {
                twin.lines.push(row);
                continue;
            }
            for (bit, role) in roles.into_iter().enumerate() {
                let admits = consult(machine, admits_absent, &[form.verb, role]) == Some(1);
                form.admits_absent |= u8::from(admits && form.kinds[bit].is_some()) << bit;
            }
            form.is_plain = consult(machine, is_plain, &[form.verb]) == Some(1);
            form.lines.push(row);
            forms.push(form);
        }
        let slots: Vec<_> =
            forms.iter().map(|it| (it.verb, it.values.clone(), it.is_authored)).collect();
        forms.retain_mut(|form| {
            let siblings = || slots.iter().filter(|it| it.0 == form.verb);
            let is_authored = siblings().all(|it| it.2);
            for &(sort, place) in siblings().flat_map(|it| &it.1) {
                form.lengths[sort as usize] = form.lengths[sort as usize].max(place + 1);
            }
            let arguments =
                [form.verb, is_authored.into(), named.entities.contains(&form.verb).into()];
            form.verb == NONE || consult(machine, is_move, &arguments) == Some(1)
        });
        Ok(forms)
    }

    fn of(line: GrammarLine) -> Form {
        let mut form = Form {
            verb: line.verb as Value,
            is_command: line.origin == Origin::Command,
            is_authored: line.origin != Origin::Library,
            ..Form::default()
        };
        for token in line.tokens {
            match *token {
                GrammarToken::Thing { role, kind, .. } => form.kinds[role as usize] = Some(kind),
                _ => form.values.extend(value_slot(token)),
            }
        }
        form.values.sort_unstable();
        form
    }

    /// Whether a role can be filled by a thing that is only remembered.
    pub fn admits_absent(&self, role: usize) -> bool {
        self.admits_absent >> role & 1 == 1
    }

    /// How many things it names.
    pub fn arity(&self) -> usize {
        self.kinds.iter().flatten().count()
    }

    /// Deals things out to the roles that it has, in order.
    pub fn cast(&self, things: [Value; 3]) -> [Value; 3] {
        let mut things = things.into_iter();
        self.kinds.map(|kind| kind.and_then(|_| things.next()).unwrap_or(NONE))
    }
}

pub fn value_slot(token: &GrammarToken) -> Option<(Sort, usize)> {
    match *token {
        GrammarToken::Number(place) => Some((Sort::Number, place.into())),
        GrammarToken::Text(place) => Some((Sort::Text, place.into())),
        GrammarToken::Way(place) => Some((Sort::Way, place.into())),
        GrammarToken::Words { .. } | GrammarToken::Thing { .. } => None,
    }
}
