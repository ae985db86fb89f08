//! Declarations as answers show them.

use codefathom_model::{DeclId, DeclKind, Flags};

use super::{Code, DeclRef, File, has_id, prose::prose, tidy::Syntax};
use crate::{Kind, Symbol, Visibility, error::Result};

impl Code<'_> {
    /// The id, name, kind and place of a declaration.
    pub(crate) fn brief(&self, at: DeclRef) -> Result<Symbol> {
        if at.decl == DeclId::MODULE {
            // A file without facts can be imported too.
            return Ok(Symbol::of_file(self.path(at.file)));
        }
        let file = self.file(at.file)?;
        Ok(Symbol {
            id: self.id(at)?,
            name: file.name(at.decl)?.to_owned(),
            kind: file.kind(at.decl),
            file: file.path().to_owned(),
            line: file.line_of(at.decl)?,
            signature: None,
        })
    }

    /// The id of the symbol that `at` declares, whose path may be that of another of its places.
    pub(crate) fn id(&self, at: DeclRef) -> Result<String> {
        let first = self.first(at)?;
        self.file(first.file)?.id_of(first.decl)
    }

    /// Who may use a symbol. A definition need not repeat what its prototype says.
    pub(crate) fn visibility(&self, places: &[DeclRef]) -> Result<Visibility> {
        let mut stated = places[0];
        for &place in places {
            if self.file(place.file)?.whole_of(place.decl)?.is_some()
                && self.decl(place)?.flags.intersects(Flags::PRIVATE | Flags::PROTECTED)
            {
                stated = place;
            }
        }
        Ok(self.file(stated.file)?.visibility(stated.decl))
    }

    pub(crate) fn symbol_kind(&self, at: DeclRef) -> Result<Kind> {
        Ok(if at.decl == DeclId::MODULE { Kind::File } else { self.file(at.file)?.kind(at.decl) })
    }

    /// A declaration in brief with its signature, unless `concise`.
    pub(crate) fn describe(&self, at: DeclRef, concise: bool) -> Result<Symbol> {
        let mut symbol = self.brief(at)?;
        if !concise && at.decl != DeclId::MODULE {
            symbol.signature = self.file(at.file)?.signature(at.decl)?;
        }
        Ok(symbol)
    }
}

