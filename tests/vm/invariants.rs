//! The rules of `docs/architecture.md` that the compiler and clippy do not hold us to already.

use std::fs;
use std::sync::Arc;

use advc_vm::Program;
use advc_vm::game::Game;

use crate::harness::compile;
use crate::support::{HALL, repository};

/// Each crate, with all of ours that it may depend on.
const LAYERS: &[(&str, &[&str])] = &[
    ("syntax", &[]),
    ("vm", &[]),
    ("compiler", &["syntax", "vm"]),
    ("solver", &["vm"]),
    ("web/player", &["vm"]),
    ("stdlib", &["compiler", "syntax"]),
    ("lsp", &["compiler", "stdlib", "syntax"]),
];

#[test]
fn no_crate_depends_on_one_that_it_must_not_know() {
    let ours = regex_lite::Regex::new(r"(?m)^advc-(\w+)").unwrap();
    for (folder, allowed) in LAYERS {
        let manifest = fs::read_to_string(repository(&format!("{folder}/Cargo.toml"))).unwrap();
        let mut used: Vec<_> =
            ours.captures_iter(&manifest).map(|it| it.extract::<1>().1[0]).collect();
        used.sort_unstable();
        used.dedup();
        assert_eq!(used, *allowed, "{folder}");
    }
}

/// A row of rooms, each with its own things, handlers, award, hint, command and sleeping timer.
fn corridor(rooms: usize) -> Arc<Program> {
    let room = |n: usize| {
        format!(
            r#"room r{n} "Cell" {{
                exit east <-> r{next}
                timer bell {{ say "It rings." }}
                command "knock {n}" {{ self.bell.start(1000) }}
                object jar{n} "jar" {{ is container, openable }}
                object nut{n} "nut" {{ is portable; afterTake {{ award(1, "nut {n}") }} }}
            }}
            hint "Nut {n}?" {{ clue "Take it." }}
            "#,
            next = n + 1
        )
    };
    let ends = format!("story \"Corridor\" {{ start: r0 }}\nroom r{rooms} \"End\"\n");
    let source: String = (0..rooms).map(room).chain([ends]).collect();
    Arc::new(Program::verify(compile(&source).expect("the story compiles")).unwrap())
}

/// The least fuel on which a command runs without a fault and the status line is made, after some others.
fn fuel_for(program: &Arc<Program>, before: &[&str], command: &str) -> u64 {
    let runs_short = |&fuel: &u64| {
        let mut game = Game::new(program.clone(), 1).unwrap();
        game.start();
        before.iter().for_each(|line| assert!(game.input(line).fault.is_none()));
        game.machine_mut().set_fuel(fuel);
        game.input(command).fault.is_some() || game.status().left.is_empty()
    };
    let amounts: Vec<u64> = (1..=400).map(|step| step * 50).collect();
    amounts[amounts.partition_point(runs_short)]
}

#[test]
fn hundreds_of_scenes_begin_in_one_turn_on_little_fuel() {
    let scene = |n| format!("scene s{n} \"s{n}\" {{ beginsWhen: hall.lit }}\n");
    let opening = format!("{HALL}command \"glow\" {{ hall.lit = true }}\nscene last \"last\" {{\n");
    let source: String = (0..300).map(scene).chain([opening]).collect();
    let source = source + "beginsWhen: s299.isActive; description: \"All on.\" }";
    let program = Program::verify(compile(&source).expect("the story compiles")).unwrap();
    let mut game = Game::new(Arc::new(program), 1).unwrap();
    game.start();
    game.machine_mut().set_fuel(1_500_000);
    let reply = game.input("glow");
    assert!(reply.text.contains("All on."), "{}", reply.text);
}

#[test]
fn a_turn_does_no_more_work_in_a_larger_world() {
    let (small, large) = (corridor(5), corridor(500));
    let walk = ["knock 0", "take nut", "open jar", "put nut in jar", "east", "take all", "look"];
    for (done, command) in walk.into_iter().enumerate() {
        let [few, many] = [&small, &large].map(|world| fuel_for(world, &walk[..done], command));
        assert!(few > 50 && many <= few + 50, "{command}: {few} in 5 rooms, {many} in 500");
    }
}
