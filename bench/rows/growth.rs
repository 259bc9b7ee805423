//! Whether the cost of each of something stays the same when there are ten times as many.

use super::Row;
use crate::Result;
use crate::figure::Figure;
use crate::job::{Job, each, race};
use crate::lab::Lab;
use crate::walk::{Step, wander};
use crate::world::{World, word};

pub const ROWS: &[Row] = &[
    Row::new("grow-code", "build 20,000 functions, each", |lab| growth(lab, 20_000, functions)),
    Row::new("grow-verbs", "build 5,000 verbs, each", |lab| growth(lab, 5000, verbs)),
    Row::new("grow-kinds", "build 20 lines of kinds 990 deep, each level", |lab| {
        growth(lab, 990, kinds)
    }),
    Row::new("grow-locks", "build a chain of 10,000 locked doors, each", |lab| {
        growth(lab, 10_000, locks)
    }),
    Row::new("grow-rules", "build 10,000 timers and handlers on one thing, each", |lab| {
        growth(lab, 10_000, rules)
    }),
    Row::new("grow-nesting", "build and play boxes 2,000 deep, each", |lab| {
        growth(lab, 2000, boxes)
    }),
    Row::new("grow-crowd", "list, take and drop 40,000 things in one room, each", |lab| {
        growth(lab, 40_000, crowd)
    }),
    Row::new("grow-test", "run 1,000 tests of 100 commands, each", |lab| growth(lab, 1000, tests)),
    Row::new("grow-fmt", "check the format of 10,000 rooms, each", |lab| {
        growth(lab, 10_000, format)
    }),
    Row::new("grow-map", "draw 10,000 rooms, each", |lab| growth(lab, 10_000, map)),
];

/// Makes the job, under a name of its own, that deals with so many.
type Case = fn(&Lab, &str, usize) -> Result<Job>;

fn growth(lab: &Lab, count: usize, case: Case) -> Result<Figure> {
    let sizes = [count, count / 10, 1];
    let [all, tenth, one] = sizes.map(|size| case(lab, &format!("grow{size}"), size));
    let [all, tenth, one] = race([&all?, &tenth?, &one?])?;
    let (ours, theirs) = (each(sizes[0], all, one)?, each(sizes[1], tenth, one)?);
    Ok(Figure::Within { ours, base: "a tenth as many", theirs, at_most: Some(1.5) })
}

/// One room, and a declaration for each number.
fn story(count: usize, declare: impl Fn(usize) -> String, last: &str) -> String {
    World::new(1).story() + &(1..=count).map(declare).collect::<String>() + last
}

/// The job that builds this source, once `proof` has shown that it plays.
fn proven_build(lab: &Lab, name: &str, source: &str, proof: Step) -> Result<Job> {
    lab.game(name, source)?.playing(&[proof]).run()?;
    lab.build(name, source)
}

fn functions(lab: &Lab, name: &str, count: usize) -> Result<Job> {
    let declare = |n: usize| {
        let calls = [2 * n, 2 * n + 1].map(|next| match next <= count {
            true => format!("f{next}(limit)"),
            false => "0".to_owned(),
        });
        let sum = calls.join(" + ");
        format!(
            "fn f{n}(limit: Int) -> Int {{\n  let total = {sum}\n  for i in 1 to limit {{\n    \
             if i * {n} == {n} {{ total += 1 }}\n  }}\n  return total\n}}\n"
        )
    };
    let source = story(count, declare, "command \"reckon\" { say \"Sum {f1(3)}.\" }\n");
    proven_build(lab, name, &source, Step::new("reckon", &[&format!("Sum {count}.")]))
}

fn verbs(lab: &Lab, name: &str, count: usize) -> Result<Job> {
    let declare = |n| {
        let verb = word(5000 + n);
        format!(
            "verb {verb} \"{verb}\" {{ syntax \"{verb} <target>\"; otherwise \"Verb {n}.\" }}\n"
        )
    };
    let command = format!("{} me", word(5000 + count));
    proven_build(
        lab,
        name,
        &story(count, declare, ""),
        Step::new(command, &[&format!("Verb {count}.")]),
    )
}

