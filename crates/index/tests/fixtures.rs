//! Runs the projects in `fixtures/`, which say inline what their names mean.
//!
//! A fixture opens with what it shows. Each file follows a line `--- path`. A line of source may
//! end with `#>` or `//>` and marks, separated by `;`:
//!
//! | mark | says |
//! | --- | --- |
//! | `save -> a.py#Model.save` | `save` on this line is exactly bound to this, and nothing else |
//! | `save ~> A.save, B.save` | it is bound by inference; the path is left out within a file |
//! | `save -> A.save/2` | it is the second of the overloads in that scope |
//! | `save -> external json` | it is a library's |
//! | `save -> unbound UnknownReceiver` | it is not bound, for this cause |
//! | `save as Call` | the reference has this role; `no references` if the line has none |
//! | `import -> a.py, b.py` | the imports that start on this line lead here; `no imports` if none |
//! | `Method Model.save` | this line declares that symbol, of that kind |
//! | `no symbols` | it declares none |
//! | `Overrides a.py#Base.save` | what it declares has this relation; `no relations` if none |
//! | `guarded If, Loop` | its last call has these guards, from the inside out |

mod common;

use codefathom_index::{Index, Snapshot, index_in_memory};
use codefathom_languages::{LANGUAGES, Language};
use codefathom_model::{
    Decl, DeclId, DeclKind, Expr, FileId, ImportTarget, Outcome, Reference, Span, Symbol,
    references,
};
use common::{Fixture, Mark};

/// `CASE=kotlin/extensions` runs only the fixtures whose path holds that.
#[test]
fn every_mark_holds() {
    let wanted = std::env::var("CASE").unwrap_or_default();
    let fixtures = LANGUAGES.iter().flat_map(|it| Fixture::all_of(it));
    let chosen = Vec::from_iter(fixtures.filter(|it| it.name.contains(&wanted)));
    assert!(!chosen.is_empty(), "CASE={wanted} matches no fixture");
    let all = Vec::from_iter(chosen.iter().flat_map(failures));
    assert!(all.is_empty(), "\n{}", all.join("\n"));
}

#[test]
fn a_wrong_mark_fails() {
    let project = "--- a.py\ndef f(): ...\ndef g(): ...\nf() #> f -> g\ng() #> g ~> g; h -> g\n";
    assert_eq!(failures(&Fixture::parse(project)).len(), 3);
}

fn failures(Fixture { name, files, marks }: &Fixture) -> Vec<String> {
    assert!(!marks.is_empty(), "{name} has no marks, so it checks nothing");
    let index = index_in_memory(files.iter().cloned()).expect("a project in memory is indexed");
    let check = |mark: &Mark| {
        let position = index.files().iter().position(|file| *file.path == mark.path)?;
        let line = Line { index: &index, file: FileId::new(position), span: mark.source_line };
        let actual = line.describe(&mark.text).expect("the marked file has facts");
        (!actual.contains(&mark.text))
            .then(|| format!("{name}:{}: `{}`, but {actual:?}", mark.fixture_line, mark.text))
    };
    marks.iter().filter_map(check).collect()
}

/// A line of an indexed file.
struct Line<'a> {
    index: &'a Index,
    file: FileId,
    span: Span,
}

type Described = Result<Vec<String>, codefathom_index::Error>;

