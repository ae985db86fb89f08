//! Remembered answers, and what each of them read.
//!
//! A file's links must not depend on which files the same binder linked before. An answer that met
//! no cycle is a function of the program alone, and is kept for good. One that met a cycle depends
//! on where the cycle was entered, so it is kept only for the current file, within which the order
//! of questions is fixed; one inside an unfinished cycle, only until that cycle is finished. Depth
//! is counted as if nothing were remembered, and an answer that was cut short is never given.

use codefathom_model::{DeclId, FileId, FlowId, Key, NodeId, Space, Symbol};
use rustc_hash::FxHashMap;

use crate::{
    budget::Budget,
    by_file::ByFile,
    infer::Meaning,
    types::{At, Ty},
};

/// How many questions may wait on each other.
const DEEPEST_QUESTION: usize = 250_000;

/// A question whose answer is remembered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Query {
    /// The type of an expression.
    Value(At),
    /// The type of a declaration's value.
    Declared(Symbol),
    /// What an alias stands for.
    Alias(Symbol),
    /// What a written type means.
    Written(At),
    /// What the place of an expression expects.
    Expected(At),
    /// What a function gives.
    Result(Symbol),
    /// A type's supertypes, in look-up order.
    Ancestry(Symbol),
    /// A type's parameters.
    Parameters(Symbol),
    /// The one value that a module is.
    Whole(FileId),
    /// What a module or namespace gets under a name from its globs. Who asks may know only the
    /// key, so it also matters whether a glob would take the name as they spell it.
    Globbed(Symbol, Key, Space, bool),
    /// What a module with parts sees under a name that the file does not declare.
    InLibrary(FileId, Key, Space),
    /// What a module with parts offers under a name.
    Offered(FileId, Key, Space),
    /// The first library that a file imports wholesale.
    GlobbedLibrary(FileId),
    /// What a name means among the declarations of a module or namespace.
    InScope(Symbol, Key, Space),
    /// What a name means among the members of a class, inherited ones too.
    InClass(Symbol, Key, Space),
    /// A type's parts and extensions.
    Parts(Symbol),
    /// Those of them that have a member of this name.
    PartsWith(Symbol, Key),
    /// The part that stands for a constant: a prelude of its family, its package and its name.
    Chief(FileId, Key, Key),
    /// The definition that goes with a prototype.
    Definition(Symbol),
    /// The type of a test's subject after the test.
    Narrowed(FileId, FlowId),
    /// What a loop in a file gets from a type that has an iterator of its own.
    Iterated(FileId, Ty),
    /// What a computed type comes to.
    Forced(Ty),
}

#[derive(Debug, Clone, Copy)]
pub enum Answer {
    Type(Ty),
    Meaning(Meaning),
}

#[derive(Clone, Copy)]
enum Validity {
    Always,
    /// While the file of this round is being linked.
    Round(u32),
    /// While the entry `head` is still being worked out, at `depth` on the stack.
    Cycle {
        head: u32,
        depth: u32,
    },
    Never,
}

struct Entry {
    answer: Option<Answer>,
    validity: Validity,
    inferred: bool,
    height: u32,
    /// The steps that it took, without those of the answers that it asked for.
    steps: u32,
    /// The last round whose reads include this entry's.
    replayed: u32,
    reads: (u32, u32),
}

/// What a file's links were made from, apart from the file itself. While all of it, the topics that
/// those files can name and the way modules resolve are unchanged, so are the links.
#[derive(Debug, Default)]
pub struct Reads {
    /// The other files whose facts were read.
    pub files: Vec<FileId>,
    /// Their declarations whose values were read.
    pub values: Vec<Symbol>,
    /// The packages whose files were listed.
    pub packages: Vec<Key>,
}

/// Something that an answer was made from.
#[derive(Clone, Copy, PartialEq)]
enum Read {
    File(FileId),
    Values(Symbol),
    Entry(u32),
}

#[derive(Clone, Copy)]
struct Frame {
    entry: u32,
    first_read: u32,
    last_file: Option<FileId>,
    /// The shallowest unfinished question that this one met again.
    cycle: u32,
    met_cycle: bool,
    inferred: bool,
    height: u32,
    steps: u32,
}

impl Frame {
    const ROOT: Self = Self {
        entry: u32::MAX,
        first_read: 0,
        last_file: None,
        cycle: u32::MAX,
        met_cycle: false,
        inferred: false,
        height: 0,
        steps: 0,
    };
}

