//! Sites: the places where a name is used.

use codefathom_frameworks::Edge;
use codefathom_model::{ImportId, Outcome};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Agreement, Code, Symbol, Text, Tier, Usage, Wiring,
    code::{File, cause_words},
    error::Result,
    graph::Hit,
};

/// One use of a name.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Site {
    /// Its file's path from the root, with `/`.
    pub file: String,
    /// The line of the name, from 1.
    pub line: u32,
    /// The column of the name, from 1, in characters.
    pub column: u32,
    /// The name as written.
    pub name: String,
    /// What is done with it.
    pub kind: Usage,
    /// How well its target is known.
    pub tier: Tier,
    /// The id of the symbol that it is listed for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// How many steps it is from the symbol that was asked about, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// Whether it is bound to a member that the subject overrides, not to the subject.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dispatch: bool,
    /// How a framework makes the edge, if one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wiring: Option<Wiring>,
    /// That edge's route, event, token or kind of advice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The symbol that it is written in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enclosing: Option<Symbol>,
    /// The whole call on one line, or else the line of source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The symbol that it is bound to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Symbol>,
    /// What else a call is bound to: a constructor, a variable's function, a union's other members.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_targets: Vec<Symbol>,
    /// The overrides that a call may run instead of its target.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Symbol>,
    /// The library that an external name belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub library: Option<String>,
    /// Why it is not bound, as a fixed word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// Why it has its tier, in a sentence, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Whether a language server has it too, if one was asked and has answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agreement: Option<Agreement>,
}

/// How much to say of each site.
#[derive(Clone, Copy)]
pub(crate) struct Detail {
    pub concise: bool,
    pub explain: bool,
}

impl Site {
    /// A site at the byte `offset` of a file, of which only the place is filled in.
    pub(crate) fn at(
        file: &File,
        offset: u32,
        name: &str,
        kind: Usage,
        tier: Tier,
    ) -> Result<Self> {
        let source = file.source()?;
        Ok(Self {
            file: file.path().to_owned(),
            line: source.line(offset),
            column: source.column(offset),
            name: name.to_owned(),
            kind,
            tier,
            subject: None,
            depth: None,
            dispatch: false,
            wiring: None,
            label: None,
            enclosing: None,
            code: None,
            target: None,
            other_targets: Vec::new(),
            overrides: Vec::new(),
            library: None,
            cause: None,
            reason: None,
            agreement: None,
        })
    }

    pub(crate) fn of(code: &Code, hit: &Hit, detail: Detail) -> Result<Self> {
        let (file, reference) = (code.file(hit.file)?, &hit.reference);
        if let Some(wire) = hit.wire {
            return Self::of_wire(code, hit, &code.wire(wire), detail);
        }
        let (kind, tier) = (code.usage(reference)?, code.tier(file, reference)?);
        let name = file.spelling(reference);
        let mut site = Self::at(file, reference.span.start, name, kind, tier)?;
        if detail.explain {
            site.reason = Some(code.explain(file, reference)?);
        }
        if detail.concise {
            return Ok(site);
        }
        site.enclosing = Some(code.brief(hit.enclosing(code)?)?);
        site.code = Some(file.site_code(reference)?);
        match reference.outcome {
            Outcome::Bound { target, .. } => site.target = Some(code.brief(target)?),
            Outcome::External(library) => site.library = Some(file.library(library)?.to_owned()),
            Outcome::Unbound(cause) => site.cause = Some(cause_words(cause).0.to_owned()),
        }
        Ok(site)
    }

    fn of_wire(code: &Code, hit: &Hit, edge: &Edge, detail: Detail) -> Result<Self> {
        let (file, target, wiring) =
            (code.file(hit.file)?, code.brief(edge.to)?, Wiring::of(edge.kind));
        let usage = if hit.reference.role.invokes() { Usage::Call } else { Usage::Read };
        let mut site = Self::at(file, edge.place.anchor, &target.name, usage, hit.tier(code)?)?;
        (site.wiring, site.label) = (Some(wiring), Some(edge.label.clone()));
        site.reason = detail.explain.then(|| wiring.reason(&edge.label));
        if !detail.concise {
            site.enclosing = Some(code.brief(hit.enclosing(code)?)?);
            (site.code, site.target) = (Some(file.line_at(edge.place.anchor)?), Some(target));
        }
        Ok(site)
    }

