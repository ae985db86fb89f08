//! Reads each framework when a question first needs it.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
};

use codefathom_index::{Error, Snapshot};
use codefathom_model::{DeclId, FileId, Key, NodeId, Symbol};
use rustc_hash::FxHashMap;

use crate::{
    Annotation, Certainty, Edge, EdgeKind, Found, Framework, Injection, Lead, Reading, Route,
    Topic, annotations,
    injection::plain,
    routes::{in_order, requested},
    table::FRAMEWORKS,
    view::{File, Item, Project, Reach},
};

/// What the frameworks of one snapshot do. It keeps what it finds.
pub struct Wiring<'a> {
    project: Project<'a>,
    /// By position in the table, as are the keys below.
    cued: Vec<OnceCell<Vec<FileId>>>,
    idle: Vec<OnceCell<bool>>,
    found: RefCell<FxHashMap<(usize, Part), Rc<Indexed>>>,
    routes: OnceCell<Vec<Route>>,
}

/// One of a framework's files, or all of them together.
type Part = Option<FileId>;

/// Findings, with their edges by each end.
#[derive(Default)]
struct Indexed {
    found: Found,
    by_start: FxHashMap<FileId, Vec<usize>>,
    by_end: FxHashMap<Symbol, Vec<usize>>,
    called: FxHashMap<FileId, Vec<DeclId>>,
}

impl<'a> Wiring<'a> {
    /// Reads nothing yet.
    pub fn new(snapshot: &'a dyn Snapshot) -> Self {
        Self {
            project: Project::new(snapshot),
            cued: FRAMEWORKS.iter().map(|_| OnceCell::new()).collect(),
            idle: FRAMEWORKS.iter().map(|_| OnceCell::new()).collect(),
            found: RefCell::default(),
            routes: OnceCell::new(),
        }
    }

    /// Every route, by file and in the order of registration.
    pub fn routes(&self) -> Result<&[Route], Error> {
        self.project.checked(self.all_routes())
    }

    /// All that the frameworks of these topics find.
    pub fn about(&self, topics: &[Topic]) -> Result<Found, Error> {
        self.project.checked(self.gather(topics, None))
    }

    /// The same, but those that read a file at a time read only `files`, which are sorted.
    pub fn about_files(&self, topics: &[Topic], files: &[FileId]) -> Result<Found, Error> {
        self.project.checked(self.gather(topics, Some(files)))
    }

    /// The annotations in a file, as they are written.
    pub fn annotations(&self, file: FileId) -> Result<Vec<Annotation>, Error> {
        self.project.checked(annotations::of(self.project.file(file)))
    }

    /// The one dotted name by which a library knows what `node` names, as `flask.Flask.route`.
    pub fn library_name(&self, file: FileId, node: NodeId) -> Result<Option<String>, Error> {
        // What callers happen to pass says nothing sure about a parameter.
        let value = self.project.file(file).value(node);
        let names =
            self.project.reaching(Reach::Types, || self.project.whole(|| value.library_names()));
        let mut names = names.into_iter().flatten().map(|it| it.replace("()", ""));
        self.project.checked(names.next().filter(|first| names.all(|it| it == *first)))
    }

    /// The constructor parameters in `files` that have one of the project's types. They make no
    /// edges, and a container may also explain them.
    pub fn constructor_parameters(&self, files: &[FileId]) -> Result<Vec<Injection>, Error> {
        self.project.read_ahead(files);
        self.project.checked(plain::parameters(files.iter().map(|&it| self.project.file(it))))
    }

    /// The edges that start in `file`.
    pub fn edges_from(&self, file: FileId) -> Result<Vec<Edge>, Error> {
        let mut edges = Vec::new();
        for read in self.read_for(file, |topic| topic != Topic::Tests) {
            edges.extend(read.edges(read.by_start.get(&file)));
        }
        self.project.checked(edges)
    }

