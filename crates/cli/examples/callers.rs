//! Prints the callers of a symbol outside tests: `cargo run --example callers -- ROOT SYMBOL`.

use std::{env, error::Error};

use codefathom::{Callers, Project};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let (Some(root), Some(symbol)) = (arguments.next(), arguments.next()) else {
        return Err("usage: callers ROOT SYMBOL".into());
    };
    let project = Project::open(root)?;
    let skipped = project.walk()?.iter().filter(|entry| !entry.indexed).count();
    println!("{}: {skipped} paths are skipped", project.root().display());

    let index = project.index()?;
    let mut request = Callers::new(symbol);
    request.filter.no_tests = true;
    loop {
        let page = index.callers(&request)?.list;
        for site in page.results {
            println!(
                "{}:{}  {}  {}",
                site.file,
                site.line,
                site.tier,
                site.code.unwrap_or_default()
            );
        }
        match page.next {
            Some(cursor) => request.page.cursor = Some(cursor),
            None => return Ok(()),
        }
    }
}
