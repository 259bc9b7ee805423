//! Words steps as commands, and plays them through the real command loop to see that they do what was found.

use advc_vm::game::{Ending, Game};
use advc_vm::image::{GrammarToken, Value};
use advc_vm::markup::plain;
use advc_vm::{Machine, Place, Shape};

use crate::Playthrough;
use crate::budget::Deadline;
use crate::model::Step;
use crate::model::focus::{Lens, Luck};
use crate::model::state::View;
use crate::model::variables::{CLOCK, TIMERS};
use crate::moves::{BARE_LINE, Given, Move, value_slot};
use crate::story::{Story, consult};

/// How many seeds are tried for steps that need luck.
const SEEDS: u64 = 5_000;
/// How many of a word's alternatives are tried, in case a command of the story's has taken the first.
const SYNONYMS: usize = 3;

/// Gives commands that take a real game through the same states as the steps, the first of which begins it.
pub fn replay(lens: &Lens, steps: &[Step], seed: u64, deadline: Deadline) -> Option<Playthrough> {
    let by_chance = steps.iter().any(Step::is_by_chance);
    let seeds = if by_chance && lens.luck == Luck::Any { SEEDS } else { 1 };
    let mut seeds = (0..seeds)
        .take_while(|&tried| tried == 0 || deadline.check().is_ok())
        .map(|tried| seed.wrapping_add(tried));
    seeds.find_map(|seed| {
        let commands = Replay::new(lens, seed, Vec::new())?.play(steps)?;
        Some(Playthrough { commands, seed: by_chance.then_some(seed) })
    })
}

/// Looks at the real game before each of some commands.
pub fn watch<T>(
    lens: &Lens,
    way: &Playthrough,
    seed: u64,
    mut look: impl FnMut(&Machine) -> Option<T>,
) -> Option<Vec<T>> {
    let mut game = Replay::new(lens, way.seed.unwrap_or(seed), Vec::new())?.game;
    let mut before = |command: &String| {
        let seen = look(game.machine());
        game.input(command);
        seen
    };
    way.commands.iter().map(&mut before).collect()
}

struct Replay<'a> {
    lens: &'a Lens<'a>,
    seed: u64,
    game: Game,
    commands: Vec<String>,
}

impl<'a> Replay<'a> {
    fn new(lens: &'a Lens<'a>, seed: u64, commands: Vec<String>) -> Option<Replay<'a>> {
        let mut game = Game::new(lens.story.program().clone(), seed).ok()?;
        game.start();
        commands.iter().for_each(|command| _ = game.input(command));
        Some(Replay { lens, seed, game, commands })
    }

    fn play(mut self, steps: &[Step]) -> Option<Vec<String>> {
        let (mut view, mut has_strayed, mut has_gambled) =
            (View::new(&self.lens.variables), false, false);
        for step in steps {
            let writes = step.action.writes.iter().chain(&step.turn.writes);
            writes.for_each(|write| view.set(write.var, write.value));
            has_gambled |= self.lens.luck == Luck::Any && step.is_by_chance();
            let Some(made) = &step.action.by else { continue };
            let wordings = wordings(self.lens.story, self.game.machine_mut(), made);
            if has_strayed
                || has_gambled
                || !self.choose(&wordings, |replay| replay.agrees(&view, step))?
            {
                // Of things that are alike, the parser may take another. That can still win.
                self.choose(&wordings, |_| true)?.then_some(())?;
                has_strayed = true;
            }
            if has_gambled && !self.agrees(&view, step) {
                return None;
            }
        }
        let last = steps.last()?;
        let arrived = match last.ending {
            Some(Ending::Won) => self.game.ending() == last.ending,
            _ => self.agrees(&view, last),
        };
        arrived.then_some(self.commands)
    }

    /// Plays the first wording that is understood and passes a test, and says whether there was one.
    fn choose(&mut self, wordings: &[String], test: impl Fn(&mut Self) -> bool) -> Option<bool> {
        for (_, wording) in
            wordings.iter().enumerate().filter(|(index, it)| !wordings[..*index].contains(it))
        {
            let reply = self.game.input(wording);
            let is_sound = reply.fault.is_none() && reply.request.is_none();
            // Free text is never understood, though the story may answer it.
            if is_sound && (self.game.understood() || wordings.len() == 1) && test(self) {
                self.commands.push(wording.clone());
                return Some(true);
            }
            *self = Replay::new(self.lens, self.seed, std::mem::take(&mut self.commands))?;
        }
        Some(false)
    }

    /// Whether the game is as the view has it, in all that has been written.
    fn agrees(&mut self, view: &View, step: &Step) -> bool {
        let (lens, ending, machine) = (self.lens, self.game.ending(), self.game.machine());
        let is_books = |var| lens.is_bookkeeping(var);
        let mut written = view.written().filter(|&var| var >= CLOCK && !is_books(var));
        let is_on_time = |&[timer, owner, left]: &[Value; 3]| {
            machine.timer(timer, owner) == left.checked_add(machine.get(Place::Clock))
        };
        ending == step.ending
            && lens.story.things.clone().all(|thing| machine.holder(thing) == view.holder(thing))
            && written.all(|var| lens.read(machine, var) == view.get(var))
            && lens.values.items(view.get(TIMERS)).as_chunks().0.iter().all(is_on_time)
    }
}