    /// The edges that lead to one declaration.
    pub fn edges_to(&self, symbol: Symbol) -> Result<Vec<Edge>, Error> {
        let item = self.project.item(symbol);
        let edges_in = |row, parts: Vec<Part>| {
            parts.into_iter().flat_map(move |part| {
                let read = self.read(row, part);
                Vec::from_iter(read.edges(read.by_end.get(&symbol)))
            })
        };
        let rows = 0..FRAMEWORKS.len();
        let mut edges =
            Vec::from_iter(rows.clone().flat_map(|it| edges_in(it, self.parts_for(it, item))));
        // A client may be in any language, and only matters to a handler.
        if !edges.is_empty() && self.all_routes().iter().any(|it| it.handler.symbol == Some(symbol))
        {
            let clients = rows.filter(|&it| FRAMEWORKS[it].0.topic == Topic::Requests);
            edges.extend(clients.flat_map(|it| edges_in(it, self.parts(it))));
        }
        self.project.checked(edges)
    }

    /// The declarations of `file` that are handlers, middleware or entry points.
    pub fn called_in(&self, file: FileId) -> Result<Vec<DeclId>, Error> {
        let mut called = Vec::new();
        for read in self.read_for(file, |topic| matches!(topic, Topic::Routes | Topic::Entries)) {
            called.extend(read.called.get(&file).into_iter().flatten());
        }
        self.project.checked(called)
    }

    /// The findings that may have something of `file`'s own.
    fn read_for(&self, file: FileId, is_wanted: fn(Topic) -> bool) -> Vec<Rc<Indexed>> {
        let handle = self.project.file(file);
        let rows = FRAMEWORKS.iter().map(|it| it.0).enumerate();
        let rows =
            rows.filter(|(_, it)| is_wanted(it.topic) && it.languages.contains(&handle.language()));
        let read = rows.filter_map(|(row, framework)| match framework.reading {
            Reading::Joined(_) | Reading::ByPath(_) => Some(self.read(row, None)),
            Reading::ByFile { .. } => (!self.is_idle(row) && handle.has_any(framework.cues))
                .then(|| self.read(row, Some(file))),
        });
        read.collect()
    }

    fn all_routes(&self) -> &[Route] {
        self.routes.get_or_init(|| in_order(self.gather(&[Topic::Routes], None).routes))
    }

    fn gather(&self, topics: &[Topic], only: Option<&[FileId]>) -> Found {
        let mut all = Found::default();
        for row in (0..FRAMEWORKS.len()).filter(|&it| topics.contains(&FRAMEWORKS[it].0.topic)) {
            let mut parts = self.parts(row);
            parts.retain(|part| {
                part.zip(only).is_none_or(|(file, only)| only.binary_search(&file).is_ok())
            });
            self.project.read_ahead(&Vec::from_iter(parts.iter().flatten().copied()));
            parts.into_iter().for_each(|part| all.extend(&self.read(row, part).found));
        }
        all
    }

    /// Whether a framework can find nothing here. Without a route, no request leads anywhere.
    fn is_idle(&self, row: usize) -> bool {
        let (framework, libraries) = FRAMEWORKS[row];
        *self.idle[row].get_or_init(|| {
            (framework.topic == Topic::Requests && self.all_routes().is_empty())
                || (!libraries.is_empty() && !self.project.uses_any(libraries))
        })
    }

    fn cued(&self, row: usize) -> &[FileId] {
        self.cued[row].get_or_init(|| {
            if self.is_idle(row) {
                return Vec::new();
            }
            let files =
                self.project.files_with_any(FRAMEWORKS[row].0.cues, FRAMEWORKS[row].0.languages);
            files.into_iter().map(File::id).collect()
        })
    }

    fn parts(&self, row: usize) -> Vec<Part> {
        match FRAMEWORKS[row].0.reading {
            Reading::Joined(_) | Reading::ByPath(_) => vec![None],
            Reading::ByFile { .. } => self.cued(row).iter().copied().map(Some).collect(),
        }
    }

