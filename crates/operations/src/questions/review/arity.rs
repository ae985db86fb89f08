//! Whether a call's arguments fit a function's parameters, by their number and their names.
//!
//! Types are left to a compiler. Wherever it cannot be told, the arguments fit.

use codefathom_model::{
    Cause, DeclId, DeclKind, Expr, Flags, NodeId, Outcome, Reason, Reference, Span,
};

use super::change::Change;
use crate::{
    Code, Side,
    code::{DeclRef, File},
    error::Result,
    graph::Lineage,
    text::count,
};

const GATHERS: Flags = Flags::REST.union(Flags::NAMED_REST);

/// A function's parameters.
#[derive(PartialEq)]
pub(super) struct Parameters<'a> {
    list: Vec<(&'a str, Flags)>,
    takes_class: bool,
}

/// A call's arguments.
pub(super) struct Arguments<'a> {
    positional: usize,
    named: Vec<&'a str>,
    /// Whether the function is named through its type, so that a receiver comes as an argument.
    is_through_type: bool,
}

/// The functions that a call of the new side may mean, which led to `was` on the old one. There are
/// none if a library may have more.
pub(super) fn callees(
    change: &Change,
    file: &File,
    site: &Reference,
    was: DeclRef,
) -> Result<Vec<DeclRef>> {
    let Change { before, after, .. } = change;
    match site.outcome {
        // Where no overload fits, a call is bound to none, and a construction to the class alone.
        Outcome::Bound { target, .. } if after.kind(target)? == DeclKind::Class => {
            constructors(after, target)
        }
        Outcome::Bound { target, .. } => Ok(vec![target]),
        Outcome::Unbound(Cause::UnknownOverload) if !overrides(before, was)? => {
            let mut found = after.namesakes(file, site)?.to_vec();
            if let Some(owner) = before.owner(was)?.and_then(|it| change.forward(it)) {
                let (mut lineage, mut kept) = (Lineage::new(after), Vec::new());
                // A call that saw one of these would have been bound to it.
                let below = Lineage::new(before).all(was, Side::Below)?;
                let is_override = |old| below.iter().any(|kin| kin.symbol == old);
                found.retain(|&it| !change.backward(it).is_some_and(is_override));
                for function in found {
                    let is_near = match after.owner(function)? {
                        Some(other) => {
                            lineage.can_be(other, owner)? || is_extension(after, function)?
                        }
                        None => true,
                    };
                    kept.extend(is_near.then_some(function));
                }
                kept.sort_by_key(|it| it.file != owner.file);
                found = kept;
            }
            Ok(found)
        }
        _ => Ok(Vec::new()),
    }
}

/// The constructors of a class that is sure to have no others.
fn constructors(code: &Code, class: DeclRef) -> Result<Vec<DeclRef>> {
    let (file, mut found) = (code.file(class.file)?, Vec::new());
    let body = file.body()?;
    let is_plain = matches!(file.dialect().name, "java" | "csharp")
        && !file.outline[class.decl].flags.contains(Flags::OTHER_WORD)
        && body.shape(class.decl).parameters.is_empty()
        && body.shape(class.decl).decorators.is_empty();
    for member in if is_plain { code.members(class)? } else { Vec::new() } {
        let decl = code.decl(member)?;
        if decl.kind == DeclKind::Constructor && !decl.flags.contains(Flags::STATIC) {
            found.push(member);
        }
    }
    Ok(found)
}

/// Whether a function says that it overrides another, which calls may reach in its place.
pub(super) fn overrides(code: &Code, function: DeclRef) -> Result<bool> {
    if !code.kind(function)?.is_function() {
        return Ok(false);
    }
    let file = code.file(function.file)?;
    let signature = file.signature(function.decl)?.unwrap_or_default();
    Ok(signature.split(' ').any(|it| it == "override")
        || file.decorators(function.decl)?.iter().any(|it| it.ends_with("Override")))
}

