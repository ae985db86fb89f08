//! What a value is in terms of the libraries that it comes from.
//!
//! A *library name* is the module as it is imported, then `.member` for each member and `()` for each
//! call: `express.Router`, `flask.Flask().route`. A value of a library's type is named as if that type
//! had been called: `github.com/gin-gonic/gin.Engine()`. A global has no module: `fetch`.

use codefathom_model::{Cause, DeclKind, Expr, Flags, ImportTarget, Literal, Outcome};

use super::{File, Item, Reach, Value};

impl<'p> Value<'p> {
    /// Whether it has one of these library names. What the project declares has none of its own.
    pub fn is(self, names: &[&str]) -> bool {
        self.library_names().iter().any(|it| names.contains(&it.as_str()))
    }

    /// Its library names. A name that an import of all names may bring in has one for each import.
    pub fn library_names(self) -> Vec<String> {
        self.file.project.step(|| match self.expr() {
            Expr::Module(import) => match self.import_target(import) {
                Some(ImportTarget::Library(_) | ImportTarget::Standard(_)) => {
                    let outline = self.file.outline();
                    vec![
                        outline.names[outline[import].specifier]
                            .trim_start_matches("node:")
                            .to_owned(),
                    ]
                }
                // Every Java file imports it unasked, and that import has no link.
                None if self.file.language() == "java" && self.span().end == 0 => {
                    vec!["java.lang".to_owned()]
                }
                // Nor has the namespace in a qualified name of PHP's.
                None if self.file.language() == "php" => {
                    let outline = self.file.outline();
                    vec![outline.names[outline[import].specifier].to_owned()]
                }
                _ => self.target().map_or(Vec::new(), Item::library_names),
            },
            Expr::Apply { generic: inner, .. } | Expr::Index { object: inner, .. }
                if self.part(inner).target().is_none_or(|it| !it.kind().is_variable()) =>
            {
                self.part(inner).library_names()
            }
            Expr::Cast { value, to } => {
                [self.part(value).library_names(), self.part(to).instance_names()].concat()
            }
            Expr::Await(_) | Expr::Either(..) | Expr::Fallback(..) => {
                self.names_of_any(self.sources())
            }
            Expr::Entered(context) => self.part(context).library_names(),
            Expr::Union(types) => {
                self.names_of_any(self.file.body()[types].iter().map(|&it| self.part(it)))
            }
            Expr::Call { callee, .. } => self.part(callee).result_names(),
            Expr::This { within, .. } => {
                self.file.item(within).enclosing_type().map_or(Vec::new(), Item::inherited_names)
            }
            Expr::Name { .. } | Expr::Member { .. } => match self.target() {
                Some(target) => target.library_names(),
                None => self.unbound_names(),
            },
            _ => Vec::new(),
        })
    }

    /// Those of a value that is one of `choices`. By types alone, it has none if one of them has none.
    fn names_of_any(self, choices: impl IntoIterator<Item = Self>) -> Vec<String> {
        let things = choices.into_iter().filter(|it| it.expr() != Expr::Literal(Literal::Nothing));
        let names = Vec::from_iter(things.map(Self::library_names));
        let is_unsure =
            self.file.project.reach.get() == Reach::Types && names.iter().any(Vec::is_empty);
        if is_unsure { Vec::new() } else { names.concat() }
    }

    /// Those of a value that has this written type.
    pub fn instance_names(self) -> Vec<String> {
        match self.target() {
            Some(own) if own.is_type() => own.inherited_names(),
            _ => self.library_names().into_iter().map(|it| it + "()").collect(),
        }
    }

    fn result_names(self) -> Vec<String> {
        match self.item() {
            Some(function) if function.is_function() => {
                let written = function.written_type().map_or(Vec::new(), Self::instance_names);
                written
                    .into_iter()
                    .chain(function.later_values().flat_map(Self::library_names))
                    .collect()
            }
            Some(class) if class.is_type() => class.inherited_names(),
            _ => self.instance_names(),
        }
    }