    /// The parts that may have an edge to `item`, requests aside.
    fn parts_for(&self, row: usize, item: Item) -> Vec<Part> {
        let Framework { languages, topic, cues, reading, .. } = FRAMEWORKS[row].0;
        match (topic, reading) {
            _ if !languages.contains(&item.file().language()) => Vec::new(),
            (Topic::Requests | Topic::Tests, _) => Vec::new(),
            // Weaving may read every file, and only leads to those of aspects.
            (Topic::Advice, _) if !item.file().has_any(cues) => Vec::new(),
            (_, Reading::Joined(_) | Reading::ByPath(_)) => vec![None],
            _ if self.cued(row).is_empty() => Vec::new(),
            (_, Reading::ByFile { leads_to, .. }) => self.led_by(row, leads_to(item)),
        }
    }

    fn led_by(&self, row: usize, lead: Lead) -> Vec<Part> {
        let (words, are_quoted) = match &lead {
            Lead::None => return Vec::new(),
            Lead::All => return self.parts(row),
            Lead::Spelling(words) => (words, false),
            Lead::Quoting(words) => (words, true),
        };
        if words.is_empty() {
            return Vec::new();
        }
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let keys: Vec<_> = words.iter().map(|it| Key::of(it)).collect();
        let mut files = self.project.files_with_any(&words, FRAMEWORKS[row].0.languages);
        files.retain(|it| {
            self.cued(row).binary_search(&it.id()).is_ok() && (!are_quoted || it.quotes_any(&keys))
        });
        files.into_iter().map(|it| Some(it.id())).collect()
    }

    fn read(&self, row: usize, part: Part) -> Rc<Indexed> {
        if let Some(known) = self.found.borrow().get(&(row, part)) {
            return Rc::clone(known);
        }
        let (framework, mut found) = (FRAMEWORKS[row].0, Found::default());
        // A name that is passed in is meant to vary, and reflection is in every project.
        let reach = match framework.topic {
            Topic::Reflection => Reach::Assignments,
            _ => Reach::Callers,
        };
        self.project.reaching(reach, || match (&framework.reading, part) {
            (Reading::ByFile { read, .. }, Some(file)) => read(self.project.file(file), &mut found),
            (Reading::ByPath(read), _) => read(&self.project, &mut found),
            (Reading::Joined(read), _) if !self.cued(row).is_empty() => {
                self.project.read_ahead(self.cued(row));
                read(
                    &Vec::from_iter(self.cued(row).iter().map(|&it| self.project.file(it))),
                    &mut found,
                );
            }
            _ => {}
        });
        found.complete(framework.name);
        for request in std::mem::take(&mut found.requests) {
            let Some(route) = requested(self.all_routes(), &request) else { continue };
            found.edges.extend(route.handler.symbol.map(|to| Edge {
                kind: EdgeKind::Request,
                from: request.from,
                to,
                place: request.place,
                certainty: Certainty::Inferred,
                label: route.title(),
            }));
        }
        let read = Rc::new(Indexed::new(found));
        self.found.borrow_mut().insert((row, part), Rc::clone(&read));
        read
    }
}

impl Indexed {
    fn new(found: Found) -> Self {
        let mut indexed = Self::default();
        for (position, edge) in found.edges.iter().enumerate() {
            indexed.by_start.entry(edge.from.file).or_default().push(position);
            indexed.by_end.entry(edge.to).or_default().push(position);
        }
        let ends = found.edges.iter().map(|it| it.to);
        for called in ends.chain(found.entries.iter().map(|it| it.symbol)) {
            indexed.called.entry(called.file).or_default().push(called.decl);
        }
        Self { found, ..indexed }
    }

    fn edges(&self, positions: Option<&Vec<usize>>) -> impl Iterator<Item = Edge> {
        positions.into_iter().flatten().map(|&it| self.found.edges[it].clone())
    }
}