/// Each door's key lies behind the door before.
fn locks(lab: &Lab, name: &str, count: usize) -> Result<Job> {
    let declare = |n: usize| {
        let before = n - 1;
        format!(
            "room r{n} \"Cell {n}\" {{ exit south <-> r{before} through d{n} }}\n\
             object d{n}: Door \"hatch\" {{ is locked }}\n\
             object k{n} \"key {n}\" in r{before} {{ is portable; serves unlock with d{n} }}\n"
        )
    };
    proven_build(lab, name, &story(count, declare, ""), Step::new("take key. north", &["Cell 1"]))
}

fn rules(lab: &Lab, name: &str, count: usize) -> Result<Job> {
    let declare = |n| {
        format!(
            "object c{n} \"coin {n}\" in r0 {{ is portable }}\n\
             extend well {{ every 99 turns \"Drip {n}.\"; onPutInItem(c{n}) \"Splash {n}.\" }}\n"
        )
    };
    let source = story(count, declare, "object well \"well\" in r0 { is container }\n");
    proven_build(lab, name, &source, Step::new("put coin 1 in well", &["Splash 1."]))
}

/// Twenty lines of descent, since one costs too little to measure.
fn kinds(lab: &Lab, name: &str, depth: usize) -> Result<Job> {
    let declare = |n: usize| {
        let kind = |line: usize| {
            let parent = if n == 1 { "Root".to_owned() } else { format!("K{line}n{}", n - 1) };
            let name = format!("{} {}", word(7000 + line), word(5000 + n));
            format!(
                "kind K{line}n{n}: {parent} {{ depth: {n} }}\n\
                 object k{line}n{n}: K{line}n{n} \"{name}\" in r0 {{}}\n"
            )
        };
        (0..20).map(kind).collect()
    };
    let root = "kind Root { const depth = 0; onJiggle { say \"Depth {self.depth}.\" } }\n";
    let command = format!("jiggle {} {}", word(7000), word(5000 + depth));
    proven_build(
        lab,
        name,
        &story(depth, declare, root),
        Step::new(command, &[&format!("Depth {depth}.")]),
    )
}

fn boxes(lab: &Lab, name: &str, count: usize) -> Result<Job> {
    let declare = |n: usize| {
        let (outer, name) = (n - 1, word(5000 + n));
        format!(
            "object b{n} \"{name}\" in b{outer} {{ is container, open; description: \"Box {n}.\" }}\n"
        )
    };
    let source = story(count, declare, "object b0 \"crate\" in r0 { is container, open }\n");
    lab.write(&format!("{name}.adv"), &source)?;
    let innermost =
        Step::new(format!("examine {}", word(5000 + count)), &[&format!("Box {count}.")]);
    Ok(lab.advc(&["play", &format!("{name}.adv")]).playing(&vec![innermost; 10]))
}

fn crowd(lab: &Lab, name: &str, count: usize) -> Result<Job> {
    let named = |n: usize| format!("{} {}", word(5000 + n % 200), word(6000 + n / 200));
    let declare = |n| format!("object p{n} \"{}\" in r0 {{ is portable }}\n", named(n));
    let steps = ["take all", "inventory", "drop all", "look"];
    let game = lab.game(name, &story(count, declare, ""))?;
    Ok(game.playing(&steps.map(|command| Step::new(command, &[&named(1), &named(count)]))))
}

fn tests(lab: &Lab, name: &str, count: usize) -> Result<Job> {
    let world = World::new(100);
    let exchange = |step: &Step| format!("> {}\n{}\n", step.command, step.expected.join("\n"));
    let walk: String = wander(&world, 100).iter().map(exchange).collect();
    let script: String = (0..count).map(|n| format!("* walk {n}\n{walk}")).collect();
    lab.write(&format!("{name}/grid.adv"), &world.story())?;
    lab.write(&format!("{name}/grid.regtest"), &script)?;
    Ok(lab.advc(&["test", name]).printing(&format!("{count} passed, 0 failed")))
}

fn format(lab: &Lab, name: &str, rooms: usize) -> Result<Job> {
    let file = format!("{name}.adv");
    lab.write(&file, &World::new(rooms).story())?;
    lab.advc(&["fmt", &file]).run()?;
    Ok(lab.advc(&["fmt", "--check", &file]))
}

fn map(lab: &Lab, name: &str, rooms: usize) -> Result<Job> {
    let file = format!("{name}.adv");
    lab.write(&file, &World::new(rooms).story())?;
    Ok(lab.advc(&["map", &file]).printing("</svg>"))
}
