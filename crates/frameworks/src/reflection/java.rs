//! `Class.forName`, `getMethod` and their kin, and `ServiceLoader`.

use codefathom_model::{DeclKind, Expr, Flags};

use super::{Pattern, members, spelling};
use crate::{
    Found, Framework, Lead, Reading, Reflection, Topic,
    java::binary_name,
    view::{Call, File, Item, Project, Value},
};

pub(crate) static CLASSES: Framework = Framework {
    name: "java",
    topic: Topic::Reflection,
    languages: &["java"],
    cues: &["forName", "loadClass"],
    reading: Reading::ByFile {
        read: classes,
        leads_to: |it| if it.is_type() { spelling(&[binary_name(it)]) } else { Lead::None },
    },
};

pub(crate) static MEMBERS: Framework = Framework {
    cues: GETTERS,
    reading: Reading::ByFile {
        read: members_by_name,
        leads_to: |it| if it.is_type() { Lead::None } else { spelling(&[it.name().to_owned()]) },
    },
    ..CLASSES
};

pub(crate) static SERVICES: Framework = Framework {
    cues: &["ServiceLoader"],
    reading: Reading::ByFile {
        read: services,
        leads_to: |it| {
            Lead::Spelling(
                it.lineage()
                    .into_iter()
                    .skip(1)
                    .filter(|it| it.is_type())
                    .map(|it| it.name().to_owned())
                    .collect(),
            )
        },
    },
    ..CLASSES
};

const GETTERS: &[&str] = &["getMethod", "getDeclaredMethod", "getField", "getDeclaredField"];

fn classes(file: File, found: &mut Found) {
    for call in file.calls() {
        if let Some((by, name)) = loaded(call) {
            let targets = classes_called(file.project, &name);
            if !targets.is_empty() || name.contains("${") {
                found.reflections.push(Reflection::new(call.value(), by, name, targets, true));
            }
        }
    }
}

/// How a call loads a class, and by what name.
fn loaded(call: Call) -> Option<(&'static str, String)> {
    let by = match call.name() {
        "forName" if call.is(&["Class.forName", "java.lang.Class.forName"]) => "Class.forName",
        // A loader mostly comes from a chain of calls whose types are not known.
        "loadClass" if call.callee().target().is_none() && call.receiver().is_some() => "loadClass",
        _ => return None,
    };
    Some((by, call.argument(0)?.text()))
}

fn classes_called<'p>(project: &'p Project<'p>, name: &str) -> Vec<Item<'p>> {
    let pattern = Pattern::new(name);
    let candidates = if pattern.is_fixed() {
        project.items_called(name.rsplit(['.', '$']).next().unwrap_or(name))
    } else {
        // A package's name is a word of each of its files.
        let package = pattern.fixed[0].rsplit_once('.').map(|it| it.0);
        package
            .into_iter()
            .flat_map(|it| project.files_with_any(&[it], &["java"]))
            .flat_map(File::items)
            .collect()
    };
    let is_named =
        |it: &Item| it.is_type() && it.decl().is_symbol() && it.file().language() == "java";
    candidates.into_iter().filter(|it| is_named(it) && pattern.fits(&binary_name(*it))).collect()
}

fn members_by_name(file: File, found: &mut Found) {
    for call in
        file.calls().filter(|it| GETTERS.contains(&it.name()) && it.callee().target().is_none())
    {
        let by = GETTERS.iter().find(|it| **it == call.name());
        let (Some(&by), Some(class), Some(name)) = (by, call.receiver(), call.argument(0)) else {
            continue;
        };
        let (name, owners) = (name.text(), classes_of(class));
        let pattern = Pattern::new(&name);
        let is_class = || {
            class.library_names().iter().any(|it| it.contains("Class"))
                || class.resolved().as_call().is_some_and(|it| it.name() == "getClass")
        };
        let mut targets = match &owners {
            Some(owners) => owners.iter().flat_map(|&it| members(it, &pattern)).collect(),
            None if !is_class() => continue,
            None if pattern.is_fixed() => file.project.items_called(&name),
            None => Vec::new(),
        };
        let kind = if by.ends_with("Field") { DeclKind::Field } else { DeclKind::Method };
        targets.retain(|it| it.kind() == kind && it.file().language() == "java");
        // Overloads differ by the types that follow the name, unless those come in an array.
        let types = call.arguments().split_off(1);
        if types.iter().all(|it| literal_class(*it).is_some()) {
            targets.retain(|it| kind == DeclKind::Field || it.parameters().len() == types.len());
        }
        if !targets.is_empty() || !pattern.is_fixed() {
            let is_sure = owners.is_some() && targets.len() == 1;
            found.reflections.push(Reflection::new(call.value(), by, name, targets, is_sure));
        }
    }
}

/// The project's classes that a value of the type `Class` stands for, if it is known what it does.
fn classes_of(value: Value<'_>) -> Option<Vec<Item<'_>>> {
    if let Some(written) =
        literal_class(value).or_else(|| literal_class(value.target()?.initial()?))
    {
        return Some(Vec::from_iter(written.item()));
    }
    let call = value.resolved().as_call()?;
    if let Some((_, name)) = loaded(call).filter(|it| !it.1.contains("${")) {
        return Some(classes_called(value.file().project, &name));
    }
    let class = match call.receiver().filter(|it| !matches!(it.expr(), Expr::This { .. })) {
        _ if call.name() != "getClass" => None,
        Some(object) => object.target()?.written_type()?.item(),
        None => call.value().owner().enclosing_type(),
    };
    Some(vec![class?])
}

/// The `T` of `T.class`.
fn literal_class(value: Value<'_>) -> Option<Value<'_>> {
    let Expr::Cast { to, .. } = value.expr() else { return None };
    value.part(to).type_arguments().pop().filter(|_| value.code().ends_with(".class"))
}

fn services(file: File, found: &mut Found) {
    for call in
        file.calls().filter(|it| it.name() == "load" && it.is(&["java.util.ServiceLoader.load"]))
    {
        let Some(argument) = call.arguments().into_iter().find(|it| classes_of(*it).is_some())
        else {
            let name = call.argument(0).map(Value::text).unwrap_or_default();
            found.reflections.push(Reflection::new(
                call.value(),
                "ServiceLoader",
                name,
                Vec::new(),
                false,
            ));
            continue;
        };
        for service in classes_of(argument).into_iter().flatten() {
            let (name, listed) = (binary_name(service), providers(service));
            let is_concrete = |it: &Item| {
                it.kind() == DeclKind::Class && !it.has(Flags::ABSTRACT) && it.decl().is_symbol()
            };
            let is_sure = !listed.is_empty();
            let targets = if is_sure {
                listed
            } else {
                service.descendants().into_iter().skip(1).filter(is_concrete).collect()
            };
            found.reflections.push(Reflection::new(
                call.value(),
                "ServiceLoader",
                name,
                targets,
                is_sure,
            ));
        }
    }
}

/// Those that `META-INF/services` lists.
fn providers(service: Item<'_>) -> Vec<Item<'_>> {
    let (project, ending) =
        (service.file().project, format!("META-INF/services/{}", binary_name(service)));
    let lines =
        project.files().filter(|it| it.path().ends_with(&ending)).flat_map(|it| it.text().lines());
    let names =
        lines.filter_map(|line| line.split('#').next()).map(str::trim).filter(|it| !it.is_empty());
    names.flat_map(|name| classes_called(project, name)).collect()
}
