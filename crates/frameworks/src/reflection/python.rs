//! `getattr`, `importlib`, and the dotted paths in Django's settings.

use codefathom_model::{DeclKind, Expr, FileId, Flags, Literal};

use super::{LONGEST_WORD, Pattern, members, spelling};
use crate::{
    Found, Framework, Lead, Reading, Reflection, Topic,
    view::{Call, File, Item, Project, Value},
};

pub(crate) static GETATTR: Framework = Framework {
    name: "python",
    topic: Topic::Reflection,
    languages: &["python"],
    cues: &["getattr"],
    reading: Reading::ByFile { read: attributes, leads_to: |it| spelling(&[it.name().to_owned()]) },
};

pub(crate) static IMPORTLIB: Framework = Framework {
    cues: &["import_module", "__import__", "import_string"],
    reading: Reading::ByFile { read: imports, leads_to: by_path },
    ..GETATTR
};

pub(crate) static SETTINGS: Framework = Framework {
    name: "django",
    cues: SETTING_NAMES,
    reading: Reading::ByFile { read: settings, leads_to: by_path },
    ..GETATTR
};

const SETTING_NAMES: &[&str] = &["INSTALLED_APPS", "MIDDLEWARE", "ROOT_URLCONF", "REST_FRAMEWORK"];
const IMPORTERS: &[(&str, &str)] = &[
    ("importlib.import_module", "import_module"),
    ("__import__", "__import__"),
    ("django.utils.module_loading.import_string", "import_string"),
    ("werkzeug.utils.import_string", "import_string"),
];

fn attributes(file: File, found: &mut Found) {
    for call in file.calls().filter(|it| it.name() == "getattr" && it.is(&["getattr"])) {
        let [object, name, ..] = call.arguments()[..] else { continue };
        let name = name.text();
        let (pattern, owner) = (Pattern::new(&name), owner_of(object));
        let targets = match owner {
            Some(module) if module.is_module() => exports(module, &pattern),
            Some(class) => members(class, &pattern),
            None if is_foreign(object) => continue,
            None if pattern.is_fixed() => {
                let namesakes = file.project.items_called(&name).into_iter();
                namesakes
                    .filter(|it| it.file().language() == "python" && it.kind() == DeclKind::Method)
                    .collect()
            }
            None => Vec::new(),
        };
        // A fixed name that nothing has is a probe for data, and hides no code.
        if !targets.is_empty() || !pattern.is_fixed() {
            let is_sure = owner.is_some_and(|it| it.is_module() || it.member(&name).is_some());
            found.reflections.push(Reflection::new(
                call.value(),
                "getattr",
                name,
                targets,
                is_sure,
            ));
        }
    }
}

/// A library's module, as opposed to some value that came from one.
fn is_foreign(object: Value) -> bool {
    object.library_names().iter().any(|it| !it.contains("()")) && object.target().is_none()
}

/// The project's module or class that `object` is, or is an instance of.
fn owner_of(object: Value<'_>) -> Option<Item<'_>> {
    let variable = object.target().filter(|it| it.kind().is_variable());
    let owner = match (object.expr(), variable) {
        (Expr::This { within, .. }, _) => object.file().item(within).enclosing_type(),
        (_, Some(receiver)) if receiver.has(Flags::RECEIVER) => receiver.enclosing_type(),
        (_, Some(typed)) if let Some(written) = typed.written_type() => written.item(),
        (_, Some(parameter)) if parameter.kind() == DeclKind::Parameter => None,
        _ => object.resolved().as_call().map_or(object, Call::callee).item(),
    };
    owner.filter(|it| it.is_type() || it.is_module())
}

fn exports<'p>(module: Item<'p>, pattern: &Pattern) -> Vec<Item<'p>> {
    module.children().filter(|it| pattern.fits(it.name())).filter_map(unaliased).collect()
}

