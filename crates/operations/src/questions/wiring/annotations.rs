//! `wiring annotations`: who carries an annotation, a decorator or an attribute.

use std::{cmp::Reverse, collections::BTreeMap};

use codefathom_frameworks::{self as frameworks, Annotation};
use codefathom_index::Term;
use codefathom_model::Key;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Code, Filter, Group, List, Operation, Page, Symbol, Text, code::clip, error::Result,
    list::Results, text::count, vocabulary::words,
};

const LONGEST_ARGUMENTS: usize = 200;

words! {
    /// How an annotation changes what a call does.
    Effect {
        /// It runs in a transaction.
        Transaction = "transaction",
        /// Its result may come from a cache, or it empties one.
        Cache = "cache",
        /// It may run again after a failure.
        Retry = "retry",
        /// It may be refused.
        Authorisation = "authorisation",
        /// It runs later, or on another thread.
        Async = "async",
    }
}

/// List who carries an annotation, decorator or attribute; without a name, count them all
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Annotations {
    /// Its name, or the end of that, with or without `@`
    pub name: Option<String>,
    /// List the carriers of all that change behaviour, such as transactions and caches
    #[arg(long)]
    pub effects: bool,
    /// Which files to look in.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl Annotations {
    /// The carriers of one annotation. The default request counts all.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }
}

/// One use of an annotation, or the first of all that have its name.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Annotated {
    /// Its name as it is written.
    pub name: String,
    /// Its file's path from the root.
    pub file: String,
    /// Its line, from 1.
    pub line: u32,
    /// What carries it.
    pub carrier: Symbol,
    /// The text between its brackets.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub arguments: String,
    /// How it changes what a call does, if it is known to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
    /// The id of its own declaration, if that is the project's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<String>,
    /// How many uses its name has, if they were only counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uses: Option<usize>,
}

impl Operation for Annotations {
    const NAME: &str = "wiring annotations";
    const GROUP: Group = Group::Wiring;
    const WHEN: &str =
        "Use it to find all that is transactional, cached, guarded or otherwise marked.";
    const EXAMPLES: &[&str] = &["Transactional", "", "--effects --in src"];
    type Answer = List<Annotated>;

    fn run(&self, code: &Code) -> Result<List<Annotated>> {
        let wanted = self
            .name
            .as_deref()
            .map(|it| it.trim().trim_start_matches(['@', '#', '[']).trim_end_matches(']'));
        let mut all = self.read(code, wanted)?;
        all.retain(|it| {
            wanted.is_none_or(|own| is_called(&it.name, own))
                && (!self.effects || it.effect.is_some())
        });
        let mut notes = Vec::new();
        if all.is_empty() {
            let which = wanted.map_or("an annotation".to_owned(), |it| format!("`{it}`"));
            let such = if self.effects { " that is known to change behaviour" } else { "" };
            notes.push(format!("Nothing here carries {which}{such}."));
        }

        let mut results: Vec<_> = all.iter().map(|it| (it, None)).collect();
        if wanted.is_none() && !self.effects {
            let mut by_name = BTreeMap::new();
            all.iter().for_each(|it| {
                by_name.entry((&it.name, it.effect.is_some())).or_insert((it, 0)).1 += 1
            });
            results = by_name.into_values().map(|(first, uses)| (first, Some(uses))).collect();
            results.sort_by_key(|it| Reverse(it.1));
            notes.extend(all.first().map(|_| "A name lists its carriers.".to_owned()));
        }
        let describe = |&(it, uses): &(&Annotation, Option<usize>)| {
            let is_brief = uses.is_some() || self.page.concise;
            let arguments =
                Vec::from_iter(it.arguments.split_whitespace().filter(|_| !is_brief)).join(" ");
            Ok(Annotated {
                name: it.name.clone(),
                file: code.path(it.place.file).to_owned(),
                line: code.line_of(it.place)?,
                carrier: code.brief(it.carrier)?,
                arguments: clip(arguments, LONGEST_ARGUMENTS),
                effect: it.effect.map(Effect::of),
                declaration: it.declaration.map(|at| code.id(at)).transpose()?,
                uses,
            })
        };
        Results::new(results, notes).usually(100).page(&self.page, code, describe, |list| list)
    }
}

impl Annotations {
    fn read(&self, code: &Code, wanted: Option<&str>) -> Result<Vec<Annotation>> {
        let mut files = self.filter.scope(code)?.sources(code);
        if let Some(last) = wanted.and_then(|it| it.rsplit(['.', ':']).next()) {
            let spelling = |name: &str| code.snapshot().files_with(Term::Mentions(Key::of(name)));
            let (plain, long) = (spelling(last)?, spelling(&format!("{last}Attribute"))?);
            // Facts keep no names for Rust's attributes.
            files.retain(|it| {
                code.path(*it).ends_with(".rs")
                    || [&plain, &long].iter().any(|all| all.binary_search(it).is_ok())
            });
        }
        let has_any = code.each_file(&files, |file| {
            Ok(file.body()?.shapes.iter().any(|it| !it.decorators.is_empty()))
        })?;
        let mut all = Vec::new();
        for (file, _) in files.into_iter().zip(has_any).filter(|it| it.1) {
            all.extend(code.wiring.annotations(file)?);
        }
        Ok(all)
    }
}

fn is_called(written: &str, wanted: &str) -> bool {
    let [written, wanted] = [written, wanted]
        .map(|it| it.strip_suffix("Attribute").filter(|it| !it.is_empty()).unwrap_or(it));
    written
        .strip_suffix(wanted)
        .is_some_and(|start| start.is_empty() || start.ends_with(['.', ':']))
}

impl Effect {
    fn of(effect: frameworks::Effect) -> Self {
        match effect {
            frameworks::Effect::Transaction => Self::Transaction,
            frameworks::Effect::Cache => Self::Cache,
            frameworks::Effect::Retry => Self::Retry,
            frameworks::Effect::Authorisation => Self::Authorisation,
            frameworks::Effect::Async => Self::Async,
        }
    }
}

impl Answer for List<Annotated> {
    fn render(&self, text: &mut Text) {
        for it in &self.results {
            match it.uses {
                Some(uses) => text
                    .strong(&it.name)
                    .gap()
                    .plain(count(uses, "use"))
                    .gap()
                    .place(&it.file, it.line),
                None => text
                    .place(&it.file, it.line)
                    .gap()
                    .strong(it.carrier.qualified_name())
                    .gap()
                    .plain(&it.name),
            };
            if !it.arguments.is_empty() {
                text.plain(format_args!("({})", it.arguments));
            }
            text.marks(it.effect).end();
        }
        text.notes(&self.notes);
    }
}
