//! Saves the time that Linux and glibc would take from each run. The other systems need none of this to work.
//!
//! Being handed memory 4 KiB at a time takes a quarter of a build, so memory that is about to be filled is
//! asked for in huge pages. That is only advice: where it is not taken, only time is lost.

#![allow(unsafe_code, reason = "the benchmark's build and start rows earn it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

use rayon::ThreadPoolBuilder;

// With the unwinder linked in, there is one shared library fewer to load.
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

const HUGE_PAGE: usize = 2 << 20;
/// Nearly all of the 64 MiB that glibc sets aside for each thread.
const THREAD_HEAP: usize = 62 << 20;

/// The system's allocator, with advice for each large block. One of zeroes may stay untouched, and gets none.
struct Advised;

#[global_allocator]
static ALLOCATOR: Advised = Advised;

// SAFETY: each request goes to `System` as it came, and advice changes no memory's contents.
unsafe impl GlobalAlloc for Advised {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = unsafe { System.alloc(layout) };
        if layout.size() >= HUGE_PAGE && !block.is_null() {
            advise(block, layout.size());
        }
        block
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe { System.realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

/// It covers whole pages, since a mapping that was split could no longer grow in place.
#[cold]
fn advise(block: *mut u8, size: usize) {
    // SAFETY: neither call reads or writes the program's memory.
    unsafe {
        let before = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::madvise(block.wrapping_sub(before).cast(), before + size, libc::MADV_HUGEPAGE);
    }
}

/// Gives each of a pool's threads its heap in one piece, and passes that through the allocator as one
/// block, so that the small blocks that are later cut from it lie in huge pages too.
pub fn with_huge_heaps(pool: ThreadPoolBuilder) -> ThreadPoolBuilder {
    // SAFETY: it sets one number, under the allocator's lock.
    unsafe { libc::mallopt(libc::M_TOP_PAD, 64 << 20) };
    let block = |size| black_box(Vec::<u8>::with_capacity(size));
    pool.start_handler(move |_| {
        drop(block(THREAD_HEAP));
        // The heap's start is in small pages already, so it is stepped over, untouched.
        std::mem::forget(block(HUGE_PAGE));
    })
}
