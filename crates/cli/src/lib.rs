//! A local index of a codebase: where things are and who calls what, without a build.
