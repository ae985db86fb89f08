//! `hierarchy`: what lies above and below a type or a member.

use std::collections::BTreeMap;

use codefathom_model::Outcome;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Code, Filter, Group, List, Operation, Page, Relation, Side, Symbol, Text,
    code::DeclRef,
    error::Result,
    graph::{Kin, Lineage},
    list::Results,
    naming,
    text::count,
};

/// Show a type's supertypes and subtypes, or a member's overrides
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Hierarchy {
    /// A type or a member, named as for `refs`
    pub symbol: String,
    /// Which files to look in.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl Hierarchy {
    /// The hierarchy around `symbol`.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self { symbol: symbol.into(), ..Self::default() }
    }
}

/// What lies above and below one or more symbols.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Relatives {
    /// For each subject, the tree above it and then the tree below it.
    #[serde(flatten)]
    pub list: List<Relative>,
}

/// A supertype, subtype, overridden member or override.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Relative {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// The id of the symbol that it is listed for.
    pub subject: String,
    /// Whether it lies above or below the subject.
    pub direction: Side,
    /// How many steps away it is, from 1.
    pub depth: u32,
    /// The id of its neighbour on the way to the subject.
    pub through: String,
    /// How the lower of those two relates to the upper.
    pub relation: Relation,
}

impl Operation for Hierarchy {
    const NAME: &str = "hierarchy";
    const GROUP: Group = Group::Follow;
    const WHEN: &str =
        "Use it to find the implementations of an interface or the overrides of a method.";
    const EXAMPLES: &[&str] = &["Storage", "Storage.save --no-tests"];
    type Answer = Relatives;

    fn run(&self, code: &Code) -> Result<Relatives> {
        let scope = self.filter.scope(code)?;
        let symbols = naming::all(code, &self.symbol)?;
        let mut lineage = Lineage::new(code);
        let (mut all, mut notes) = (Vec::new(), Vec::new());
        for (done, &subject) in symbols.iter().enumerate() {
            if let Some(excuse) = lineage.excuse(symbols.len() - done) {
                notes.push(excuse);
                break;
            }
            for side in [Side::Above, Side::Below] {
                all.extend(lineage.all(subject, side)?.into_iter().map(|kin| (subject, side, kin)));
            }
        }
        let found = all.len();
        if let [only] = symbols[..] {
            let above = all.iter().filter(|(_, side, _)| *side == Side::Above);
            for at in [only].into_iter().chain(above.map(|(.., kin)| kin.symbol)) {
                notes.extend(outside_bases(code, at)?);
            }
            if found == 0 {
                let id = code.brief(only)?.id;
                notes.push(format!("Nothing in the project lies above or below {id}."));
            }
        } else if found == 0 {
            notes.push(format!(
                "Nothing lies above or below any of the name's {} meanings.",
                symbols.len()
            ));
        }
        all.retain(|(.., kin)| scope.admits(code.info(kin.symbol.file)));
        if all.len() < found {
            notes.push(format!("The filters leave out {}.", count(found - all.len(), "symbol")));
        }

        let describe = |&(subject, direction, kin): &(DeclRef, Side, Kin)| {
            Ok(Relative {
                symbol: code.describe(kin.symbol, self.page.concise)?,
                subject: code.brief(subject)?.id,
                direction,
                depth: kin.depth,
                through: code.brief(kin.through)?.id,
                relation: Relation::of(kin.kind),
            })
        };
        Results::new(all, notes).page(&self.page, code, describe, |list| Relatives { list })
    }
}

/// Notes on the supertypes of a type that are not in the project, one for each origin.
fn outside_bases(code: &Code, at: DeclRef) -> Result<Vec<String>> {
    if !code.symbol_kind(at)?.is_type() {
        return Ok(Vec::new());
    }
    let mut by_origin = BTreeMap::<String, Vec<String>>::new();
    for holder in code.holders(at)? {
        let file = code.file(holder.file)?;
        let body = file.body()?;
        let shape = body.shape(holder.decl);
        for &base in body[shape.bases].iter().chain(&body[shape.interfaces]) {
            let named = file.supertype_name(base)?;
            let origin = match file.references_at(named)?.first().map(|it| it.outcome) {
                Some(Outcome::External(library)) => format!("from {}", file.library(library)?),
                Some(Outcome::Unbound(_)) => "which fathom could not resolve".to_owned(),
                _ => continue,
            };
            by_origin.entry(origin).or_default().push(format!("`{}`", file.code(body[base].span)?));
        }
    }
    let name = code.brief(at)?.name;
    let note = |(origin, bases): (String, Vec<String>)| {
        let plural = if bases.len() > 1 { "s" } else { "" };
        format!("{name} has the supertype{plural} {}, {origin}.", bases.join(", "))
    };
    Ok(by_origin.into_iter().map(note).collect())
}

impl Answer for Relatives {
    fn render(&self, text: &mut Text) {
        let mut heading = None;
        // The ids on the way to the last line, since filters and pages may leave out a neighbour.
        let mut branch: Vec<&str> = Vec::new();
        for relative in &self.list.results {
            if heading.replace((&relative.subject, relative.direction))
                != Some((&relative.subject, relative.direction))
            {
                let title = match (relative.direction, relative.symbol.kind.is_type()) {
                    (Side::Above, true) => "Supertypes of ",
                    (Side::Below, true) => "Subtypes of ",
                    (Side::Above, false) => "Base members of ",
                    (Side::Below, false) => "Overrides of ",
                };
                text.paragraph().plain(title).strong(&relative.subject).end();
                branch.clear();
            }
            branch.truncate(
                branch.iter().position(|id| *id == relative.through).map_or(0, |at| at + 1),
            );
            branch.push(&relative.symbol.id);
            text.plain("  ".repeat(branch.len())).strong(relative.symbol.qualified_name());
            text.gap().place(&relative.symbol.file, relative.symbol.line);
            if !matches!(relative.relation, Relation::Extends | Relation::Overrides) {
                text.gap().dim(format_args!("[{}]", relative.relation));
            }
            text.end();
        }
        text.notes(&self.list.notes);
    }
}
