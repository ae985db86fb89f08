//! The `fathom` command.

mod allocator;

use std::process::ExitCode;

fn main() -> ExitCode {
    allocator::share_with_parsers();
    codefathom::cli::main()
}
