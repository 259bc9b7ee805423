//! Finds the wins and the dead ends of a story, by running its real image. It knows no verb and no English.

mod budget;
mod code;
mod model;
mod moves;
mod plan;
mod proof;
mod laws;
mod sieves;
mod threads;
mod repertoire;
mod replay;
mod report;
mod search;
mod story;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use advc_vm::{LoadError, Program};
pub use budget::{Progress, Shortage, Stage};
pub use report::*;

pub struct Options {
    pub dead_ends: bool,
    pub time: Duration,
    pub bytes: usize,
    pub threads: NonZeroUsize,
    /// The seed under which a walkthrough is looked for first.
    pub seed: u64,
    /// Whether to try every state of a small story. Without this it is argued about, as a large one is.
    pub visits_states: bool,
}

/// Fails if the image lacks something that the solver needs of its library.
pub fn solve(
    program: Arc<Program>,
    options: &Options,
    progress: &Progress,
) -> Result<Report, LoadError> {
    let deadline = budget::Deadline::after(options.time);
    Ok(plan::Plan::new(&story::Story::new(program)?, options, deadline, progress).carry_out())
}

//TRACE
pub(crate) fn trace(what: impl FnOnce() -> String) {
    static T: std::sync::OnceLock<Option<std::time::Instant>> = std::sync::OnceLock::new();
    if let Some(t) = T.get_or_init(|| std::env::var("TRACE").ok().map(|_| std::time::Instant::now())) {
        let cpu = std::fs::read_to_string("/proc/self/stat").unwrap().split(' ').nth(13).unwrap().parse::<f64>().unwrap() / 100.0;
        eprintln!("[{:.2} cpu {cpu}] {}", t.elapsed().as_secs_f64(), what());
    }
}
pub(crate) fn class_name(story: &story::Story, c: code::access::Class) -> String {
    use code::access::Class::*; let p = story.program(); let i = p.image();
    match c { Global(g) => p.string(i.globals[g as usize].name).into(), Flag(g) => p.string(i.flags[g as usize].name).into(), Property(g) => p.string(i.properties[g as usize].name).into(), c => format!("{c:?}") }
}
pub(crate) fn name(lens: &model::focus::Lens, var: u32, value: i32) -> String {
    let p = lens.story.program(); let n = |e: i32| if e < 0 { "none".into() } else { p.stable_name(e) };
    if var == u32::MAX { return format!("end={value}"); }
    if let Some(t) = lens.variables.held(var) { return format!("{}@{}", n(t), n(value)); }
    match lens.variables.name(var) { Some((c, e)) => format!("{}.{}={value}", n(e), class_name(lens.story, c)), None => format!("v{var}={value}") }
}
pub(crate) fn show_facts(laws: &laws::Laws, facts: &[usize]) -> String { facts.iter().map(|&f| laws.slots.names[f].clone()).collect::<Vec<_>>().join(" ") }
pub(crate) fn show_tests(laws: &laws::Laws, tests: &[laws::Test]) -> String { tests.iter().map(|t| if t.facts.len() > 2 { format!("{}+{}", show_facts(laws, &t.facts[..1]), t.facts.len()) } else { show_facts(laws, &t.facts).replace(" ", "|") }).collect::<Vec<_>>().join(" ") }
pub(crate) fn show(laws: &laws::Laws, law: &laws::Law) -> String { format!("[{} => {} t{:?}]", show_tests(laws, &law.tests), show_facts(laws, &law.changes), law.turns) }

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
pub(crate) static HIST: [AtomicU64; 400000] = [const { AtomicU64::new(0) }; 400000];
pub(crate) static FORMS: [AtomicU64; 4000] = [const { AtomicU64::new(0) }; 4000];
pub(crate) struct Tick(usize, std::time::Instant);
impl Drop for Tick { fn drop(&mut self) { FORMS[self.0].fetch_add(self.1.elapsed().as_micros() as u64, Relaxed); } }
pub(crate) fn hist(story: &story::Story) {
    if std::env::var("HIST").is_err() { return; }
    let (c, p) = (&story.code, story.program());
    let mut v: Vec<(u64, String)> = (0..c.image().functions.len()).map(|f| (c.span(f as u32).map(|at| HIST[at].swap(0, Relaxed)).sum::<u64>() / 1000, p.string(c.image().functions[f].name).replace("std.", ""))).collect();
    v.sort(); v.reverse(); let total: u64 = v.iter().map(|it| it.0).sum();
    eprintln!("   k-instr {total}: {}", v[..14].iter().map(|it| format!("{} {}", it.1, it.0)).collect::<Vec<_>>().join(", "));
    let mut v: Vec<(u64, String)> = story.forms.iter().enumerate().skip(1).map(|(i, f)| (FORMS[i].swap(0, Relaxed) / 1000, format!("{}/{}", p.stable_name(f.verb).replace("std.", "").replace("verbs.", ""), f.arity()))).collect();
    v.sort(); v.reverse(); let total: u64 = v.iter().map(|it| it.0).sum();
    eprintln!("   ms {total}: {}", v[..20].iter().map(|it| format!("{} {}", it.1, it.0)).collect::<Vec<_>>().join(", "));
}
