//! Aspects in annotation style, as Spring AOP and AspectJ weave them.
//!
//! An aspect that is a bean is Spring's, which only reaches what a bean's proxy can override. Any
//! other is AspectJ's, which reaches every method with a body.

mod execution;
mod matcher;
mod parser;
mod pointcut;
mod precedence;
mod scope;
mod truth;

use std::{cell::LazyCell, collections::BTreeMap};

use codefathom_model::{DeclKind, Flags, Symbol};

use self::{
    execution::{Execution, Receiver, methods_of},
    matcher::Matcher,
    precedence::{order_of, rank_of},
    scope::{Scope, is_instance},
    truth::Truth,
};
use crate::{
    Advice, AdviceKind, Certainty, Found, Framework, Place, Reading, Topic,
    injection::beans::{self, Bean},
    java::{Type, has_modifier},
    view::{Call, File, Item, Value},
};

pub(crate) static ASPECTJ: Framework = Framework {
    name: "aspectj",
    topic: Topic::Advice,
    languages: &["java"],
    cues: &["org.aspectj.lang.annotation"],
    reading: Reading::Joined(read),
};

const ASPECT: &[&str] = &["org.aspectj.lang.annotation.Aspect"];
const KINDS: [(&str, AdviceKind); 5] = [
    ("org.aspectj.lang.annotation.Around", AdviceKind::Around),
    ("org.aspectj.lang.annotation.Before", AdviceKind::Before),
    ("org.aspectj.lang.annotation.After", AdviceKind::After),
    ("org.aspectj.lang.annotation.AfterReturning", AdviceKind::AfterReturning),
    ("org.aspectj.lang.annotation.AfterThrowing", AdviceKind::AfterThrowing),
];

fn read(files: &[File], found: &mut Found) {
    let Some(project) = files.first().map(|it| it.project) else { return };
    let beans = Bean::all_in(&beans::files_of(project));
    let receivers = receivers_of(&beans);
    let proxied: Vec<_> = receivers.iter().flat_map(proxied_executions).collect();
    let everything = LazyCell::new(|| executions_in(project.files_with_any(&[], &["java"])));

    let classes = files
        .iter()
        .flat_map(|it| it.items())
        .filter(|it| is_aspect(*it) && !it.has(Flags::ABSTRACT));
    let mut aspects: Vec<_> =
        classes.map(|it| (it, beans.iter().find(|bean| bean.classes().contains(&it)))).collect();
    aspects.sort_by_cached_key(|&(aspect, bean)| order_of(aspect, bean));
    for (aspect, bean) in aspects {
        let nearby;
        let executions = match bean {
            // A test applies its aspect to what it makes itself.
            _ if aspect.file().is_test() => {
                nearby = executions_beside(aspect.file(), bean.map(|_| &proxied[..]));
                &nearby
            }
            Some(_) => &proxied,
            None => &*everything,
        };
        // In a Spring application, another aspect may be declared in XML, woven in, or unused.
        let most = if bean.is_some() || beans.is_empty() { Truth::Yes } else { Truth::Maybe };
        let marked = advice_of(aspect).into_iter();
        found.advice.extend(marked.filter_map(|it| woven(aspect, it, executions, most)));
    }
}

/// A method of advice, with the annotation that makes it one.
type Marked<'p> = (AdviceKind, Item<'p>, Call<'p>);

/// The advice with those of `executions` that it matches, none more surely than `most`.
fn woven<'p>(
    aspect: Item<'p>,
    (kind, method, annotation): Marked<'p>,
    executions: &[Execution<'_, 'p>],
    most: Truth,
) -> Option<Advice> {
    let given = annotation.named("pointcut").or(annotation.passed(0, "value"))?;
    let matcher = text_of(given).and_then(|text| Matcher::new(aspect, method, &text));
    let result = annotation.named("returning").and_then(|it| Scope(method).parameter(&it.text()));
    let result = result.map(|it| Type::declared(it).erased());
    let returns = |method| {
        result.as_ref().map_or(Truth::Yes, |it| is_instance(&Type::declared(method).erased(), it))
    };
    let advised = matcher.as_ref().map_or(Vec::new(), |matcher| {
        let truth =
            |it: Execution<'_, 'p>| matcher.matches(it).and(|| returns(it.method)).min(most);
        certain_for_all(executions.iter().map(|&it| (it.method, truth(it))))
    });
    Some(Advice {
        symbol: method.symbol(),
        kind,
        place: annotation.place(),
        pointcut: Vec::from_iter(given.text().split_whitespace()).join(" "),
        advised,
        problem: matcher.err(),
    })
}

