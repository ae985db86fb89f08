//! A declaration of the project.

use std::rc::Rc;

use codefathom_index::Term;
use codefathom_model::{
    Decl, DeclId, DeclKind, Flags, Key, List, NodeId, Outcome, RelationKind, Symbol,
};
use rustc_hash::FxHashMap;

use super::{Call, File, Value};
use crate::{Actor, Place};

/// No hierarchy that anyone can follow has more types above or below one.
const MOST_RELATIVES: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Item<'p> {
    pub(super) file: File<'p>,
    pub(super) id: DeclId,
}

impl<'p> Item<'p> {
    pub fn file(self) -> File<'p> {
        self.file
    }

    pub fn symbol(self) -> Symbol {
        Symbol { file: self.file.id, decl: self.id }
    }

    pub fn decl(self) -> &'p Decl {
        &self.file.outline()[self.id]
    }

    /// Empty for a module or a lambda.
    pub fn name(self) -> &'p str {
        if self.is_module() { "" } else { self.file.outline().name_of(self.id) }
    }

    pub fn kind(self) -> DeclKind {
        self.decl().kind
    }

    pub fn has(self, flags: Flags) -> bool {
        self.decl().flags.intersects(flags)
    }

    pub fn is_module(self) -> bool {
        self.id == DeclId::MODULE
    }

    pub fn is_function(self) -> bool {
        self.kind().is_function() && self.kind() != DeclKind::Signature
    }

    pub fn is_type(self) -> bool {
        matches!(self.kind(), DeclKind::Class | DeclKind::Interface | DeclKind::Enum)
    }

    /// Its header.
    pub fn place(self) -> Place {
        Place { file: self.file.id, span: self.decl().signature, anchor: self.decl().name_start }
    }

    pub fn actor(self) -> Actor {
        Actor { name: self.name().to_owned(), symbol: Some(self.symbol()) }
    }

    pub fn parent(self) -> Option<Self> {
        self.decl().parent.map(|it| self.file.item(it))
    }

    /// It, and all that it is declared in.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        self.file.outline().ancestors(self.id).map(move |it| self.file.item(it))
    }

    /// The innermost type that it is, or is declared in.
    pub fn enclosing_type(self) -> Option<Self> {
        self.ancestors().find(|it| it.is_type())
    }

    /// What is declared directly in it, with every overload, as it is written.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let later = self.file.outline().decls().skip(self.id.index() + 1);
        later.filter(move |it| it.1.parent == Some(self.id)).map(move |it| self.file.item(it.0))
    }

    /// Its own member or export called `name`.
    pub fn own_member(self, name: &str) -> Option<Self> {
        self.keyed(Key::of(name))
    }

    /// What a module exports as `name`, also through `export *`. A whole module is its default.
    pub fn exported(self, name: &str) -> Option<Self> {
        if name == "default" {
            return self.own_member(name).or_else(|| self.keyed(Key::WHOLE_MODULE));
        }
        let sources = self.closure(|it| it.bases().filter_map(Value::target).collect());
        let mut members = sources.into_iter().filter_map(|it| it.own_member(name));
        members.find(|it| it.has(Flags::EXPORTED) || it.kind() == DeclKind::Alias)
    }

    pub(super) fn keyed(self, key: Key) -> Option<Self> {
        let member = |on_class| self.file.outline().member(self.id, key, on_class);
        member(false).or_else(|| member(true)).map(|it| self.file.item(it))
    }

    /// The same, or else the one that it inherits within the project.
    pub fn member(self, name: &str) -> Option<Self> {
        self.lineage().into_iter().find_map(|it| it.own_member(name))
    }

    /// The functions of a class, with those that it inherits within the project and doesn't hide.
    pub fn methods(self) -> impl Iterator<Item = Self> {
        let all = self.lineage().into_iter().flat_map(Self::children);
        all.filter(move |it| it.is_function() && self.member(it.name()) == Some(*it))
    }

    /// Its parameters, without a receiver.
    pub fn parameters(self) -> Vec<Self> {
        let body = self.file.body();
        let all = body[body.shape(self.id).parameters].iter().map(|&it| self.file.item(it));
        all.filter(|it| !it.has(Flags::RECEIVER)).collect()
    }

    pub fn type_parameters(self) -> impl Iterator<Item = Self> {
        let body = self.file.body();
        body[body.shape(self.id).type_parameters].iter().map(move |&it| self.file.item(it))
    }

    fn listed(self, list: List<NodeId>) -> impl Iterator<Item = Value<'p>> {
        self.file.body()[list].iter().map(move |&it| self.file.value(it))
    }

    /// Its decorators or annotations, outermost first. One without brackets has no arguments.
    pub fn decorators(self) -> impl Iterator<Item = Call<'p>> {
        self.listed(self.file.body().shape(self.id).decorators).map(Call::of_decorator)
    }

    /// Its first decorator that is one of these [library names](Value::is).
    pub fn decorator(self, names: &[&str]) -> Option<Call<'p>> {
        self.decorators().find(|it| it.is(names))
    }

    /// A variable's type or a function's result, as written.
    pub fn written_type(self) -> Option<Value<'p>> {
        self.file.body()[self.id].written.map(|it| self.file.value(it))
    }

    /// A variable's first value, a parameter's default, or what an alias names.
    pub fn initial(self) -> Option<Value<'p>> {
        self.file.body()[self.id].initial.map(|it| self.file.value(it))
    }

    /// What is assigned to a variable later, or what a function returns.
    pub fn later_values(self) -> impl Iterator<Item = Value<'p>> {
        self.listed(self.file.body()[self.id].values)
    }

    /// The supertypes that it names; for a module, the modules whose names it takes.
    pub fn bases(self) -> impl Iterator<Item = Value<'p>> {
        let shape = self.file.body().shape(self.id);
        self.listed(shape.bases).chain(self.listed(shape.interfaces))
    }

    /// The same, and those that the project's types above it name.
    pub fn all_bases(self) -> impl Iterator<Item = Value<'p>> {
        self.lineage().into_iter().flat_map(Self::bases)
    }

    /// The project's types or members directly above it.
    pub fn above(self) -> Vec<Self> {
        let relations = &self.file.links().relations;
        let rest = relations[relations.partition_point(|it| it.from < self.id)..].iter();
        let own =
            rest.take_while(|it| it.from == self.id).filter(|it| it.kind != RelationKind::Merges);
        own.map(|it| self.file.project.item(it.to)).collect()
    }

    /// It and all above it, the nearest first.
    pub fn lineage(self) -> Vec<Self> {
        self.closure(Self::above)
    }

    /// It and all of the project's types or members below it, the nearest first.
    pub fn descendants(self) -> Vec<Self> {
        self.closure(|above| {
            let below = above.files_about().into_iter().flat_map(|file| {
                let relations = file.links().relations.iter();
                let to_it = relations
                    .filter(move |it| it.to == above.symbol() && it.kind != RelationKind::Merges);
                to_it.map(move |it| file.item(it.from))
            });
            below.collect()
        })
    }

    fn closure(self, next: impl Fn(Self) -> Vec<Self>) -> Vec<Self> {
        let (mut all, mut done) = (vec![self], 0);
        while let Some(&item) = all.get(done).filter(|_| all.len() < MOST_RELATIVES) {
            for other in next(item) {
                if !all.contains(&other) {
                    all.push(other);
                }
            }
            done += 1;
        }
        all
    }

    /// Whether it or a type above it names one of these [library types](Value::is) as a supertype.
    pub fn extends(self, names: &[&str]) -> bool {
        self.all_bases().any(|base| base.is(names))
    }

    fn files_about(self) -> Vec<File<'p>> {
        let mut files = self.file.project.files_with(Term::Targets(self.symbol()));
        files.retain(|it| *it != self.file);
        files.insert(0, self.file);
        files
    }

    /// The names and members that are bound to it.
    pub fn uses(self) -> Vec<Value<'p>> {
        let (project, symbol) = (self.file.project, self.symbol());
        let known = project.uses.borrow().get(&symbol).cloned();
        let uses = known.unwrap_or_else(|| {
            let files = if self.has(Flags::LOCAL) && self.kind() != DeclKind::Field {
                vec![self.file]
            } else {
                self.files_about()
            };
            let in_file = |file: File<'p>| {
                uses_in(file).get(&symbol).into_iter().flatten().map(move |&it| (file.id, it))
            };
            let uses: Rc<[_]> = files.into_iter().flat_map(in_file).collect();
            project.uses.borrow_mut().insert(symbol, Rc::clone(&uses));
            uses
        });
        uses.iter().map(|&(file, node)| project.file(file).value(node)).collect()
    }

    /// The files that use it.
    pub fn users(self) -> Vec<File<'p>> {
        let mut files = Vec::from_iter(self.uses().into_iter().map(Value::file));
        files.dedup();
        files
    }

    /// The calls of it.
    pub fn callers(self) -> Vec<Call<'p>> {
        self.uses().into_iter().filter_map(Value::called_by).collect()
    }
}

fn uses_in(file: File<'_>) -> &FxHashMap<Symbol, Vec<NodeId>> {
    file.project.kept(file.id).by_target.get_or_init(|| {
        let mut table = FxHashMap::<_, Vec<_>>::default();
        for reference in file.references() {
            if let Outcome::Bound { target, .. } = reference.outcome {
                table.entry(target).or_default().push(reference.node);
            }
        }
        table
    })
}