/// The ways of typing a move, best first.
fn wordings(story: &Story, machine: &mut Machine, made: &Move) -> Vec<String> {
    let (program, form) = (story.program(), &story.forms[made.deed.form as usize]);
    let direction_name = program.property("Direction.name", Shape::Text).unwrap_or_default();
    let spell = |given: &Given| match given {
        Given::Number(number) => number.to_string(),
        Given::Text(text) | Given::Answer(text) => text.clone(),
        Given::Way(way) => machine.text(machine.property(*way, direction_name)).into(),
    };
    let values: Vec<_> = made.values.iter().map(spell).collect();
    if made.deed.form == BARE_LINE {
        return values;
    }
    machine.begin_turn();
    let [target, item, tool] = made.deed.things;
    let nouns = [target, item, tool, made.deed.actor].map(|thing| {
        let list = story
            .things
            .contains(&thing)
            .then(|| consult(machine, story.aids.nouns, &[thing]))
            .flatten();
        let texts = list.iter().flat_map(|&list| machine.items(list));
        texts.map(|&text| plain(machine.text(text)).into_owned()).collect::<Vec<_>>()
    });
    let mut wordings = Vec::new();
    for naming in 0..nouns.iter().map(Vec::len).max().unwrap_or(1) {
        let noun =
            |role: usize| nouns[role].get(naming).or(nouns[role].first()).map(String::as_str);
        for (synonym, &line) in
            (0..SYNONYMS).flat_map(|synonym| form.lines.iter().map(move |line| (synonym, line)))
        {
            let word = |token: &GrammarToken| match *token {
                GrammarToken::Words { optional: true, .. } => None,
                GrammarToken::Words { choices, .. } => {
                    program.string(choices).split('/').take(synonym + 1).last()
                }
                GrammarToken::Thing { role, .. } => noun(role as usize),
                _ => Some(
                    &*values
                        [form.values.iter().position(|&slot| Some(slot) == value_slot(token))?],
                ),
            };
            let command = program
                .image()
                .grammar
                .line(line)
                .tokens
                .iter()
                .filter_map(word)
                .collect::<Vec<_>>()
                .join(" ");
            if made.deed.actor == machine.global(story.player) {
                wordings.push(command);
            } else {
                let arguments =
                    [noun(3).unwrap_or_default(), &command].map(|text| machine.new_text(text));
                let order = consult(machine, story.aids.order, &arguments);
                wordings.extend(order.map(|order| machine.text(order).to_owned()));
            }
        }
    }
    wordings
}
