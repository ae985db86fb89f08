//! What lies above and below a type or member.

use codefathom_model::{DeclId, FileId, RelationKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Code, Side, code::DeclRef, error::Result, text::count};

/// A symbol that relations lead to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Kin {
    pub symbol: DeclRef,
    /// The symbol one step nearer to the start.
    pub through: DeclRef,
    pub kind: RelationKind,
    pub depth: u32,
}

/// How many symbols and sites a question may go through before it takes up no more subjects. In a
/// line of subtypes, each is related to all the others.
const MOST_STEPS: usize = 2_000_000;

/// Relations by the symbol above, for the files that have been read so far.
pub(crate) struct Lineage<'c, 'a> {
    code: &'c Code<'a>,
    steps: usize,
    files_read: FxHashSet<FileId>,
    below: FxHashMap<DeclRef, Vec<(DeclRef, RelationKind)>>,
    views: FxHashMap<DeclRef, FxHashSet<DeclRef>>,
}

impl<'c, 'a> Lineage<'c, 'a> {
    pub fn new(code: &'c Code<'a>) -> Self {
        Self {
            code,
            steps: 0,
            files_read: FxHashSet::default(),
            below: FxHashMap::default(),
            views: FxHashMap::default(),
        }
    }

    /// Counts work towards the question's limit.
    pub fn spend(&mut self, steps: usize) {
        self.steps += steps;
    }

    /// What to say in place of going on to `left` more subjects, if the limit is reached.
    pub fn excuse(&self, left: usize) -> Option<String> {
        (self.steps > MOST_STEPS).then(|| {
            let left = count(left, "more symbol");
            format!("The answer is too large, and leaves out {left}; ask about one by its id.")
        })
    }

    /// All that lies on one side of `start`, each once, in the order of a tree.
    pub fn all(&mut self, start: DeclRef, side: Side) -> Result<Vec<Kin>> {
        // Breadth first, so that a symbol that is reached in two ways hangs on the shorter.
        let mut seen = FxHashSet::from_iter([start]);
        let mut children = FxHashMap::<DeclRef, Vec<Kin>>::default();
        let mut queue = std::collections::VecDeque::from([(start, 1)]);
        while let Some((through, depth)) = queue.pop_front() {
            for (symbol, kind) in self.next_to(through, side)? {
                if seen.insert(symbol) {
                    children.entry(through).or_default().push(Kin { symbol, through, kind, depth });
                    queue.push_back((symbol, depth + 1));
                }
            }
        }
        let mut take = |symbol| children.remove(&symbol).unwrap_or_default().into_iter().rev();
        let (mut all, mut stack) = (Vec::new(), Vec::from_iter(take(start)));
        while let Some(kin) = stack.pop() {
            stack.extend(take(kin.symbol));
            all.push(kin);
        }
        Ok(all)
    }

    /// The symbols one step from `symbol`: upward as they are written, downward by place.
    pub fn next_to(&mut self, symbol: DeclRef, side: Side) -> Result<Vec<(DeclRef, RelationKind)>> {
        if symbol.decl == DeclId::MODULE {
            return Ok(Vec::new());
        }
        let code = self.code;
        if side == Side::Above {
            let mut above = Vec::new();
            for holder in code.holders(symbol)? {
                let file = code.file(holder.file)?;
                for it in file.relations_of(holder.decl)? {
                    if !file.joins_parts(it) {
                        above.push((code.first(it.to)?, it.kind));
                    }
                }
            }
            self.spend(1 + above.len());
            return Ok(above);
        }
        let places = code.places(symbol)?;
        for &place in &places {
            for other in code.files_about(place)? {
                if self.files_read.insert(other.id) {
                    for it in other.links()?.relations.iter().filter(|it| !other.joins_parts(it)) {
                        self.below.entry(it.to).or_default().push((other.at(it.from), it.kind));
                    }
                }
            }
        }
        let mut below = Vec::new();
        for place in places {
            for &(from, kind) in self.below.get(&place).into_iter().flatten() {
                below.push((code.first(from)?, kind));
            }
        }
        self.spend(1 + below.len());
        below.sort_by_key(|&(from, _)| from);
        below.dedup_by_key(|&mut (from, _)| from);
        Ok(below)
    }

    /// Whether a value of the type `seen_as` can be an instance of `class`, or of a subclass.
    pub fn can_be(&mut self, seen_as: DeclRef, class: DeclRef) -> Result<bool> {
        if !self.views.contains_key(&class) {
            let below = self.all(class, Side::Below)?.into_iter().map(|kin| kin.symbol);
            let mut open: Vec<DeclRef> = below.chain([class]).collect();
            let mut views = FxHashSet::default();
            while let Some(view) = open.pop() {
                if views.insert(view) {
                    open.extend(self.next_to(view, Side::Above)?.iter().map(|&(above, _)| above));
                }
            }
            self.views.insert(class, views);
        }
        Ok(self.views[&class].contains(&seen_as))
    }
}