fn is_extension(code: &Code, function: DeclRef) -> Result<bool> {
    let file = code.file(function.file)?;
    let body = file.body()?;
    let first = body[body.shape(function.decl).parameters].first();
    Ok(first.is_some_and(|&it| file.outline[it].flags.contains(Flags::RECEIVER)))
}

impl<'a> Parameters<'a> {
    /// Those of each declaration and overload of `functions`. There are none if one is no function,
    /// or might take anything.
    pub fn all_of(code: &Code<'a>, functions: &[DeclRef]) -> Result<Vec<Self>> {
        let (mut all, mut places) = (Vec::new(), Vec::new());
        for &function in functions {
            if !code.kind(function)?.is_function() {
                return Ok(all);
            }
            let file = code.file(function.file)?;
            let is_beside = |&it: &DeclId| {
                file.outline[it].parent == file.outline[function.decl].parent
                    && file.outline[it].kind.is_function()
            };
            let overloads = file.named(file.key(function.decl)).filter(is_beside);
            places.extend(overloads.chain([function.decl]).map(|it| file.at(it)));
            places.extend(code.places(code.first(function)?)?);
        }
        places.sort_unstable();
        places.dedup();
        for place in places {
            match Self::of(code.file(place.file)?, place.decl)? {
                Some(parameters) => all.push(parameters),
                None => return Ok(Vec::new()),
            }
        }
        Ok(all)
    }

    fn of(file: &File<'a>, function: DeclId) -> Result<Option<Self>> {
        let (outline, body, dialect) = (file.outline, file.body()?, file.dialect());
        let decl = &outline[function];
        let is_inert = |decorator: &String| {
            let name = decorator.split('(').next().and_then(|it| it.rsplit('.').next());
            name.is_some_and(|it| dialect.is_inert(it))
        };
        let is_plain =
            matches!(decl.kind, DeclKind::Function | DeclKind::Method | DeclKind::Constructor)
                && !decl.flags.intersects(Flags::MACRO | Flags::GENERATED)
                && !is_lenient(file)
                && !hides_parameters(file, function)?
                && (dialect.name != "python" || file.decorators(function)?.iter().all(is_inert));
        let kept = GATHERS | Flags::OPTIONAL | Flags::NAMED_ONLY | Flags::RECEIVER;
        let mut list = Vec::new();
        for &parameter in &body[body.shape(function).parameters] {
            let mut flags = outline[parameter].flags & kept;
            if is_optional_by_type(file, parameter)? {
                flags |= Flags::OPTIONAL;
            }
            list.push((outline.name_of(parameter), flags));
        }
        let takes_class = decl.flags.contains(Flags::CLASS_METHOD);
        Ok(is_plain.then_some(Self { list, takes_class }))
    }

    /// What is wrong with `arguments`, if anything is.
    pub fn refuse(&self, arguments: &Arguments) -> Option<String> {
        let list = match &self.list[..] {
            [(_, flags), rest @ ..]
                if flags.contains(Flags::RECEIVER)
                    && (self.takes_class || !arguments.is_through_type) =>
            {
                rest
            }
            all => all,
        };
        let has = |wanted| list.iter().any(|(_, flags)| flags.contains(wanted));
        let by_position =
            list.iter().take_while(|it| !it.1.intersects(GATHERS | Flags::NAMED_ONLY));
        let (room, given) = (by_position.count(), arguments.positional);
        if given > room && !has(Flags::REST) {
            return Some(format!("passes {}, and it takes {room}", count(given, "argument")));
        }
        let left = &list[given.min(room)..];
        let is_taken = |name: &str| left.iter().any(|it| it.0 == name && !it.1.intersects(GATHERS));
        if let Some(name) =
            arguments.named.iter().find(|it| !is_taken(it) && !has(Flags::NAMED_REST))
        {
            return Some(format!("passes `{name}`, which it does not take by name"));
        }
        let required = left.iter().filter(|it| !it.1.intersects(GATHERS | Flags::OPTIONAL));
        required.map(|it| it.0).find(|name| !arguments.named.contains(name)).map(
            |name| match name {
                "" => "passes too few arguments".to_owned(),
                name => format!("does not pass `{name}`"),
            },
        )
    }
}

