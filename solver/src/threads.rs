//! Shares out work among threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::budget::Halt;

/// Does each task with one of the workers, each on a thread of its own, and gives the results in order.
pub fn share<Worker: Send, Task: Sync, Done: Send>(
    workers: &mut [Worker],
    tasks: &[Task],
    work: impl Fn(&mut Worker, &Task) -> Result<Done, Halt> + Sync,
) -> Result<Vec<Done>, Halt> {
    let next = AtomicUsize::new(0);
    let run = |worker: &mut Worker| {
        let mut done = Vec::new();
        loop {
            let at = next.fetch_add(1, Relaxed);
            let Some(task) = tasks.get(at) else { return Ok(done) };
            done.push((at, work(worker, task).inspect_err(|_| next.store(tasks.len(), Relaxed))?));
        }
    };
    let (own, others) = workers.split_first_mut().expect("there is a worker");
    let shares: Vec<Result<_, Halt>> = thread::scope(|scope| {
        let others = others.iter_mut().take(tasks.len().saturating_sub(1));
        let helpers: Vec<_> = others.map(|worker| scope.spawn(|| run(worker))).collect();
        let own = run(own);
        helpers
            .into_iter()
            .map(|helper| helper.join().expect("no search panics"))
            .chain([own])
            .collect()
    });
    let mut done = Vec::new();
    for share in shares {
        done.extend(share?);
    }
    done.sort_unstable_by_key(|it| it.0);
    Ok(done.into_iter().map(|it| it.1).collect())
}
