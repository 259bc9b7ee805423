//! Being handed memory 4 KiB at a time takes a quarter of a build, so memory that is about to be filled is
//! asked for in huge pages. That is only advice: where it is not taken, only time is lost.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;
use std::{mem, ptr};

use rayon::ThreadPoolBuilder;

const HUGE_PAGE: usize = 2 << 20;
/// What glibc sets aside for a thread at a time, at a multiple of this size.
const THREAD_HEAP: usize = 64 << 20;
/// How far into such a heap, after a thread's first, the first block can lie.
const HEAP_HEADER: usize = 128;
/// The largest block that glibc can be told to cut from a heap.
const LARGEST_IN_HEAP: usize = 32 << 20;
/// Holds what the allocator writes as it starts, which would make a huge page of small ones.
const FIRST_BLOCKS: usize = 4096;
/// Larger than any gap in a new heap.
const PROBE: usize = 256 << 10;
/// Keeps what the allocator writes after a block out of a huge page, which would then be made of small ones.
const MARGIN: usize = 256;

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
        noticing_new_heap(block)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        noticing_new_heap(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

/// Advises the whole of a heap when it gives its first block.
#[inline]
fn noticing_new_heap(block: *mut u8) -> *mut u8 {
    static NEWEST: AtomicPtr<u8> = AtomicPtr::new(ptr::null_mut());
    if block.addr() % THREAD_HEAP < HEAP_HEADER
        && !block.is_null()
        && NEWEST.swap(block, Relaxed) != block
    {
        advise(block, THREAD_HEAP - HEAP_HEADER);
    }
    block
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
    tune(libc::M_TOP_PAD, THREAD_HEAP);
    pool.start_handler(|_| {
        drop(block(THREAD_HEAP - HUGE_PAGE));
        // The heap's start is in small pages already, so it is stepped over, untouched.
        mem::forget(block(HUGE_PAGE));
    })
}

/// Starts the heap at the edge of a huge page, which has room for the command line and a small game.
pub fn start_heap() {
    tune(libc::M_TRIM_THRESHOLD, LARGEST_IN_HEAP * 2);
    tune(libc::M_MMAP_THRESHOLD, HUGE_PAGE);
    tune(libc::M_TOP_PAD, HUGE_PAGE + PROBE);
    // SAFETY: no other thread exists, and the allocator copes with a break that has been moved.
    let page = unsafe {
        let end = libc::sbrk(0).addr();
        let page = (end + FIRST_BLOCKS).next_multiple_of(HUGE_PAGE);
        libc::sbrk((page - FIRST_BLOCKS - end) as isize);
        page
    };
    // The allocator maps its heap for the first block, and only then can it be advised.
    drop(block(1));
    // SAFETY: advice changes no memory's contents.
    unsafe { libc::madvise(ptr::without_provenance_mut(page), HUGE_PAGE, libc::MADV_HUGEPAGE) };
    tune(libc::M_TOP_PAD, PROBE);
}

/// Asks for only as many more as an image will fill, since a game should stay small.
pub fn make_room(image_bytes: usize) {
    if image_bytes >= HUGE_PAGE {
        let free = next_free();
        let end = free + image_bytes.min(LARGEST_IN_HEAP - 2 * HUGE_PAGE);
        tune(libc::M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
        drop(block(end.next_multiple_of(HUGE_PAGE) + MARGIN - free));
        tune(libc::M_MMAP_THRESHOLD, HUGE_PAGE);
    }
}

/// Where the unused end of this thread's heap starts.
fn next_free() -> usize {
    let probe = block(PROBE);
    probe.as_ptr().addr()
}

fn block(size: usize) -> Vec<u8> {
    black_box(Vec::with_capacity(size))
}

fn tune(setting: libc::c_int, bytes: usize) {
    // SAFETY: it sets one number, under the allocator's lock.
    unsafe { libc::mallopt(setting, bytes as libc::c_int) };
}
