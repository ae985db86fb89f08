//! The types that a change leaves without a member that their interface or abstract class demands.
//!
//! Members are matched by name and by number of parameters. A type that may get members in a way
//! that fathom does not see, as from a library's class or from a macro, is taken to have them all.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, NodeId, RelationKind, Span};
use rustc_hash::FxHashSet;

use super::{BreakCause, BrokenReference, ChangeKind, change::Change, go_uses};
use crate::{
    Code, Side, Symbol,
    code::{DeclRef, File, placed_tokens},
    error::Result,
    graph::Lineage,
};

/// One for each type and each member that it does not implement, where either has changed.
pub(super) fn unmet(change: &Change) -> Result<Vec<BrokenReference>> {
    let Change { before, after, .. } = change;
    let (mut lineage, mut broken) = (Lineage::new(after), Vec::new());
    for demand in demands_in_doubt(change)? {
        let Some(contract) = after.owner(demand)? else { continue };
        for class in bound_by(after, &mut lineage, contract)? {
            if !change.unread.contains(&class.file) && lacks(after, class, demand)? {
                let did_lack = match change.backward(class).zip(change.backward(demand)) {
                    Some((class, was)) => is_demand(before, was)? && lacks(before, class, was)?,
                    None => false,
                };
                if !did_lack {
                    broken.push(report(change, class, demand)?);
                }
            }
        }
    }
    Ok(broken)
}

/// Those that are new or altered, and those that an altered or removed member has met so far.
fn demands_in_doubt(change: &Change) -> Result<Vec<DeclRef>> {
    let (mut members, mut then) = (Vec::new(), Lineage::new(change.before));
    for edit in &change.symbols {
        if let Some(new) = edit.new {
            members.push(new);
            if edit.kind == ChangeKind::Added && change.after.symbol_kind(new)?.is_type() {
                members.extend(change.after.members(new)?);
            }
        }
        if let Some(old) = edit.old.filter(|_| edit.kind != ChangeKind::Body) {
            let met = then.all(old, Side::Above)?;
            members.extend(met.iter().filter_map(|it| change.forward(it.symbol)));
        }
    }
    members.sort_unstable();
    members.dedup();
    let mut demands = Vec::new();
    for member in members {
        demands.extend(is_demand(change.after, member)?.then_some(member));
    }
    Ok(demands)
}

/// Whether a member is one that subtypes must implement.
fn is_demand(code: &Code, member: DeclRef) -> Result<bool> {
    use DeclKind::*;
    let file = code.file(member.file)?;
    let (decl, dialect) = (&file.outline[member.decl], file.dialect());
    let name = file.outline.name_of(member.decl);
    if !matches!(decl.kind, Method | Field | Getter | Setter)
        || decl.flags.contains(Flags::OPTIONAL)
        || !dialect.can_spell(name)
        || (dialect.name != "go"
            && dialect.is_hook(name, Some(parameters(file, member.decl)?.len())))
    {
        return Ok(false);
    }
    let is_in_interface = decl.parent.is_some_and(|it| file.outline[it].kind == Interface);
    let text = file.source()?.text(decl.span);
    Ok(decl.flags.contains(Flags::ABSTRACT)
        || is_in_interface
            && match dialect.name {
                "script" => true,
                "rust" => {
                    text.ends_with(';')
                        && !text.contains("#[cfg")
                        // A macro that is given the head may add a body.
                        && !may_gain_members(file, decl.parent.unwrap_or(DeclId::MODULE))?
                }
                "csharp" => {
                    let most_braces = usize::from(decl.kind != Method);
                    !decl.flags.contains(Flags::STATIC)
                        && !text.contains("=>")
                        && text.matches('{').count() == most_braces
                }
                _ => false,
            })
}

