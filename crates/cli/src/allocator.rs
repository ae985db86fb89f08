//! The program's allocator, which tree-sitter gets too: it allocates for each node of a tree.
//!
//! The library leaves both alone, as its user may have trees of their own.

#![expect(unsafe_code, reason = "tree-sitter takes its allocator as C functions")]

use std::{ffi::c_void, process};

use mimalloc::{MiMalloc, sys};

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

/// Call this first in `main`.
pub fn share_with_parsers() {
    let allocator = tree_sitter::Allocator { malloc, calloc, realloc, free: sys::mi_free };
    // SAFETY: no other thread runs and no tree exists yet. All four functions are mimalloc's, and
    // none returns null.
    unsafe { tree_sitter::set_allocator(Some(allocator)) }
}

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    // SAFETY: it takes any size.
    or_abort(unsafe { sys::mi_malloc(size) })
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    // SAFETY: likewise.
    or_abort(unsafe { sys::mi_calloc(count, size) })
}

unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: tree-sitter passes null, or a block that it got from these functions.
    or_abort(unsafe { sys::mi_realloc(block, size) })
}

fn or_abort(block: *mut c_void) -> *mut c_void {
    if block.is_null() {
        eprintln!("fathom: out of memory while parsing");
        process::abort();
    }
    block
}
