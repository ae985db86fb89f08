//! `doctor --lsp`: where a server and we each say that a sample of calls leads.

use codefathom_index::{Inquiry, Mention, ServerSettings};
use codefathom_model::{DeclId, DeclKind, FileId, Outcome, Reference, Role, Span};
use schemars::JsonSchema;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Agreement, ServerStatus, Spellings};
use crate::{
    Code, Doctor, Health, List, Site, Text,
    code::{DeclRef, File, clip},
    error::Result,
    filter::Scope,
    graph::Hit,
    list::Results,
    site::Detail,
    text::count,
};

const USUAL_SAMPLE: usize = 100;

/// How far the user's language servers agree with fathom.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Survey {
    /// The calls on which they do not, by server, the gravest first.
    #[serde(flatten)]
    pub disagreements: List<Disagreement>,
    /// The figures for each server.
    pub servers: Vec<ServerScore>,
}

/// What became of the calls that one server was asked about.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ServerScore {
    /// The server.
    #[serde(flatten)]
    pub status: ServerStatus,
    /// How many calls there are to draw from.
    pub calls: usize,
    /// How many it was asked about and answered for. The counts below add up to this.
    pub sampled: usize,
    /// How many both bind to the same symbol of the project.
    pub both: usize,
    /// How many fathom binds to a symbol of the project, and the server to something else.
    pub different: usize,
    /// How many only the server binds to the project.
    pub only_theirs: usize,
    /// How many fathom binds to the project, and the server not at all.
    pub only_ours: usize,
    /// How many neither binds to the project, such as calls of libraries.
    pub neither: usize,
}

/// A call that fathom and a server do not bind alike.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Disagreement {
    /// The server's name.
    pub server: String,
    /// The call as fathom sees it.
    #[serde(flatten)]
    pub site: Site,
    /// Where the server says that it leads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub their_target: Option<TheirTarget>,
}

/// A declaration that a server points to.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TheirTarget {
    /// Its file's path from the root; outside the root, its whole path or URI.
    pub file: String,
    /// Its line, from 1.
    pub line: u32,
}

pub(crate) fn survey(code: &Code, scope: &Scope, request: &Doctor) -> Result<Health> {
    let (mut servers, mut disagreements) = (Vec::new(), Vec::new());
    for server in code.servers()? {
        servers.push(score(code, scope, request, &server, &mut disagreements)?);
    }
    let none = servers.is_empty().then(|| "Your own settings name no language server.".to_owned());
    let results = Results::new(disagreements, Vec::from_iter(none));
    let answer = |disagreements| Health {
        second_opinion: Some(Survey { disagreements, servers: servers.clone() }),
        ..Health::default()
    };
    results.page(&request.page, code, |it| Ok(it.clone()), answer)
}

fn score(
    code: &Code,
    scope: &Scope,
    request: &Doctor,
    server: &ServerSettings,
    disagreements: &mut Vec<Disagreement>,
) -> Result<ServerScore> {
    let (calls, sample) = draw(code, scope, request, server)?;
    let spots: Vec<_> = sample.iter().map(Hit::position).collect();
    let (status, answers) = if spots.is_empty() {
        let reason =
            format!("was not started: there are no calls in {}", server.languages.join(" or "));
        (ServerStatus::new(server).silent("unused", reason), Vec::new())
    } else {
        code.consult(server, Inquiry::Definitions, &spots)?
    };
    let status = match answers.first() {
        Some(Err(first)) if answers.iter().all(|it| it.is_err()) => {
            status.silent("no_answer", format!("refuses every question: {first}"))
        }
        _ => status,
    };

    let mut judged = Vec::new();
    for (hit, answer) in sample.iter().zip(answers).filter(|_| status.cause.is_none()) {
        judged.push((hit, judge(code, hit, answer.unwrap_or_default())?));
    }
    let detail = Detail { concise: request.page.concise, explain: false };
    let with = |wanted| judged.iter().filter(move |(_, (verdict, _))| *verdict == wanted);
    for wanted in [Agreement::Different, Agreement::OnlyTheirs, Agreement::OnlyOurs] {
        for (hit, (agreement, theirs)) in with(Some(wanted)) {
            disagreements.push(Disagreement {
                server: server.name.clone(),
                site: Site { agreement: *agreement, ..Site::of(code, hit, detail)? },
                their_target: theirs.as_ref().map(|it| their_target(code, it)).transpose()?,
            });
        }
    }
    Ok(ServerScore {
        status,
        calls,
        sampled: judged.len(),
        both: with(Some(Agreement::Both)).count(),
        different: with(Some(Agreement::Different)).count(),
        only_theirs: with(Some(Agreement::OnlyTheirs)).count(),
        only_ours: with(Some(Agreement::OnlyOurs)).count(),
        neither: with(None).count(),
    })
}

