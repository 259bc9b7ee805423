//! Makes small stories at random, each with every command that could be typed in it.

use fastrand::Rng;

const WAYS: [(&str, &str); 3] = [("north", "south"), ("east", "west"), ("up", "down")];
const ROOMS: [&str; 4] = ["hall", "attic", "cellar", "garden"];

#[derive(Default)]
pub struct Tale {
    pub source: String,
    pub commands: Vec<String>,
    pub rooms: Vec<&'static str>,
}

struct Author {
    rng: Rng,
    tale: Tale,
    /// Each exit's room and direction.
    exits: Vec<(&'static str, &'static str)>,
    portables: Vec<&'static str>,
    /// Tests that puzzles can ask for.
    tests: Vec<String>,
    /// Insertions that between them show the whole state.
    shown: Vec<String>,
    is_timed: bool,
}

/// The command `dump` shows a story's state, and ends with `!` if its invariant fails.
pub fn tale(seed: u64) -> Tale {
    let mut rng = Rng::with_seed(seed);
    let tale = Tale { rooms: ROOMS[..rng.usize(2..=4)].to_vec(), ..Tale::default() };
    let (exits, portables, tests, shown) = Default::default();
    let mut author = Author { rng, tale, exits, portables, tests, shown, is_timed: false };
    author.things();
    author.map();
    author.hazards();
    author.finish()
}

