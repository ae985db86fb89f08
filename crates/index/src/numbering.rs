//! Numbers for files and declarations that outlast edits.
//!
//! In memory a file goes by its position among the paths, and a declaration by its position in its
//! file. Both shift, so stored links use lasting numbers instead and need no rewriting then.

use codefathom_model::{DeclId, FileId, Symbol};
use serde::{Deserialize, Serialize};

use crate::manifest::Manifest;

/// A file's lasting number. None is ever given out twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Slot(pub u32);

impl Slot {
    /// How many bits a slot may take.
    pub const BITS: u32 = 24;
}

/// The lasting numbers of a file's declarations. Until it is edited, they are their positions.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Renumbering {
    /// Sorted by position, and without gaps.
    runs: Vec<Run>,
    /// More than any number that was ever given out.
    end: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Run {
    position: u32,
    number: u32,
    length: u32,
}

impl Renumbering {
    pub fn is_identity(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn number(&self, decl: DeclId) -> DeclId {
        let position = decl.index() as u32;
        let run = self.runs.partition_point(|run| run.position <= position).checked_sub(1);
        run.map_or(decl, |run| {
            DeclId::new((self.runs[run].number + position - self.runs[run].position) as usize)
        })
    }

    fn position(&self, number: DeclId) -> Option<DeclId> {
        if self.is_identity() {
            return Some(number);
        }
        self.runs.iter().find_map(|run| {
            let offset =
                (number.index() as u32).checked_sub(run.number).filter(|&it| it < run.length)?;
            Some(DeclId::new((run.position + offset) as usize))
        })
    }

    /// The numbers after an edit that took the count of declarations from `before` to `after`.
    /// `kept` has the old and new position of each that keeps its number, in order.
    pub fn after_edit(&self, kept: &[(DeclId, DeclId)], before: usize, after: usize) -> Self {
        let mut next = Self { runs: Vec::new(), end: self.end.max(before as u32) };
        let mut kept = kept.iter().peekable();
        for position in 0..after as u32 {
            let number = match kept.next_if(|pair| pair.1.index() == position as usize) {
                Some(&(old, _)) => self.number(old).index() as u32,
                None => {
                    next.end += 1;
                    next.end - 1
                }
            };
            match next.runs.last_mut() {
                Some(run) if run.number + run.length == number => run.length += 1,
                _ => next.runs.push(Run { position, number, length: 1 }),
            }
        }
        next
    }
}

/// Translates between positions and lasting numbers, for one state of a manifest.
#[derive(Default)]
pub(crate) struct Numbering {
    files: Vec<Option<FileId>>,
}

impl Numbering {
    pub fn new(manifest: &Manifest) -> Self {
        let mut files = vec![None; manifest.head.slots as usize];
        for (position, record) in manifest.records.iter().enumerate() {
            if let Some(file) = files.get_mut(record.slot.0 as usize) {
                *file = Some(FileId::new(position));
            }
        }
        Self { files }
    }

    /// The file that has `slot`, unless it is gone.
    pub fn file(&self, slot: Slot) -> Option<FileId> {
        *self.files.get(slot.0 as usize)?
    }

    /// The symbol that a stored link means by `stored`.
    pub fn restore(&self, manifest: &Manifest, stored: Symbol) -> Option<Symbol> {
        let file = self.file(Slot(stored.file.index() as u32))?;
        let facts = manifest.facts(file);
        let decl =
            facts.map_or(Some(stored.decl), |it| it.linked.renumbering.position(stored.decl))?;
        Some(Symbol { file, decl })
    }
}

/// What a stored link says for `symbol`.
pub(crate) fn lasting(manifest: &Manifest, symbol: Symbol) -> Symbol {
    let record = &manifest.records[symbol.file];
    let decl = record.facts().map_or(symbol.decl, |it| it.linked.renumbering.number(symbol.decl));
    Symbol { file: FileId::new(record.slot.0 as usize), decl }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kept_declaration_keeps_its_number_and_no_number_is_used_twice() {
        let pairs = |pairs: &[(usize, usize)]| {
            Vec::from_iter(pairs.iter().map(|&(a, b)| (DeclId::new(a), DeclId::new(b))))
        };
        let grown = Renumbering::default().after_edit(&pairs(&[(0, 0), (1, 1), (3, 4)]), 4, 5);
        let shrunk = grown.after_edit(&pairs(&[(0, 0), (4, 2)]), 5, 3);
        let numbers = |it: &Renumbering, count| {
            Vec::from_iter((0..count).map(|at| it.number(DeclId::new(at)).index()))
        };
        assert_eq!(numbers(&grown, 5), [0, 1, 4, 5, 3]);
        assert_eq!(numbers(&shrunk, 3), [0, 6, 3]);
        assert_eq!(shrunk.position(DeclId::new(3)), Some(DeclId::new(2)));
        assert_eq!(shrunk.position(DeclId::new(1)), None);
    }
}