/// How many calls `server` could be asked about, and a sample of them, in order. Each call draws a
/// lot of its own, so an edit changes the sample only in that file.
fn draw(
    code: &Code,
    scope: &Scope,
    request: &Doctor,
    server: &ServerSettings,
) -> Result<(usize, Vec<Hit>)> {
    let size = request.sample.map_or(USUAL_SAMPLE, |it| it.get() as usize);
    let seed = request.seed.unwrap_or(0).into();
    let files = code.infos().filter(|(_, info)| server.serves(info) && scope.admits(info));
    let by_file = code.each_file(&Vec::from_iter(files.map(|(id, _)| id)), |file| {
        let of_file = xxh3_64_with_seed(file.path().as_bytes(), seed);
        let lot = |it: &Reference| xxh3_64_with_seed(&it.span.start.to_le_bytes(), of_file);
        let mut lots: Vec<_> = calls(file)?.map(|it| (lot(&it), Hit::new(file.id, it))).collect();
        let all = lots.len();
        keep_lowest(&mut lots, size);
        Ok((all, lots))
    })?;
    let all = by_file.iter().map(|(all, _)| all).sum();
    let mut lots: Vec<_> = by_file.into_iter().flat_map(|(_, lots)| lots).collect();
    keep_lowest(&mut lots, size);
    lots.sort_by_key(|(_, hit)| hit.position());
    Ok((all, lots.into_iter().map(|(_, hit)| hit).collect()))
}

fn keep_lowest(lots: &mut Vec<(u64, Hit)>, size: usize) {
    lots.sort_by_key(|&(lot, _)| lot);
    lots.truncate(size);
}

/// A file's calls by name. Those of locals and parameters are too easy to tell anything.
fn calls(file: &File) -> Result<impl Iterator<Item = Reference>> {
    let mut references = file.read_references()?;
    references.dedup_by_key(|it| it.node);
    references.retain(|it| {
        let is_local = matches!(it.outcome, Outcome::Bound { target, .. }
            if target.file == file.id && !file.outline[target.decl].is_symbol());
        it.role.invokes() && it.name.is_some() && !is_local
    });
    Ok(references.into_iter())
}

/// Who binds a call to the project, if either does, and where the server says that it leads.
fn judge(
    code: &Code,
    hit: &Hit,
    mentions: Vec<Mention>,
) -> Result<(Option<Agreement>, Option<Mention>)> {
    let ours = targets(code, hit.file, code.file(hit.file)?.references_at(hit.reference.node)?)?;
    let (mut inside, mut outside) = (None, None);
    for mention in mentions {
        let Mention::Indexed(file, span) = mention else {
            outside.get_or_insert(mention);
            continue;
        };
        let spellings = Spellings::of(code.file(file)?)?;
        let declared = spellings.declared_at(span.start).map(|decl| DeclRef { file, decl });
        // A server that cannot follow an import stops at it.
        let used = spellings.used_at(span.start);
        if declared.map(|it| code.kind(it)).transpose()? == Some(DeclKind::Alias)
            || used.iter().any(|it| it.role == Role::Import)
        {
            continue;
        }
        // It may point to any assignment of a variable or a field.
        let assigned = targets(code, file, used)?;
        for &target in &ours {
            if assigned.contains(&target) || is_declared_at(code, target, file, span)? {
                return Ok((Some(Agreement::Both), None));
            }
        }
        inside.get_or_insert(mention);
    }
    Ok(match (ours.is_empty(), inside, outside) {
        (true, None, _) => (None, None),
        (true, inside, _) => (Some(Agreement::OnlyTheirs), inside),
        (false, None, None) => (Some(Agreement::OnlyOurs), None),
        (false, inside, outside) => (Some(Agreement::Different), inside.or(outside)),
    })
}