fn unaliased(item: Item<'_>) -> Option<Item<'_>> {
    if item.kind() == DeclKind::Alias {
        item.initial()?.target()
    } else {
        Some(item).filter(|it| it.decl().is_symbol())
    }
}

fn imports(file: File, found: &mut Found) {
    for call in file.calls().filter(|it| IMPORTERS.iter().any(|own| own.1 == it.name())) {
        let Some(&(_, by)) = IMPORTERS.iter().find(|it| call.is(&[it.0])) else { continue };
        let Some(mut name) = call.passed(0, "name").map(Value::text) else { continue };
        if let (Some(inner), Some(package)) = (name.strip_prefix('.'), call.passed(1, "package")) {
            let own = file
                .path()
                .rsplit_once('/')
                .and_then(|it| file.project.file_at(&format!("{}/__init__.py", it.0)));
            let package = match (package.name(), own) {
                (Some("__package__" | "__name__"), Some(own)) => dotted(own),
                _ => package.text(),
            };
            name = format!("{package}.{inner}");
        }
        let targets = at_path(file.project, &name);
        if !targets.is_empty() || name.contains("${") {
            found.reflections.push(Reflection::new(call.value(), by, name, targets, true));
        }
    }
}

fn settings(file: File, found: &mut Found) {
    if !SETTING_NAMES
        .iter()
        .any(|it| file.module().own_member(it).is_some_and(|it| it.kind().is_variable()))
    {
        return;
    }
    let apps = file
        .module()
        .own_member("INSTALLED_APPS")
        .into_iter()
        .flat_map(Item::values)
        .flat_map(Value::items);
    let apps: Vec<_> = apps.collect();
    for string in file
        .values()
        .filter(|it| matches!(it.expr(), Expr::Literal(Literal::String(_) | Literal::LongString)))
    {
        let name = string.text();
        let is_path =
            name.contains('.') && name.chars().all(|it| it.is_alphanumeric() || "_.".contains(it));
        let targets = if is_path || apps.contains(&string) {
            at_path(file.project, &name)
        } else {
            Vec::new()
        };
        if !targets.is_empty() {
            found.reflections.push(Reflection::new(string, "settings", name, targets, true));
        }
    }
}

/// The modules that a dotted path fits, or else what one of them exports under its last part.
fn at_path<'p>(project: &'p Project<'p>, path: &str) -> Vec<Item<'p>> {
    let modules = |path: &str| {
        let pattern = Pattern::new(path);
        // A computed part stands for one name.
        let is_as_deep =
            |name: &str| name.matches('.').count() == pattern.fixed.concat().matches('.').count();
        let all = project.derived(|| {
            let files = project
                .files()
                .filter(|it| it.language() == "python" && it.path().ends_with(".py"));
            DottedNames(files.map(|it| (dotted(it), it.id())).collect())
        });
        let fitting = all.0.iter().filter(|(name, _)| pattern.fits(name) && is_as_deep(name));
        Vec::from_iter(fitting.map(|it| project.file(it.1).module()))
    };
    match (
        modules(path),
        path.rsplit_once(['.', ':'])
            .filter(|it| it.0.matches("${").count() == it.0.matches('}').count()),
    ) {
        (none, Some((module, name))) if none.is_empty() => {
            modules(module).into_iter().flat_map(|it| exports(it, &Pattern::new(name))).collect()
        }
        (modules, _) => modules,
    }
}

struct DottedNames(Vec<(String, FileId)>);

/// A module's name, from its outermost package on.
fn dotted(file: File) -> String {
    let path = file.path();
    let mut folders = path.match_indices('/').map(|it| &path[..it.0]);
    let top = folders.find(|it| file.project.file_at(&format!("{it}/__init__.py")).is_some());
    let start = top.map_or(0, |it| it.rfind('/').map_or(0, |slash| slash + 1));
    path[start..].trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".")
}

fn by_path(item: Item) -> Lead {
    let module = dotted(item.file());
    match item.parent() {
        None => spelling(&[
            module.clone(),
            format!(".{}", module.rsplit('.').next().unwrap_or_default()),
        ]),
        // A package may export it under a shorter path.
        Some(parent) if parent.is_module() => {
            let packages = module.match_indices('.').map(|it| &module[..it.0]).chain([&*module]);
            let paths: Vec<_> = packages.map(|it| format!("{it}.{}", item.name())).collect();
            if paths.iter().any(|it| it.len() > LONGEST_WORD) {
                Lead::All
            } else {
                Lead::Quoting(paths)
            }
        }
        Some(_) => Lead::None,
    }
}
