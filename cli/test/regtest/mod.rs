//! Tests in the format of regtest.py: named runs of commands, with checks on each reply.

mod check;

use std::collections::{HashMap, HashSet};

use self::check::Check;
use super::player::Player;
use super::results::Failure;

/// Includes can multiply, so a test stops here.
const MAX_STEPS: usize = 10_000_000;

/// One file's tests.
#[derive(Default)]
pub struct Suite {
    pub seed: Option<u64>,
    precommands: Vec<Step>,
    tests: Vec<NamedTest>,
    positions: HashMap<String, usize>,
}

struct NamedTest {
    name: String,
    line: usize,
    /// The checks of the game's opening text, which an include leaves out.
    opening: Vec<Step>,
    steps: Vec<Step>,
}

impl NamedTest {
    fn is_only_included(&self) -> bool {
        self.name.starts_with(['-', '_'])
    }
}

struct Step {
    line: usize,
    what: What,
}

enum What {
    Command(String),
    Include(String),
    Check(Check),
}

impl Suite {
    /// Lines before the first `* name` make a test called `unnamed`.
    pub fn parse(text: &str, unnamed: &str) -> Result<Suite, Failure> {
        let mut suite = Suite::default();
        for (line, content) in (1..).zip(text.lines().map(str::trim)) {
            if !content.is_empty() && !content.starts_with('#') {
                suite.add(line, content, unnamed).map_err(|message| Failure::new(line, message))?;
            }
        }
        for step in suite.tests.iter().flat_map(|test| &test.steps) {
            if let What::Include(name) = &step.what
                && !suite.positions.contains_key(name)
            {
                let message = format!("This file has no test called `{name}` to include.");
                return Err(Failure::new(step.line, message));
            }
        }
        Ok(suite)
    }

    fn add(&mut self, line: usize, content: &str, unnamed: &str) -> Result<(), String> {
        if let Some(setting) = content.strip_prefix("**") {
            return self.set(line, setting);
        }
        if let Some(name) = content.strip_prefix('*') {
            return self.begin(line, name.trim());
        }
        let what = match content.strip_prefix('>') {
            None => What::Check(Check::parse(content)?),
            Some(input) => match input.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
                None => What::Command(input.trim().to_owned()),
                Some(("line", command)) => What::Command(command.trim().to_owned()),
                Some(("include", name)) => What::Include(name.trim().to_owned()),
                Some((kind, _)) => {
                    return Err(format!("A game takes lines, not `{{{kind}}}` input."));
                }
            },
        };
        if self.tests.is_empty() {
            self.begin(line, unnamed)?;
        }
        let test = self.tests.last_mut().expect("a test has begun");
        let is_opening = test.steps.is_empty() && matches!(what, What::Check(_));
        if is_opening && test.is_only_included() {
            return Err(
                "This check would never be made, since an include starts at the first command. \
                        Move it to a test that runs."
                    .into(),
            );
        }
        if is_opening { &mut test.opening } else { &mut test.steps }.push(Step { line, what });
        Ok(())
    }

    fn set(&mut self, line: usize, setting: &str) -> Result<(), String> {
        match setting.split_once(':').map(|(key, value)| (key.trim(), value.trim())) {
            Some(("pre" | "precommand", command)) => {
                self.precommands.push(Step { line, what: What::Command(command.to_owned()) });
            }
            Some(("seed", seed)) => self.seed = Some(super::parse_seed(seed)?),
            // These tell regtest.py what to run, so that one file can serve both tools.
            Some(("game" | "interpreter" | "remformat", _)) => {}
            _ => {
                return Err("A line that starts with `**` sets `precommand:` or `seed:`. \
                            To look for asterisks in a reply, use a regular expression."
                    .into());
            }
        }
        Ok(())
    }

    fn begin(&mut self, line: usize, name: &str) -> Result<(), String> {
        if self.positions.insert(name.to_owned(), self.tests.len()).is_some() {
            return Err(format!("This file already has a test called `{name}`."));
        }
        let (name, opening, steps) = (name.to_owned(), Vec::new(), Vec::new());
        self.tests.push(NamedTest { name, line, opening, steps });
        Ok(())
    }

    /// The tests to run.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tests.iter().filter(|test| !test.is_only_included()).map(|test| test.name.as_str())
    }

    pub fn run(&self, name: &str, player: &mut Player) {
        let test = &self.tests[self.positions[name]];
        if !player.start(test.line) {
            return;
        }
        let mut open = HashSet::from([name]);
        let mut stack = vec![
            (name, test.steps.iter()),
            ("", self.precommands.iter()),
            ("", test.opening.iter()),
        ];
        for _ in 0..MAX_STEPS {
            let Some((name, steps)) = stack.last_mut() else { return };
            let Some(Step { line, what }) = steps.next() else {
                open.remove(name);
                stack.pop();
                continue;
            };
            let can_go_on = match what {
                What::Command(command) => player.enter(command, *line),
                What::Check(check) => check.apply(player, *line),
                What::Include(name) if open.insert(name) => {
                    stack.push((name, self.tests[self.positions[name]].steps.iter()));
                    true
                }
                What::Include(name) => {
                    player.failures.push(Failure::new(*line, format!("`{name}` includes itself.")));
                    false
                }
            };
            if !can_go_on {
                return;
            }
        }
        let message = format!("With its includes, this test has more than {MAX_STEPS} lines.");
        player.failures.push(Failure::new(test.line, message));
    }
}