impl<'a> Arguments<'a> {
    /// Those of the call that `callee` makes, unless their number is not known.
    pub fn of(code: &Code, file: &File<'a>, callee: &Reference) -> Result<Option<Self>> {
        let body = file.body()?;
        let Some(Expr::Call { arguments, .. }) = callee.call.map(|it| body[it].expr) else {
            return Ok(None);
        };
        let (mut positional, mut named) = (0, Vec::new());
        for &argument in &body[arguments] {
            match body[argument].expr {
                Expr::Spread(_) => return Ok(None),
                // In Go, all the results of a call may be the arguments of another.
                Expr::Call { .. } if body[arguments].len() == 1 && file.dialect().name == "go" => {
                    return Ok(None);
                }
                Expr::Named { name, .. } => named.push(&file.outline.names[name]),
                _ => positional += 1,
            }
        }
        let is_follow_up =
            |wanted| matches!(callee.outcome, Outcome::Bound { reason, .. } if reason == wanted);
        if is_lenient(file) || is_follow_up(Reason::Value) {
            return Ok(None);
        }
        let is_through_type = match file.receiver(callee)? {
            Some(object) if !is_follow_up(Reason::Constructor) => names_type(code, file, object)?,
            _ => false,
        };
        Ok(Some(Self { positional, named, is_through_type }))
    }
}

/// Whether callers are held to something other than the parameters that a function lists: the type
/// of the variable that holds it in TypeScript, and nothing at all after `f()` in C.
fn hides_parameters(file: &File, function: DeclId) -> Result<bool> {
    let (decl, source) = (&file.outline[function], file.source()?);
    let rest = source.text(Span::new(decl.name_start, decl.span.end));
    let rest = rest.strip_prefix(file.outline.name_of(function)).unwrap_or(rest).trim_start();
    Ok(match (file.dialect().name, file.info.language.map_or("", |it| it.name)) {
        ("script", _) => {
            let is_in_class =
                decl.parent.is_some_and(|it| file.outline[it].kind == DeclKind::Class);
            rest.starts_with(':') && (decl.kind == DeclKind::Function || is_in_class)
        }
        (_, "c") => rest.starts_with("()"),
        _ => false,
    })
}

/// TypeScript lets a call leave out a `void`, and C# what is marked `[Optional]`.
fn is_optional_by_type(file: &File, parameter: DeclId) -> Result<bool> {
    let (body, source) = (file.body()?, file.source()?);
    Ok(match file.dialect().name {
        "script" => body[parameter].written.is_some_and(|written| {
            source.text(body[written].span).split('|').any(|it| it.trim() == "void")
        }),
        "csharp" => {
            let text = source.text(file.outline[parameter].span);
            text.starts_with('[') && text.contains("Optional")
        }
        _ => false,
    })
}

/// JavaScript takes any number of arguments, and much code counts on that.
fn is_lenient(file: &File) -> bool {
    file.info.language.is_some_and(|it| it.name == "javascript")
}

fn names_type(code: &Code, file: &File, node: NodeId) -> Result<bool> {
    use DeclKind::*;
    let node = match file.body()?[node].expr {
        Expr::Apply { generic, .. } => generic,
        // `Self::` in Rust.
        Expr::This { .. } | Expr::ClassOf(_) => {
            return Ok(file.source()?.text(file.body()?[node].span) == "Self");
        }
        _ => node,
    };
    let kind = file.target_at(node)?.map(|it| code.kind(it)).transpose()?;
    Ok(matches!(kind, Some(Class | Interface | Enum | TypeAlias | TypeParameter | Extension)))
}
