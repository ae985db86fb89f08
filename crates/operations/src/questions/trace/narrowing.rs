//! Which implementation a call reaches, where a container has chosen its receiver.

use std::collections::hash_map::Entry;

use codefathom_frameworks::{Injection, Topic};
use codefathom_model::{DeclId, DeclKind, Expr, FileId, NodeId};
use rustc_hash::FxHashMap;

use crate::{
    Code, Side,
    code::{DeclRef, File},
    error::Result,
    graph::{Call, Lineage},
};

/// The injections of each file that has been asked about.
#[derive(Default)]
pub(super) struct Containers(FxHashMap<FileId, Vec<Injection>>);

impl Containers {
    /// The members that a call runs, if its receiver is filled by a container with known providers.
    pub fn injected(
        &mut self,
        code: &Code,
        lineage: &mut Lineage,
        call: &Call,
        member: Option<DeclRef>,
    ) -> Result<Option<Vec<DeclRef>>> {
        let file = code.file(call.hit.file)?;
        let (Some(member), Some(receiver), false) =
            (member, file.receiver(&call.hit.reference)?, call.overrides.is_empty())
        else {
            return Ok(None);
        };
        let Some(slot) = file.target_at(receiver)? else {
            return Ok(None);
        };
        let injections = match self.0.entry(slot.file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let all = code.wiring.about_files(&[Topic::Injections], &[slot.file])?.injections;
                new.insert(all.into_iter().filter(|it| it.slot.file == slot.file).collect())
            }
        };
        let holder = code.file(slot.file)?;
        let Some(injection) = filling(holder, slot.decl, injections)? else { return Ok(None) };

        let (mut members, mut providers) = (Vec::new(), Vec::new());
        for &provider in &injection.providers {
            providers.extend(classes_of(code, provider)?);
        }
        for provider in providers {
            // The nearest type of the provider's that has the member is the one whose code runs.
            let above = lineage.all(provider, Side::Above)?;
            let mut types: Vec<_> =
                above.iter().map(|it| (it.depth, it.symbol)).chain([(0, provider)]).collect();
            types.sort_by_key(|&(depth, at)| {
                (code.kind(at).is_ok_and(|it| it == DeclKind::Interface), depth)
            });
            let candidates = || call.overrides.iter().copied().chain([member]);
            let own = |&(_, of): &(u32, DeclRef)| {
                candidates().find(|&it| code.owner(it).is_ok_and(|owner| owner == Some(of)))
            };
            // What a factory makes in any other way is not known.
            let Some(found) = types.iter().find_map(own) else { return Ok(None) };
            members.push(found);
        }
        Ok(Some(members).filter(|it| !it.is_empty()))
    }
}

/// The classes that a factory constructs as its results, or else the provider itself.
fn classes_of(code: &Code, provider: DeclRef) -> Result<Vec<DeclRef>> {
    let file = code.file(provider.file)?;
    let body = file.body()?;
    let class = |&result: &NodeId| {
        let Expr::Call { mut callee, .. } = body[result].expr else { return None };
        if let Expr::Apply { generic, .. } = body[callee].expr {
            callee = generic;
        }
        let target = file.target_at(callee).ok().flatten()?;
        code.kind(target).is_ok_and(|it| it == DeclKind::Class).then_some(target)
    };
    let classes: Option<Vec<_>> = body[body[provider.decl].values].iter().map(class).collect();
    Ok(classes.filter(|it| !it.is_empty()).unwrap_or(vec![provider]))
}

/// The injection into `variable`, or into the parameter of its class that it is named after or
/// whose type only it has.
fn filling<'i>(
    file: &File,
    variable: DeclId,
    injections: &'i [Injection],
) -> Result<Option<&'i Injection>> {
    if variable == DeclId::MODULE {
        return Ok(None);
    }
    let class = file.outline[variable].parent;
    let beside = || {
        injections.iter().filter(|it| {
            Some(it.consumer.decl) == class
                || file.outline.ancestors(it.slot.decl).any(|it| Some(it) == class)
        })
    };
    let plain = |decl| file.outline.name_of(decl).trim_start_matches(['_', '#']);
    let named = injections
        .iter()
        .find(|it| it.slot.decl == variable)
        .or_else(|| beside().find(|it| plain(it.slot.decl) == plain(variable)));
    let (body, source) = (file.body()?, file.source()?);
    let written = |decl: DeclId| body[decl].written.map(|it| source.text(body[it].span));
    let mut alike = beside()
        .filter(|it| written(variable).is_some() && written(it.slot.decl) == written(variable));
    Ok(named.or_else(|| alike.next().filter(|_| alike.next().is_none())))
}
