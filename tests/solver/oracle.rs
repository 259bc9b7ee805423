//! Types every command in every state of a small story, through the real command loop, and leaves nothing out.

use std::collections::HashMap;
use std::sync::Arc;

use advc_vm::Program;
use advc_vm::game::{Ending, Game};

pub struct Oracle {
    program: Arc<Program>,
    /// For each state, as `dump` shows it, whether it can be won.
    pub winnable: HashMap<String, bool>,
}

fn dump(game: &mut Game) -> String {
    game.input("dump").text.into()
}

fn begin(program: &Arc<Program>) -> Game {
    let mut game = Game::new(program.clone(), 1).unwrap();
    game.start();
    game
}

impl Oracle {
    /// Gives nothing if the story has more states than `most`.
    pub fn explore(program: &Arc<Program>, commands: &[String], most: usize) -> Option<Oracle> {
        let mut game = begin(program);
        let mut numbers = HashMap::from([(dump(&mut game), 0)]);
        let (mut saves, mut sources, mut winners) =
            (vec![game.save().unwrap()], vec![Vec::new()], Vec::new());
        for number in 0.. {
            let Some(save) = saves.get(number) else { break };
            game.resume(save).unwrap();
            let depth = game.machine().undo_depth();
            for command in commands {
                assert_eq!(game.input(command).fault, None);
                match game.ending() {
                    Some(Ending::Won) => winners.push(number),
                    Some(_) => {}
                    None if game.machine().undo_depth() == depth => {}
                    None => {
                        let next = *numbers.entry(dump(&mut game)).or_insert_with(|| {
                            saves.push(game.save().unwrap());
                            sources.push(Vec::new());
                            saves.len() - 1
                        });
                        sources[next].push(number);
                    }
                }
                while game.machine().undo_depth() > depth {
                    game.machine_mut().undo();
                }
            }
            if saves.len() > most {
                return None;
            }
        }
        let mut wins = vec![false; saves.len()];
        while let Some(number) = winners.pop() {
            if !std::mem::replace(&mut wins[number], true) {
                winners.extend(&sources[number]);
            }
        }
        let winnable = numbers.into_iter().map(|(state, number)| (state, wins[number])).collect();
        Some(Oracle { program: program.clone(), winnable })
    }

    fn play(&self, commands: &[String]) -> Game {
        let mut game = begin(&self.program);
        commands.iter().for_each(|command| _ = game.input(command));
        game
    }

    pub fn state_after(&self, commands: &[String]) -> String {
        dump(&mut self.play(commands))
    }

    pub fn can_win_after(&self, commands: &[String]) -> bool {
        self.winnable[&self.state_after(commands)]
    }

    pub fn is_won_by(&self, commands: &[String]) -> bool {
        self.play(commands).ending() == Some(Ending::Won)
    }
}
