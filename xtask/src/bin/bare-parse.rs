//! The least that an index built on tree-sitter must do: read, parse, and visit every node.
//!
//! Its argument is a file with a line `GRAMMAR PATH` for each source. It works on all cores, and
//! prints the number of nodes.

use std::{
    env, fs,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

use tree_sitter::{Language, Parser, Tree};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Result<()> {
    let list = fs::read_to_string(env::args_os().nth(1).ok_or("usage: bare-parse LIST")?)?;
    let (jobs, next) = (list.lines().collect::<Vec<_>>(), AtomicUsize::new(0));
    let work = || {
        let (mut parser, mut nodes) = (Parser::new(), 0);
        while let Some(job) = jobs.get(next.fetch_add(1, Relaxed)) {
            let tree = parse(&mut parser, job).map_err(|error| format!("{job}: {error}"))?;
            nodes += walk(&tree);
        }
        Ok(nodes)
    };
    let cores = thread::available_parallelism()?.get();
    let nodes: Result<usize> = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|it| it.join().map_err(|_| "a worker panicked")?).sum()
    });
    println!("{}", nodes?);
    Ok(())
}

fn parse(parser: &mut Parser, job: &str) -> Result<Tree> {
    let (name, path) = job.split_once(' ').ok_or("expected a grammar and a path")?;
    let grammar = Language::new(match name {
        "c" => tree_sitter_c::LANGUAGE,
        "cpp" => tree_sitter_cpp::LANGUAGE,
        "csharp" => tree_sitter_c_sharp::LANGUAGE,
        "go" => tree_sitter_go::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        _ => return Err("there is no such grammar".into()),
    });
    parser.set_language(&grammar)?;
    Ok(parser.parse(fs::read(path)?, None).ok_or("the parser gave no tree")?)
}

/// Moves a cursor over every node, and counts them.
fn walk(tree: &Tree) -> usize {
    let (mut cursor, mut nodes, mut is_descending) = (tree.walk(), 1, true);
    loop {
        is_descending = is_descending && cursor.goto_first_child() || cursor.goto_next_sibling();
        if is_descending {
            nodes += 1;
        } else if !cursor.goto_parent() {
            return nodes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_walk_visits_each_node_once() {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_c::LANGUAGE.into()).unwrap();
        let tree = parser.parse("int f(int a) { return g(a, 1); } int b;", None).unwrap();
        assert_eq!(walk(&tree), tree.root_node().descendant_count());
    }
}
