//! Internal to codefathom, with no stable API: the disk, git and the store.
