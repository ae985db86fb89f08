//! A file of the project.

use std::{cmp::Reverse, collections::BTreeSet, sync::LazyLock};

use codefathom_index::{Error, FileInfo, Snapshot, Term, decode};
use codefathom_languages::paths;
use codefathom_model::{
    Body, Decl, DeclId, DeclKind, Definition, Expr, FileId, FileRole, Flags, ImportTarget, Key,
    Links, List, Literal, NameId, NodeId, Outcome, Outline, Reference, Scope, Span, references,
};

use super::{Call, Item, Project, Value};

#[derive(Clone, Copy)]
pub(crate) struct File<'p> {
    pub project: &'p Project<'p>,
    pub(super) id: FileId,
}

impl PartialEq for File<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

pub(super) struct Owner {
    span: Span,
    decl: DeclId,
    outer: Option<usize>,
}

/// What a file without facts has: a module, and nothing in it.
static BLANK: LazyLock<(Outline, Body, Links)> = LazyLock::new(|| {
    let module = Decl {
        name: NameId::new(0),
        kind: DeclKind::Module,
        flags: Flags::empty(),
        parent: None,
        span: Span::default(),
        name_start: 0,
        signature: Span::default(),
        doc: Span::default(),
        twin: None,
        members: List::EMPTY,
    };
    let body = Body { definitions: vec![Definition::default()], ..Body::default() };
    (Outline { decls: vec![module], ..Outline::default() }, body, Links::default())
});

impl<'p> File<'p> {
    pub fn id(self) -> FileId {
        self.id
    }

