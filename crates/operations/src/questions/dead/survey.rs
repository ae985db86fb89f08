//! What no root reaches, and whether anything names it.

use codefathom_frameworks::{EntryKind, Topic};
use codefathom_model::{DeclId, DeclKind, FileId, FileRole, ImportTarget};
use rustc_hash::FxHashSet;

use super::{
    life::{Life, User},
    mentions::Sought,
    namings::namings,
};
use crate::{
    Code,
    code::DeclRef,
    error::Result,
    graph::{TieKind, Web},
    naming::module,
    roots::{Api, Standing},
    settings,
    text::count,
};

/// A symbol or a file that the product does not use.
pub(crate) struct Remnant {
    pub node: DeclRef,
    pub is_tested: bool,
    /// A place outside it that names it.
    pub named_at: Option<(FileId, u32)>,
}

/// The outermost remnants in order, each file before its symbols, and what a reader should know.
/// In a `closed` project, to be public is no reason to stay.
pub(crate) fn survey(code: &Code, closed: bool) -> Result<(Vec<Remnant>, Vec<String>)> {
    let web = code.web()?;
    let nodes: Vec<_> = code.sources().into_iter().flat_map(|file| web.nodes_in(file)).collect();
    let mut life = Life::new(code, web)?;
    let notes = plant_roots(code, web, &nodes, &mut life, closed)?;
    life.spread()?;

    let is_open = |life: &Life, node: DeclRef| {
        life.users[node] != User::Product && life.customs[node].standing == Standing::Ordinary
    };
    let sought: Vec<_> = nodes.iter().copied().filter(|&it| is_open(&life, it)).collect();
    // An attribute may name a whole module, whose functions the derived code then calls.
    let is_module = |it: &DeclRef| {
        code.path(it.file).ends_with(".rs")
            && code.kind(*it).is_ok_and(|it| it == DeclKind::Namespace)
    };
    let modules = nodes
        .iter()
        .copied()
        .filter(|it| is_module(it) && life.customs[*it].standing == Standing::Implied);
    let mut mentions =
        Sought::new(code, &[&sought[..], &Vec::from_iter(modules)].concat())?.mentions(code)?;
    for mention in &mut mentions {
        mention.by = web.node(mention.by);
        life.mention(mention.by, mention.node)?;
    }
    life.spread()?;

    life.user = User::Tests;
    let unread_tests =
        code.infos().filter(|(_, info)| info.role == FileRole::Test).map(|it| module(it.0));
    let tests: Vec<_> =
        nodes.iter().copied().filter(|&it| life.customs[it].standing == Standing::Test).collect();
    unread_tests.chain(tests).for_each(|test| life.reach(test));
    life.spread()?;

    let named = namings(code, web, &life, &sought, &mentions)?;
    let mut remnants = Vec::new();
    for nodes in nodes.chunk_by(|a, b| a.file == b.file) {
        let remnant = |node| Remnant {
            node,
            is_tested: life.users[node] == User::Tests,
            named_at: named.get(&node).copied(),
        };
        let symbols: Vec<_> = nodes
            .iter()
            .copied()
            .filter(|&it| is_open(&life, it) && life.is_outermost(it))
            .collect();
        let (file, inside) = (nodes[0], &nodes[1..]);
        if is_open(&life, file) {
            remnants.push(remnant(file));
        } else if !symbols.is_empty() && is_idle(code, web, &life, file, inside)? {
            let is_tested = inside.iter().any(|&it| life.users[it] == User::Tests);
            remnants.push(Remnant { is_tested, ..remnant(file) });
        }
        remnants.extend(symbols.into_iter().map(remnant));
    }
    Ok((remnants, notes))
}

/// Whether a file that is compiled whatever imports it has nothing in use.
fn is_idle(code: &Code, web: &Web, life: &Life, file: DeclRef, inside: &[DeclRef]) -> Result<bool> {
    let is_used = |&node: &DeclRef| {
        life.users[node] == User::Product && life.customs[node].standing != Standing::Implied
    };
    let mut ties = web.ties_from(file).iter();
    let adds_members = code
        .file(file.file)?
        .links()?
        .relations
        .iter()
        .any(|it| web.node(file.sibling(it.from)).file != file.file);
    let dialect = code.file(file.file)?.dialect();
    Ok(!dialect.is_dynamic
        && !matches!(dialect.name, "bash" | "hcl")
        && !adds_members
        && !inside.iter().any(is_used)
        && !ties.any(|it| matches!(it.kind, TieKind::Runs | TieKind::Uses | TieKind::Forwards)))
}

