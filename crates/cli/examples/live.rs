//! Keeps the index of the project ROOT live, and prints as a line of JSON the callers of each symbol
//! that is named on a line of standard input.
//!
//! ```sh
//! cargo run --release --example live -- ROOT
//! ```

use std::{env, error::Error, io};

use codefathom::{Callers, Project};

// Indexing allocates much, and the `fathom` command does it with this.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let root = env::args_os().nth(1).ok_or("usage: live ROOT")?;
    let live = Project::open(root)?.live();
    for symbol in io::stdin().lines() {
        let request = Callers::new(symbol?);
        match live.ask(|index| index.callers(&request)) {
            Ok(callers) => println!("{}", serde_json::to_string(&callers)?),
            Err(error) => println!("{}", serde_json::json!({ "error": error })),
        }
    }
    Ok(())
}
