//! Commands for a world, with what a correct game must answer, known from a model of that world.

use fastrand::Rng;

use crate::world::{CHEST, RATTLE, TABLE, THINGS_A_ROOM, World};

const HANDS: usize = 5;
const PROOF_BYTES: usize = 40;

/// A command, and the texts that its reply must contain.
#[derive(Clone)]
pub struct Step {
    pub command: String,
    pub expected: Vec<String>,
}

impl Step {
    pub fn new(command: impl Into<String>, expected: &[&str]) -> Step {
        Step {
            command: command.into(),
            expected: expected.iter().map(|&text| text.into()).collect(),
        }
    }
}

/// Each kind of command, and how often in a hundred it is tried.
const MIX: [(usize, Attempt); 10] = [
    (25, |walker| walker.go()),
    (8, |walker| Some(walker.describe_room("look"))),
    (15, |walker| walker.examine()),
    (16, |walker| walker.take()),
    (7, |walker| walker.put(None)),
    (8, |walker| walker.put(Some(CHEST))),
    (3, |walker| walker.put(Some(TABLE))),
    (7, |walker| walker.open_or_close()),
    (5, |walker| walker.inventory()),
    (6, |walker| if walker.rng.bool() { walker.jiggle() } else { walker.blunder() }),
];

type Attempt = fn(&mut Walker) -> Option<Step>;

/// Everyday play. A command that silently failed would leave a later reply without what it must list.
pub fn wander(world: &World, length: usize) -> Vec<Step> {
    let mut walker = Walker::new(world);
    let weighted: Vec<_> =
        MIX.iter().flat_map(|&(weight, attempt)| vec![attempt; weight]).collect();
    let attempts =
        std::iter::repeat_with(|| weighted[walker.rng.usize(..weighted.len())](&mut walker));
    attempts.flatten().take(length).collect()
}

/// Through every room of a full square, row by row.
pub fn tour(world: &World) -> Vec<Step> {
    let mut walker = Walker::new(world);
    let mut across = "east";
    let mut steps = Vec::new();
    while steps.len() + 1 < world.rooms.len() {
        steps.extend(walker.go_to(across).or_else(|| {
            across = if across == "east" { "west" } else { "east" };
            walker.go_to("south")
        }));
    }
    steps
}

struct Walker<'a> {
    world: &'a World,
    rng: Rng,
    here: usize,
    held: Vec<usize>,
    /// For each room, its portable things, and whether each is in the chest.
    lying: Vec<Vec<(usize, bool)>>,
    chest_open: Vec<bool>,
    rattles: usize,
}

impl<'a> Walker<'a> {
    fn new(world: &'a World) -> Self {
        let portable =
            |room| (RATTLE..THINGS_A_ROOM).map(move |role| (room * THINGS_A_ROOM + role, false));
        let lying = (0..world.rooms.len()).map(|room| portable(room).collect()).collect();
        let (rng, chest_open) = (Rng::with_seed(2), vec![false; world.rooms.len()]);
        Walker { world, rng, here: 0, held: Vec::new(), lying, chest_open, rattles: 0 }
    }

    fn name(&self, thing: usize) -> &'a str {
        &self.world.things[thing].name
    }

    fn fixture(&self, role: usize) -> usize {
        self.here * THINGS_A_ROOM + role
    }

    fn in_view(&self) -> Vec<usize> {
        let visible = self.lying[self.here]
            .iter()
            .filter(|(_, shut_in)| !shut_in || self.chest_open[self.here]);
        visible.map(|(thing, _)| *thing).collect()
    }

    fn at_hand(&self) -> Vec<usize> {
        [self.in_view(), self.held.clone(), vec![self.fixture(TABLE), self.fixture(CHEST)]].concat()
    }

    fn describe_room(&self, command: &str) -> Step {
        let room = &self.world.rooms[self.here];
        let mut expected = vec![&room.prose[..PROOF_BYTES]];
        expected.extend(self.in_view().into_iter().map(|thing| self.name(thing)));
        Step::new(command, &expected)
    }

    fn go(&mut self) -> Option<Step> {
        let (way, _) = self.rng.choice(self.world.exits(self.here))?;
        self.go_to(way)
    }

    fn go_to(&mut self, way: &str) -> Option<Step> {
        self.here = self.world.exits(self.here).into_iter().find(|exit| exit.0 == way)?.1;
        Some(self.describe_room(way))
    }

    fn examine(&mut self) -> Option<Step> {
        let thing = &self.world.things[self.rng.choice(self.at_hand())?];
        Some(Step::new(format!("examine {}", thing.name), &[&thing.prose[..PROOF_BYTES]]))
    }

    fn take(&mut self) -> Option<Step> {
        let thing = self.rng.choice(self.in_view()).filter(|_| self.held.len() < HANDS)?;
        self.lying[self.here].retain(|(other, _)| *other != thing);
        self.held.push(thing);
        Some(Step::new(format!("take {}", self.name(thing)), &[]))
    }

    fn put(&mut self, holder: Option<usize>) -> Option<Step> {
        let shut = holder == Some(CHEST) && !self.chest_open[self.here];
        if shut || self.held.is_empty() || self.lying[self.here].len() >= 7 {
            return None;
        }
        let thing = self.held.swap_remove(self.rng.usize(..self.held.len()));
        self.lying[self.here].push((thing, holder == Some(CHEST)));
        let name = self.name(thing);
        let command = match holder {
            None => format!("drop {name}"),
            Some(CHEST) => format!("put {name} in {}", self.name(self.fixture(CHEST))),
            Some(table) => format!("put {name} on {}", self.name(self.fixture(table))),
        };
        Some(Step::new(command, &[]))
    }

    fn open_or_close(&mut self) -> Option<Step> {
        self.chest_open[self.here] ^= true;
        let verb = if self.chest_open[self.here] { "open" } else { "close" };
        Some(Step::new(format!("{verb} {}", self.name(self.fixture(CHEST))), &[]))
    }

    fn inventory(&mut self) -> Option<Step> {
        let names: Vec<_> = self.held.iter().map(|&thing| self.name(thing)).collect();
        Some(Step::new("inventory", &names))
    }

    fn jiggle(&mut self) -> Option<Step> {
        let rattle = self.at_hand().into_iter().find(|thing| thing % THINGS_A_ROOM == RATTLE)?;
        self.rattles += 1;
        Some(Step::new(
            format!("jiggle {}", self.name(rattle)),
            &[&format!("rattle {}.", self.rattles)],
        ))
    }

    fn blunder(&mut self) -> Option<Step> {
        let command = self.rng.choice(["mmmph", "take yyccyycc", "examine ccyyccyy"])?;
        Some(Step::new(command, &[]))
    }
}
