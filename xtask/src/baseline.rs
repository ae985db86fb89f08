//! Sets up `bare-parse` to parse the very files that fathom parses with tree-sitter.

use std::{fs, path::Path, process::Command};

use serde_json::Value;

use crate::tools::{Result, Tools, build_release, output};

/// The languages that fathom parses with tree-sitter.
const GRAMMARS: [&str; 5] = ["c", "cpp", "csharp", "go", "java"];

/// A file's language and its path.
type Source<'a> = (&'a str, &'a str);

/// Indexes `root`, and gives the language and the path of each file that has one.
pub fn sources(tools: &Tools, root: &Path) -> Result<Vec<(String, String)>> {
    output(tools.fathom(root).arg("index"))?;
    let answer = output(tools.fathom(root).args(["files", "--json", "--limit", "0"]))?;
    let answer: Value = serde_json::from_str(&answer)?;
    let files = answer["results"].as_array().ok_or("`fathom files` gave no results")?;
    let source = |it: &Value| Some((it["language"].as_str()?.into(), it["file"].as_str()?.into()));
    Ok(files.iter().filter_map(source).collect())
}

/// The command that only parses `sources`, if they are mostly tree-sitter's work.
pub fn bare_parse(
    tools: &Tools,
    root: &Path,
    sources: &[(String, String)],
) -> Result<Option<Command>> {
    let sources = Vec::from_iter(sources.iter().map(|(language, path)| (&**language, &**path)));
    let Some(mut jobs) = with_grammars(&sources) else { return Ok(None) };

    // Large files go first, so that no core is left waiting for another at the end.
    let size = |path| root.join(path).metadata().map_or(0, |it| it.len());
    jobs.sort_by_cached_key(|&(_, path)| std::cmp::Reverse(size(path)));
    let lines: String = jobs.iter().map(|(grammar, path)| format!("{grammar} {path}\n")).collect();
    let list = tools.scratch("sources");
    fs::write(&list, lines)?;
    let mut command = Command::new(build_release("xtask", "--bin=bare-parse")?);
    command.current_dir(root).arg(list);
    Ok(Some(command))
}

/// The sources that have a grammar, each with its grammar, unless they are the minority.
fn with_grammars<'a>(sources: &[Source<'a>]) -> Option<Vec<Source<'a>>> {
    let is_header = |path: &str| path.ends_with(".h");
    let count = |wanted| {
        sources.iter().filter(|&&(language, path)| language == wanted && !is_header(path)).count()
    };
    let header_grammar = if count("cpp") > count("c") { "cpp" } else { "c" };
    let jobs: Vec<_> = sources
        .iter()
        .filter(|(language, _)| GRAMMARS.contains(language))
        .map(|&(language, path)| (if is_header(path) { header_grammar } else { language }, path))
        .collect();
    (2 * jobs.len() > sources.len()).then_some(jobs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_follow_the_corpus() {
        let c = [("cpp", "a.h"), ("c", "a.c"), ("python", "make.py")];
        assert_eq!(with_grammars(&c), Some(vec![("c", "a.h"), ("c", "a.c")]));
        let cpp = [("c", "a.h"), ("cpp", "a.cc")];
        assert_eq!(with_grammars(&cpp), Some(vec![("cpp", "a.h"), ("cpp", "a.cc")]));
    }

    #[test]
    fn a_stray_file_makes_no_baseline() {
        assert_eq!(with_grammars(&[("rust", "a.rs"), ("rust", "b.rs"), ("c", "shim.c")]), None);
    }
}
