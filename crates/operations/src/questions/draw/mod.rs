//! `graph`: a drawing of what lies around a symbol, a file or a folder.

mod drawing;
mod neighbourhood;
mod units;
mod write;

use std::collections::BTreeSet;

use codefathom_model::{DeclId, DeclKind, FileRole};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::drawing::{Drawing, DrawnEdge, DrawnNode};
use self::{
    neighbourhood::Neighbourhood,
    units::{Lens, Unit},
};
use crate::{
    Code, ErrorCode, Filter, Group, Operation,
    code::{DeclRef, is_within},
    error::Result,
    list::{BYTES_PER_TOKEN, size},
    naming,
    vocabulary::words,
};

const USUAL_NODES: usize = 40;

words! {
    /// What the boxes of a drawing are.
    DrawLevel {
        /// Symbols, grouped by file.
        #[value(alias = "function")]
        Symbol = "symbol",
        /// Files, grouped by folder.
        File = "file",
        /// Folders.
        #[value(alias = "folder")]
        Module = "module",
    }

    /// How one box of a drawing depends on another.
    EdgeKind {
        /// Calls or constructs it.
        Call = "call",
        /// Reads it, writes it or has it as a type.
        Use = "use",
        /// Extends or implements the type.
        Inherit = "inherit",
        /// Overrides or implements the member.
        Override = "override",
        /// Imports the file.
        Import = "import",
    }

    /// Which way edges are followed from the target.
    #[derive(Default)]
    Direction {
        /// Both ways.
        #[default]
        Both = "both",
        /// To what depends on it.
        In = "in",
        /// To what it depends on.
        Out = "out",
    }

    /// The language of a drawing.
    #[derive(Default)]
    DrawFormat {
        /// A Mermaid flowchart.
        #[default]
        Mermaid = "mermaid",
        /// Graphviz's DOT.
        Dot = "dot",
        /// The same as `--json`.
        Json = "json",
    }
}

/// Draw what lies around a symbol, file or folder, as Mermaid, DOT or JSON
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Draw {
    /// A symbol, a file or a folder
    pub target: String,
    /// How many steps to go from it; 1 by default
    #[arg(long, value_name = "N")]
    pub depth: Option<usize>,
    /// Only these kinds of edge
    #[arg(long, alias = "kind", value_delimiter = ',')]
    #[serde(default)]
    pub kinds: Vec<EdgeKind>,
    /// What the boxes are; by default, what the target is or holds
    #[arg(long)]
    pub level: Option<DrawLevel>,
    /// Which way to follow edges
    #[arg(long, default_value_t)]
    #[serde(default)]
    pub direction: Direction,
    /// The language to draw in
    #[arg(long, default_value_t)]
    #[serde(default)]
    pub format: DrawFormat,
    /// Draw at most this many boxes; 40 by default, and 0 draws all with every edge
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// Draw what fits in this many tokens, at four bytes each
    #[arg(long, value_name = "TOKENS")]
    pub budget: Option<usize>,
    /// Which files to draw from.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
}

impl Draw {
    /// The neighbours of a symbol, a file or a folder.
    pub fn new(target: impl Into<String>) -> Self {
        Self { target: target.into(), ..Self::default() }
    }
}

/// What a drawing is about.
enum Target {
    Symbol(DeclRef),
    /// A file or a folder.
    Path(String),
}

impl Operation for Draw {
    const NAME: &str = "graph";
    const GROUP: Group = Group::Follow;
    const WHEN: &str = "Use it to show a person how a symbol, a file or a folder is connected.";
    const EXAMPLES: &[&str] =
        &["Order.refund --depth 2", "src/billing --no-tests", ". --level module --format dot"];
    type Answer = Drawing;

