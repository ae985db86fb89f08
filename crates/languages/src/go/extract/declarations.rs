//! Packages, imports, functions, methods and variables.

use codefathom_model::{Builtin, DeclId, DeclKind, Flags, ImportKind, NodeId, Scope};

use super::Extractor;
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

pub(super) fn visibility(name: Node<'_>) -> Flags {
    if name.text().starts_with(char::is_uppercase) { Flags::EXPORTED } else { Flags::PRIVATE }
}

/// The name that a package most likely has. If it has another, the binder finds that.
fn likely_name(path: &str) -> &str {
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    let last = last.trim_start_matches("go-").trim_end_matches("-go");
    last.split('.').next().unwrap_or(last)
}

impl<'t> Extractor {
    pub(super) fn declaration(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "package_clause" => self.share_as_package(DeclId::MODULE, node.first()?.text()),
            "import_spec" => self.import(node)?,
            "function_declaration" => {
                let name = node.field("name")?;
                let decl = self.declare(DeclKind::Function, name, node, visibility(name));
                self.function(decl, node);
            }
            "method_declaration" => self.method(node)?,
            "type_declaration" | "var_declaration" | "const_declaration" => {
                let specs = node.child("var_spec_list").unwrap_or(node).children();
                // Alone, a spec takes the keyword and the comment before it.
                let whole = Some(node).filter(|_| specs.clone().count() == 1);
                let mut repeated = None;
                for spec in specs {
                    match spec.kind() {
                        "type_spec" | "type_alias" => {
                            _ = self.type_spec(spec, whole.unwrap_or(spec))
                        }
                        _ => self.variables(spec, whole.unwrap_or(spec), &mut repeated),
                    }
                }
            }
            _ => return self.otherwise(node),
        }
        None
    }

    fn import(&mut self, spec: Node<'t>) -> Option<()> {
        let (path, name) = (spec.field("path")?, spec.field("name"));
        let specifier = path.text().trim_matches(['"', '`']);
        let is_glob = name.is_some_and(|it| it.kind() == "dot");
        let import = self.out.import(
            specifier,
            spec.span(),
            if is_glob { ImportKind::Glob } else { ImportKind::Static },
        );
        let module = self.out.module(import);
        let local = match name {
            Some(_) if is_glob => {
                self.globs.push(module);
                return None;
            }
            Some(name) if name.text() == "_" => return None,
            Some(name) => self.named(name),
            None => self.out.named(likely_name(specifier), path.span().start),
        };
        self.out.note_imported(local.id, module, false);
        let alias = self.out.alias(local, spec.span(), module);
        self.out.bind(alias);
        Some(())
    }

    /// A constant without a value has the type of the one before it, which is `repeated`.
    fn variables(&mut self, spec: Node<'t>, whole: Node<'t>, repeated: &mut Option<NodeId>) {
        let is_constant = spec.kind() == "const_spec";
        let names = spec.fields("name").filter(|it| it.kind() == "identifier");
        let values = self.spread(spec.field("value"), names.clone().count());
        if !is_constant || !values.is_empty() {
            *repeated = self.written(spec.field("type"));
        }
        let kind = if is_constant { DeclKind::Constant } else { DeclKind::Variable };
        for (position, name) in names.enumerate().filter(|(_, it)| it.text() != "_") {
            let decl = self.declare(kind, name, whole, visibility(name));
            self.define(decl, *repeated, values.get(position).copied());
        }
    }

    fn method(&mut self, node: Node<'t>) -> Option<()> {
        let (name, receiver) = (node.field("name")?, node.inside("receiver").next()?);
        let mut written = receiver.field("type")?;
        while matches!(written.kind(), "pointer_type" | "parenthesized_type") {
            written = written.first()?;
        }
        let type_name = written.field("type").unwrap_or(written);
        let key = self.out.intern(type_name.text());
        // Each method of a generic type names the type parameters anew, so it is a block by itself.
        let is_generic = written.kind() == "generic_type";
        let known =
            self.blocks.iter().rev().take(64).find(|it| it.0 == key && !is_generic).map(|it| it.1);
        let block =
            known.unwrap_or_else(|| self.add(DeclKind::Extension, type_name, node, Flags::empty()));
        self.within(block, |this| {
            this.type_parameters(written.inside("type_arguments").filter_map(Node::first));
            let own = this.written(Some(written));
            if known.is_none() {
                this.out.definition(block).written = own;
                this.share(block, Scope::Type);
                this.blocks.push((key, block));
            }
            let decl = this.declare(DeclKind::Method, name, node, visibility(name));
            this.within(decl, |this| {
                this.parameter(receiver.field("name"), receiver, own, Flags::RECEIVER);
                this.function(decl, node);
            });
        });
        Some(())
    }

    /// Fills in any function: declared, written in place, or a mere signature.
    pub(super) fn function(&mut self, decl: DeclId, node: Node<'t>) {
        self.in_function(decl, |this| {
            this.generics(node);
            let parameters = this.parameters(node.inside("parameters"));
            this.set_parameters(decl, &parameters);
            this.out.definition(decl).written = match node.field("result") {
                Some(list) if list.kind() == "parameter_list" => {
                    let results = this.parameters(list.children());
                    let types: Items<_> = results
                        .iter()
                        .map(|&it| {
                            this.out.body[it]
                                .written
                                .unwrap_or_else(|| this.out.unknown(list.span()))
                        })
                        .collect();
                    if types.len() == 1 {
                        Some(types[0])
                    } else {
                        this.builtin(list, Builtin::Tuple, &types)
                    }
                }
                single => this.types(single.into_iter()).pop(),
            };
            // Parameters and the body's own names are in one scope, which `:=` depends on.
            this.visit(node.inside("body"));
        });
    }

    pub(super) fn generics(&mut self, node: Node<'t>) {
        let groups = node.inside("type_parameters");
        let mut decls =
            self.type_parameters(groups.clone().flat_map(|it| it.fields("name"))).into_iter();
        for group in groups {
            let bound = self.written(group.field("type"));
            for (_, decl) in group.fields("name").zip(&mut decls) {
                self.out.definition(decl).written = bound;
            }
        }
    }

    fn parameters(&mut self, groups: impl Iterator<Item = Node<'t>> + Clone) -> Items<DeclId> {
        // No parameter's name hides a package from the types after it.
        let types: Items<_> =
            groups.clone().map(|it| self.types(it.field("type").into_iter()).pop()).collect();
        let mut parameters = Items::new();
        for (group, written) in groups.zip(types) {
            let (written, flags) = match group.kind() {
                "variadic_parameter_declaration" => {
                    (self.builtin(group, Builtin::List, written.as_slice()), Flags::REST)
                }
                _ => (written, Flags::empty()),
            };
            let names: Items<_> = group.fields("name").map(Some).collect();
            for &name in if names.is_empty() { &[None][..] } else { &names } {
                parameters.push(self.parameter(name, group, written, flags));
            }
        }
        parameters
    }
}
