//! Saves the time that Linux and glibc would take from each run. The other systems need none of this to work.

#![allow(unsafe_code, reason = "the benchmark's build and start rows earn it")]

mod memory;

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;

pub use memory::{make_room, with_huge_heaps};

// With the unwinder linked in, there is one shared library fewer to load.
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

/// Takes the place of Rust's own start, most of which is reading `/proc/self/maps` to word a stack overflow.
#[unsafe(no_mangle)]
extern "C" fn main() -> libc::c_int {
    // SAFETY: no other thread exists, and these calls use no memory but the constant path.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        // A file that took the place of a closed stream would have the game's output written into it.
        for stream in 0..3 {
            if libc::fcntl(stream, libc::F_GETFD) < 0 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
            }
        }
    }
    memory::start_heap();
    let status = crate::run();
    let _ = io::stdout().flush();
    // SAFETY: it only ends the process. Nothing is left for the C library to tidy.
    unsafe { libc::_exit(status.into()) }
}

/// Gives a new file its place on the disk. Otherwise ext4 starts to write it out when it replaces another,
/// to guard against a power cut, and a build would wait for that. An image can be built again.
pub fn allot(file: &File, length: u64) {
    // SAFETY: it reads and writes none of the program's memory.
    unsafe { libc::fallocate(file.as_raw_fd(), 0, 0, length as libc::off_t) };
}