fn plant_roots(
    code: &Code,
    web: &Web,
    nodes: &[DeclRef],
    life: &mut Life,
    closed: bool,
) -> Result<Vec<String>> {
    let mut roots: Vec<_> =
        nodes.iter().copied().filter(|&it| life.customs[it].standing == Standing::Root).collect();
    if !closed {
        roots.extend(Api::new(code, web)?.within_reach);
    }
    let wired = code.wiring.about(&Topic::ALL)?;
    let is_product = |file: FileId| code.info(file).role == FileRole::Source;
    let served = wired
        .routes
        .iter()
        .filter(|it| is_product(it.place.file))
        .filter_map(|it| it.handler.symbol);
    let started =
        wired.entries.iter().filter(|it| it.kind != EntryKind::Test && is_product(it.place.file));
    roots.extend(served.chain(started.map(|it| it.symbol)).map(|it| web.node(it)));
    for edge in &wired.edges {
        life.mention(web.node(edge.from), web.node(edge.to))?;
    }
    let entries = settings::entries(code)?;
    let mut held: Vec<_> =
        code.sources().into_iter().filter(|&it| entries.is_match(code.path(it))).collect();

    held.extend(code.sources().into_iter().filter(|&it| is_for_platform(code.path(it))));

    // A framework that loads a file reads more of its exports than the one that it runs.
    let loaded = wired
        .entries
        .iter()
        .filter(|it| it.kind == EntryKind::Hook && it.symbol.decl == DeclId::MODULE);
    held.extend(loaded.map(|it| it.symbol.file));

    let ways_in = roots.iter().map(|it| it.file).chain(held.iter().copied());
    let mut assumed = assumed_entries(code, web, ways_in);
    let notes = assumed.first().map(|&first| {
        format!(
            "No entry point was found, so the exports of {} that nothing imports count as used, such \
             as {}. `entries` in fathom.toml names the real ones.",
            count(assumed.len(), "file"),
            code.path(first)
        )
    });
    held.append(&mut assumed);
    held.extend(scripts_of_pages(code)?);

    let unread = code.infos().filter(|(_, info)| !info.is_code() && info.role != FileRole::Test);
    roots.into_iter().chain(unread.map(|it| module(it.0))).for_each(|root| life.reach(root));
    held.into_iter().for_each(|file| life.hold(module(file)));
    Ok(Vec::from_iter(notes))
}

/// The product's files that nothing imports, in the languages that have none of the `ways_in`.
/// Without these, all of such a language would be dead.
fn assumed_entries(code: &Code, web: &Web, ways_in: impl Iterator<Item = FileId>) -> Vec<FileId> {
    let is_product = |file: FileId| code.info(file).role == FileRole::Source;
    let family = |file: FileId| code.info(file).language.map(|it| it.family());
    let entered: FxHashSet<_> = ways_in.filter(|&it| is_product(it)).map(family).collect();
    let loads = web.ties.iter().filter(|it| it.kind == TieKind::Loads && is_product(it.from.file));
    let loaded: FxHashSet<_> = loads.map(|it| it.to.file).collect();
    let mut assumed = code.sources();
    assumed.retain(|&it| is_product(it) && !entered.contains(&family(it)) && !loaded.contains(&it));
    assumed
}

/// The code that the product's HTML pages load.
fn scripts_of_pages(code: &Code) -> Result<Vec<FileId>> {
    let mut scripts = Vec::new();
    for (id, info) in code.infos().filter(|it| it.1.has_facts() && it.1.role != FileRole::Test) {
        if info.language.is_some_and(|it| it.name == "html") {
            scripts.extend(code.file(id)?.links()?.imports.iter().filter_map(
                |it| match it.target {
                    ImportTarget::File(to) if code.info(to).is_code() => Some(to),
                    _ => None,
                },
            ));
        }
    }
    Ok(scripts)
}

/// Whether a bundler may take the file in place of one that is imported.
fn is_for_platform(path: &str) -> bool {
    let inner = path.rsplit('.').nth(1).unwrap_or_default();
    matches!(inner, "android" | "browser" | "ios" | "native" | "node" | "web")
}
