//! The declarations that are in use whenever what they belong to is.

use codefathom_model::{Decl, DeclId, DeclKind, Expr, Flags, NodeId, Span};

use super::customs::Reader;
use crate::{code::tokens, error::Result};

/// The modifiers of what Kotlin or Scala uses without a name.
pub(super) const UNNAMED_ON_JVM: &[&str] =
    &["companion", "external", "given", "implicit", "operator"];

impl Reader<'_, '_> {
    pub fn is_implied(&self, id: DeclId, decl: &Decl) -> Result<bool> {
        use DeclKind::*;
        let Some(parent) = decl.parent else { return Ok(false) };
        let owner = &self.file.outline[parent];
        let is_member = !matches!(owner.kind, Module | Namespace | Function | Method | Constructor);
        if matches!(decl.kind, Namespace | Extension | Constructor | EnumMember | TypeParameter)
            || self.has_reserved_name(id, decl, is_member)?
            || self.has_unknown_decorator(id)?
        {
            return Ok(true);
        }
        if decl.kind == Macro {
            return Ok(false);
        }
        if self.is_used_unnamed_in_c(id, decl)
            || self.is_interface_of_component(id, decl)
            || self.is_used_unnamed_on_jvm(id, decl)?
            || self.replaces_import(id, parent)
            || self.is_named_value(id, decl)?
            || self.is_used_as_a_whole(owner)
        {
            return Ok(true);
        }
        Ok(match decl.kind {
            // It is added to something of a library's, as `Date.prototype.week = …` is.
            Method | Getter | Setter if owner.kind == Module => true,
            // Data is read by serialisers, templates and layout as much as by name.
            Field | Class if is_member && self.dialect.name == "python" => true,
            // Any transaction can call it.
            Method if self.dialect.name == "solidity" && self.is_callable_on_chain(decl)? => true,
            Field => {
                !decl.flags.contains(Flags::PRIVATE)
                    || !matches!(self.dialect.name, "script" | "java" | "csharp" | "php" | "dart")
                    || self.has_effect(decl)?
            }
            // Other programs read it from their environment.
            Variable | Constant if self.dialect.name == "bash" => {
                !self.file.outline.name_of(id).contains(char::is_lowercase)
                    || self.has_effect(decl)?
            }
            Variable | Constant => self.has_effect(decl)? || self.runs_constructor(id, decl)?,
            _ => is_member && self.overrides_foreign(id, decl, parent)?,
        })
    }

    /// Whether its name is one that the language calls, or that code cannot spell.
    fn has_reserved_name(&self, id: DeclId, decl: &Decl, is_member: bool) -> Result<bool> {
        let (name, parameters) = (self.file.outline.name_of(id), self.file.parameters(id)?);
        let is_hook =
            self.dialect.is_hook(name, decl.kind.is_function().then(|| parameters.count()));
        Ok(!self.dialect.can_spell(name)
            || name == "_"
            || (is_hook && (is_member || self.dialect.name == "python")))
    }

    /// An enumeration's values are used without it, a library's headers read names such as
    /// `_GNU_SOURCE`, and C++'s algorithms find a `swap` by the types of its arguments.
    fn is_used_unnamed_in_c(&self, id: DeclId, decl: &Decl) -> bool {
        let name = self.file.outline.name_of(id);
        self.dialect.name == "c"
            && (decl.kind == DeclKind::Enum
                || (decl.flags.contains(Flags::MACRO) && name.starts_with('_'))
                || (name == "swap" && self.is_cpp()))
    }

    /// A component's framework reads what its file exports, and finds the types of its props by name.
    fn is_interface_of_component(&self, id: DeclId, decl: &Decl) -> bool {
        let name = self.file.outline.name_of(id);
        self.file.has_components()
            && decl.parent == Some(DeclId::MODULE)
            && (decl.flags.contains(Flags::EXPORTED) || name == "Props" || name.starts_with("$$"))
    }

    /// The compiler finds an operator or an implicit by its types, and a companion by its class.
    fn is_used_unnamed_on_jvm(&self, id: DeclId, decl: &Decl) -> Result<bool> {
        if !matches!(self.dialect.name, "kotlin" | "scala") {
            return Ok(false);
        }
        let outline = self.file.outline;
        let listed = decl.parent.and_then(|it| outline.member(it, self.file.key(id), false));
        let is_companion = decl.kind == DeclKind::Class
            && decl.flags.contains(Flags::SINGLETON)
            && listed != Some(id)
            || self.file.outline.name_of(id) == "Companion";
        Ok(is_companion || self.has_modifier(decl, UNNAMED_ON_JVM)?)
    }

    /// Whether one of `words` comes before the name of `decl`.
    pub fn has_modifier(&self, decl: &Decl, words: &[&str]) -> Result<bool> {
        let head = self.file.source()?.text(Span::new(decl.span.start, decl.name_start));
        Ok(tokens(head, self.file.info.language).any(|it| words.contains(&it.1)))
    }