    fn unbound_names(self) -> Vec<String> {
        let name = self.name().unwrap_or_default();
        let Some(object) = self.receiver() else {
            return match self.expr() {
                Expr::Name { binding: Some(alias), .. } => self.file.item(alias).library_names(),
                _ => {
                    self.file.library_names_at(name, self.span().end.saturating_sub(1), Some(self))
                }
            };
        };
        // One of the project's modules may pass a library's name on.
        let module = match object.expr() {
            Expr::Module(import) => object.loaded(import).map(File::module),
            _ => object.target().filter(|it| it.is_module()),
        };
        if let Some(module) = module {
            return match module.own_member(name) {
                Some(alias) => alias.library_names(),
                None => module
                    .bases()
                    .flat_map(Self::library_names)
                    .map(|it| format!("{it}.{name}"))
                    .collect(),
            };
        }
        let mut names = object.library_names();
        if object.target().is_some_and(Item::is_type) {
            names.extend(
                object.instance_names().into_iter().map(|it| it.trim_end_matches("()").to_owned()),
            );
        }
        // Most libraries for Node are their own default export.
        let is_default = name == "default" && matches!(object.expr(), Expr::Module(_));
        let inner = |outer: String| match outer.as_str() {
            _ if is_default => outer,
            "" => name.to_owned(),
            _ => format!("{outer}.{name}"),
        };
        names.into_iter().map(inner).collect()
    }
}

impl<'p> File<'p> {
    /// The library names that an identifier would have at `offset`, where it is no node.
    pub fn library_names_of(self, name: &str, offset: u32) -> Vec<String> {
        self.library_names_at(name, offset, None)
    }

    fn library_names_at(self, name: &str, offset: u32, asker: Option<Value<'p>>) -> Vec<String> {
        let namespaces = self.project.kept(self.id).namespaces.get_or_init(|| {
            let all = self.module().children().filter(|it| it.kind() == DeclKind::Namespace);
            all.filter(|_| self.language() != "python").map(|it| it.id).collect()
        });
        let namespaces = namespaces.iter().map(|&it| self.item(it));
        let namespaces = namespaces.filter(|it| it.decl().span.contains(offset));
        let inner =
            self.item_around(offset).ancestors().filter(|it| !it.is_type() && !it.is_module());
        let scopes: Vec<_> = inner.chain(namespaces).chain([self.module()]).collect();
        // In `use a::a`, the first `a` is not the alias.
        let is_other = |alias: &Item| asker.is_none() || !alias.decl().span.contains(offset);
        if let Some(own) = scopes.iter().find_map(|it| it.own_member(name)).filter(is_other) {
            return own.library_names();
        }
        let is_in_import = self.outline().imports.iter().any(|it| it.span.contains(offset));
        let globs = || scopes.iter().flat_map(|it| it.bases());
        // Not every glob is written as an import, and none gives itself its name.
        let is_in_glob = is_in_import || globs().any(|it| it.span().contains(offset));
        let globs = globs().filter(|_| !is_in_glob);
        let imported = globs.flat_map(Value::library_names).map(|it| format!("{it}.{name}"));
        let is_lost = |it: Value| {
            it.references()
                .iter()
                .any(|it| matches!(it.outcome, Outcome::Unbound(Cause::Ambiguous)))
        };
        if asker.is_some_and(is_lost) {
            Vec::new()
        } else {
            imported.chain([name.to_owned()]).collect()
        }
    }
}

impl Item<'_> {
    /// Those of what a variable holds or an alias names.
    pub fn library_names(self) -> Vec<String> {
        match (self.kind(), self.written_type()) {
            (DeclKind::TypeAlias, Some(meaning)) => meaning.library_names(),
            // Its written type is that of each item.
            (DeclKind::Parameter, _)
                if self.file.language() == "python"
                    && self.decl().flags.intersects(Flags::REST | Flags::NAMED_REST) =>
            {
                Vec::new()
            }
            (DeclKind::Parameter, None) if self.has(Flags::RECEIVER) => {
                self.enclosing_type().map_or(Vec::new(), Self::inherited_names)
            }
            (kind, written)
                if kind.is_variable() || matches!(kind, DeclKind::Alias | DeclKind::Getter) =>
            {
                let typed = written.map_or(Vec::new(), Value::instance_names);
                // A written type says enough, and finding a parameter's callers costs.
                let is_enough = match self.file.project.reach.get() {
                    Reach::Types => written.is_some(),
                    _ => !typed.is_empty() && kind == DeclKind::Parameter,
                };
                let values = if is_enough { Vec::new() } else { self.values() };
                typed.into_iter().chain(values.into_iter().flat_map(Value::library_names)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Those that an instance of this type has from its supertypes.
    fn inherited_names(self) -> Vec<String> {
        self.all_bases()
            .filter(|it| !it.target().is_some_and(Self::is_type))
            .flat_map(Value::instance_names)
            .collect()
    }
}