fn is_aspect(class: Item) -> bool {
    class.kind() == DeclKind::Class && class.decorator(ASPECT).is_some()
}

/// With what it inherits, by precedence.
fn advice_of(aspect: Item<'_>) -> Vec<Marked<'_>> {
    let methods = aspect.lineage().into_iter().flat_map(methods_of);
    let marked = methods.filter_map(|it| {
        KINDS.iter().find_map(|&(name, kind)| Some((kind, it, it.decorator(&[name])?)))
    });
    let mut all: Vec<_> = marked.collect();
    all.sort_by_key(|&(kind, method, _)| (rank_of(kind), method.name()));
    all
}

fn text_of(pointcut: Value) -> Result<String, String> {
    pointcut
        .fixed_text()
        .ok_or_else(|| "its text is not all in the project, or is too long".to_owned())
}

/// Spring advises no aspect.
fn receivers_of<'p>(beans: &[Bean<'p>]) -> Vec<Receiver<'p>> {
    let each = beans.iter().flat_map(|bean| {
        bean.classes().into_iter().map(|class| Receiver { class, names: bean.names.clone() })
    });
    each.filter(|it| !is_aspect(it.class)).collect()
}

fn proxied_executions<'a, 'p>(receiver: &'a Receiver<'p>) -> Vec<Execution<'a, 'p>> {
    let methods: Vec<_> = receiver.class.lineage().into_iter().flat_map(methods_of).collect();
    let overridden: Vec<_> = methods.iter().flat_map(|it| it.above()).collect();
    let runs = |it: &Item| {
        !overridden.contains(it)
            && (!it.has(Flags::ABSTRACT) || receiver.class.kind() == DeclKind::Interface)
    };
    let can_be_proxied =
        |it: &Item| !it.has(Flags::PRIVATE | Flags::STATIC) && !has_modifier(*it, "final");
    let reached = methods.into_iter().filter(runs).filter(can_be_proxied);
    reached
        .filter_map(|method| {
            Some(Execution { method, class: method.parent()?, receiver: Some(receiver) })
        })
        .collect()
}

/// Those in the tests of one folder: of `proxied`, if that is given.
fn executions_beside<'a, 'p>(
    test: File<'p>,
    proxied: Option<&[Execution<'a, 'p>]>,
) -> Vec<Execution<'a, 'p>> {
    let is_beside = |file: File<'p>| {
        file.is_test() && file.language() == "java" && file.folder() == test.folder()
    };
    match proxied {
        Some(all) => all.iter().copied().filter(|it| is_beside(it.method.file())).collect(),
        None => executions_in(test.project.files().filter(|it| is_beside(*it)).collect()),
    }
}

fn executions_in<'a>(files: Vec<File<'_>>) -> Vec<Execution<'a, '_>> {
    if let Some(first) = files.first() {
        first.project.read_ahead(&Vec::from_iter(files.iter().map(|it| it.id())));
    }
    let is_woven = |it: &Item| !it.has(Flags::ABSTRACT);
    let classes =
        files.into_iter().flat_map(File::items).filter(|it| it.is_type() && !is_aspect(*it));
    let each = |class| {
        methods_of(class).filter(is_woven).map(move |method| Execution {
            method,
            class,
            receiver: None,
        })
    };
    classes.flat_map(each).collect()
}

/// The methods that may match. One that several beans inherit is certain if it matches in each.
fn certain_for_all<'p>(
    matches: impl Iterator<Item = (Item<'p>, Truth)>,
) -> Vec<(Symbol, Place, Certainty)> {
    let mut methods = BTreeMap::new();
    for (method, truth) in matches {
        let (_, all) = methods.entry(method.symbol()).or_insert((method.place(), truth));
        *all = if *all == truth { truth } else { Truth::Maybe };
    }
    let certainty =
        |truth| if truth == Truth::Yes { Certainty::Exact } else { Certainty::Possible };
    let matched = methods.into_iter().filter(|it| it.1.1 != Truth::No);
    matched.map(|(symbol, (place, truth))| (symbol, place, certainty(truth))).collect()
}
