//! A square grid of furnished rooms with invented words, in the story language and in Inform 6.

use fastrand::Rng;

/// The roles of a room's first three things. The rest are merely portable.
pub const TABLE: usize = 0;
pub const CHEST: usize = 1;
pub const RATTLE: usize = 2;
pub const THINGS_A_ROOM: usize = 5;

/// Words come in blocks of this many: one for adjectives, one for nouns and three for prose.
const BLOCK: usize = 1000;
const PROSE_BYTES: usize = 180;

pub struct World {
    side: usize,
    pub rooms: Vec<Described>,
    /// Those of the first room, then those of the second, and so on.
    pub things: Vec<Described>,
}

pub struct Described {
    pub name: String,
    pub prose: String,
}

/// A word of its own for each number below 15,000, which no dictionary has.
pub fn word(number: usize) -> String {
    let mut rest = number * 7919 % 15_000;
    let mut letter = |letters: &str| {
        let letter = letters.as_bytes()[rest % letters.len()];
        rest /= letters.len();
        char::from(letter)
    };
    ["bdfghklmnprstvw", "aeiou", "dklmnrsv", "aeiou", "jqxzv"].map(&mut letter).iter().collect()
}

/// Two words, in a pairing of their own for each number below a million.
fn name(number: usize) -> String {
    let pair = number * 387_419 % (BLOCK * BLOCK);
    format!("{} {}", word(pair / BLOCK), word(BLOCK + pair % BLOCK))
}

/// Sentences in which a few words are common and most are rare.
fn prose(rng: &mut Rng, words: &[String]) -> String {
    let mut text = String::new();
    while text.len() < PROSE_BYTES {
        let start = text.len();
        for _ in 0..rng.usize(4..9) {
            text += &words[(words.len() as f64).powf(rng.f64()) as usize - 1];
            text.push(' ');
        }
        text[start..=start].make_ascii_uppercase();
        text.insert(text.len() - 1, '.');
    }
    text.pop();
    text
}

impl World {
    pub fn new(rooms: usize) -> World {
        let mut rng = Rng::with_seed(1);
        let words: Vec<_> = (2 * BLOCK..5 * BLOCK).map(word).collect();
        let mut describe = |name| Described { name, prose: prose(&mut rng, &words) };
        let things = (0..rooms * THINGS_A_ROOM).map(name).map(&mut describe).collect();
        let side = (rooms - 1).isqrt() + 1;
        let rooms = (0..rooms).map(|room| name(BLOCK * BLOCK - 1 - room)).map(describe).collect();
        World { side, rooms, things }
    }

    pub fn exits(&self, room: usize) -> Vec<(&'static str, usize)> {
        let (side, column) = (self.side, room % self.side);
        let ways = [
            ("north", room.checked_sub(side)),
            ("south", Some(room + side)),
            ("west", (column > 0).then(|| room - 1)),
            ("east", (column + 1 < side).then_some(room + 1)),
        ];
        let existing =
            |(way, to): (_, Option<usize>)| Some((way, to.filter(|&to| to < self.rooms.len())?));
        ways.into_iter().filter_map(existing).collect()
    }

    fn things_of(&self, room: usize) -> impl Iterator<Item = (usize, &Described)> {
        self.things[room * THINGS_A_ROOM..][..THINGS_A_ROOM].iter().enumerate()
    }

    /// The story's opening lines, and then the text of each room.
    pub fn story_parts(&self) -> impl Iterator<Item = String> {
        let rooms = (0..self.rooms.len()).map(|room| self.story_room(room));
        [include_str!("stories/grid.adv").to_owned()].into_iter().chain(rooms)
    }

    pub fn story(&self) -> String {
        self.story_parts().collect()
    }

    fn story_room(&self, room: usize) -> String {
        let Described { name, prose } = &self.rooms[room];
        let mut text = format!("room r{room} \"{name}\" {{\n  description: \"{prose}\"\n");
        text.extend(self.exits(room).iter().map(|(way, to)| format!("  exit {way} -> r{to}\n")));
        text += "}\n";
        for (role, Described { name, prose }) in self.things_of(room) {
            text += &format!(
                "object t{room}n{role} \"{name}\" in r{room} {{\n  description: \"{prose}\"\n"
            );
            text += &match role {
                TABLE => "  is surface\n".into(),
                CHEST => "  is container, openable\n".into(),
                RATTLE => format!(
                    "  is portable\n  onJiggle {{ rattles += 1; say \"The {name} makes rattle {{rattles}}.\" }}\n"
                ),
                _ => "  is portable\n".to_owned(),
            };
            text += "}\n";
        }
        text
    }

    pub fn inform(&self) -> String {
        include_str!("peers/grid.inf").replace("! OBJECTS", &self.inform_objects())
    }

    /// The world without Inform's library, which cannot be played.
    pub fn bare_inform(&self) -> String {
        include_str!("peers/bare.inf").replace("! OBJECTS", &self.inform_objects())
    }

    fn inform_objects(&self) -> String {
        let mut text = String::new();
        for (room, Described { name, prose }) in self.rooms.iter().enumerate() {
            text += &format!("Object r{room} \"{name}\" has light\n  with description \"{prose}\"");
            text.extend(self.exits(room).iter().map(|(way, to)| format!(", {way:.1}_to r{to}")));
            text += ";\n";
            for (role, Described { name, prose }) in self.things_of(room) {
                let words = name.replace(' ', "' '");
                text += &format!("Object -> t{room}n{role} \"{name}\"\n");
                text += &format!("  with name '{words}', description \"{prose}\"");
                text += &match role {
                    TABLE => " has static supporter".into(),
                    CHEST => " has static container openable".into(),
                    RATTLE => format!(
                        ",\n  before [; Jiggle: \"The {name} makes rattle \", ++rattles, \".\"; ]"
                    ),
                    _ => String::new(),
                };
                text += ";\n";
            }
        }
        text
    }
}
