//! `wiring injections`: what containers put into fields and parameters.

use codefathom_frameworks::{Injection, Topic};
use codefathom_model::FileRole;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::target::Target;
use crate::{
    Answer, Code, Filter, Group, List, Operation, Page, Symbol, Text, Tier, error::Result,
    list::Results,
};

/// How many providers a result lists.
const MOST_PROVIDERS: usize = 8;

/// List the fields and parameters that are injected, and what provides each
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Injections {
    /// Only what this symbol or file needs or provides
    pub target: Option<String>,
    /// Which files' needs to list.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl Injections {
    /// What `target` needs or provides. The default request lists all.
    pub fn new(target: impl Into<String>) -> Self {
        Self { target: Some(target.into()), ..Self::default() }
    }
}

/// One need, and what meets it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Injected {
    /// The class or function that has the need.
    pub consumer: Symbol,
    /// The field or parameter that is filled, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<String>,
    /// The type, token or name that it asks for, as written.
    pub wanted: String,
    /// The file in which the need is written.
    pub file: String,
    /// The line there.
    pub line: u32,
    /// The first of the classes or functions that provide it.
    pub providers: Vec<Symbol>,
    /// How many providers there are.
    pub providers_total: usize,
    /// `possible` if it gets one of several, and `unresolved` if the project has no provider.
    pub tier: Tier,
    /// Why these providers.
    pub reason: String,
    /// The container, or `constructor` where none is known.
    pub framework: String,
}

impl Operation for Injections {
    const NAME: &str = "wiring injections";
    const GROUP: Group = Group::Wiring;
    const WHEN: &str =
        "Use it to see which implementation or fixture a class or function is given.";
    const EXAMPLES: &[&str] = &["", "OrderService", "--no-tests"];
    type Answer = List<Injected>;

    fn run(&self, code: &Code) -> Result<List<Injected>> {
        let target = Target::new(code, self.target.as_deref())?;
        let scope = self.filter.scope(code)?;
        let files = scope.sources(code);
        let mut all = code.wiring.about_files(&[Topic::Injections], &files)?.injections;
        let explained: FxHashSet<_> = all.iter().map(|it| it.slot).collect();
        let plain = code.wiring.constructor_parameters(&files)?;
        all.extend(plain.into_iter().filter(|it| !explained.contains(&it.slot)));

        let mut found = Vec::new();
        for it in all.into_iter().filter(|it| scope.admits(code.info(it.place.file))) {
            let is_own = target.holds(it.slot)? || target.holds(it.consumer)?;
            if is_own || target.holds_any(&it.providers)? {
                let is_test = code.info(it.place.file).role == FileRole::Test;
                found.push((
                    (
                        !is_own,
                        is_test,
                        !explained.contains(&it.slot),
                        it.consumer,
                        it.place.position(),
                    ),
                    it,
                ));
            }
        }
        found.sort_by_key(|it| it.0);
        let note = found.is_empty().then(|| match &self.target {
            Some(target) => format!(
                "`{target}` is given nothing and provides nothing, in any way that fathom knows."
            ),
            None => "Nothing here is injected, in any way that fathom knows.".to_owned(),
        });
        let describe = |(_, it): &(_, Injection)| Injected::of(code, it);
        Results::new(found, Vec::from_iter(note)).usually(100).page(
            &self.page,
            code,
            describe,
            |list| list,
        )
    }
}

impl Injected {
    fn of(code: &Code, injection: &Injection) -> Result<Self> {
        let Injection { slot, consumer, place, providers, .. } = injection;
        let listed = providers.iter().take(MOST_PROVIDERS).map(|&it| code.brief(it));
        let name = code.file(slot.file)?.outline.name_of(slot.decl);
        Ok(Self {
            consumer: code.brief(*consumer)?,
            slot: code.decl(*slot)?.kind.is_variable().then(|| name.to_owned()),
            wanted: injection.wanted.clone(),
            file: code.path(place.file).to_owned(),
            line: code.line_of(*place)?,
            providers: listed.collect::<Result<_>>()?,
            providers_total: providers.len(),
            tier: if providers.is_empty() {
                Tier::Unresolved
            } else {
                Tier::of_wire(injection.certainty)
            },
            reason: injection.reason.clone(),
            framework: injection.framework.to_owned(),
        })
    }
}

impl Answer for List<Injected> {
    fn render(&self, text: &mut Text) {
        for group in self.results.chunk_by(|a, b| a.consumer.id == b.consumer.id) {
            text.paragraph().symbol(&group[0].consumer).end();
            for it in group {
                text.gap();
                if let Some(slot) = it.slot.as_ref().filter(|slot| **slot != it.wanted) {
                    text.plain(slot).plain(": ");
                }
                text.plain(&it.wanted);
                super::render_targets(text, &it.providers, it.providers_total);
                let doubt = (it.tier == Tier::Possible).then_some("possible");
                text.marks(
                    [it.framework.as_str()].into_iter().chain(doubt).chain([it.reason.as_str()]),
                )
                .end();
            }
        }
        text.notes(&self.notes);
    }
}