    /// Whether `owner` has no name, or only says what its values have.
    fn is_used_as_a_whole(&self, owner: &Decl) -> bool {
        match owner.kind {
            DeclKind::Extension if self.dialect.name == "lua" => true,
            DeclKind::Namespace if self.dialect.name == "hcl" => false,
            DeclKind::Module | DeclKind::Extension => false,
            DeclKind::Interface if self.dialect.name != "rust" => true,
            _ => !owner.is_symbol(),
        }
    }

    /// Whether it is a function or class with a name of its own that is written as a value.
    fn is_named_value(&self, id: DeclId, decl: &Decl) -> Result<bool> {
        let (body, head) = (self.file.body()?, self.file.source()?.text(decl.signature));
        Ok(body[id].initial.is_some_and(|it| body[it].expr == Expr::Decl(id))
            && ["function", "async function", "class"].iter().any(|it| head.starts_with(it)))
    }

    /// Whether it is what a name falls back on when its import fails.
    fn replaces_import(&self, id: DeclId, parent: DeclId) -> bool {
        let outline = self.file.outline;
        let first = outline
            .member(parent, self.file.key(id), false)
            .filter(|_| self.dialect.name == "python");
        first.is_some_and(|it| outline.twins(it).any(|twin| outline[twin].kind == DeclKind::Alias))
    }

    fn is_callable_on_chain(&self, decl: &Decl) -> Result<bool> {
        let head = self.file.source()?.text(decl.signature);
        Ok(decl.flags.contains(Flags::EXPORTED) && head.starts_with("function"))
    }

    /// Serialisers and expression languages find these by reflection.
    fn is_bean_accessor(&self, id: DeclId, decl: &Decl) -> bool {
        let name = self.file.outline.name_of(id);
        let has_prefix = |it: &&str| {
            name.strip_prefix(it).is_some_and(|rest| rest.starts_with(char::is_uppercase))
        };
        decl.flags.contains(Flags::EXPORTED)
            && match self.dialect.name {
                "java" | "kotlin" | "scala" => ["get", "set", "is"].iter().any(has_prefix),
                "php" => ["get", "set", "is", "has"].iter().any(has_prefix),
                "csharp" => matches!(decl.kind, DeclKind::Getter | DeclKind::Setter),
                _ => false,
            }
    }

    /// Whether removing a value could change what the rest of the program does.
    fn has_effect(&self, decl: &Decl) -> Result<bool> {
        if self.dialect.name == "go" && decl.kind == DeclKind::Constant {
            // One of a run of constants gives the later ones their values.
            let text = self.file.source()?.text(decl.span);
            return Ok(text.contains("iota") || !text.contains('='));
        }
        let is_inert = matches!(self.dialect.name, "rust" | "zig" | "hcl")
            || decl.flags.intersects(Flags::WRAPS_FUNCTION | Flags::MACRO);
        let first_call = self.calls.get(self.calls.partition_point(|&it| it < decl.span.start));
        Ok(!is_inert && first_call.is_some_and(|&it| decl.span.contains(it)))
    }

    /// Whether it is an object of C++'s, whose constructor runs without a written call.
    fn runs_constructor(&self, id: DeclId, decl: &Decl) -> Result<bool> {
        let body = self.file.body()?;
        let is_named = |it: NodeId| {
            matches!(body[it].expr, Expr::Name { .. } | Expr::Member { .. } | Expr::Apply { .. })
        };
        Ok(self.is_cpp()
            && body[id].initial.is_none()
            && body[id].written.is_some_and(is_named)
            && !self.file.source()?.text(decl.span).contains('*'))
    }

    fn is_cpp(&self) -> bool {
        self.file.info.language.is_some_and(|it| it.name == "cpp")
    }

    /// Whether a member may be called through a type that the project does not declare.
    fn overrides_foreign(&self, id: DeclId, decl: &Decl, parent: DeclId) -> Result<bool> {
        let (file, body) = (self.file, self.file.body()?);
        let is_topmost = file.relations_of(id)?.is_empty();
        Ok(match self.dialect.name {
            // Any interface with such a method is met, and reflection finds it too.
            "go" => decl.flags.contains(Flags::EXPORTED),
            "rust" => is_topmost && !body.shape(parent).interfaces.is_empty(),
            _ if self.is_bean_accessor(id, decl) => true,
            _ => {
                let head = Span::new(decl.span.start, decl.signature.end);
                let mut words = tokens(file.source()?.text(head), file.info.language);
                self.dialect.is_often_overridden(file.outline.name_of(id))
                    || (is_topmost && words.any(|it| matches!(it.1, "override" | "Override")))
            }
        })
    }
}
