//! The command line that starts the server.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

/// A program with its arguments.
#[derive(Debug, PartialEq)]
pub(super) struct Launch {
    pub program: String,
    pub arguments: Vec<String>,
}

impl Launch {
    pub fn new(program: &str) -> Self {
        Self { program: program.to_owned(), arguments: vec!["mcp".to_owned()] }
    }

    /// What a client's `entry` starts, if that is plainly `fathom mcp`.
    pub fn of(entry: &Value) -> Option<Self> {
        let words = match &entry["command"] {
            Value::Array(words) => words.clone(),
            program => [std::slice::from_ref(program), entry["args"].as_array()?].concat(),
        };
        let words: Vec<String> = serde_json::from_value(words.into()).ok()?;
        let (program, arguments) = words.split_first()?;
        let is_ours = Path::new(program).file_stem()? == "fathom" && arguments.first()? == "mcp";
        is_ours.then(|| Self { program: program.clone(), arguments: arguments.to_vec() })
    }

    /// Whether the program has been moved or removed.
    pub fn is_broken(&self) -> bool {
        let program = Path::new(&self.program);
        program.is_absolute() && !program.exists()
    }

    /// Gives `flag` this value, in place of any that it has.
    pub fn set(&mut self, flag: &str, value: &str) {
        let (mut kept, mut place) = (Vec::new(), None);
        let mut arguments = std::mem::take(&mut self.arguments).into_iter();
        while let Some(argument) = arguments.next() {
            match argument.strip_prefix(flag) {
                Some("") => _ = arguments.next(),
                Some(rest) if rest.starts_with('=') => {}
                _ => {
                    kept.push(argument);
                    continue;
                }
            }
            place.get_or_insert(kept.len());
        }
        let place = place.unwrap_or(kept.len());
        kept.splice(place..place, [flag, value].map(str::to_owned));
        self.arguments = kept;
    }
}

/// The `fathom` that a shell would find.
pub(super) fn on_path() -> Option<PathBuf> {
    let name = format!("fathom{}", env::consts::EXE_SUFFIX);
    let mut places = Vec::from_iter(env::split_paths(&env::var_os("PATH")?)).into_iter();
    places.find_map(|folder| Some(folder.join(&name)).filter(|it| it.is_absolute() && it.is_file()))
}

/// The whole path of this program. A package manager's link to it outlasts an upgrade, so that is
/// preferred.
pub(super) fn own_path() -> Option<String> {
    let own = env::current_exe().ok()?;
    let link = on_path().filter(|it| fs::canonicalize(it).ok() == fs::canonicalize(&own).ok());
    link.unwrap_or(own).into_os_string().into_string().ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_flag_is_replaced_where_it_stands() {
        for (before, after) in [
            ("mcp", "mcp --tools all"),
            ("mcp --tools find --structured", "mcp --tools all --structured"),
            ("mcp --tools=find --root x --tools graph", "mcp --tools all --root x"),
        ] {
            let entry = json!({ "command": "fathom", "args": Vec::from_iter(before.split(' ')) });
            let mut launch = Launch::of(&entry).unwrap();
            launch.set("--tools", "all");
            assert_eq!(launch.arguments.join(" "), after);
        }
    }
}
