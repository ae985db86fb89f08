//! `map`: a first look at a project, within a budget.

mod entries;
mod key_files;
mod modules;
mod rank;

use std::{cmp::Reverse, collections::BTreeMap};

use codefathom_frameworks::Topic;
use codefathom_index::FileInfo;
use codefathom_model::{FileId, FileRole};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::key_files::Demand;
pub use self::{entries::OwnPackage, key_files::KeyFile, modules::Module};
use crate::{
    Answer, Code, EntryKind, EntryPoint, ErrorCode, Filter, Group, Operation, Text,
    code::{DeclRef, is_within},
    error::Result,
    graph::network::Network,
    list::{BYTES_PER_TOKEN, size},
    naming,
    production::production_code,
    roots::{render_entries, wired_entries},
    text::count,
};

const USUAL_BUDGET: usize = 1500;

/// Take a first look: languages, packages, entry points, modules and key files
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Map {
    /// The folder to look at, instead of the whole project
    #[arg(value_name = "DIR")]
    pub folder: Option<String>,
    /// Rank by nearness to this file, folder or symbol
    #[arg(long, value_name = "NAME")]
    pub focus: Vec<String>,
    /// Use at most this many tokens, at four bytes each [default: 1500]
    #[arg(long, value_name = "TOKENS")]
    pub budget: Option<usize>,
    /// List the key files without their summaries and symbols
    #[arg(long)]
    pub concise: bool,
    /// Which files to look in.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
}

/// What [`Map`] shows. Each list has its most important items, as many as the budget allows.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Overview {
    /// How many files there are, with or without a language.
    pub files: usize,
    /// All languages, the commonest first.
    pub languages: Vec<LanguageShare>,
    /// The packages that manifests declare.
    pub packages: Vec<OwnPackage>,
    /// How many there are.
    pub packages_total: usize,
    /// The ways into the code.
    pub entries: Vec<EntryPoint>,
    /// How many there are.
    pub entries_total: usize,
    /// The sets of files that belong together.
    pub modules: Vec<Module>,
    /// How many there are.
    pub modules_total: usize,
    /// The most central files.
    pub key_files: Vec<KeyFile>,
    /// How many files were ranked.
    pub key_files_total: usize,
    /// What a reader should know.
    pub notes: Vec<String>,
}

/// How much of a project is in one language.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LanguageShare {
    /// Its name.
    pub language: String,
    /// How many files are in it.
    pub files: usize,
    /// How many of those are tests.
    pub tests: usize,
}

impl Operation for Map {
    const NAME: &str = "map";
    const GROUP: Group = Group::Find;
    const WHEN: &str = "Use it once, when the project or a folder is new to you.";
    const EXAMPLES: &[&str] =
        &["", "src/billing --budget 800", "--focus Order.cancel --focus api.py"];
    type Answer = Overview;

    fn run(&self, code: &Code) -> Result<Overview> {
        let folder = self.folder.as_ref().map_or(Ok(String::new()), |it| code.known_path(it))?;
        let (files, focus) = (files_in(code, &folder, &self.filter)?, self.focus(code)?);
        let mut notes = Vec::new();
        let is_client = |info: &FileInfo| matches!(info.role, FileRole::Test | FileRole::Example);
        let clients = files.iter().filter(|(_, info)| info.is_code() && is_client(info));
        let clients: Vec<_> = clients.map(|it| it.0).collect();
        let ranked = ranked_files(&files, &focus, &mut notes);
        let network = Network::new(code.snapshot(), ranked, &clients)?;
        let rank = match focus[..] {
            [] => rank::overall(&network),
            _ => rank::around(code, &network, &focus)?,
        };
        let mut nodes = Vec::from_iter(0..rank.len());
        nodes.sort_by(|&a, &b| rank[b].total_cmp(&rank[a]));
        nodes.sort_by_key(|&node| {
            focus.binary_search_by_key(&network.files[node], |it| it.file).is_err()
        });

        // A manifest has no language, and seldom fits a glob that is meant for code.
        let wider = Filter { lang: Vec::new(), include: Vec::new(), ..self.filter.clone() };
        let configs =
            files_in(code, &folder, &wider)?.into_iter().filter(|it| it.1.role == FileRole::Config);
        let (packages, mut entries) =
            entries::packages(code, configs.map(|it| it.0), &network, &mut notes);
        entries.extend(entries::mains(code, &network, &nodes)?);
        let wired = wired_entries(code, &[Topic::Routes, Topic::Entries], &network.files)?;
        entries.extend(wired.into_iter().map(|it| it.1).filter(|it| it.kind != EntryKind::Hook));
        let entries = entries::by_turns(entries);
        let modules = modules::modules(code, &network, &rank);
        nodes.retain(|&node| rank[node] > 0.0);

        let bytes = self.budget.unwrap_or(USUAL_BUDGET).saturating_mul(BYTES_PER_TOKEN);
        let (demand, mut key_files, mut used) =
            (Demand::new(&network, &rank, &focus), Vec::new(), 0);
        for &node in &nodes {
            let key_file =
                demand.key_file(code, node, code.file(network.files[node])?, self.concise)?;
            // No format is shorter than text.
            let mut text = Text::new(false);
            key_file.render(&mut text);
            used += text.finish().len();
            key_files.push(key_file);
            if used > bytes {
                break;
            }
        }
        let whole = Overview {
            files: files.len(),
            languages: languages(&files),
            packages_total: packages.len(),
            entries_total: entries.len(),
            modules_total: modules.len(),
            key_files_total: nodes.len(),
            packages,
            entries,
            modules,
            key_files,
            notes,
        };
        whole.within(bytes, !focus.is_empty(), code)
    }
}