impl Line<'_> {
    /// The true marks of the same form as `mark`.
    fn describe(&self, mark: &str) -> Described {
        match *mark.split(' ').collect::<Vec<_>>() {
            ["import", "->", ..] | ["no", "imports"] => self.imports(),
            [name, "->" | "~>", ..] => self.meanings(name),
            [name, "as", _] => {
                Ok(self.named(name)?.iter().map(|it| format!("{name} as {:?}", it.role)).collect())
            }
            ["no", "references"] => {
                let count = self.references()?.len();
                Ok(vec![format!("{} references", if count == 0 { "no" } else { "some" })])
            }
            ["guarded", ..] => self.guards(),
            _ => self.declarations(),
        }
    }

    fn id(&self, symbol: Symbol) -> String {
        let path = &self.index.files()[symbol.file.index()].path;
        let Some(outline) =
            self.index.outline(symbol.file).ok().filter(|_| symbol.decl != DeclId::MODULE)
        else {
            return path.to_string();
        };
        let shown =
            outline.ancestors(symbol.decl).filter(|&it| outline[it].kind != DeclKind::Module);
        let mut names: Vec<_> =
            shown.map(|it| outline.name_of(it)).filter(|it| !it.is_empty()).collect();
        names.reverse();
        let setter = if outline[symbol.decl].kind == DeclKind::Setter { "=" } else { "" };
        let file = if symbol.file == self.file { String::new() } else { format!("{path}#") };
        let own = &outline[symbol.decl];
        let full_name = |it: &Decl| (it.parent.map(|it| outline[it].name), it.name);
        let is_overload = |it: &Decl| it.kind == own.kind && full_name(it) == full_name(own);
        let earlier =
            outline.decls[..symbol.decl.index()].iter().filter(|it| is_overload(it)).count();
        let overloads = own.kind.is_function() && Language::of(path).is_some_and(|it| it.overloads);
        let ordinal =
            if overloads && earlier > 0 { format!("/{}", earlier + 1) } else { String::new() };
        format!("{file}{}{setter}{ordinal}", names.join("."))
    }

    fn references(&self) -> Result<Vec<Reference>, codefathom_index::Error> {
        let (index, file) = (self.index, self.file);
        let mut all = references(file, index.outline(file)?, index.body(file)?, index.links(file)?);
        all.retain(|it| self.span.contains(it.span.start));
        Ok(all)
    }

    fn named(&self, name: &str) -> Result<Vec<Reference>, codefathom_index::Error> {
        let (mut all, text) = (self.references()?, self.index.text(self.file)?);
        all.retain(|it| it.span.text(&text) == name);
        Ok(all)
    }

    fn meanings(&self, name: &str) -> Described {
        let libraries = &self.index.links(self.file)?.libraries;
        let describe = |sites: &[Reference]| {
            let outcomes = sites.iter().map(|site| match site.outcome {
                Outcome::Bound { target, .. } => self.id(target),
                Outcome::External(library) => format!("external {}", libraries[library as usize]),
                Outcome::Unbound(cause) => format!("unbound {cause:?}"),
            });
            let is_inferred = matches!(sites[0].outcome, Outcome::Bound { inferred: true, .. });
            let arrow = if is_inferred { "~>" } else { "->" };
            format!("{name} {arrow} {}", outcomes.collect::<Vec<_>>().join(", "))
        };
        Ok(self.named(name)?.chunk_by(|a, b| a.node == b.node).map(describe).collect())
    }

    fn imports(&self) -> Described {
        let (outline, links) = (self.index.outline(self.file)?, self.index.links(self.file)?);
        let here =
            links.imports.iter().filter(|it| self.span.contains(outline[it.import].span.start));
        let targets = here.map(|link| match link.target {
            ImportTarget::File(file) => self.index.files()[file.index()].path.to_string(),
            ImportTarget::Library(it) | ImportTarget::Standard(it) => {
                format!("external {}", links.libraries[it as usize])
            }
            other => format!("{other:?}"),
        });
        Ok(vec![match targets.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => "no imports".to_owned(),
            all => format!("import -> {all}"),
        }])
    }

    fn declarations(&self) -> Described {
        let (outline, file) = (self.index.outline(self.file)?, self.file);
        let is_here = |decl: DeclId| self.span.contains(outline[decl].name_start);
        let symbols = outline.decls().filter(|&(id, decl)| decl.is_symbol() && is_here(id));
        let symbols =
            symbols.map(|(decl, it)| format!("{:?} {}", it.kind, self.id(Symbol { file, decl })));
        let relations = self.index.links(file)?.relations.iter().filter(|it| is_here(it.from));
        let relations = relations.map(|it| format!("{:?} {}", it.kind, self.id(it.to)));
        let or_none =
            |all: Vec<String>, what| if all.is_empty() { vec![format!("no {what}")] } else { all };
        Ok([or_none(symbols.collect(), "symbols"), or_none(relations.collect(), "relations")]
            .concat())
    }

    fn guards(&self) -> Described {
        let body = self.index.body(self.file)?;
        let calls = body.nodes.iter().filter(|it| matches!(it.expr, Expr::Call { .. }));
        let last = calls.map(|it| it.span.start).filter(|&it| self.span.contains(it)).max();
        let kinds =
            last.iter().flat_map(|&at| body.guards_at(at)).map(|it| format!("{:?}", it.kind));
        Ok(vec![format!("guarded {}", kinds.collect::<Vec<_>>().join(", "))])
    }
}
