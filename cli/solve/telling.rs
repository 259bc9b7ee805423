//! Puts the solver's report into words.

use advc_solver::{
    Argument, Cause, Coverage, DeadEnd, Doubt, DoubtKind, Playthrough, Report, Shortage, Verdict,
    Win,
};

use crate::story::Loaded;
use crate::text::{counted, printable};

/// The most characters of a source line that are quoted.
const QUOTED: usize = 100;

pub fn tell(report: &Report, loaded: &Loaded, sought_dead_ends: bool) -> String {
    let mut parts = vec![win(&report.win)];
    parts.extend((1..).zip(&report.dead_ends).map(|(number, it)| dead_end(number, it, loaded)));
    for (name, way) in &report.broken_invariants {
        let when = if way.commands.is_empty() {
            "at the start".into()
        } else {
            format!("after {}", commands(way))
        };
        parts.push(format!("The invariant \"{name}\" fails {when}"));
    }
    for fault in &report.faults {
        let place = fault
            .location()
            .map_or_else(String::new, |at| format!("\n{}", quote(loaded, &at.file, at.line)));
        parts.push(format!("Some command faults, and is taken back: {}.{place}", fault.kind));
    }
    parts.extend(report.coverage.as_ref().and_then(|coverage| unreached(coverage, loaded)));
    parts.push(verdict(report, loaded, sought_dead_ends));
    parts.join("\n\n").lines().map(|line| printable(line) + "\n").collect()
}

fn commands(way: &Playthrough) -> String {
    let seed = way.seed.map_or_else(String::new, |seed| format!(", played with --seed {seed}"));
    let lines: String = way.commands.iter().map(|command| format!("\n  {command}")).collect();
    format!("{}{seed}:{lines}", counted(way.commands.len(), "command"))
}

fn win(win: &Win) -> String {
    match win {
        Win::Found(way) if way.commands.is_empty() => "The story is won as it begins.".into(),
        Win::Found(way) => format!("The story can be won in {}", commands(way)),
        Win::Impossible => "The story cannot be won.".into(),
        Win::Unplayable => "The search reached a win, but no wording or seed that it tried made the real game follow it.".into(),
        Win::Unknown => "No win was found.".into(),
    }
}

fn dead_end(number: usize, dead_end: &DeadEnd, loaded: &Loaded) -> String {
    let (title, loses) = match dead_end.is_certain {
        true => ("Dead end", "it can no longer be won"),
        false => ("Likely dead end", "no win was found"),
    };
    let Some(last) = dead_end.way.commands.last() else {
        let seed = dead_end.way.seed.unwrap_or_default();
        return format!("{title} {number}: when the story begins with --seed {seed}, {loses}.");
    };
    let cause = match &dead_end.cause {
        Cause::Line(Some(at)) => quote(loaded, &at.file, at.line),
        Cause::Exit(exit) => format!("  It goes through {exit}."),
        Cause::Time(Some(timer)) => {
            format!("  Too little time is left. The next timer is {timer}.")
        }
        Cause::Time(None) => "  Too little time is left.".into(),
        Cause::Line(None) => "  The image has no line for it.".into(),
    };
    let way = commands(&dead_end.way);
    let until = match dead_end.way.commands.len() - dead_end.safe {
        ..=1 => format!("the last \"{last}\""),
        count => format!("the last {count} commands"),
    };
    format!(
        "{title} {number}, in {way}\nThe story could be won until {until}, and then {loses}:\n{cause}"
    )
}

/// A place in the source, by the path that would open it, with what is written there.
fn quote(loaded: &Loaded, name: &str, line: u32) -> String {
    let files = loaded.sources.files();
    let Some(index) = files.iter().position(|file| file.name == name) else {
        return format!("  {name}:{line}");
    };
    let text =
        files[index].text.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default().trim();
    format!("  {}:{line}: {}", loaded.paths[index], console::truncate_str(text, QUOTED, "…"))
}

