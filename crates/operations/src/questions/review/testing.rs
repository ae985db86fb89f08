//! The tests that a change affects, and the changed code that no test reaches.

use codefathom_model::{DeclKind, FileRole, Key};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BrokenReference, ChangeKind, change::Change};
use crate::{
    Code, CoveringTest, Symbol,
    code::DeclRef,
    error::Result,
    graph::{PerNode, TieKind, Web},
    naming::module,
    questions::impact::{Reach, covering_tests},
    roots::is_test_code,
};

/// The files of tests that may notice the change, the nearest first.
pub(super) fn affected(change: &Change, broken: &[BrokenReference]) -> Result<Vec<CoveringTest>> {
    let after = change.after;
    let mut origins = Vec::new();
    for symbol in change.symbols.iter().filter_map(|it| it.new) {
        origins.push(after.first(symbol)?);
    }
    // A file stands for itself where none of its remaining symbols has changed.
    let told: FxHashSet<_> = origins.iter().map(|it| it.file).collect();
    let files = change.files.iter().filter(|it| it.kind != ChangeKind::Reformatted);
    let files = files.filter_map(|it| it.new).filter(|it| !told.contains(&it.file));
    origins.extend(files.filter(|it| after.info(it.file).is_code()));
    for site in broken {
        let Some(file) = after.file_at(&site.file).map(|it| after.file(it)).transpose()? else {
            continue;
        };
        let enclosing = file.source()?.offset(site.line, site.column);
        let enclosing = enclosing.map(|it| file.symbols().map(|all| file.at(all.enclosing(it))));
        origins.push(after.first(enclosing.transpose()?.unwrap_or(module(file.id)))?);
    }
    covering_tests(after, &Reach::new(after, &origins, u32::MAX, false)?)
}

/// The changed functions and new classes of production code to which no test leads. There are none
/// in a project without tests.
pub(super) fn missing(change: &Change, web: &Web) -> Result<Vec<Symbol>> {
    let (after, mut found) = (change.after, Vec::new());
    let mut candidates = Vec::new();
    for edit in change
        .symbols
        .iter()
        .filter(|it| !matches!(it.kind, ChangeKind::Moved | ChangeKind::Renamed))
    {
        if let Some(at) = edit.new
            && needs_test(after, at, edit.kind)?
        {
            candidates.push(at);
        }
    }
    let Some(tested) = (!candidates.is_empty()).then(|| tested(after, web)).transpose()?.flatten()
    else {
        return Ok(found);
    };
    for at in candidates.into_iter().filter(|&it| !tested[web.node(it)]) {
        found.push(after.brief(at)?);
    }
    Ok(found)
}

fn needs_test(code: &Code, at: DeclRef, change: ChangeKind) -> Result<bool> {
    let (file, decl) = (code.file(at.file)?, code.decl(at)?);
    let runs =
        decl.kind.is_function() || decl.kind == DeclKind::Class && change == ChangeKind::Added;
    Ok(runs && file.info.role == FileRole::Source && !is_test_code(file, at.decl)?)
}

/// Whether some test may lead to each node, if there are tests. Every doubt is for the test.
fn tested(code: &Code, web: &Web) -> Result<Option<PerNode<bool>>> {
    let sources = code.sources();
    let starts = code.each_file(&sources, |file| {
        let nodes = web.nodes_in(file.id).map(|it| Ok(is_test_code(file, it.decl)?.then_some(it)));
        nodes.filter_map(Result::transpose).collect::<Result<Vec<_>>>()
    })?;
    let mut open = starts.concat();
    if open.is_empty() {
        return Ok(None);
    }
    let mut overrides = FxHashMap::<_, Vec<_>>::default();
    for tie in web.ties.iter().filter(|it| it.kind == TieKind::Overrides) {
        overrides.entry(tie.to).or_default().push(tie.from);
    }
    let mut by_name = FxHashMap::<Key, Vec<_>>::default();
    for &id in sources.iter().filter(|&&it| code.info(it).role != FileRole::Test) {
        let file = code.file(id)?;
        web.nodes_in(id).for_each(|it| by_name.entry(file.key(it.decl)).or_default().push(it));
    }

    let mut is_tested = PerNode::new(web, false);
    while let Some(node) = open.pop() {
        if std::mem::replace(&mut is_tested[node], true) {
            continue;
        }
        for tie in web.ties_from(node).iter().filter(|it| !is_tested[it.to]) {
            let leads = match tie.kind {
                TieKind::Contains => runs_with_owner(code, node, tie.to)?,
                TieKind::Names | TieKind::Forwards | TieKind::Overrides => false,
                _ => true,
            };
            open.extend(leads.then_some(tie.to));
        }
        open.extend(overrides.remove(&node).unwrap_or_default());
        open.extend(web.doubts_in(node).filter_map(|it| by_name.remove(&it.name)).flatten());
    }
    Ok(Some(is_tested))
}

/// Whether `member` may run whenever `owner` is used, without any reference to it.
fn runs_with_owner(code: &Code, owner: DeclRef, member: DeclRef) -> Result<bool> {
    let (file, decl) = (code.file(member.file)?, code.decl(member)?);
    let (dialect, name) = (file.dialect(), file.outline.name_of(member.decl));
    let parameters = || file.body().ok().map(|body| body[body.shape(member.decl).parameters].len());
    Ok(code.kind(owner)?.is_function()
        || decl.kind.is_variable()
        || decl.kind == DeclKind::Constructor
        || decl.kind == DeclKind::Method
            && (dialect.is_often_overridden(name) || dialect.is_hook(name, parameters())))
}