    fn run(&self, code: &Code) -> Result<Drawing> {
        let (scope, target) = (self.filter.scope(code)?, Target::named(code, &self.target)?);
        let (level, member) =
            (self.level.unwrap_or(target.usual_level()), target.member_kind(code)?);
        let mut lens = Lens::new(code, level)?;
        if level == DrawLevel::Symbol && member.is_none() {
            lens.fold_members(target.symbol())?;
        }

        let (mut centre, mut admits) = (BTreeSet::new(), Vec::new());
        for (file, info) in code.infos() {
            let is_target = match &target {
                Target::Symbol(symbol) => symbol.file == file,
                Target::Path(path) => *info.path == **path,
            };
            let is_inside = matches!(&target, Target::Path(path) if is_within(&info.path, path));
            if is_inside && (is_target || (info.is_code() && scope.admits(info))) {
                centre.extend(lens.units_in(file));
            }
            admits.push(is_target || scope.admits(info));
        }
        centre.extend(target.symbol().map(|it| lens.unit(it)));
        if centre.is_empty() {
            let message = format!("`{}` has no code that the filters admit", self.target);
            return Err(ErrorCode::InvalidRequest.because(message));
        }

        let is_function = member.is_some_and(DeclKind::is_function);
        let bundles = lens.bundles(self.kinds_at(level, is_function), &admits);
        let around = Neighbourhood::new(centre, &bundles, self.direction, self.depth.unwrap_or(1));
        self.fitted(code, level, &around)
    }
}

impl Draw {
    fn kinds_at(&self, level: DrawLevel, is_function: bool) -> &[EdgeKind] {
        use EdgeKind::*;
        match level {
            _ if !self.kinds.is_empty() => &self.kinds,
            DrawLevel::Symbol if is_function => &[Call, Override],
            DrawLevel::Symbol => &[Call, Use, Inherit, Override],
            DrawLevel::File | DrawLevel::Module => &[Call, Use, Inherit, Override, Import],
        }
    }

    /// As much of the neighbourhood as the limit and the budget allow, and at least one box.
    fn fitted(&self, code: &Code, level: DrawLevel, around: &Neighbourhood) -> Result<Drawing> {
        let is_secondary = |unit: Unit| match unit {
            Unit::Declared(at) => code.info(at.file).role != FileRole::Source,
            Unit::Folder(_) => false,
        };
        let whole = around.select(usize::MAX, is_secondary);
        let draw = |limit| {
            let mut part = around.select(limit, is_secondary);
            if self.limit != Some(0) {
                part.thin_out();
            }
            Drawing::of(code, level, self.format, &part, &whole)
        };
        let mut limit = match self.limit {
            Some(0) => whole.nodes.len(),
            limit => limit.unwrap_or(USUAL_NODES).min(whole.nodes.len()),
        };
        let budget = self.budget.or(code.usual_budget).unwrap_or(usize::MAX);
        loop {
            let drawing = draw(limit)?;
            if limit <= 1 || size(&drawing, code) <= budget.saturating_mul(BYTES_PER_TOKEN) {
                return Ok(drawing);
            }
            limit -= limit.div_ceil(10);
        }
    }
}

impl Target {
    /// A plain word is a symbol's name before it is a folder's.
    fn named(code: &Code, written: &str) -> Result<Self> {
        let is_word = !written.contains(['/', '\\', '.']);
        if let Some(path) = code.path_named(written)
            && (!is_word || naming::meanings(code, written)?.is_empty())
        {
            return Ok(Self::Path(path));
        }
        let symbol = naming::one(code, written)?;
        Ok(match symbol.decl {
            DeclId::MODULE => Self::Path(code.path(symbol.file).to_owned()),
            _ => Self::Symbol(symbol),
        })
    }

    fn symbol(&self) -> Option<DeclRef> {
        if let Self::Symbol(symbol) = self { Some(*symbol) } else { None }
    }

    fn usual_level(&self) -> DrawLevel {
        if self.symbol().is_some() { DrawLevel::Symbol } else { DrawLevel::File }
    }

    /// Its kind, if it is a function or a value, around which single members are worth drawing.
    fn member_kind(&self, code: &Code) -> Result<Option<DeclKind>> {
        let kind = self.symbol().map(|it| code.decl(it)).transpose()?.map(|it| it.kind);
        Ok(kind.filter(|it| it.is_function() || it.is_variable() || *it == DeclKind::EnumMember))
    }
}