impl File<'_> {
    fn id_of(&self, decl: DeclId) -> Result<String> {
        let path = self.path();
        if decl == DeclId::MODULE {
            return Ok(path.to_owned());
        }
        if has_id(&self.outline[decl]) {
            return Ok(format!("{path}#{}", self.symbols()?.id(decl).whole));
        }
        let (source, start) =
            (self.source()?, self.outline[self.symbols()?.first(decl)].name_start);
        Ok(format!("{path}:{}:{}", source.line(start), source.column(start)))
    }

    /// A declaration's own name, or what stands for it in its id.
    pub fn name(&self, decl: DeclId) -> Result<&str> {
        Ok(match self.outline.name_of(decl) {
            "" if decl == DeclId::MODULE => self.path(),
            "" => self.symbols()?.id(decl).plain.rsplit('.').next().unwrap_or_default(),
            name => name,
        })
    }

    pub fn line_of(&self, decl: DeclId) -> Result<u32> {
        if decl == DeclId::MODULE {
            return Ok(1);
        }
        Ok(self.source()?.line(self.outline[decl].name_start))
    }

    /// Whether `decl` is what the file is as a whole. Its name is the file's, and is not written.
    pub fn is_component(&self, decl: DeclId) -> bool {
        decl.index() == 1 && self.has_components()
    }

    pub fn has_components(&self) -> bool {
        self.info.language.is_some_and(|it| it.has_components())
    }

    pub fn kind(&self, decl: DeclId) -> Kind {
        let has = |flags| self.outline[decl].flags.contains(flags);
        match self.outline[decl].kind {
            DeclKind::Module => Kind::File,
            DeclKind::Macro => Kind::Macro,
            _ if has(Flags::MACRO) => Kind::Macro,
            DeclKind::Class if has(Flags::OTHER_WORD) => match self.dialect().name {
                "ruby" | "elixir" => Kind::Module,
                _ => Kind::Struct,
            },
            DeclKind::Interface if has(Flags::OTHER_WORD) => Kind::Trait,
            DeclKind::Field if has(Flags::PROPERTY) => Kind::Property,
            DeclKind::Extension => Kind::Extension,
            DeclKind::Namespace => Kind::Namespace,
            DeclKind::Test => Kind::Test,
            DeclKind::Table => Kind::Table,
            DeclKind::Column => Kind::Column,
            DeclKind::View => Kind::View,
            DeclKind::Index => Kind::Index,
            DeclKind::Trigger => Kind::Trigger,
            DeclKind::Sequence => Kind::Sequence,
            DeclKind::Resource => Kind::Resource,
            DeclKind::Output => Kind::Output,
            DeclKind::ModuleCall => Kind::Module,
            DeclKind::Provider => Kind::Provider,
            DeclKind::Section => Kind::Section,
            DeclKind::Key => match self.info.language.map(|it| it.name) {
                Some("html") => Kind::Element,
                Some("css") => Kind::Selector,
                _ => Kind::Key,
            },
            DeclKind::Class if self.is_component(decl) => Kind::Component,
            DeclKind::Class => Kind::Class,
            DeclKind::Interface => Kind::Interface,
            DeclKind::Enum => Kind::Enum,
            DeclKind::EnumMember => Kind::EnumMember,
            DeclKind::TypeAlias => Kind::TypeAlias,
            DeclKind::Function | DeclKind::Signature => Kind::Function,
            DeclKind::Method => Kind::Method,
            DeclKind::Constructor => Kind::Constructor,
            DeclKind::Getter => Kind::Getter,
            DeclKind::Setter => Kind::Setter,
            DeclKind::Field => Kind::Field,
            DeclKind::Variable | DeclKind::Alias | DeclKind::Object => Kind::Variable,
            DeclKind::Constant => Kind::Constant,
            DeclKind::Parameter => Kind::Parameter,
            DeclKind::TypeParameter => Kind::TypeParameter,
        }
    }

    pub fn visibility(&self, decl: DeclId) -> Visibility {
        let decl = &self.outline[decl];
        let owner = decl.parent.map(|parent| self.outline[parent].kind);
        let is_member = super::symbols::is_member(decl)
            || decl.kind == DeclKind::Constructor
            || owner == Some(DeclKind::Class);
        if decl.flags.contains(Flags::PRIVATE) {
            Visibility::Private
        } else if decl.flags.contains(Flags::PROTECTED) {
            Visibility::Protected
        } else if decl.flags.contains(Flags::EXPORTED) || is_member || owner.is_none() {
            Visibility::Public
        } else {
            Visibility::Private
        }
    }

    pub fn signature(&self, decl: DeclId) -> Result<Option<String>> {
        if decl == DeclId::MODULE {
            return Ok(None);
        }
        let mut head = self.code(self.head(decl)?)?;
        head.truncate(head.trim_end_matches([';', ',']).len());
        Ok(Some(head).filter(|head| !head.is_empty()))
    }

    pub fn doc(&self, decl: DeclId) -> Result<Option<String>> {
        let doc = self.source()?.text(self.outline[decl].doc);
        Ok(Some(prose(&self.unescaped(doc), Syntax::of(self.info.language)))
            .filter(|text| !text.is_empty()))
    }

    /// Its decorators with their arguments, without the `@`.
    pub fn decorators(&self, decl: DeclId) -> Result<Vec<String>> {
        let body = self.body()?;
        body[body.shape(decl).decorators].iter().map(|&node| self.code(body[node].span)).collect()
    }
}
