//! The include folders that `compile_commands.json` gives each file.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use codefathom_link::{ConfigProblem, Tree};
use codefathom_model::FileId;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::paths;

const LOCATIONS: [&str; 2] = ["compile_commands.json", "build/compile_commands.json"];
const SOURCE_ENDINGS: [&str; 7] = [".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".h"];

/// The flags that add to the search path, in the order in which their folders are searched.
const FLAGS: [&str; 5] = ["-iquote", "-I", "/I", "-isystem", "-idirafter"];

/// Folders from the tree's root, each with whether only quoted names are looked for in it.
type SearchPath = Arc<[(String, bool)]>;

/// The search paths of a project; empty if it has no database.
#[derive(Default)]
pub struct Database {
    by_file: FxHashMap<FileId, SearchPath>,
    /// That of the first file in or below each folder, for headers and other unlisted files.
    by_folder: FxHashMap<String, SearchPath>,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    directory: String,
    file: String,
    #[serde(default)]
    command: String,
    arguments: Option<Vec<String>>,
}

impl Database {
    pub fn read(tree: &Tree) -> Result<Self, ConfigProblem> {
        let is_source = |path: &str| SOURCE_ENDINGS.iter().any(|ending| path.ends_with(ending));
        let has_source = tree.files().any(|(_, path)| is_source(path));
        let mut locations = LOCATIONS.into_iter().filter(|_| has_source);
        let Some((path, text)) = locations.find_map(|path| Some((path, tree.read_config(path)?)))
        else {
            return Ok(Self::default());
        };
        let entries: Vec<Entry> = serde_json::from_str(&text)
            .map_err(|error| ConfigProblem { path: path.into(), message: error.to_string() })?;
        Ok(Self::new(tree, &entries))
    }

    fn new(tree: &Tree, entries: &[Entry]) -> Self {
        let root = recorded_root(tree, entries);
        let mut database = Self::default();
        let mut distinct = FxHashSet::<SearchPath>::default();
        for entry in entries {
            let locate = |path: &str| Some(paths::below(&root, &entry.locate(path)?)?.to_owned());
            let Some(file) = locate(&entry.file).and_then(|it| tree.file(&it)) else { continue };
            let folders = entry.include_folders().into_iter();
            let new: SearchPath =
                folders.filter_map(|(flag, folder)| Some((locate(folder)?, flag == 0))).collect();
            let search_path = distinct.get(&new).cloned().unwrap_or(new);
            distinct.insert(search_path.clone());
            for folder in paths::ancestors(paths::parent(tree.path(file))) {
                if database.by_folder.contains_key(folder) {
                    break;
                }
                database.by_folder.insert(folder.into(), search_path.clone());
            }
            database.by_file.entry(file).or_insert(search_path);
        }
        database
    }

    /// Whether the search path of `file` is known, and not borrowed from a neighbour.
    pub fn lists(&self, file: FileId) -> bool {
        self.by_file.contains_key(&file)
    }

    /// The folders to search for an include in `file`, which lies in `folder`.
    pub fn search_path(
        &self,
        file: FileId,
        folder: &str,
        is_quoted: bool,
    ) -> impl Iterator<Item = &str> {
        let borrowed = || paths::ancestors(folder).find_map(|around| self.by_folder.get(around));
        let folders = self.by_file.get(&file).or_else(borrowed).map_or(&[][..], |all| all);
        let searched = folders.iter().filter(move |(_, quotes_only)| is_quoted || !quotes_only);
        searched.map(|(folder, _)| folder.as_str())
    }
}

impl Entry {
    /// Where `path` leads, from the top of the disk and without a leading slash.
    fn locate(&self, path: &str) -> Option<String> {
        let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
        let base = if is_absolute { "" } else { &self.directory };
        paths::join("", &format!("./{base}/{path}"))
    }

    /// Each folder with the position of its flag in [`FLAGS`], in the order of the search.
    fn include_folders(&self) -> Vec<(usize, &str)> {
        let words = match &self.arguments {
            Some(arguments) => arguments.iter().map(String::as_str).collect(),
            None => split_command(&self.command),
        };
        let mut words = words.into_iter().map(unquote);
        let mut folders = Vec::new();
        while let Some(word) = words.next() {
            if let Some(flag) = FLAGS.iter().position(|flag| word.starts_with(flag)) {
                let attached =
                    Some(unquote(&word[FLAGS[flag].len()..])).filter(|it| !it.is_empty());
                folders.extend(attached.or_else(|| words.next()).map(|folder| (flag, folder)));
            }
        }
        folders.sort_by_key(|&(flag, _)| flag);
        folders
    }
}

/// Where the project was when the database was written: the folder that explains most entries.
fn recorded_root(tree: &Tree, entries: &[Entry]) -> String {
    let mut votes = BTreeMap::<String, usize>::new();
    let located = entries.iter().filter_map(|entry| entry.locate(&entry.file));
    for path in located.filter(|it| it.len() <= paths::LONGEST) {
        for root in paths::ancestors(paths::parent(&path)) {
            if paths::below(root, &path).is_some_and(|rest| tree.file(rest).is_some()) {
                *votes.entry(root.into()).or_default() += 1;
            }
        }
    }
    let best = votes.into_iter().max_by_key(|(root, votes)| (*votes, Reverse(root.len())));
    best.map(|(root, _)| root).unwrap_or_default()
}

/// Splits at white space outside quotes. Backslashes stay, since they separate folders on Windows.
fn split_command(command: &str) -> Vec<&str> {
    let mut quote = None;
    let words = command.split(|character: char| {
        match quote {
            None if matches!(character, '"' | '\'') => quote = Some(character),
            Some(open) if open == character => quote = None,
            _ => {}
        }
        quote.is_none() && character.is_whitespace()
    });
    words.filter(|word| !word.is_empty()).collect()
}

fn unquote(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}
