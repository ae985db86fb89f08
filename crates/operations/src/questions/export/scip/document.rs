//! One file as a SCIP document.

use codefathom_model::{
    DeclId, DeclKind, FileRole, ImportId, ImportTarget, Outcome, Reason, Reference, RelationKind,
    Role, Span,
};
use rustc_hash::FxHashSet;
use scip::types::{
    Document, Occurrence, PositionEncoding, Relationship, Signature, SymbolInformation, SymbolRole,
    symbol_information::Kind as ScipKind,
};

use super::{Indexer, names};
use crate::{
    Kind, Side,
    code::{DeclRef, File, Source},
    error::Result,
    graph::Lineage,
    naming::module,
};

impl Indexer<'_, '_> {
    pub(super) fn document(&mut self, file: &File) -> Result<Document> {
        let mut document = Document {
            language: language(file),
            relative_path: file.path().into(),
            position_encoding: PositionEncoding::UTF8CodeUnitOffsetFromLineStart.into(),
            ..Document::default()
        };
        self.add_definitions(file, &mut document)?;
        for link in file.shown_imports()? {
            if let ImportTarget::File(target) = link.target
                && let Some(span) = specifier_span(file, link.import)?
                && let Some(symbol) = self.name(file, module(target))?
            {
                let role = SymbolRole::Import as i32;
                document.occurrences.push(occurrence(file, span, symbol, role)?);
            }
        }
        for reference in file.read_references()? {
            if let Some(symbol) = self.target(file, &reference)? {
                document.occurrences.push(occurrence(
                    file,
                    reference.span,
                    symbol,
                    role(reference.role),
                )?);
            }
        }
        // Definitions were added first, so they stay where a name is both.
        let all = &mut document.occurrences;
        all.sort_by(|a, b| (&a.range, &a.symbol).cmp(&(&b.range, &b.symbol)));
        all.dedup_by(|a, b| a.range == b.range && a.symbol == b.symbol);
        Ok(document)
    }

    fn add_definitions(&mut self, file: &File, document: &mut Document) -> Result<()> {
        let mut locals = FxHashSet::default();
        for (id, decl) in file.outline.decls() {
            let Some(symbol) = self.name(file, file.at(id))? else { continue };
            let first = self.code.first(file.at(id))?;
            let is_prototype =
                first != file.at(id) && decl.kind.is_function() && file.whole_of(id)?.is_some();
            let role =
                if is_prototype { SymbolRole::ForwardDefinition } else { SymbolRole::Definition };
            let mut definition =
                occurrence(file, file.name_span(id)?, symbol.clone(), role as i32)?;
            let is_new = if scip::symbol::is_local_symbol(&symbol) {
                locals.insert(symbol.clone())
            } else {
                if decl.span.contains(decl.name_start) {
                    definition.enclosing_range = range(file.source()?, decl.span);
                }
                first.file == file.id && self.described.insert(symbol.clone())
            };
            document.occurrences.push(definition);
            if is_new {
                document.symbols.push(self.describe(file, file.symbols()?.first(id), symbol)?);
            }
        }
        Ok(())
    }

    fn describe(&mut self, file: &File, id: DeclId, symbol: String) -> Result<SymbolInformation> {
        let mut information = SymbolInformation {
            kind: kind(file.kind(id)).into(),
            display_name: file.name(id)?.into(),
            ..SymbolInformation::default()
        };
        if scip::symbol::is_local_symbol(&symbol) {
            let around = file.symbols()?.enclosing(file.outline[id].name_start);
            information.enclosing_symbol = self.names.global(file.at(around))?.unwrap_or_default();
            return Ok(SymbolInformation { symbol, ..information });
        }
        let signature = |text| Signature { language: language(file), text, ..Signature::default() };
        information.signature_documentation = file.signature(id)?.map(signature).into();
        information.documentation.extend(file.doc(id)?);
        for (above, relation) in Lineage::new(self.code).next_to(file.at(id), Side::Above)? {
            if relation != RelationKind::Merges
                && let Some(symbol) = self.name(file, above)?
            {
                information.relationships.push(Relationship {
                    symbol,
                    is_implementation: true,
                    // Whoever looks for the uses of a method wants those of its overrides too.
                    is_reference: self.code.kind(above)?.is_function(),
                    ..Relationship::default()
                });
            }
        }
        Ok(SymbolInformation { symbol, ..information })
    }

    fn target(&mut self, file: &File, reference: &Reference) -> Result<Option<String>> {
        match reference.outcome {
            Outcome::Bound { reason: Reason::Value, .. } | Outcome::Unbound(_) => Ok(None),
            Outcome::Bound { target, .. } => self.name(file, target),
            Outcome::External(library) => {
                let Some(name) = self.code.qualified_name(file, reference)? else {
                    return Ok(None);
                };
                let symbol = names::external(file.info, file.library(library)?, &name);
                let display_name = name.rsplit('.').next().unwrap_or_default();
                self.external.entry(symbol.clone()).or_insert_with(|| display_name.into());
                Ok(Some(symbol))
            }
        }
    }

