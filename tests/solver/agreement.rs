//! The solver's verdicts on random stories are those of a search with no reductions.
//!
//! It compiles and solves in this process, since starting the binary for each story would take too long.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use advc_compiler::Input;
use advc_solver::{Options, Progress, Report, Verdict, Win};
use advc_vm::Program;

use crate::oracle::Oracle;
use crate::random::{Tale, tale};

/// How many stories there were of each sort.
#[derive(Debug, Default)]
struct Tally {
    too_large: usize,
    unwinnable: usize,
    with_dead_ends: usize,
    safe: usize,
    with_broken_invariant: usize,
    /// By the laws alone.
    proved_by_laws: usize,
    refuted_by_laws: usize,
}

/// What the oracle makes of a story.
struct Truth {
    can_win: bool,
    has_dead_end: bool,
    is_broken: bool,
}

impl Truth {
    fn of(oracle: &Oracle) -> Truth {
        let can_win = oracle.can_win_after(&[]);
        Truth {
            can_win,
            has_dead_end: can_win && oracle.winnable.values().any(|&winnable| !winnable),
            is_broken: oracle.winnable.keys().any(|state| state.ends_with('!')),
        }
    }

    fn verdict(&self) -> Verdict {
        let is_sound = self.can_win && !self.has_dead_end && !self.is_broken;
        if is_sound { Verdict::Proved } else { Verdict::Refuted }
    }
}

fn compile(source: &str) -> Arc<Program> {
    let (mut sources, parsed) = advc_stdlib::load(true);
    let library_files = sources.files().len();
    sources.add("tale.adv", source.to_owned());
    let options = advc_compiler::Options { debug: true, probes: false, leaks: false };
    let compiled =
        advc_compiler::compile(Input { sources: &sources, library_files, parsed, options });
    let image = compiled.image.unwrap_or_else(|| panic!("{source}\n{:?}", compiled.diagnostics));
    Arc::new(Program::verify(image).unwrap())
}

/// A report may leave things open, but all that it claims must be so.
fn assert_true(report: &Report, oracle: &Oracle, truth: &Truth) {
    assert!([truth.verdict(), Verdict::Undecided].contains(&report.verdict()));
    match &report.win {
        Win::Found(way) => assert!(oracle.is_won_by(&way.commands)),
        Win::Impossible => assert!(!truth.can_win),
        Win::Unplayable | Win::Unknown => {}
    }
    for dead_end in &report.dead_ends {
        let way = &dead_end.way.commands;
        assert!(oracle.can_win_after(&way[..dead_end.safe]));
        assert!(!dead_end.is_certain || !oracle.can_win_after(way));
    }
    for (_, way) in &report.broken_invariants {
        assert!(oracle.state_after(&way.commands).ends_with('!'));
    }
    assert!(report.faults.is_empty());
}

fn assert_whole(report: &Report, tale: &Tale, oracle: &Oracle, truth: &Truth) {
    assert_eq!(report.verdict(), truth.verdict());
    assert_eq!(matches!(report.win, Win::Found(_)), truth.can_win);
    assert_eq!(report.broken_invariants.len(), usize::from(truth.is_broken));
    let coverage = report.coverage.as_ref().unwrap();
    if !coverage.is_conclusive() {
        return;
    }
    assert_eq!(!report.dead_ends.is_empty(), truth.has_dead_end);
    assert!(
        report.dead_ends.iter().all(|it| it.is_certain && it.safe + 1 == it.way.commands.len())
    );
    for room in &tale.rooms {
        let is_visited = oracle.winnable.keys().any(|state| state.starts_with(room));
        let is_reached = coverage.unreached_rooms.iter().all(|it| it != room);
        // A room that is only ever entered as the story ends is reached, though no state is in it.
        assert!(is_visited == is_reached || (is_reached && tale.source.contains("Bang")));
    }
}

fn check(seeds: Range<u64>, most_states: usize) -> Tally {
    let (mut tally, mut failures) = (Tally::default(), Vec::new());
    for seed in seeds {
        let tale = tale(seed);
        let program = compile(&tale.source);
        let Some(oracle) = Oracle::explore(&program, &tale.commands, most_states) else {
            tally.too_large += 1;
            continue;
        };
        let truth = Truth::of(&oracle);
        tally.unwinnable += usize::from(!truth.can_win);
        tally.with_dead_ends += usize::from(truth.has_dead_end);
        tally.safe += usize::from(truth.can_win && !truth.has_dead_end);
        tally.with_broken_invariant += usize::from(truth.is_broken);
        for visits_states in [true, false] {
            let threads = NonZeroUsize::MIN.saturating_add(seed as usize % 2);
            let (time, bytes) = (Duration::from_secs(3600), 1 << 30);
            let options = Options { dead_ends: true, time, bytes, threads, seed, visits_states };
            let report =
                advc_solver::solve(program.clone(), &options, &Progress::default()).unwrap();
            let compared = catch_unwind(AssertUnwindSafe(|| {
                assert_true(&report, &oracle, &truth);
                if visits_states {
                    assert_whole(&report, &tale, &oracle, &truth);
                }
            }));
            if compared.is_err() {
                eprintln!("seed {seed}, visits_states {visits_states}:\n{}{report:?}", tale.source);
                failures.push(seed);
            }
            if !visits_states {
                tally.proved_by_laws += usize::from(report.verdict() == Verdict::Proved);
                tally.refuted_by_laws += usize::from(report.verdict() == Verdict::Refuted);
            }
        }
    }
    assert!(failures.is_empty(), "seeds {failures:?} of {tally:?}");
    tally
}

#[test]
fn verdicts_agree_on_a_few_stories() {
    let tally = check(0..24, 60);
    let sorts =
        [tally.unwinnable, tally.with_dead_ends, tally.proved_by_laws, tally.refuted_by_laws];
    assert!(!sorts.contains(&0), "{tally:?}");
}

/// `ADVC_SEEDS=40..50` tries only those.
#[test]
#[ignore = "it takes minutes: cargo test --release --test solver -- --ignored --nocapture thousands"]
fn verdicts_agree_on_thousands_of_stories() {
    let seeds = std::env::var("ADVC_SEEDS").unwrap_or_else(|_| "0..3000".into());
    let (first, end) = seeds.split_once("..").unwrap();
    println!("{:?}", check(first.parse().unwrap()..end.parse().unwrap(), 500));
}