/// The types that must have all that `contract` demands.
fn bound_by(code: &Code, lineage: &mut Lineage, contract: DeclRef) -> Result<Vec<DeclRef>> {
    let dialect = code.file(contract.file)?.dialect().name;
    if dialect == "go" {
        return go_uses::used_as(code, contract);
    }
    let mut types = Vec::new();
    for kin in lineage.all(contract, Side::Below)? {
        let (class, file) = (kin.symbol, code.file(kin.symbol.file)?);
        let decl = &file.outline[class.decl];
        let is_concrete = decl.kind == DeclKind::Class && !decl.flags.contains(Flags::ABSTRACT);
        let is_bound = match file.info.language.map_or("", |it| it.name) {
            "javascript" => false,
            "rust" => kin.depth == 1 && kin.kind == RelationKind::Implements,
            // Here a class that lacks a member is just abstract itself, until someone makes one.
            "python" => is_concrete && enforces(code, contract)? && is_constructed(code, class)?,
            "c" | "cpp" => is_concrete && is_constructed(code, class)?,
            _ => is_concrete && !file.path().contains(".d."),
        };
        types.extend(is_bound.then_some(class));
    }
    Ok(types)
}

/// Python heeds `abstractmethod` only in a class that asks for it.
fn enforces(code: &Code, class: DeclRef) -> Result<bool> {
    let head = code.file(class.file)?.signature(class.decl)?.unwrap_or_default();
    Ok(head.split_once('(').is_some_and(|(_, bases)| bases.contains("ABC")))
}

