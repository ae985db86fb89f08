//! A file for each question: its request, its answer, and how that reads as text.

mod callees;
mod callers;
pub(crate) mod check;
mod complexity;
mod coupling;
pub(crate) mod cycles;
pub(crate) mod dead;
mod deps;
mod doctor;
mod draw;
pub(crate) mod edit;
mod entries;
mod explore;
pub(crate) mod export;
pub(crate) mod files;
mod find;
mod grep;
mod hierarchy;
mod hotspots;
pub(crate) mod impact;
pub(crate) mod literals;
mod map;
mod notes;
pub(crate) mod outline;
pub(crate) mod path;
pub(crate) mod refs;
mod review;
mod routes;
mod search;
mod show;
mod similar;
mod trace;
mod wiring;
mod workspaces;

pub use self::{
    callees::Callees,
    callers::Callers,
    check::{Check, CheckFormat, Checked, Severity, Violation},
    complexity::{ComplexFunction, Complexity},
    coupling::{CoupledFiles, Coupling, CouplingEdge},
    cycles::{Cycle, CycleEdge, CycleLevel, Cycles},
    dead::{Dead, DeadCode, DeadTier},
    deps::{Dependencies, Dependency, Deps, Import, Package},
    doctor::{CauseCount, Doctor, Health, LanguageHealth, Outcomes, Problem},
    draw::{Direction, Draw, DrawFormat, DrawLevel, Drawing, DrawnEdge, DrawnNode, EdgeKind},
    edit::{
        EditDelete, EditInsertAfter, EditInsertBefore, EditMode, EditRename, EditReplace, Edited,
        EditedFile,
    },
    entries::Entries,
    explore::{Exploration, Explore, Explored, Few},
    export::{Export, ExportFormat},
    files::{FileEntry, Files, Rule},
    find::{Find, Found},
    grep::{Grep, MatchedLine},
    hierarchy::{Hierarchy, Relative, Relatives},
    hotspots::{Hotspot, HotspotLevel, HotspotOrder, Hotspots, Measures, Ranking},
    impact::{Affected, Coverage, CoveringTest, Dependent, Impact, Risk},
    literals::{Literals, Ownership, RepeatedValue, ValuePlace},
    map::{KeyFile, LanguageShare, Map, Module, Overview, OwnPackage},
    notes::{DeleteNote, ListNotes, NoteChange, NotePage, ReadNote, WriteNote},
    outline::{FileOutline, Outline, OutlineEntry},
    path::{CallPath, Chain, Chains, Step},
    refs::Refs,
    review::{
        BreakCause, BrokenReference, ChangeKind, ChangedFile, ChangedSymbol, LeftBehind,
        ModuleRisk, NewCycle, OutdatedDoc, Review, ReviewFormat, ReviewSide, Reviewed, RiskItem,
    },
    routes::{Handler, Route, Routes},
    search::{Explanation, Ranked, Scored, Search, TermPart},
    show::{Details, Place, Show, SourceLine},
    similar::{Lookalike, Lookalikes, Similar},
    trace::{Control, Fold, Trace, TraceFormat, TraceGuard, TraceStep, Traced, Via},
    wiring::*,
    workspaces::{BuildOrder, Mismatch, Sibling, Workspace, WorkspaceMember, Workspaces},
};
