//! Large blocks of memory in huge pages, as NumPy asks for them too.
//!
//! A table that is kept is written to fresh memory, and Linux otherwise takes a fault for every
//! 4 KiB of it. For a table of boards, that costs about as much as replaying the games.

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

struct HugePages;

/// The layout in which a block is really allocated.
fn actual(layout: Layout) -> Layout {
    if layout.size() < HUGE_PAGE {
        return layout;
    }
    layout.align_to(HUGE_PAGE).unwrap_or(layout)
}

// SAFETY: every block is the system allocator's, and is always given to it with the same layout:
// `actual`, which has the size and at least the alignment that were asked for.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller promises a size other than 0.
        let block = unsafe { System.alloc(actual(layout)) };
        if layout.size() >= HUGE_PAGE && !block.is_null() {
            // SAFETY: the block is ours, and this advice changes no byte. It may be refused.
            unsafe { libc::madvise(block.cast(), layout.size(), libc::MADV_HUGEPAGE) };
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `alloc` gave the block this layout.
        unsafe { System.dealloc(block, actual(layout)) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that `block` has `layout`, and that `size` is valid with its
        // alignment. Small blocks have their own layouts. A large one is copied to a new block.
        unsafe {
            if layout.size().max(size) < HUGE_PAGE {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
