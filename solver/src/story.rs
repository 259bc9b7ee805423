//! A story's code, with all that the solver needs of its library. `debug/solver/moves.adv` supplies that.

use std::ops::Range;
use std::sync::Arc;

use advc_vm::image::{FunctionId, Value};
use advc_vm::{LoadError, Machine, Program, Shape};

use crate::code::Code;
use crate::code::access::Class;
use crate::code::mentions::Mentions;
use crate::moves::Form;
use crate::repertoire::Repertoire;
use crate::sieves::Sieves;

/// The library's functions that the searches run, with only the code that can matter.
pub struct Rules {
    pub begin: FunctionId,
    pub make_move: FunctionId,
    pub type_line: FunctionId,
    pub close_turn: FunctionId,
    pub verdict: FunctionId,
    pub names: FunctionId,
    pub can_name: FunctionId,
    pub remembered: FunctionId,
    pub heeds: FunctionId,
    pub patterns: FunctionId,
    pub answers: FunctionId,
    pub captive: FunctionId,
    pub numbers: FunctionId,
    pub words: FunctionId,
    pub broken_invariants: FunctionId,
    pub checkpoints: FunctionId,
}

/// The library's functions that are run whole, for guesses and for reports.
pub struct Aids {
    pub affinity: FunctionId,
    pub nouns: FunctionId,
    pub order: FunctionId,
    pub exit_source: FunctionId,
    pub timer_source: FunctionId,
}

pub struct Story {
    pub code: Code,
    pub rules: Rules,
    pub aids: Aids,
    pub sieves: Sieves,
    pub repertoire: Repertoire,
    pub forms: Vec<Form>,
    /// The `Action` record, and where it keeps its verb, actor, three things and three lists.
    pub action: (u32, [usize; 8]),
    pub player: u32,
    pub things: Range<Value>,
    pub rooms: Range<Value>,
    pub directions: Range<Value>,
    pub invariants: Range<Value>,
    pub strange_word: String,
    /// The state that only records what the player remembers.
    pub bookkeeping: Vec<Class>,
    /// The state that only helps the library to make sense of loose wording. It is never followed.
    pub wording: Vec<Class>,
    /// The global that holds the turns that a command has cost so far.
    pub owed: u32,
    /// The story's calls that give points or end it.
    pub landmarks: Vec<usize>,
    pub mentioned_numbers: Vec<Value>,
    /// For each thing, whether it is someone.
    pub people: Vec<bool>,
    /// For each thing, whether anything suggests that it has a use.
    pub notable: Vec<bool>,
}

const ENTITIES: Option<Shape> = Some(Shape::List(&Shape::Entity));
const TEXTS: Option<Shape> = Some(Shape::List(&Shape::Text));

impl Rules {
    fn find(program: &Program) -> Result<Rules, LoadError> {
        use Shape::{Bool, Entity, Int, List, Record, Text};
        Ok(Rules {
            begin: program.function("beginPlay", &[], None)?,
            make_move: program.function("makeMove", &[Record, Text], Some(Bool))?,
            type_line: program.function("typeLine", &[Text, Bool], Some(Bool))?,
            close_turn: program.function("closeTurn", &[], None)?,
            verdict: program.function("verdict", &[], Some(Int))?,
            names: program.function("namesAtHand", &[Entity], ENTITIES)?,
            can_name: program.function("canName", &[Entity, Entity], Some(Bool))?,
            remembered: program.function("isRemembered", &[Entity], Some(Bool))?,
            heeds: program.function("heeds", &[Entity], Some(Bool))?,
            patterns: program.function("patternsAtHand", &[], ENTITIES)?,
            answers: program.function("answersNow", &[], TEXTS)?,
            captive: program.function("isCaptive", &[], Some(Bool))?,
            numbers: program.function("numbersToTry", &[], Some(List(&Int)))?,
            words: program.function("wordsToTry", &[Entity, Entity], TEXTS)?,
            broken_invariants: program.function("brokenInvariants", &[], ENTITIES)?,
            checkpoints: program.function("checkpointsReached", &[], ENTITIES)?,
        })
    }

