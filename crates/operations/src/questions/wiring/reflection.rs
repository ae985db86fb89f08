//! `wiring reflection`: the places that find code by a string.

use codefathom_frameworks::{Reflection, Topic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Code, Filter, Group, List, Operation, Page, Symbol, Text, Tier, error::Result,
    list::Results, text::count,
};

/// How many targets a result lists.
const MOST_TARGETS: usize = 8;

/// List the places that find code by a string, and the blind spots among them
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Reflections {
    /// Only those whose targets cannot be known
    #[arg(long)]
    pub blind: bool,
    /// Which files to look in.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

/// A place that finds code by a string.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Reflected {
    /// Its file's path from the root.
    pub file: String,
    /// Its line, from 1.
    pub line: u32,
    /// How it does, such as `getattr` or `Class.forName`.
    pub by: String,
    /// The string. A computed part is `${its code}`.
    pub name: String,
    /// `exact` for a fixed name, `possible` for one that only fits, `unresolved` for a blind spot.
    pub tier: Tier,
    /// The first of what it finds.
    pub targets: Vec<Symbol>,
    /// How many targets there are.
    pub targets_total: usize,
}

impl Operation for Reflections {
    const NAME: &str = "wiring reflection";
    const GROUP: Group = Group::Wiring;
    const WHEN: &str = "Use it to see what is loaded or called by name, where no call leads.";
    const EXAMPLES: &[&str] = &["", "--blind --no-tests"];
    type Answer = List<Reflected>;

    fn run(&self, code: &Code) -> Result<List<Reflected>> {
        let files = self.filter.scope(code)?.sources(code);
        let mut found = code.wiring.about_files(&[Topic::Reflection], &files)?.reflections;
        found.sort_by_key(|it| (tier(it), it.place.position()));
        let (all, blind) = (found.len(), found.iter().filter(|it| it.targets.is_empty()).count());
        found.retain(|it| !self.blind || it.targets.is_empty());
        let note = match all {
            0 => "Nothing here finds code by a string, in any way that fathom knows.".to_owned(),
            _ => format!("Of {}, {blind} cannot be followed.", count(all, "place")),
        };
        let describe = |it: &Reflection| {
            let targets = it.targets.iter().take(if self.page.concise { 0 } else { MOST_TARGETS });
            Ok(Reflected {
                file: code.path(it.place.file).to_owned(),
                line: code.line_of(it.place)?,
                by: it.by.to_owned(),
                name: it.name.clone(),
                tier: tier(it),
                targets: targets.map(|&at| code.brief(at)).collect::<Result<_>>()?,
                targets_total: it.targets.len(),
            })
        };
        Results::new(found, vec![note]).usually(100).page(&self.page, code, describe, |list| list)
    }
}

fn tier(reflection: &Reflection) -> Tier {
    if reflection.targets.is_empty() {
        Tier::Unresolved
    } else {
        Tier::of_wire(reflection.certainty)
    }
}

impl Answer for List<Reflected> {
    fn render(&self, text: &mut Text) {
        for group in self.results.chunk_by(|a, b| a.tier == b.tier) {
            let title = match group[0].tier {
                Tier::Possible => "Possible (only a part of the name, or no receiver, is known)",
                Tier::Unresolved => "Blind spots",
                _ => "Bound",
            };
            text.paragraph().plain(title).end();
            for it in group {
                text.gap().place(&it.file, it.line).gap().dim(&it.by).plain(' ').strong(&it.name);
                super::render_targets(text, &it.targets, it.targets_total);
                text.end();
            }
        }
        text.notes(&self.notes);
    }
}