impl Map {
    /// A look at one folder. The default request looks at the whole project.
    pub fn new(folder: impl Into<String>) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    /// The symbols and files to rank around, sorted.
    fn focus(&self, code: &Code) -> Result<Vec<DeclRef>> {
        let mut focus = Vec::new();
        for written in &self.focus {
            let mut found = naming::all_or_folder(code, written)?.meanings;
            // A folder without code has nothing to rank around, which is an error.
            if found.is_empty() {
                found = naming::all(code, written)?;
            }
            found.iter().try_for_each(|at| code.require_code(at.file))?;
            focus.append(&mut found);
        }
        focus.sort_unstable();
        Ok(focus)
    }
}

fn files_in<'a>(
    code: &Code<'a>,
    folder: &str,
    filter: &Filter,
) -> Result<Vec<(FileId, &'a FileInfo)>> {
    let scope = filter.scope(code)?;
    Ok(code
        .infos()
        .filter(|(_, info)| is_within(&info.path, folder) && scope.admits(info))
        .collect())
}

/// The production code among `files`, or failing that all code; and what is in focus.
fn ranked_files(
    files: &[(FileId, &FileInfo)],
    focus: &[DeclRef],
    notes: &mut Vec<String>,
) -> Vec<FileId> {
    let mut files = production_code(files.iter().copied(), notes);
    files.extend(focus.iter().map(|it| it.file));
    files.sort_unstable();
    files.dedup();
    files
}

fn languages(files: &[(FileId, &FileInfo)]) -> Vec<LanguageShare> {
    let mut counts = BTreeMap::<&str, (usize, usize)>::new();
    let code = files.iter().filter(|(_, info)| !info.is_outline());
    for (language, role) in code.filter_map(|(_, info)| Some((info.language?, info.role))) {
        let (files, tests) = counts.entry(language.name).or_default();
        *files += 1;
        *tests += usize::from(role == FileRole::Test);
    }
    let share =
        |(name, (files, tests)): (&str, _)| LanguageShare { language: name.into(), files, tests };
    let mut shares: Vec<_> = counts.into_iter().map(share).collect();
    shares.sort_by_key(|share| Reverse(share.files));
    shares
}

impl Overview {
    /// As much of it as fits in `bytes`. The lists grow together, each at its own pace.
    fn within(&self, bytes: usize, is_focused: bool, code: &Code) -> Result<Self> {
        let slow = if is_focused { 4 } else { 1 };
        let lists = [
            (self.key_files.len(), 2),
            (self.modules.len(), 2 * slow),
            (self.entries.len(), 3 * slow),
            (self.packages.len(), 3 * slow),
        ];
        let turns = |(list, (length, pace))| (0..length).map(move |nth| (nth * pace, list));
        let mut turns: Vec<(usize, usize)> =
            lists.into_iter().enumerate().flat_map(turns).collect();
        turns.sort_unstable();
        let cut = |taken: usize| {
            let mut lengths = [0; 4];
            turns[..taken].iter().for_each(|&(_, list)| lengths[list] += 1);
            let mut part = self.clone();
            part.key_files.truncate(lengths[0]);
            part.modules.truncate(lengths[1]);
            part.entries.truncate(lengths[2]);
            part.entries.sort_by_key(|entry| entry.kind);
            part.packages.truncate(lengths[3]);
            if taken < turns.len() {
                part.notes
                    .push("For more, raise --budget, name a folder or add --focus.".to_owned());
            }
            part
        };
        let fits = |&taken: &usize| size(&cut(taken), code) <= bytes;
        // The whole needs no note on the rest, so it may fit where less of it does not.
        let lesser = || Vec::from_iter(0..turns.len()).partition_point(fits).checked_sub(1);
        Some(turns.len()).filter(fits).or_else(lesser).map(cut).ok_or_else(|| {
            let least = size(&cut(0), code).div_ceil(BYTES_PER_TOKEN);
            ErrorCode::InvalidRequest
                .because(format!("this map needs a budget of at least {least}"))
        })
    }
}

impl Answer for Overview {
    fn render(&self, text: &mut Text) {
        text.plain(count(self.files, "file"));
        for (nth, LanguageShare { language, files, tests }) in self.languages.iter().enumerate() {
            text.plain(if nth == 0 { ": " } else { ", " })
                .plain(format_args!("{files} {language}"));
            if *tests > 0 {
                text.dim(format_args!(" ({})", count(*tests, "test")));
            }
        }
        text.end();
        heading(text, "Packages", self.packages.len(), self.packages_total);
        self.packages.iter().for_each(|package| package.render(text));
        heading(text, "Entry points", self.entries.len(), self.entries_total);
        render_entries(&self.entries, text);
        let base = modules::common_folder(&self.modules);
        let title =
            if base.is_empty() { "Modules".to_owned() } else { format!("Modules in {base}") };
        heading(text, &title, self.modules.len(), self.modules_total);
        self.modules.iter().for_each(|module| module.render(text, base));
        heading(text, "Key files", self.key_files.len(), self.key_files_total);
        self.key_files.iter().for_each(|file| file.render(text));
        text.notes(&self.notes);
    }
}

fn heading(text: &mut Text, title: &str, shown: usize, total: usize) {
    if shown > 0 {
        text.paragraph().strong(title);
        if shown < total {
            text.dim(format_args!(" ({shown} of {total})"));
        }
        text.end();
    }
}