    /// Those whose results are used.
    pub fn questions(&self) -> [FunctionId; 14] {
        [
            self.make_move,
            self.type_line,
            self.verdict,
            self.names,
            self.can_name,
            self.remembered,
            self.heeds,
            self.patterns,
            self.answers,
            self.captive,
            self.numbers,
            self.words,
            self.broken_invariants,
            self.checkpoints,
        ]
    }
}

impl Story {
    pub fn new(program: Arc<Program>) -> Result<Story, LoadError> {
        use Shape::{Bool, Entity, Int, List, Text};
        let code = Code::new(program.clone());
        let mut machine = Machine::new(program.clone(), 0);
        let entities = |kind| program.kind(kind).map(|kind| program.entities(kind));
        let things = entities("Thing")?;
        let mut sift = |name| {
            let test = program.function(name, &[Entity], Some(Bool))?;
            let passes =
                things.clone().map(|thing| consult(&mut machine, test, &[thing]) == Some(1));
            Ok::<Vec<_>, LoadError>(passes.collect())
        };
        let (people, mut notable) = (sift("isPerson")?, sift("isNotable")?);
        let named = Mentions::in_code(&code);
        let mentions = named.with_tables(&code);
        mentions.entities.range(things.clone()).for_each(|&thing| notable[thing as usize] = true);

        let record = program.record("Action")?;
        let field = |name, shape| program.field(record, name, shape);
        let fields = [
            field("verb", Entity)?,
            field("actor", Entity)?,
            field("target", Entity)?,
            field("item", Entity)?,
            field("tool", Entity)?,
            field("numbers", List(&Int))?,
            field("texts", List(&Text))?,
            field("ways", List(&Entity))?,
        ];
        let bookkeeping = program.function("bookkeeping", &[Entity], Some(Bool))?;
        let mut wording: Vec<_> =
            code.classes_read(program.function("wording", &[Entity], Some(Bool))?).collect();
        wording.retain(|&class| code.readers(class).iter().all(|&at| !code.is_authored(at)));
        let notable_calls = code.span(program.function("landmarks", &[], None)?);
        let notable_calls: Vec<_> = notable_calls.filter_map(|at| code.callee(at)).collect();
        let is_landmark = |&at: &usize| {
            code.is_authored(at) && code.callee(at).is_some_and(|it| notable_calls.contains(&it))
        };
        let (sieves, forms) = (Sieves::find(&code)?, Form::all(&mut machine, &named)?);
        Ok(Story {
            repertoire: Repertoire::new(&mut machine, &sieves, &forms, things.clone()),
            rules: Rules::find(&program)?,
            aids: Aids {
                affinity: program.function("affinity", &[Entity, Entity], Some(Int))?,
                nouns: program.function("nounsFor", &[Entity], TEXTS)?,
                order: program.function("orderWording", &[Text, Text], Some(Text))?,
                exit_source: program.function("exitSource", &[Entity, Entity], Some(Text))?,
                timer_source: program.function("timerSource", &[Entity], Some(Text))?,
            },
            forms,
            action: (record, fields),
            player: program.global("player", Entity)?,
            rooms: entities("Room")?,
            directions: entities("Direction")?,
            invariants: entities("Invariant")?,
            strange_word: machine.text(program.constant("strangeWord", Text)?).into(),
            bookkeeping: code.classes_read(bookkeeping).collect(),
            wording,
            owed: program.global("owed", Int)?,
            sieves,
            landmarks: (0..code.image().code.len()).filter(is_landmark).collect(),
            mentioned_numbers: mentions.numbers.into_iter().collect(),
            things,
            people,
            notable,
            code,
        })
    }

    /// Whether reading a class could give a run anything but what it began as.
    pub fn can_vary(&self, class: Class) -> bool {
        !self.code.writers(class).is_empty() && !self.wording.contains(&class)
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.code.program
    }
}

/// Runs a function whole and leaves no trace of it. A fault gives nothing.
pub fn consult(machine: &mut Machine, function: FunctionId, arguments: &[Value]) -> Option<Value> {
    let mark = machine.mark();
    let result = machine.call(function, arguments);
    machine.rollback(mark);
    result.ok()
}