/// The entries for a file's nodes and declarations, by position, as these are asked for most.
#[derive(Default)]
struct Slots {
    nodes: Vec<u32>,
    decls: Vec<u32>,
}

pub struct Memo {
    /// The first is a placeholder, so that a slot of zero is empty.
    entries: Vec<Entry>,
    slots: ByFile<Slots>,
    rarer_slots: FxHashMap<Query, u32>,
    stack: Vec<Frame>,
    frame: Frame,
    open_reads: Vec<Read>,
    kept_reads: Vec<Read>,
    /// The files after this many are preludes, which never change.
    own_files: usize,
    /// By file, the last round that read it.
    read_in: Vec<u32>,
    round: u32,
    /// The first entry that was made in this round.
    first_of_round: usize,
    pub budget: Budget,
    too_deep: bool,
}

/// What [`Memo::begin`] found.
pub enum Start {
    Known(Answer),
    /// The question is already being asked, or the limit is reached.
    Cut,
    /// Work it out, and call [`Memo::finish`].
    Fresh,
}

/// How an answer at the top was reached.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub inferred: bool,
    pub too_deep: bool,
}

impl Memo {
    pub fn new(file_count: usize, own_files: usize) -> Self {
        let mut entries = Vec::with_capacity(1 << 14);
        entries.push(Entry::unfinished(Validity::Never));
        Self {
            entries,
            slots: ByFile::new(file_count),
            rarer_slots: FxHashMap::default(),
            stack: Vec::new(),
            frame: Frame::ROOT,
            open_reads: Vec::new(),
            kept_reads: Vec::new(),
            own_files,
            read_in: vec![0; own_files],
            round: 1,
            first_of_round: 0,
            budget: Budget::default(),
            too_deep: false,
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    fn slot(&mut self, query: Query) -> &mut u32 {
        fn at(slots: &mut Vec<u32>, index: usize) -> &mut u32 {
            if slots.len() <= index {
                slots.resize(index + index / 2 + 64, 0);
            }
            &mut slots[index]
        }
        match query {
            Query::Value(At { file, node }) => {
                at(&mut self.slots.entry(file).nodes, NodeId::index(node))
            }
            // An alias has no type of its own, so the two never meet.
            Query::Declared(Symbol { file, decl }) | Query::Alias(Symbol { file, decl }) => {
                at(&mut self.slots.entry(file).decls, DeclId::index(decl))
            }
            _ => self.rarer_slots.entry(query).or_default(),
        }
    }

    #[inline]
    pub fn begin(&mut self, query: Query) -> Start {
        let (fresh, depth) = (self.entries.len() as u32, self.stack.len() + 1);
        let known = *self.slot(query);
        let is_valid = match self.entries[known as usize].validity {
            Validity::Always => true,
            Validity::Round(round) => round == self.round,
            Validity::Cycle { .. } => self.is_in_open_cycle(known),
            Validity::Never => false,
        };
        let entry = &self.entries[known as usize];
        let height = if is_valid { entry.height } else { 0 };
        self.too_deep |= depth + height as usize > DEEPEST_QUESTION;
        if self.too_deep {
            return Start::Cut;
        }
        if is_valid {
            let answer = entry.answer;
            self.depend_on(known);
            return answer.map_or(Start::Cut, Start::Known);
        }
        *self.slot(query) = fresh;
        self.entries.push(Entry::unfinished(Validity::Cycle { head: fresh, depth: depth as u32 }));
        let frame = Frame { entry: fresh, first_read: self.open_reads.len() as u32, ..Frame::ROOT };
        self.frame.steps += self.budget.lap();
        self.stack.push(std::mem::replace(&mut self.frame, frame));
        Start::Fresh
    }

    /// Whether the cycle that an entry belongs to is unfinished. If its head has turned out to lie
    /// in a wider cycle, the entry joins that one; working it out again would take exponential time.
    fn is_in_open_cycle(&mut self, index: u32) -> bool {
        let mut validity = self.entries[index as usize].validity;
        while let Validity::Cycle { head, depth } = validity {
            if self.stack.get(depth as usize).unwrap_or(&self.frame).entry == head {
                self.entries[index as usize].validity = validity;
                return true;
            }
            validity = self.entries[head as usize].validity;
        }
        false
    }

    /// How many questions are waiting for the current one.
    pub fn depth(&self) -> usize {
        self.stack.len()
    }

    #[inline]
    pub fn finish(&mut self, answer: Answer) {
        let (done, depth) = (self.frame, self.stack.len());
        let validity = match self.stack.get(done.cycle as usize) {
            // What is too deep from the top is too deep from anywhere.
            _ if self.too_deep && depth == 1 => Validity::Round(self.round),
            _ if self.too_deep => Validity::Never,
            Some(head) if (done.cycle as usize) < depth => {
                Validity::Cycle { head: head.entry, depth: done.cycle }
            }
            _ if done.met_cycle => Validity::Round(self.round),
            _ => Validity::Always,
        };
        let first = self.kept_reads.len() as u32;
        self.kept_reads.extend(self.open_reads.drain(done.first_read as usize..));
        self.entries[done.entry as usize] = Entry {
            answer: Some(answer),
            validity,
            inferred: done.inferred,
            height: if self.too_deep { DEEPEST_QUESTION as u32 } else { done.height },
            steps: done.steps + self.budget.lap(),
            replayed: 0,
            reads: (first, self.kept_reads.len() as u32),
        };
        self.frame = self.stack.pop().unwrap_or(Frame::ROOT);
        self.depend_on(done.entry);
    }

    #[inline]
    fn depend_on(&mut self, index: u32) {
        let (entry, frame) = (&self.entries[index as usize], &mut self.frame);
        frame.inferred |= entry.inferred;
        frame.height = frame.height.max(entry.height + 1);
        frame.met_cycle |= !matches!(entry.validity, Validity::Always);
        if let Validity::Cycle { depth, .. } = entry.validity {
            frame.cycle = frame.cycle.min(depth);
        }
        self.open_reads.push(Read::Entry(index));
    }

    /// Notes that the current question read the facts of `file`.
    #[inline(always)]
    pub fn read(&mut self, file: FileId) {
        self.budget.spend(1);
        if self.frame.last_file != Some(file) && file.index() < self.own_files {
            self.frame.last_file = Some(file);
            self.open_reads.push(Read::File(file));
        }
    }

    /// Notes that the current question read the values of a declaration.
    #[inline]
    pub fn read_values(&mut self, symbol: Symbol) {
        if symbol.file.index() < self.own_files {
            self.open_reads.push(Read::Values(symbol));
        }
    }

    /// Notes that the current answer rests on an inferred type.
    #[inline]
    pub fn infer(&mut self) {
        self.frame.inferred = true;
    }

    /// Whether the current answer rests on an inferred type so far; sets that to `inferred`.
    pub fn replace_inferred(&mut self, inferred: bool) -> bool {
        std::mem::replace(&mut self.frame.inferred, inferred)
    }

    /// How the questions since the last verdict were answered.
    #[inline]
    pub fn verdict(&mut self) -> Verdict {
        Verdict {
            inferred: self.replace_inferred(false),
            too_deep: std::mem::take(&mut self.too_deep),
        }
    }

    /// Ends the linking of `linked`, and gives all that its answers read of other files.
    pub fn finish_round(&mut self, linked: FileId) -> Reads {
        let mut reads = Reads::default();
        self.read_in[linked.index()] = self.round;
        while let Some(read) = self.open_reads.pop() {
            match read {
                Read::File(file) => {
                    if std::mem::replace(&mut self.read_in[file.index()], self.round) != self.round
                    {
                        reads.files.push(file);
                    }
                }
                Read::Values(symbol) => {
                    reads.values.extend((symbol.file != linked).then_some(symbol))
                }
                Read::Entry(index) => {
                    let entry = &mut self.entries[index as usize];
                    if std::mem::replace(&mut entry.replayed, self.round) != self.round {
                        if (index as usize) < self.first_of_round {
                            self.budget.spend(entry.steps as usize);
                        }
                        let (first, end) = entry.reads;
                        self.open_reads
                            .extend_from_slice(&self.kept_reads[first as usize..end as usize]);
                    }
                }
            }
        }
        (self.round, self.frame) = (self.round + 1, Frame::ROOT);
        self.first_of_round = self.entries.len();
        reads
    }
}

impl Entry {
    fn unfinished(validity: Validity) -> Self {
        Self {
            answer: None,
            validity,
            inferred: false,
            height: 0,
            steps: 0,
            replayed: 0,
            reads: (0, 0),
        }
    }
}