    /// What `at` is called in the document of `file`, if some document defines it for that one.
    fn name(&mut self, file: &File, at: DeclRef) -> Result<Option<String>> {
        use DeclKind::*;
        if !self.code.info(at.file).is_code() {
            return Ok(None);
        }
        let (decl, home) = (self.code.decl(at)?, self.code.file(at.file)?);
        if decl.kind == Module || decl.is_symbol() || home.name(at.decl)? == "default" {
            return self.names.global(at);
        }
        let first = home.symbols()?.first(at.decl);
        let is_written = at.file == file.id && !file.name_span(first)?.is_empty();
        let is_local = is_written && !matches!(decl.kind, Alias | Extension);
        Ok(is_local.then(|| format!("local {}", first.index())))
    }
}

/// Where an import names its module, with any quotes, as other indexers have it.
fn specifier_span(file: &File, id: ImportId) -> Result<Option<Span>> {
    let import = &file.outline[id];
    let (text, specifier) =
        (file.source()?.text(import.span), &file.outline.names[import.specifier]);
    let forms = ["\"", "'", ""].map(|quote| format!("{quote}{specifier}{quote}"));
    // The module `m` is not the last letter of `from`.
    let is_apart = |at: usize| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + specifier.len()..].starts_with(char::is_alphanumeric)
    };
    Ok(forms.iter().find_map(|form| {
        let is_quoted = form.len() > specifier.len();
        let (at, _) = text.match_indices(form.as_str()).find(|it| is_quoted || is_apart(it.0))?;
        let start = import.span.start + at as u32;
        Some(Span::new(start, start + form.len() as u32))
    }))
}

fn occurrence(file: &File, span: Span, symbol: String, role: i32) -> Result<Occurrence> {
    let of_file = match file.info.role {
        FileRole::Test => SymbolRole::Test,
        FileRole::Generated => SymbolRole::Generated,
        _ => SymbolRole::UnspecifiedSymbolRole,
    };
    let (range, symbol_roles) = (range(file.source()?, span), role | of_file as i32);
    Ok(Occurrence { range, symbol, symbol_roles, ..Occurrence::default() })
}

/// In the older form of a list of numbers, which every reader knows.
fn range(source: &Source, span: Span) -> Vec<i32> {
    let [(line, start), (last_line, end)] = [span.start, span.end].map(|offset| {
        let line = source.line(offset);
        let line_start = source.line_span(line).map_or(offset, |it| it.start);
        (line as i32 - 1, (offset - line_start) as i32)
    });
    if line == last_line { vec![line, start, end] } else { vec![line, start, last_line, end] }
}

fn role(role: Role) -> i32 {
    (match role {
        Role::Import | Role::Export => SymbolRole::Import,
        Role::Write | Role::Declare => SymbolRole::WriteAccess,
        Role::Read => SymbolRole::ReadAccess,
        _ => SymbolRole::UnspecifiedSymbolRole,
    }) as i32
}

fn language(file: &File) -> String {
    let name = file.info.language.map_or("", |it| match it.name {
        "cpp" => "CPP",
        "csharp" => "CSharp",
        "bash" => "ShellScript",
        _ => it.title,
    });
    name.into()
}

fn kind(kind: Kind) -> ScipKind {
    match kind {
        Kind::File => ScipKind::File,
        Kind::Namespace => ScipKind::Namespace,
        Kind::Module => ScipKind::Module,
        Kind::Class | Kind::Component => ScipKind::Class,
        Kind::Interface => ScipKind::Interface,
        Kind::Trait => ScipKind::Trait,
        Kind::Struct | Kind::Table | Kind::View => ScipKind::Struct,
        Kind::Enum => ScipKind::Enum,
        Kind::EnumMember => ScipKind::EnumMember,
        Kind::TypeAlias => ScipKind::TypeAlias,
        Kind::Extension => ScipKind::Extension,
        Kind::Function | Kind::Test | Kind::Trigger => ScipKind::Function,
        Kind::Method => ScipKind::Method,
        Kind::Constructor => ScipKind::Constructor,
        Kind::Getter => ScipKind::Getter,
        Kind::Setter => ScipKind::Setter,
        Kind::Macro => ScipKind::Macro,
        Kind::Field | Kind::Column => ScipKind::Field,
        Kind::Property => ScipKind::Property,
        Kind::Variable | Kind::Output => ScipKind::Variable,
        Kind::Constant => ScipKind::Constant,
        Kind::Parameter => ScipKind::Parameter,
        Kind::TypeParameter => ScipKind::TypeParameter,
        Kind::Index | Kind::Sequence | Kind::Resource | Kind::Provider => ScipKind::Object,
        Kind::Section | Kind::Key | Kind::Element | Kind::Selector => ScipKind::Key,
    }
}
