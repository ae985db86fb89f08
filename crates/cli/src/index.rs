//! An indexed project, and the questions that it answers.

use std::{
    fmt,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use codefathom_host as host;
use codefathom_index::Snapshot;
use codefathom_model::FileId;
use codefathom_operations::{Code, Format, Location, Operation, api::*, export, failure};

use crate::{Refresh, semantic::Semantic, servers::Servers};

/// A project as it was at one moment.
///
/// Source text is read when an answer needs it. If that file has been edited since, the question
/// fails with the code `file_changed`; ask [`Project::index`](crate::Project::index) again.
pub struct Index {
    snapshot: Arc<host::Index>,
    refresh: Refresh,
    pub(crate) shared: Arc<Shared>,
    writer: host::Writer,
    history: host::GitHistory,
}

/// What all indexes of one project have in common.
pub(crate) struct Shared {
    pub root: PathBuf,
    pub location: Location,
    pub semantic: Semantic,
    pub servers: Servers,
    pub revisions: host::GitRevisions,
}

macro_rules! questions {
    ($($(#[$doc:meta])* $name:ident($request:ty) -> $answer:ty;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self, request: &$request) -> Result<$answer, Error> {
            request.run(&self.code(Format::Json))
        }
    )*};
}

impl Index {
    pub(crate) fn new(
        snapshot: Arc<host::Index>,
        report: host::Report,
        shared: Arc<Shared>,
    ) -> Self {
        let (writer, history) =
            (host::Writer::new(&shared.root), host::GitHistory::new(&shared.root));
        Self { refresh: Refresh::new(&snapshot, report), snapshot, shared, writer, history }
    }

    /// What it took to bring the index up to date.
    pub fn refresh(&self) -> &Refresh {
        &self.refresh
    }

    questions! {
        /// The indexed files, or the skipped ones.
        files(Files) -> List<FileEntry>;
        /// How many imports and calls are bound, and why the rest are not.
        doctor(Doctor) -> Health;
        /// The few symbols that a question is about, with their source and the calls that join them.
        explore(Explore) -> Exploration;
        /// The places that fit some words, the best first.
        search(Search) -> Ranked;
        /// Symbols by name.
        find(Find) -> List<Found>;
        /// Lines by regular expression.
        grep(Grep) -> List<MatchedLine>;
        /// Code that resembles a symbol, or the groups of duplicates.
        similar(Similar) -> Lookalikes;
        /// What a file declares.
        outline(Outline) -> FileOutline;
        /// All about one symbol.
        show(Show) -> Details;
        /// A first look at the project or a folder.
        map(Map) -> Overview;
        /// Every use of a symbol.
        refs(Refs) -> Sites;
        /// The calls of a symbol.
        callers(Callers) -> Sites;
        /// The calls that a symbol makes.
        callees(Callees) -> Sites;
        /// The shortest chains of calls or imports from one place to another.
        path(CallPath) -> Chains;
        /// What lies above and below a type or member.
        hierarchy(Hierarchy) -> Relatives;
        /// The imports and importers of a file or folder.
        deps(Deps) -> Dependencies;
        /// What a git diff touches and breaks.
        review(Review) -> Reviewed;
        /// What lies around a symbol, a file or a folder.
        graph(Draw) -> Drawing;
        /// Writes a note under `.fathom/notes/`, and pins it to symbols.
        write_note(WriteNote) -> NoteChange;
        /// A note, with the state of its pins.
        read_note(ReadNote) -> NotePage;
        /// All notes, with the state of their pins.
        list_notes(ListNotes) -> List<Note>;
        /// Deletes a note.
        delete_note(DeleteNote) -> NoteChange;
        /// Replaces a declaration. After any edit, this index is out of date.
        edit_replace(EditReplace) -> Edited;
        /// Inserts code before a declaration.
        edit_insert_before(EditInsertBefore) -> Edited;
        /// Inserts code after a declaration.
        edit_insert_after(EditInsertAfter) -> Edited;
        /// Deletes a declaration.
        edit_delete(EditDelete) -> Edited;
        /// Renames a symbol across the project.
        edit_rename(EditRename) -> Edited;
        /// The HTTP routes, or the one that serves a URL.
        routes(Routes) -> List<Route>;
        /// The ways into the code.
        entries(Entries) -> List<EntryPoint>;
        /// What runs from a symbol or a route, in order.
        trace(Trace) -> Traced;
        /// What is injected, and what provides it.
        injections(Injections) -> List<Injected>;
        /// The advice of aspects, and the methods that it is woven into.
        aspects(Aspects) -> List<Woven>;
        /// The places that find code by a string.
        reflections(Reflections) -> List<Reflected>;
        /// Who carries an annotation, a decorator or an attribute.
        annotations(Annotations) -> List<Annotated>;
        /// What a change to a symbol or a file may affect.
        impact(Impact) -> Affected;
        /// Where the project breaks the rules in its `fathom.toml`.
        check(Check) -> Checked;
        /// The symbols and files that nothing uses.
        dead(Dead) -> List<DeadCode>;
        /// The groups that depend on each other, and where to cut them.
        cycles(Cycles) -> List<Cycle>;
        /// The values that are written in many files.
        literals(Literals) -> List<RepeatedValue>;
        /// The project's packages, in build order.
        workspaces(Workspaces) -> BuildOrder;
        /// Functions by their number of decisions, the most first.
        complexity(Complexity) -> List<ComplexFunction>;
        /// The files or symbols that stand out by some measure.
        hotspots(Hotspots) -> Ranking;
        /// The files that change together.
        coupling(Coupling) -> List<CoupledFiles>;
    }

    /// Writes the whole graph to `out`, a record at a time. Tables need [`Self::export_to`].
    pub fn export(&self, request: &Export, out: impl Write) -> Result<(), Error> {
        export(request, &self.code(Format::Json), &mut BufWriter::with_capacity(1 << 16, out))
    }

    /// Writes the whole graph to a file, or for Parquet to a folder. A failure leaves what was there.
    pub fn export_to(&self, request: &Export, path: impl AsRef<Path>) -> Result<(), Error> {
        codefathom_tables::save(request, &self.code(Format::Json), path.as_ref())
    }

    /// Meets any damaged row or edited file now, so that an export does not fail halfway.
    pub(crate) fn load_all(&self) -> Result<(), Error> {
        let snapshot = &*self.snapshot;
        for (position, _) in
            snapshot.files().iter().enumerate().filter(|(_, info)| info.has_facts())
        {
            let file = FileId::new(position);
            snapshot.text(file)?;
            snapshot.outline(file)?;
            snapshot.body(file)?;
            snapshot.links(file)?;
        }
        Ok(())
    }

    pub(crate) fn code(&self, format: Format) -> Code<'_> {
        let mut code = Code::new(&*self.snapshot, self.shared.location.clone(), format);
        code.embedder = Some(&self.shared.semantic);
        code.language_servers = Some(&self.shared.servers);
        code.work_tree = Some(&self.writer);
        code.history = Some(&self.history);
        code.revisions = Some(&self.shared.revisions);
        code
    }

    /// Runs `question` as one attempt of [`with_retries`]. Once it has written, no error of its is
    /// a passing one, since another attempt would write again.
    pub(crate) fn attempt<T>(
        &self,
        question: impl FnOnce(&Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        question(self).map_err(|error| match is_passing(&error) && self.writer.has_written() {
            true => failure("already_written", format_args!("the change was made; then {error}")),
            false => error,
        })
    }
}

/// Makes an `attempt` at a question again while it fails in a way that a refresh mends: a file was
/// edited under it, or it met damage, which marks the index for rebuilding.
pub(crate) fn with_retries<T>(mut attempt: impl FnMut() -> Result<T, Error>) -> Result<T, Error> {
    const RETRIES: usize = 3;
    for _ in 0..RETRIES {
        match attempt() {
            Err(error) if is_passing(&error) => {}
            outcome => return outcome,
        }
    }
    attempt()
}

pub(crate) fn is_passing(error: &Error) -> bool {
    error.code == "file_changed" || error.code == "index_damaged"
}

impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Index").field("refresh", &self.refresh).finish_non_exhaustive()
    }
}