    pub fn info(self) -> &'p FileInfo {
        &self.project.infos()[self.id.index()]
    }

    pub fn path(self) -> &'p str {
        &self.info().path
    }

    /// The last part of its path.
    pub fn name(self) -> &'p str {
        paths::file_name(self.path())
    }

    pub fn folder(self) -> &'p str {
        paths::parent(self.path())
    }

    /// The path that `relative` leads to from its folder, even if it starts with a slash.
    pub fn beside(self, relative: &str) -> Option<String> {
        paths::join(self.folder(), relative.trim_start_matches('/'))
    }

    /// How many parts its path has in common with that of `other`, from the root.
    pub fn nearness(self, other: Self) -> usize {
        paths::shared_parts(self.path(), other.path())
    }

    /// The language of its code, or nothing if it has no facts.
    pub fn language(self) -> &'static str {
        self.info().language.filter(|_| self.info().has_facts()).map_or("", |it| it.base)
    }

    pub fn is_test(self) -> bool {
        self.info().role == FileRole::Test
    }

    /// One part of its facts. It has all or none, since each part refers to the others.
    fn part<T>(self, read: fn(&'p dyn Snapshot, FileId) -> Result<&'p T, Error>) -> Option<&'p T> {
        let (snapshot, id) = (self.project.snapshot, self.id);
        let is_readable = self.project.kept(id).is_readable.get_or_init(|| {
            let all = || snapshot.outline(id).and(snapshot.body(id)).and(snapshot.links(id));
            self.info().has_facts() && self.project.or_note(all()).is_some()
        });
        is_readable.then(|| read(snapshot, id).ok()).flatten()
    }

    pub fn outline(self) -> &'p Outline {
        self.part(Snapshot::outline).unwrap_or(&BLANK.0)
    }

    pub fn body(self) -> &'p Body {
        self.part(Snapshot::body).unwrap_or(&BLANK.1)
    }

    pub fn links(self) -> &'p Links {
        self.part(Snapshot::links).unwrap_or(&BLANK.2)
    }

    /// Its text, also if it is a config.
    pub fn text(self) -> &'p str {
        self.project.kept(self.id).text.get_or_init(|| {
            if self.info().has_facts() {
                return self
                    .project
                    .or_note(self.project.snapshot.text(self.id))
                    .unwrap_or_default();
            }
            let mut bytes = Vec::new();
            let read = self.project.snapshot.read_now(self.id, &mut bytes).ok();
            read.and_then(|()| decode(&bytes)).unwrap_or_default().into()
        })
    }

    /// Whether it has one of `words` as a name, a short string or an import's module, or there are none.
    pub fn has_any(self, words: &[&str]) -> bool {
        let has = |word: &&str| self.outline().names.keys().contains(&Key::of(word));
        words.is_empty() || words.iter().any(has)
    }

    /// Whether one of `words` is a short string in it.
    pub fn quotes_any(self, words: &[Key]) -> bool {
        let quoted = self.project.kept(self.id).quoted.get_or_init(|| {
            let (names, nodes) = (&self.outline().names, self.body().nodes.iter());
            let strings = nodes.filter_map(|it| match it.expr {
                Expr::Literal(Literal::String(text)) => Some(names.key(text)),
                _ => None,
            });
            strings.collect()
        });
        words.iter().any(|it| quoted.contains(it))
    }

    /// The package that it says that it is in.
    pub fn package(self) -> &'p str {
        let named = self.outline().ambient.iter().find_map(|it| match it.scope {
            Scope::Package(name) => Some(&self.outline().names[name]),
            _ => None,
        });
        named.unwrap_or_default()
    }

    pub fn item(self, id: DeclId) -> Item<'p> {
        // A link may lead into a file that could not be read.
        Item {
            file: self,
            id: if id.index() < self.outline().decls.len() { id } else { DeclId::MODULE },
        }
    }

    pub fn module(self) -> Item<'p> {
        self.item(DeclId::MODULE)
    }

    /// All its declarations, down to locals and lambdas.
    pub fn items(self) -> impl Iterator<Item = Item<'p>> {
        self.outline().decls().map(move |(id, _)| Item { file: self, id })
    }

    pub fn value(self, id: NodeId) -> Value<'p> {
        Value { file: self, id }
    }

    pub fn values(self) -> impl Iterator<Item = Value<'p>> {
        self.body().nodes().map(move |(id, _)| self.value(id))
    }

    /// Its calls, each after those among its receiver and arguments.
    pub fn calls(self) -> impl Iterator<Item = Call<'p>> {
        self.values().filter_map(Value::as_call)
    }

    pub(super) fn references(self) -> &'p [Reference] {
        let (outline, body, links) = (self.outline(), self.body(), self.links());
        self.project
            .kept(self.id)
            .references
            .get_or_init(|| references(self.id, outline, body, links))
    }

    /// The innermost function, lambda or type around `offset`, or else the module.
    pub fn item_around(self, offset: u32) -> Item<'p> {
        let owners = self.project.kept(self.id).owners.get_or_init(|| self.owners());
        let last = owners.partition_point(|it| it.span.start <= offset).checked_sub(1);
        let mut around = std::iter::successors(last, |&it| owners[it].outer).map(|it| &owners[it]);
        self.item(around.find(|it| it.span.contains(offset)).map_or(DeclId::MODULE, |it| it.decl))
    }

    fn owners(self) -> Vec<Owner> {
        let owning = self.items().filter(|it| it.is_function() || it.is_type());
        let mut owners: Vec<_> =
            owning.map(|it| Owner { span: it.decl().span, decl: it.id, outer: None }).collect();
        owners.sort_by_key(|it| (it.span.start, Reverse(it.span.end)));
        let mut open: Vec<usize> = Vec::new();
        for position in 0..owners.len() {
            while open.pop_if(|it| owners[*it].span.end <= owners[position].span.start).is_some() {}
            owners[position].outer = open.last().copied();
            open.push(position);
        }
        owners
    }

    /// The files that it imports or refers to, and those that import it.
    fn neighbours(self) -> Vec<Self> {
        let imported = self.links().imports.iter().filter_map(|link| match link.target {
            ImportTarget::File(file) => Some(file),
            _ => None,
        });
        let named = self.links().sites.iter().filter_map(|site| match site.outcome {
            Outcome::Bound { target, .. } => Some(target.file),
            _ => None,
        });
        let mut files: Vec<_> = imported.chain(named).map(|it| self.project.file(it)).collect();
        files.extend(self.project.files_with(Term::Imports(self.id)));
        files
    }

    /// `files`, and those that use one of their fields, variables or functions whose value or result
    /// has a [library name](Value::is) that `is_wanted`.
    pub fn with_users(files: &[Self], is_wanted: impl Fn(&str) -> bool) -> Vec<Self> {
        let holds = |item: &Item| {
            let written = item.written_type().map(Value::instance_names);
            let names = written.or_else(|| Some(item.initial()?.library_names()));
            names.is_some_and(|it| it.iter().any(|it| is_wanted(it)))
        };
        let symbols = files.iter().flat_map(|it| it.items()).filter(|it| it.decl().is_symbol());
        let users = symbols.filter(holds).flat_map(Item::users);
        let mut all: Vec<_> = files.iter().copied().chain(users).collect();
        all.sort_by_key(|it| it.id);
        all.dedup();
        all
    }

    /// Visits `files`, and the neighbours of each for which `visit` gives true. An application that
    /// is handed from file to file is used in files that never name its framework.
    pub fn spread(files: &[Self], mut visit: impl FnMut(Self) -> bool) {
        let mut seen: BTreeSet<_> = files.iter().map(|it| it.id).collect();
        let mut open: Vec<_> = files.iter().rev().copied().collect();
        while let Some(file) = open.pop() {
            if visit(file) {
                open.extend(file.neighbours().into_iter().filter(|it| seen.insert(it.id)));
            }
        }
    }
}