fn is_constructed(code: &Code, class: DeclRef) -> Result<bool> {
    for file in code.files_about(class)? {
        let (body, mut sites) = (file.body()?, file.references()?.iter());
        // C++ calls the constructor of a base by its name, in a list that starts with a colon.
        let source = file.source()?;
        let is_for_base = |node: NodeId| {
            let before = source.text(Span::new(0, body[node].span.start)).trim_end();
            file.dialect().name == "c" && before.ends_with([':', ','])
        };
        if sites.any(|it| {
            it.call.is_some()
                && it.outcome.target() == Some(class)
                && matches!(body[it.node].expr, Expr::Name { .. } | Expr::Member { .. })
                && !is_for_base(it.node)
        }) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether neither `class` nor any type above it implements `demand`.
fn lacks(code: &Code, class: DeclRef, demand: DeclRef) -> Result<bool> {
    let (dialect, home) = (code.file(class.file)?.dialect(), code.file(demand.file)?);
    let (mut open, mut seen) = (vec![class], FxHashSet::from_iter([class]));
    while let Some(next) = open.pop() {
        for holder in code.holders(next)? {
            let file = code.file(holder.file)?;
            if !spell_alike(file, home)
                || may_gain_members(file, holder.decl)?
                || provides(code, holder, demand)?
            {
                return Ok(false);
            }
            if dialect.name == "rust" {
                continue;
            }
            let (body, shape) = (file.body()?, file.body()?.shape(holder.decl));
            let bases = body[shape.bases].iter().map(|&it| (it, true));
            for (node, is_base) in bases.chain(body[shape.interfaces].iter().map(|&it| (it, false)))
            {
                match meaning(file, node)? {
                    Some(above) if code.kind(above)?.is_variable() => return Ok(false),
                    Some(above) if code.kind(above)? == DeclKind::TypeAlias => return Ok(false),
                    Some(above) => open.extend(seen.insert(above).then_some(above)),
                    None => {
                        let written = file.source()?.text(body[node].span);
                        let name = written.rsplit('.').next().unwrap_or(written);
                        if is_base && !dialect.is_marker(name) {
                            return Ok(false);
                        }
                    }
                }
            }
        }
    }
    // A type that is only related through another, as by `Partial<T>`, may owe less.
    let is_owed = code.owner(demand)?.is_some_and(|it| seen.contains(&it));
    Ok(is_owed || matches!(dialect.name, "go" | "rust"))
}

/// Whether a member has one name in both files. Kotlin's `size` is Java's `getSize()`.
pub(super) fn spell_alike(one: &File, other: &File) -> bool {
    one.dialect().name == other.dialect().name
}

/// Whether a decorator, a generator or a macro may add to a type or to a block of its members.
pub(super) fn may_gain_members(file: &File, holder: DeclId) -> Result<bool> {
    let (decl, source) = (&file.outline[holder], file.source()?);
    Ok(match file.dialect().name {
        "java" => source.all().contains("import lombok") || source.all().contains("@lombok"),
        "csharp" => decl.flags.contains(Flags::PARTIAL) && !file.decorators(holder)?.is_empty(),
        "python" => file.decorators(holder)?.iter().any(|it| !it.contains("dataclass")),
        "rust" => {
            let (symbols, text) = (file.symbols()?, source.text(decl.span));
            let is_macro = |span: Span| {
                let around = symbols.enclosing(decl.span.start + span.start);
                span.text(text) == "!" && !file.outline[around].kind.is_function()
            };
            placed_tokens(text, file.info.language).any(|(_, span)| is_macro(span))
        }
        _ => false,
    })
}

/// Whether a member that is declared in `holder` can stand for `demand`.
fn provides(code: &Code, holder: DeclRef, demand: DeclRef) -> Result<bool> {
    let (file, home) = (code.file(holder.file)?, code.file(demand.file)?);
    let (name, wanted) = (home.outline.name_of(demand.decl), parameters(home, demand.decl)?);
    let dialect = file.dialect().name;
    for (id, decl) in file.outline.decls().filter(|(_, it)| it.parent == Some(holder.decl)) {
        // C# puts the name of an interface before a member that only serves that.
        let is_namesake = file.outline.name_of(id).rsplit('.').next() == Some(name);
        // A struct of Go's that embeds an interface has its methods.
        if !is_namesake || (dialect != "go" && is_demand(code, file.at(id))?) {
            continue;
        }
        let own = parameters(file, id)?;
        let required = own.iter().filter(|it| !it.intersects(Flags::OPTIONAL | Flags::REST));
        let fits = match dialect {
            _ if !decl.kind.is_function() || code.kind(demand)? != DeclKind::Method => true,
            "python" => true,
            "script" => {
                required.count() <= wanted.len()
                    || wanted.iter().any(|it| it.contains(Flags::REST))
                    || home.outline[demand.decl].twin.is_some()
            }
            _ => own.len() == wanted.len(),
        };
        if fits {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The flags of a function's parameters, but for its receiver.
fn parameters(file: &File, function: DeclId) -> Result<Vec<Flags>> {
    Ok(file.parameters(function)?.map(|it| file.outline[it].flags).collect())
}

/// What a written type names in the project.
pub(super) fn meaning(file: &File, written: NodeId) -> Result<Option<DeclRef>> {
    let named = match file.body()?[written].expr {
        Expr::Apply { generic, .. } => generic,
        Expr::Index { object, .. } if file.dialect().name == "python" => object,
        _ => written,
    };
    file.target_at(named)
}

fn report(change: &Change, class: DeclRef, demand: DeclRef) -> Result<BrokenReference> {
    let (after, now) = (change.after, change.after.describe(demand, false)?);
    let was = change.backward(demand).map(|it| change.before.describe(it, false)).transpose()?;
    let subject = match after.file(class.file)?.outline.name_of(class.decl) {
        "" => "An anonymous class",
        name => name,
    };
    let message = format!("{subject} does not implement {}.", now.qualified_name());
    let target = was.unwrap_or_else(|| now.clone());
    let broken = at_declaration(after, class, BreakCause::Unimplemented, message, target)?;
    Ok(BrokenReference { name: now.name.clone(), now: Some(now), ..broken })
}

/// A break whose place and name are those of the declaration `at`.
pub(super) fn at_declaration(
    code: &Code,
    at: DeclRef,
    cause: BreakCause,
    message: String,
    target: Symbol,
) -> Result<BrokenReference> {
    let file = code.file(at.file)?;
    let (offset, source) = (file.outline[at.decl].name_start, file.source()?);
    Ok(BrokenReference {
        file: file.path().to_owned(),
        line: source.line(offset),
        column: source.column(offset),
        name: file.outline.name_of(at.decl).to_owned(),
        code: file.line_at(offset)?,
        cause,
        message,
        target,
        now: None,
    })
}