fn unreached(coverage: &Coverage, loaded: &Loaded) -> Option<String> {
    let rooms = coverage.unreached_rooms.iter().map(|room| format!("  room {room}"));
    let lines = coverage.unreached_lines.iter().map(|at| quote(loaded, &at.file, at.line));
    let listed: Vec<_> = rooms.chain(lines).collect();
    let title = if coverage.is_conclusive() {
        "These can never be reached:"
    } else {
        "The search did not reach these:"
    };
    (!listed.is_empty()).then(|| format!("{title}\n{}", listed.join("\n")))
}

fn doubt(doubt: &Doubt, loaded: &Loaded) -> String {
    let what = match doubt.kind {
        DoubtKind::Number => {
            "A typed number is kept or worked on, and nothing bounds it, so only some were tried"
        }
        DoubtKind::Text => "Typed text is kept or taken apart, so only some was tried",
        DoubtKind::Chance => "Chance has too many outcomes in one turn for all to be tried",
        DoubtKind::Unplayable => {
            "The search and the real game disagreed, so the search proves nothing"
        }
    };
    match &doubt.place {
        Some((file, line)) => format!("{what}:\n{}", quote(loaded, file, *line)),
        None => format!("{what}."),
    }
}

fn verdict(report: &Report, loaded: &Loaded, sought_dead_ends: bool) -> String {
    // A win that has been shown is not in doubt.
    let is_shown = report.verdict() == Verdict::Undecided && matches!(report.win, Win::Found(_));
    let claims = [
        (!is_shown).then(|| "it can be won".into()),
        sought_dead_ends.then(|| "it has no dead end".into()),
        (report.invariants > 0)
            .then(|| format!("it keeps {}", counted(report.invariants, "invariant"))),
    ];
    let claims = claims.into_iter().flatten().collect::<Vec<String>>().join(", and ");
    let mut lines = vec![match report.verdict() {
        Verdict::Proved => format!("Proved: {claims}."),
        Verdict::Refuted => "Refuted, as shown above.".into(),
        Verdict::Undecided => {
            format!("Undecided: the search could neither prove nor refute that {claims}.")
        }
    }];
    if let Some(coverage) = &report.coverage {
        lines.extend(
            coverage.argument.filter(|_| !coverage.is_complete).map(|it| argument(it, report)),
        );
        // Once a win or the laws have settled it, how far the states were tried is beside the point.
        let is_moot = match report.verdict() {
            Verdict::Proved => !coverage.is_complete,
            Verdict::Refuted => !coverage.is_complete && coverage.argument.is_some(),
            Verdict::Undecided => false,
        };
        if !is_moot {
            lines.extend(states(coverage));
            lines.extend(coverage.doubts.iter().map(|it| doubt(it, loaded)));
        }
        if coverage.is_conclusive() && coverage.is_timed {
            lines.push("Turns count in this story, and this assumes one thing or setting to a command: TAKE ALL can save some.".into());
        }
    }
    lines.join("\n")
}

fn argument(argument: Argument, report: &Report) -> String {
    let rest = match argument {
        Argument { is_proof: true, reversible: Some(count), .. } => {
            format!(". It can be taken back in {count}, and does no harm in the rest")
        }
        Argument { is_proof: true, .. } => ", and none breaks an invariant".into(),
        _ if matches!(report.win, Win::Impossible) => ", and none leads to a win".into(),
        _ if report.verdict() == Verdict::Refuted => {
            ", and there may be more to find among them".into()
        }
        _ => ", but no proof came of them".into(),
    };
    format!("All that a command can do comes to {}{rest}.", counted(argument.laws, "case"))
}

fn states(coverage: &Coverage) -> Option<String> {
    let states = counted(coverage.states, "state");
    Some(match coverage.shortage {
        Some(Shortage::Time) => format!("Time ran out after {states}. --time gives it more."),
        Some(Shortage::Memory) => format!("Memory ran out after {states}. --memory gives it more."),
        None if coverage.is_complete => {
            format!("It tried every command in {states}, and found no other.")
        }
        None if coverage.states == 0 => return None,
        None => format!("It tried every command in {states}."),
    })
}
