//! The threads that parse and compile.

use std::sync::LazyLock;
use std::thread;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::problem::{Problem, Result};

/// The passes recurse as deep as the source nests, and Windows gives the main thread only 1 MiB.
const STACK_BYTES: usize = 256 << 20;
/// More would cost a small story more to start than they save a large one.
const MOST_THREADS: usize = 4;

static POOL: LazyLock<Result<ThreadPool, ThreadPoolBuildError>> = LazyLock::new(|| {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    let pool = crate::linux::with_huge_heaps(pool);
    pool.build()
});

/// Runs work that parses or compiles.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    POOL.as_ref().map_err(Problem::unusable)?.install(work)
}