impl Author {
    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn room(&mut self) -> &'static str {
        self.tale.rooms[self.rng.usize(..self.tale.rooms.len())]
    }

    fn thing(&mut self) -> &'static str {
        self.portables[self.rng.usize(..self.portables.len())]
    }

    fn test(&mut self) -> String {
        let test = self.tests[self.rng.usize(..self.tests.len())].clone();
        if self.one_in(6) { format!("not ({test})") } else { test }
    }

    fn write(&mut self, line: String) {
        self.tale.source += &(line + "\n");
    }

    fn allow(&mut self, verbs: &[&str], rest: &str) {
        self.tale.commands.extend(verbs.iter().map(|verb| format!("{verb} {rest}")));
    }

    fn show(&mut self, test: &str) {
        self.shown.push(format!("{{if {test}}}1{{else}}0{{end}}"));
    }

    fn portable(&mut self, name: &'static str, lines: &str) {
        let place =
            if self.one_in(5) { "carried by player".into() } else { format!("in {}", self.room()) };
        let heavy = if self.one_in(3) { ", heavy" } else { "" };
        self.write(format!("object {name} \"{name}\" {place} {{ is portable{heavy}; {lines} }}"));
        self.allow(&["take", "drop"], name);
        self.portables.push(name);
        self.tests.push(format!("{name} in player"));
        self.shown.push(format!("{{holderOf({name})?.name ?? \"gone\"}}"));
    }

    fn variable(&mut self, name: &str) {
        self.write(format!("var {name} = false"));
        self.tests.push(name.into());
        self.show(name);
    }

    fn things(&mut self) {
        self.portable("key", "");
        if self.one_in(2) {
            self.variable("fed");
            self.portable("bun", "is edible; afterEat { fed = true }");
            self.allow(&["eat"], "bun");
        }
        if self.one_in(4) {
            self.portable("torch", "is switchable; afterSwitchOn { self.lit = true }; afterSwitchOff { self.lit = false }");
            self.allow(&["switch on", "switch off"], "torch");
            self.show("torch.lit");
            self.show("torch.seen");
            let room = self.room();
            self.write(format!("extend {room} {{ is dark }}"));
        } else if self.one_in(3) {
            self.portable("coin", "");
        }
        if self.one_in(4) {
            let room = self.room();
            self.write(format!("object chest \"chest\" in {room} {{ is container, openable }}"));
            self.allow(&["open", "close"], "chest");
            self.show("chest.open");
            for thing in self.portables.clone() {
                self.allow(&["put"], &format!("{thing} in chest"));
            }
            let thing = self.thing();
            self.tests.push(format!("{thing} in chest"));
        }
        if self.one_in(2) {
            self.variable("pulled");
            let (room, test) = (self.room(), self.test());
            let effect = [
                "pulled = true".into(),
                "pulled = not pulled".into(),
                format!("if {test} {{ pulled = true }}"),
            ];
            let effect = &effect[self.rng.usize(..3)];
            self.write(format!(
                "object lever \"lever\" in {room} {{ command \"yank lever\" {{ {effect} }} }}"
            ));
            self.allow(&["yank"], "lever");
        }
    }

    fn map(&mut self) {
        let mut has_door = false;
        for (index, room) in self.tale.rooms.clone().into_iter().enumerate().skip(1) {
            let (from, (way, back)) = (self.tale.rooms[self.rng.usize(..index)], WAYS[index - 1]);
            let exit = match self.rng.u32(..7) {
                0 => format!("-> {room}"),
                1 => format!("<-> {room} when {}", self.test()),
                2 | 3 if !std::mem::replace(&mut has_door, true) => {
                    format!("<-> {room} through {}", self.door())
                }
                _ => format!("<-> {room}"),
            };
            self.exits.push((from, way));
            self.exits.extend(exit.starts_with('<').then_some((room, back)));
            self.write(format!("extend {from} {{ exit {way} {exit} }}"));
            self.allow(&["go"], way);
            self.allow(&["go"], back);
        }
        if self.one_in(3) {
            let last = self.tale.rooms[self.tale.rooms.len() - 1];
            self.write(format!("extend {last} {{ exit northeast -> hall }}"));
            self.allow(&["go"], "northeast");
        }
    }

    fn door(&mut self) -> &'static str {
        let accepts = ["lock, unlock with key", "unlock with key", "lock, unlock with key once"]
            [self.rng.usize(..3)];
        let mut lines = format!("is locked; accepts {accepts}");
        if self.one_in(4) {
            lines += "; afterUnlock { remove(key) }";
        }
        if self.one_in(4) {
            lines += "; afterOpen { self.spring.start(1) }; timer spring { self.open = false; self.locked = true }";
            self.shown.push("{gate.spring.turnsLeft() ?? 9}".into());
            self.is_timed = true;
        }
        self.write(format!("object gate: Door \"gate\" {{ {lines} }}"));
        self.allow(&["open", "close", "lock", "unlock"], "gate");
        self.allow(&["open", "lock", "unlock"], "gate with key");
        for test in [
            "gate.open",
            "gate.locked",
            "isAccepting(gate, verbs.lock)",
            "isAccepting(gate, verbs.unlock)",
        ] {
            self.show(test);
        }
        "gate"
    }

    fn hazards(&mut self) {
        if self.one_in(3) {
            let (room, way) = self.exits[self.rng.usize(..self.exits.len())];
            let denied =
                ["heavy".into(), self.thing().into(), format!("anyone when {}", self.test())];
            let denied = &denied[self.rng.usize(..3)];
            self.write(format!("extend {room} {{ barrier {way} deny {denied} }}"));
        }
        if self.one_in(4) {
            let capacity = self.rng.u32(1..=2);
            self.write(format!("extend player {{ capacity: {capacity} }}"));
        }
        if self.one_in(4) {
            let (room, thing) = (self.room(), self.thing());
            self.variable("paid");
            self.write(format!("object troll: Actor \"troll\" in {room} {{ onGiveItem({thing}) {{ remove({thing}); paid = true }} }}"));
            self.allow(&["give"], &format!("{thing} to troll"));
        }
        if self.one_in(3) {
            self.fuse();
        }
        if self.one_in(6) {
            self.variable("tide");
            self.write("object moon { timer turning every 2 turns { tide = not tide } }".into());
            self.shown.push("{moon.turning.turnsLeft() ?? 9}".into());
            self.is_timed = true;
        }
        if self.one_in(4) {
            self.write("every 3 turns { say \"{cycle}Drip{or}Drop{end}.\" }".into());
        }
    }

    fn fuse(&mut self) {
        let (room, turns, thing) = (self.room(), self.rng.u32(1..=4), self.thing());
        let bang = ["lose(\"Bang.\")".into(), format!("remove({thing})"), "blown = true".into()];
        let bang = &bang[self.rng.usize(..3)];
        self.variable("blown");
        self.variable("sparked");
        let light =
            format!("if sparked {{ refuse \"No.\" }}; sparked = true; self.fuse.start({turns})");
        self.write(format!("object bomb \"bomb\" in {room} {{ timer fuse {{ {bang} }}; command \"spark bomb\" {{ {light} }} }}"));
        self.allow(&["spark"], "bomb");
        self.shown.push("{bomb.fuse.turnsLeft() ?? 9}".into());
        self.is_timed = true;
    }

    fn finish(mut self) -> Tale {
        let (room, goal) = (self.room(), [self.test(), self.test()]);
        let goal = goal[..self.rng.usize(1..=2)].join(" and ");
        let failure = if self.one_in(5) { "lose(\"Too soon.\")" } else { "refuse \"Not yet.\"" };
        self.write(format!("extend {room} {{ command \"bow out\" {{ if {goal} {{ win(\"Done.\") }} else {{ {failure} }} }} }}"));
        self.allow(&["bow"], "out");
        self.tale.commands.push("wait".into());
        let holds =
            format!("not (({}) and ({}) and here == {})", self.test(), self.test(), self.room());
        self.write(format!("invariant \"calm\" {{ holds: {holds} }}"));
        let shown = self.shown.join(" ");
        self.write(format!(
            "command \"dump\" {{ refuse \"{{here}} {shown} {{if not ({holds})}}!{{end}}\" }}"
        ));
        for room in self.tale.rooms.clone() {
            self.write(format!("room {room} \"{room}\" {{ description: \"Bare.\" }}"));
        }
        // Where turns count, other verbs such as EMPTY could save some, and the list of commands lacks them.
        let few = "verbs: go, take, drop, open, close, lock, unlock, eat, putIn, give, switchOn, switchOff, wait";
        let verbs = if self.is_timed || self.one_in(2) { few } else { "" };
        self.write(format!("flag heavy\nstory \"Tale\" {{ start: hall; {verbs} }}"));
        self.tale
    }
}