fn targets(code: &Code, file: FileId, meanings: &[Reference]) -> Result<Vec<DeclRef>> {
    meanings.iter().filter_map(|&it| Hit::new(file, it).target()).map(|it| code.first(it)).collect()
}

/// Servers point to a declaration's name, or to its start, or to something between the two.
fn is_declared_at(code: &Code, symbol: DeclRef, file: FileId, span: Span) -> Result<bool> {
    if symbol.decl == DeclId::MODULE {
        return Ok(symbol.file == file);
    }
    for place in code.places(symbol)?.into_iter().filter(|it| it.file == file) {
        let decl = code.decl(place)?;
        if (decl.span.start.min(decl.name_start)..=decl.name_start).contains(&span.start) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn their_target(code: &Code, mention: &Mention) -> Result<TheirTarget> {
    Ok(match *mention {
        Mention::Outside { ref file, line } => TheirTarget { file: file.clone(), line },
        Mention::Indexed(file, span) => TheirTarget {
            file: code.path(file).to_owned(),
            line: code.file(file)?.source()?.line(span.start),
        },
    })
}

impl Survey {
    pub(crate) fn render(&self, text: &mut Text) {
        let (unused, asked): (Vec<_>, Vec<_>) = self.servers.iter().partition(|it| it.calls == 0);
        for score in asked {
            score.render(text.paragraph());
            let all = self.disagreements.results.iter();
            let own: Vec<_> = all.filter(|it| it.server == score.status.server).collect();
            if !own.is_empty() {
                text.paragraph();
            }
            own.iter().for_each(|it| it.render(text));
        }
        if !unused.is_empty() {
            let names =
                Vec::from_iter(unused.iter().map(|it| it.status.server.as_str())).join(", ");
            text.paragraph()
                .dim(format_args!("Not started, for want of calls to ask about: {names}"))
                .end();
        }
        text.notes(&self.disagreements.notes);
    }
}

impl ServerScore {
    fn render(&self, text: &mut Text) {
        self.status
            .render(text, &format!(", on {} of {}", self.sampled, count(self.calls, "call")));
        if self.status.cause.is_some() {
            return;
        }
        for (number, label, meaning) in [
            (self.both, "both", "bound to the same symbol"),
            (self.different, "different", "bound to different things"),
            (self.only_theirs, "only theirs", "bound to the project by the server alone"),
            (self.only_ours, "only ours", "bound to the project by fathom alone"),
            (self.neither, "neither", "in a library, or unknown to both"),
        ] {
            text.plain(format_args!("{number:>6}  {label:13}")).dim(meaning).end();
        }
        let (bound, known) =
            (self.both + self.different, self.both + self.different + self.only_theirs);
        if bound > 0 {
            let share = 100.0 * self.both as f64 / bound as f64;
            text.gap().strong(format_args!("{share:.1}% agreement"));
            text.plain(format_args!(
                " where both bind; fathom binds {bound} of the server's {known}"
            ));
            text.end();
        }
    }
}

impl Disagreement {
    fn render(&self, text: &mut Text) {
        let Self { site, their_target, .. } = self;
        text.gap().place(&site.file, site.line).gap();
        text.plain(clip(site.code.clone().unwrap_or_else(|| site.name.clone()), 80));
        text.marks(site.agreement.map(Agreement::phrase)).end();
        text.dim("      ours: ");
        match (&site.target, site.library.as_ref().or(site.cause.as_ref())) {
            (Some(target), _) => text.place(&target.file, target.line),
            (None, Some(detail)) => text.plain(format_args!("{} ({detail})", site.tier)),
            (None, None) => text.plain(site.tier),
        };
        if let Some(TheirTarget { file, line }) = their_target {
            text.dim("  theirs: ").place(file, *line);
        }
        text.end();
    }
}
