//! `workspaces`: a project's packages, what each depends on, and the order to build them in.

mod answer;
mod audit;
mod order;
mod uses;

use codefathom_index::FileInfo;
use codefathom_model::{FileId, FileRole};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::answer::{BuildOrder, Mismatch, Sibling, Workspace, WorkspaceMember};
use self::{
    audit::Audit,
    order::Order,
    uses::{Mention, Uses, our_text},
};
use crate::{
    Code, Filter, Group, Operation, Page,
    code::{Source, is_within},
    error::Result,
    filter::Scope,
    list::Results,
    packages::{Packages, Purpose, Requirement},
};

/// List the project's packages in build order, with their dependencies on each other
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Workspaces {
    /// Fail if a package imports another that it does not declare, and list unused declarations
    #[arg(long)]
    pub check: bool,
    /// Check the imports of tests too
    #[arg(long, requires = "check", conflicts_with = "no_tests")]
    pub tests: bool,
    /// Which packages to list, by their files.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl Operation for Workspaces {
    const NAME: &str = "workspaces";
    const GROUP: Group = Group::Judge;
    const WHEN: &str =
        "Use it in a monorepo, to see which package depends on which and what to build first.";
    const EXAMPLES: &[&str] = &["--check", "--in packages --concise"];
    type Answer = BuildOrder;

    fn run(&self, code: &Code) -> Result<BuildOrder> {
        let (scope, mut packages) = (self.filter.scope(code)?, Packages::of(code));
        let needs_uses =
            self.check || packages.all.iter().any(|it| it.declared.infers_dependencies);
        let uses = needs_uses.then(|| Uses::of(code, &packages)).transpose()?;
        uses.iter().for_each(|uses| add_inferred(code, &mut packages, uses));
        let order = Order::of(&packages.all);
        let name = |package: usize| packages.all[package].declared.name.clone();

        let mut listed = selected(code, &packages, &scope);
        listed.sort_by_key(|&it| order.stages[it]);
        let mut notes = packages.notes.clone();
        if listed.is_empty() {
            notes.push("No manifest declares a package here.".to_owned());
        }
        let roots = packages
            .roots
            .iter()
            .map(|it| Workspace { tool: it.tool.to_owned(), file: code.path(it.file).to_owned() });
        let workspaces = Vec::from_iter(roots);
        let cycles = order.cycles.iter().filter(|cycle| cycle.iter().any(|it| listed.contains(it)));
        let cycles: Vec<_> = cycles.map(|it| it.iter().copied().map(name).collect()).collect();
        let audit = uses.as_ref().filter(|_| self.check).map(|uses| Audit {
            code,
            packages: &packages,
            uses,
        });
        let is_checked =
            |info: &FileInfo| scope.admits(info) && (self.tests || info.role != FileRole::Test);
        let with_tests =
            audit.as_ref().map_or(0, |it| undeclared(it, |info| scope.admits(info)).len());
        let undeclared = audit.as_ref().map(|it| undeclared(it, is_checked));
        if let more @ 1.. = with_tests - undeclared.as_ref().map_or(0, Vec::len) {
            notes.push(format!("Only in tests, {more} more undeclared: add --tests."));
        }
        let unused = audit.as_ref().map(|it| unused(it, &listed));

        let describe = |&at: &usize| {
            Ok(WorkspaceMember::of(code, &packages, at, order.stages[at], self.page.concise))
        };
        let answer = |list| BuildOrder {
            list,
            workspaces: workspaces.clone(),
            cycles: cycles.clone(),
            undeclared: undeclared.clone(),
            unused: unused.clone(),
        };
        Results::new(listed, notes).usually(1000).page(&self.page, code, describe, answer)
    }
}

/// The members whose manifest or code is in `scope`.
fn selected(code: &Code, packages: &Packages, scope: &Scope) -> Vec<usize> {
    let mut is_admitted =
        Vec::from_iter(packages.all.iter().map(|it| scope.admits(code.info(it.declared.file))));
    if is_admitted.contains(&false) {
        for (_, info) in code.infos().filter(|(_, info)| scope.admits(info)) {
            let owners =
                uses::ecosystems_of(info).iter().filter_map(|&it| packages.owner(it, &info.path));
            owners.for_each(|owner| is_admitted[owner] = true);
        }
    }
    (0..packages.all.len()).filter(|&at| packages.all[at].is_member && is_admitted[at]).collect()
}

/// Gives an edge for each import to the packages whose tool does the same.
fn add_inferred(code: &Code, packages: &mut Packages, uses: &Uses) {
    for (&(from, to), mentions) in &uses.between {
        let (user, used) = (&packages.all[from], &packages.all[to]);
        let is_new = user.edges.iter().all(|it| it.0 != to);
        let is_around = is_within(&user.declared.folder, &used.declared.folder);
        let in_product = mentions.iter().find(|it| code.info(it.0).role == FileRole::Source);
        if let Some(&mention) = in_product.or(mentions.first())
            && user.declared.infers_dependencies
            && used.is_member
            && is_new
            && !is_around
        {
            let purpose = if in_product.is_some() { Purpose::Normal } else { Purpose::Dev };
            packages.all[from]
                .edges
                .push((to, Requirement::inferred(purpose, place(code, mention))));
        }
    }
}

fn place(code: &Code, (file, offset): Mention) -> (FileId, u32) {
    let text = our_text(code.snapshot(), file).unwrap_or_default();
    (file, Source::new(text.into()).line(offset))
}

fn undeclared(audit: &Audit, admits: impl Fn(&FileInfo) -> bool) -> Vec<Mismatch> {
    let found = audit.undeclared().filter_map(|(from, to, mentions)| {
        let mut admitted = mentions.iter().filter(|it| admits(audit.code.info(it.0)));
        let first = place(audit.code, *admitted.next()?);
        Some(Mismatch {
            files: Some(admitted.count() + 1),
            ..Mismatch::new(audit, from, to, first)
        })
    });
    found.collect()
}

fn unused(audit: &Audit, listed: &[usize]) -> Vec<Mismatch> {
    let found = audit.unused().into_iter().filter(|(from, ..)| listed.contains(from));
    found.map(|(from, to, it)| Mismatch::new(audit, from, to, it.place)).collect()
}