    /// How a framework makes the edge, in a few words.
    pub(crate) fn wiring_mark(&self) -> Option<String> {
        Some(format!("{} {}", self.wiring?, self.label.as_deref()?))
    }

    pub(crate) fn of_import(
        file: &File,
        import: ImportId,
        tier: Tier,
        detail: Detail,
    ) -> Result<Self> {
        let import = &file.outline[import];
        let specifier = &file.outline.names[import.specifier];
        let code = if detail.concise { None } else { Some(file.code(import.span)?) };
        Ok(Self { code, ..Self::at(file, import.span.start, specifier, Usage::Import, tier)? })
    }

    /// Writes the site as seen from its target: where it is, and in what.
    pub(crate) fn render(&self, text: &mut Text) {
        text.gap().place(&self.file, self.line);
        if let Some(enclosing) = self.enclosing.as_ref().filter(|it| it.id != it.file) {
            text.gap().strong(enclosing.qualified_name());
        }
        text.gap().plain(self.code.as_ref().unwrap_or(&self.name));
        let mut marks = Vec::new();
        if self.wiring.is_some() {
            marks.extend(self.wiring_mark());
        } else if self.code.is_none()
            || !matches!(self.kind, Usage::Call | Usage::New | Usage::Read | Usage::Import)
        {
            marks.push(self.kind.to_string());
        }
        if self.dispatch {
            let through = self.target.as_ref().map(|it| format!(" from {}", it.qualified_name()));
            marks.push(format!("dispatch{}", through.unwrap_or_default()));
        }
        // The other tiers are listed under a heading that says so.
        if self.agreement == Some(Agreement::OnlyTheirs) {
            let ours = self.target.as_ref().map_or(self.tier.as_str(), |target| &target.id);
            marks.push(format!("ours: {ours}"));
        } else {
            marks.extend((self.tier == Tier::Inferred).then(|| self.tier.to_string()));
            marks.extend(self.agreement.map(Agreement::phrase));
        }
        text.marks(marks).end();
        self.render_reason(text);
    }

    /// Writes the site as seen from the symbol that it is in: where it leads.
    pub(crate) fn render_outward(&self, text: &mut Text) {
        text.gap().place(&self.file, self.line).gap();
        text.plain(self.code.as_ref().unwrap_or(&self.name));
        for (index, target) in self.target.iter().chain(&self.other_targets).enumerate() {
            text.plain(if index == 0 { "  -> " } else { ", " });
            match target.id.strip_prefix(&target.file) {
                Some(rest) if rest.starts_with(':') => {
                    text.dim(target.kind).plain(' ').plain(&target.name)
                }
                _ if index > 0 && self.target.as_ref().is_some_and(|it| it.file == target.file) => {
                    text.strong(target.qualified_name())
                }
                _ => text.strong(&target.id),
            };
        }
        text.marks(self.wiring_mark());
        match (self.tier, self.library.as_ref().or(self.cause.as_ref())) {
            (Tier::Exact | Tier::Possible, _) => &mut *text,
            (tier, Some(detail)) => text.gap().dim(format_args!("[{tier}: {detail}]")),
            (tier, None) => text.gap().dim(format_args!("[{tier}]")),
        }
        .end();
        if !self.overrides.is_empty() {
            let ids: Vec<_> = self.overrides.iter().take(3).map(|it| it.id.as_str()).collect();
            text.dim("      dispatch: ").plain(ids.join(", "));
            if self.overrides.len() > ids.len() {
                text.dim(format_args!(" and {} more", self.overrides.len() - ids.len()));
            }
            text.end();
        }
        self.render_reason(text);
    }

    fn render_reason(&self, text: &mut Text) {
        if let Some(reason) = &self.reason {
            text.dim(format_args!("      {}: {reason}", self.tier)).end();
        }
    }
}
