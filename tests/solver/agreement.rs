//! The solver's verdicts on random stories are those of a search with no reductions.
//!
//! It compiles and solves in this process, since starting the binary for each story would take too long.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use advc_compiler::Input;
use advc_solver::{Options, Progress, Report, Verdict, Win};
use advc_vm::Program;

use crate::oracle::Oracle;
use crate::random::{Tale, tale};

#[derive(Debug, Default)]
struct Tally {
    too_large: usize,
    unwinnable: usize,
    with_dead_ends: usize,
    safe: usize,
    with_broken_invariant: usize,
}

fn compile(source: &str) -> Arc<Program> {
    let (mut sources, parsed) = advc_stdlib::load(true);
    let library_files = sources.files().len();
    sources.add("tale.adv".into(), source.into());
    let options = advc_compiler::Options { debug: true, probes: false };
    let compiled = advc_compiler::compile(Input { sources: &sources, library_files, parsed, options });
    let image = compiled.image.unwrap_or_else(|| panic!("{source}\n{:?}", compiled.diagnostics));
    Arc::new(Program::verify(image).unwrap())
}

fn compare(tale: &Tale, oracle: &Oracle, report: &Report, tally: &mut Tally) {
    let coverage = report.coverage.as_ref().unwrap();
    assert!(coverage.is_conclusive() && report.faults.is_empty());
    let can_win = oracle.can_win_after(&[]);
    match &report.win {
        Win::Found(way) => assert!(oracle.is_won_by(&way.commands)),
        other => assert!(matches!(other, Win::Impossible) && !can_win),
    }
    let has_dead_end = can_win && oracle.winnable.values().any(|&winnable| !winnable);
    assert_eq!(!report.dead_ends.is_empty(), has_dead_end);
    for dead_end in &report.dead_ends {
        let way = &dead_end.way.commands;
        assert!(dead_end.is_certain && oracle.can_win_after(&way[..way.len() - 1]) && !oracle.can_win_after(way));
    }
    let is_broken = oracle.winnable.keys().any(|state| state.ends_with('!'));
    assert_eq!(report.broken_invariants.len(), usize::from(is_broken));
    assert!(report.broken_invariants.iter().all(|(_, way)| oracle.state_after(&way.commands).ends_with('!')));
    for room in &tale.rooms {
        // A room that is only ever entered as the story ends is reached, though no state is in it.
        let is_visited = oracle.winnable.keys().any(|state| state.starts_with(room));
        assert!(is_visited != coverage.unreached_rooms.iter().any(|it| it == room) || (!is_visited && tale.source.contains("Bang")));
    }
    let is_sound = can_win && !has_dead_end && !is_broken;
    assert_eq!(report.verdict(), if is_sound { Verdict::Proved } else { Verdict::Refuted });
    tally.unwinnable += usize::from(!can_win);
    tally.with_dead_ends += usize::from(has_dead_end);
    tally.safe += usize::from(can_win && !has_dead_end);
    tally.with_broken_invariant += usize::from(is_broken);
}

fn check(seeds: Range<u64>, most_states: usize) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        let tale = tale(seed);
        let program = compile(&tale.source);
        let Some(oracle) = Oracle::explore(&program, &tale.commands, most_states) else {
            tally.too_large += 1;
            continue;
        };
        let threads = NonZeroUsize::MIN.saturating_add(seed as usize % 2);
        let options = Options { dead_ends: true, time: Duration::from_secs(3600), bytes: 1 << 30, threads, seed };
        let report = advc_solver::solve(program, &options, &Progress::default()).unwrap();
        let compared = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| compare(&tale, &oracle, &report, &mut tally)));
        assert!(compared.is_ok(), "seed {seed}:\n{}\n{report:#?}", tale.source);
    }
    tally
}

#[test]
fn verdicts_agree_on_a_few_stories() {
    let tally = check(0..24, 60);
    assert!(tally.unwinnable > 0 && tally.with_dead_ends > 0 && tally.safe > 0, "{tally:?}");
}

#[test]
#[ignore = "it takes minutes: cargo test --release --test solver -- --ignored --nocapture thousands"]
fn verdicts_agree_on_thousands_of_stories() {
    println!("{:?}", check(0..3000, 2000));
}
