//! Parses the files in a folder with tree-sitter on all cores, visits every node, and prints how
//! many there were. No index that is built on those parsers can be faster.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
};

use ignore::WalkBuilder;
use rayon::prelude::*;
use tree_sitter::{Language, Parser};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Result<()> {
    let root = env::args_os().nth(1).ok_or("usage: bare-parse FOLDER")?;
    let mut files = Vec::new();
    for entry in WalkBuilder::new(root).hidden(false).require_git(false).parents(false).build() {
        let entry = entry?;
        if entry.file_type().is_some_and(|it| it.is_file()) {
            files.extend(grammar(entry.path()).map(|grammar| (entry.into_path(), grammar)));
        }
    }
    let count = |parser: &mut Parser, (path, grammar): &(PathBuf, Language)| {
        parser.set_language(grammar)?;
        count_nodes(parser, &fs::read(path)?)
    };
    let nodes = files.par_iter().map_init(Parser::new, count).sum::<Result<u64>>()?;
    println!("{nodes}");
    Ok(())
}

fn grammar(path: &Path) -> Option<Language> {
    let grammar = match path.extension()?.to_str()? {
        "go" => tree_sitter_go::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "cs" => tree_sitter_c_sharp::LANGUAGE,
        "c" | "h" => tree_sitter_c::LANGUAGE,
        "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" => tree_sitter_cpp::LANGUAGE,
        _ => return None,
    };
    Some(grammar.into())
}

fn count_nodes(parser: &mut Parser, text: &[u8]) -> Result<u64> {
    let tree = parser.parse(text, None).ok_or("the parser gave up")?;
    let (mut cursor, mut nodes) = (tree.walk(), 0);
    loop {
        nodes += 1;
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Ok(nodes);
                }
            }
        }
    }
}
