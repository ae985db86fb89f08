//! Declarations that a change parts from the one that they must agree with: an override from the
//! member above it, and a prototype from its definition.

use codefathom_model::{DeclKind, Flags};
use rustc_hash::FxHashSet;

use super::{
    BreakCause, BrokenReference, ChangeKind,
    arity::overrides,
    change::Change,
    contracts::{at_declaration, may_gain_members, meaning, spell_alike},
};
use crate::{Code, Side, code::DeclRef, error::Result, graph::Lineage, text::count};

pub(super) fn parted(change: &Change) -> Result<Vec<BrokenReference>> {
    let (mut lineage, mut broken) = (Lineage::new(change.before), Vec::new());
    for edit in change.symbols.iter().filter(|it| it.kind != ChangeKind::Body) {
        let Some(old) = edit.old else { continue };
        if !change.before.kind(old)?.is_function() {
            continue;
        }
        let above = lineage.next_to(old, Side::Above)?.into_iter().map(|it| (old, it.0));
        let below = lineage.next_to(old, Side::Below)?.into_iter().map(|it| (it.0, old));
        for (member, base) in above.take(1).chain(below) {
            broken.extend(orphaned_override(change, member, base)?);
        }
        for prototype in change.before.places(old)?.into_iter().skip(1) {
            broken.extend(unfit_prototype(change, prototype, old)?);
        }
    }
    Ok(broken)
}

/// `member` overrode `base` on the old side.
fn orphaned_override(
    change: &Change,
    member: DeclRef,
    base: DeclRef,
) -> Result<Option<BrokenReference>> {
    let Change { before, after, .. } = change;
    let Some(now) = change.forward(member).filter(|_| change.is_legible(base.file)) else {
        return Ok(None);
    };
    if !overrides(after, now)? || may_override(after, now)? || !may_override(before, member)? {
        return Ok(None);
    }
    let [own, other] = [after.brief(now)?, before.brief(base)?];
    let message =
        format!("{} no longer overrides {}.", own.qualified_name(), other.qualified_name());
    report(change, now, base, BreakCause::OverridesNothing, message).map(Some)
}

/// Whether a type above that of `member` has a namesake with as many parameters, or may have one.
fn may_override(code: &Code, member: DeclRef) -> Result<bool> {
    let home = code.file(member.file)?;
    let (name, arity) = (home.outline.name_of(member.decl), arity_of(code, member)?);
    let Some(class) = code.owner(member)? else { return Ok(true) };
    if home.dialect().is_hook(name, Some(arity)) {
        return Ok(true);
    }
    let (mut open, mut seen) = (vec![class], FxHashSet::from_iter([class]));
    while let Some(next) = open.pop() {
        for holder in code.holders(next)? {
            let file = code.file(holder.file)?;
            let (body, kind) = (file.body()?, file.outline[holder.decl].kind);
            let is_plain = matches!(kind, DeclKind::Class | DeclKind::Interface | DeclKind::Enum);
            if !is_plain || !spell_alike(file, home) || may_gain_members(file, holder.decl)? {
                return Ok(true);
            }
            let shape = body.shape(holder.decl);
            for &written in body[shape.bases].iter().chain(&body[shape.interfaces]) {
                let Some(above) = meaning(file, written)? else { return Ok(true) };
                open.extend(seen.insert(above).then_some(above));
            }
        }
        for other in if next == class { Vec::new() } else { code.members(next)? } {
            let file = code.file(other.file)?;
            let takes_any = file.dialect().is_dynamic || !code.kind(other)?.is_function();
            if file.outline.name_of(other.decl) == name
                && (takes_any || arity_of(code, other)? == arity)
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The two were one symbol on the old side.
fn unfit_prototype(
    change: &Change,
    prototype: DeclRef,
    definition: DeclRef,
) -> Result<Option<BrokenReference>> {
    let after = change.after;
    let Some((declared, defined)) = change.forward(prototype).zip(change.forward(definition))
    else {
        return Ok(None);
    };
    let (takes, needs) = (arity_of(after, declared)?, arity_of(after, defined)?);
    // Either may have found another partner, among overloads.
    let is_alone = |at| -> Result<bool> { Ok(after.first(at)? == at && after.places(at)? == [at]) };
    if !after.decl(declared)?.flags.contains(Flags::BODILESS)
        || after.file(declared.file)?.dialect().name != "c"
        || takes == needs
        || !(is_alone(declared)? && is_alone(defined)?)
    {
        return Ok(None);
    }
    let (name, takes) = (after.brief(defined)?, count(takes, "parameter"));
    let message = format!(
        "The prototype of {} has {takes}, and its definition {needs}.",
        name.qualified_name()
    );
    report(change, declared, definition, BreakCause::Signature, message).map(Some)
}

fn arity_of(code: &Code, function: DeclRef) -> Result<usize> {
    Ok(code.file(function.file)?.parameters(function.decl)?.count())
}

/// That the declaration `at`, of the new side, no longer goes with `partner`, of the old one.
fn report(
    change: &Change,
    at: DeclRef,
    partner: DeclRef,
    cause: BreakCause,
    message: String,
) -> Result<BrokenReference> {
    let target = change.before.describe(partner, false)?;
    let now = change.forward(partner).map(|it| change.after.describe(it, false)).transpose()?;
    Ok(BrokenReference { now, ..at_declaration(change.after, at, cause, message, target)? })
}
