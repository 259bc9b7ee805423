//! A story for the solver: a tree of rooms behind locked doors, with keys and clutter lying about.

use std::fmt::Write;

const WAYS: [[&str; 2]; 8] = [
    ["north", "south"],
    ["east", "west"],
    ["south", "north"],
    ["west", "east"],
    ["northeast", "southwest"],
    ["southeast", "northwest"],
    ["southwest", "northeast"],
    ["northwest", "southeast"],
];

/// A different made-up word for each number below 1,000.
fn word(number: usize) -> String {
    let syllables = ["ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru"];
    [100, 10, 1].map(|unit| syllables[number / unit % 10]).concat()
}

/// Each key lies on the near side of its door, and the win needs a visit to every room with one exit.
pub fn vault(rooms: usize, locks: usize, things: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut story = "story \"Vault\" { start: room0 }\n".to_owned();
    let mut used = vec![Vec::new(); rooms];
    let mut write = |line: String| writeln!(story, "{line}").expect("a string takes any text");
    for room in 0..rooms {
        write(format!(
            "room room{room} \"{} hall\" {{ description: \"Bare stone.\" }}",
            word(room)
        ));
    }
    for room in 1..rooms {
        let from = rng.usize(room.saturating_sub(4)..room);
        let [way, back] = WAYS
            .into_iter()
            .find(|way| !used[from].contains(&way[0]))
            .expect("a room has at most five exits");
        used[from].push(way);
        used[room].push(back);
        let (name, mut door) = (word(100 + room), String::new());
        if rooms - room <= locks {
            write(format!(
                "object door{room}: Door \"{name} door\" {{ is locked; accepts lock, unlock with key{room} }}"
            ));
            write(format!(
                "object key{room} \"{name} key\" in room{} {{ is portable }}",
                rng.usize(..room)
            ));
            door = format!(" through door{room}");
        }
        write(format!("extend room{from} {{ exit {way} <-> room{room}{door} }}"));
    }
    for thing in locks..things {
        write(format!(
            "object thing{thing} \"{} trinket\" in room{} {{ is portable }}",
            word(200 + thing),
            rng.usize(..rooms)
        ));
    }
    let ends: Vec<_> = (1..rooms).filter(|&room| used[room].len() == 1).collect();
    let struck: Vec<_> = ends.iter().map(|room| format!("gong{room}.struck")).collect();
    write(
        "kind Gong \"gong\" { var struck = false; command \"strike gong\" { self.struck = true } }"
            .into(),
    );
    write(format!(
        "extend room0 {{ command \"go home\" when {} {{ win(\"Every gong has sounded.\") }} }}",
        struck.join(" and ")
    ));
    ends.iter().for_each(|room| write(format!("object gong{room}: Gong in room{room}")));
    story
}
