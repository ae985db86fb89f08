//! The part of an id after the path: a qualified name, and suffixes that tell namesakes apart.

use codefathom_model::{Body, Decl, DeclId, DeclKind, Flags, Key, Outline, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{File, parameters::parameter_type, tidy::compact};
use crate::error::Result;

/// How one declaration is named.
#[derive(Default)]
pub(crate) struct Id {
    /// Its name after those of its owners, as `Brush.dab`.
    pub plain: String,
    /// The same with every suffix, as `Brush.dab(int)`.
    pub whole: String,
    /// Its own suffixes in order, such as `<T>`, `(int)` and `@get`.
    pub suffixes: Vec<String>,
}

/// The id of each declaration of `file`.
pub(super) fn of(file: &File) -> Result<Vec<Id>> {
    let outline = file.outline;
    let mut ids: Vec<Id> = Vec::with_capacity(outline.decls.len());
    for (id, decl) in outline.decls() {
        let owner = decl.parent.map_or("", |parent| &ids[parent.index()].plain);
        let plain = joined(owner, if is_transparent(decl) { "" } else { outline.name_of(id) });
        ids.push(Id { plain, whole: String::new(), suffixes: suffixes(file, id)? });
    }
    break_ties(file, &mut ids)?;

    let exported = |key| outline.member(DeclId::MODULE, key, false);
    let defaults = [exported(Key::constant("default")), exported(Key::WHOLE_MODULE)];
    let mut ordinals = FxHashMap::<String, u32>::default();
    for (id, decl) in outline.decls() {
        let Some(owner) = decl.parent.map(|parent| &ids[parent.index()]) else { continue };
        let own = if is_transparent(decl) {
            String::new()
        } else if !decl.flags.contains(Flags::ANONYMOUS) {
            outline.name_of(id).to_owned()
        } else if defaults.contains(&Some(id)) {
            "default".to_owned()
        } else {
            let ordinal = ordinals.entry(owner.whole.clone()).or_default();
            *ordinal += 1;
            ordinal.to_string()
        };
        let (plain, whole) = (joined(&owner.plain, &own), joined(&owner.whole, &own));
        let id = &mut ids[id.index()];
        (id.plain, id.whole) = (plain, whole + &id.suffixes.concat());
    }
    Ok(ids)
}

/// Whether an id names the declaration. Locals and parameters have only their position.
pub(crate) fn has_id(decl: &Decl) -> bool {
    decl.is_symbol() || (decl.flags.contains(Flags::ANONYMOUS) && !is_transparent(decl))
}

fn is_transparent(decl: &Decl) -> bool {
    matches!(decl.kind, DeclKind::Module | DeclKind::Object | DeclKind::Signature)
}

fn joined(owner: &str, own: &str) -> String {
    let dot = if owner.is_empty() || own.is_empty() { "" } else { "." };
    [owner, dot, own].concat()
}

/// The suffixes that a declaration has whatever else the file declares.
fn suffixes(file: &File, id: DeclId) -> Result<Vec<String>> {
    let (decl, mut suffixes) = (&file.outline[id], Vec::new());
    if !decl.is_symbol() {
        return Ok(suffixes);
    }
    // Where parameters are patterns, only their number tells functions apart.
    let is_by_arity = file.info.language.is_some_and(|it| it.name == "elixir");
    let is_accessor = matches!(decl.kind, DeclKind::Getter | DeclKind::Setter);
    if file.has_overloads()
        && decl.kind.is_function()
        && (is_by_arity || !decl.flags.contains(Flags::MACRO))
    {
        let body = file.body()?;
        let written = body[body.shape(id).parameters].iter().map(|&it| parameter_type(file, it));
        let mut types = written.collect::<Result<Vec<_>>>()?;
        types.retain(|it| !it.is_empty());
        if is_by_arity {
            suffixes.push(format!("({})", body[body.shape(id).parameters].len()));
        } else if !is_accessor || !types.is_empty() {
            suffixes.push(format!("({})", types.join(",")));
        }
    }
    // Swift's extensions hold whatever their authors like beside what a protocol asks for.
    let is_for_interface = |&it: &DeclId| {
        file.outline[it].kind == DeclKind::Extension && file.dialect().name != "swift"
    };
    if let Some(block) = decl.parent.filter(is_for_interface) {
        let body = file.body()?;
        for &interface in &body[body.shape(block).interfaces] {
            suffixes.push(format!("@{}", compact(&file.code(body[interface].span)?)));
        }
    }
    if decl.kind == DeclKind::Getter {
        suffixes.push("@get".to_owned());
    } else if decl.kind == DeclKind::Setter {
        let deletes = file.decorators(id)?.iter().any(|it| it.ends_with(".deleter"));
        suffixes.push(if deletes { "@delete" } else { "@set" }.to_owned());
    }
    Ok(suffixes)
}

/// Adds suffixes where different things would share an id, and only there.
fn break_ties(file: &File, ids: &mut [Id]) -> Result<()> {
    let key = |id: &DeclId| (&ids[id.index()].plain, &ids[id.index()].suffixes);
    let symbols = file.outline.decls().filter(|(_, decl)| decl.is_symbol());
    let mut symbols: Vec<DeclId> = symbols.map(|(id, _)| id).collect();
    symbols.sort_by_key(key);
    let ties = symbols.chunk_by(|a, b| key(a) == key(b)).filter(|tie| tie.len() > 1);
    for tie in ties.map(<[_]>::to_vec).collect::<Vec<_>>() {
        let marks = marks(file, &tie)?;
        if marks.iter().any(|mark| *mark != marks[0]) {
            for (id, mark) in tie.iter().zip(marks) {
                ids[id.index()].suffixes.extend(mark.map(str::to_owned));
            }
        }
        if file.has_overloads() {
            let body = file.body()?;
            let arity = |&id: &DeclId| body[body.shape(id).type_parameters].len();
            let least = tie.iter().map(arity).min().unwrap_or(0);
            for &id in tie.iter().filter(|id| arity(id) > least) {
                ids[id.index()].suffixes.insert(0, type_parameters(file.outline, body, id));
            }
        }
    }
    Ok(())
}

fn type_parameters(outline: &Outline, body: &Body, id: DeclId) -> String {
    let names = body[body.shape(id).type_parameters].iter().map(|&it| outline.name_of(it));
    format!("<{}>", names.collect::<Vec<_>>().join(","))
}

/// What may set each of the declarations in `tie` apart from the others.
fn marks(file: &File, tie: &[DeclId]) -> Result<Vec<Option<&'static str>>> {
    let outline = file.outline;
    let mut functions = tie.iter().map(|&it| &outline[it]).filter(|it| it.kind.is_function());
    let has_function = functions.clone().next().is_some();
    let has_method_in_block =
        functions.any(|it| it.parent.is_some_and(|it| outline[it].kind == DeclKind::Extension));
    let is_php = file.info.language.is_some_and(|it| it.name == "php");
    let on_class = on_class(file, tie);
    let mark = |id: &DeclId| {
        let decl = &outline[*id];
        Ok(match decl.kind {
            DeclKind::Macro => Some("@macro"),
            DeclKind::Trigger => Some("@trigger"),
            DeclKind::Class if decl.flags.contains(Flags::SINGLETON) => Some("@object"),
            DeclKind::Field if has_method_in_block => Some("@field"),
            DeclKind::Field | DeclKind::Constant if has_function && is_php => Some("@field"),
            DeclKind::Class if has_function && decl.flags.contains(Flags::OTHER_WORD) => {
                Some("@struct")
            }
            DeclKind::Constructor if decl.flags.contains(Flags::STATIC) => Some("@static"),
            _ if on_class.contains(id) => Some("@static"),
            DeclKind::Method if file.has_overloads() && is_const(file, decl)? => Some("@const"),
            _ => None,
        })
    };
    tie.iter().map(mark).collect()
}

/// The members in `tie` that belong to their class itself, beside a namesake of its instances.
fn on_class(file: &File, tie: &[DeclId]) -> FxHashSet<DeclId> {
    let (outline, mut found, mut owners) =
        (file.outline, FxHashSet::default(), FxHashSet::default());
    for &id in tie {
        let Some(owner) = outline[id].parent.filter(|&it| owners.insert(it)) else { continue };
        let member = |on_class| outline.member(owner, file.key(id), on_class);
        if let Some((of_class, of_instance)) = member(true).zip(member(false)) {
            found.extend(outline.twins(of_class));
            outline.twins(of_instance).for_each(|twin| _ = found.remove(&twin));
        }
    }
    found
}

fn is_const(file: &File, method: &Decl) -> Result<bool> {
    let head = file.code(Span::new(method.name_start, method.signature.end))?;
    Ok(head.rsplit_once(')').is_some_and(|(_, rest)| rest.trim_start().starts_with("const")))
}
