//! The binder's state, and the one door through which it reads facts.

use std::sync::Arc;

use codefathom_model::{
    Body, Decl, Definition, Expr, FileId, Key, Links, Outline, SkipCause, Symbol,
};
use rustc_hash::FxHashMap;

use crate::{
    Module, Modules, OpenFacts, Program, Protocol, Rules, Semantics, Topic,
    budget::{Budget, within_budget},
    by_file::ByFile,
    infer::{FlowScratch, Meaning},
    memo::{Answer, Memo, Query, Reads, Start},
    sites::Draft,
    types::{At, Place, Ty, Type, Types},
};

const MOST_ANSWERS: usize = 1_000_000;

/// Links files one after another. Keep one for each thread: what it learns speeds up the next file.
pub struct Binder<'a> {
    pub(crate) program: &'a Program<'a>,
    pub(crate) types: Types,
    pub(crate) memo: Memo,
    pub(crate) flow_scratch: FlowScratch,
    facts: &'a dyn OpenFacts,
    /// By family, whether any of its declarations merge. It is asked at every look-up of a member.
    merging: Vec<Option<bool>>,
    files: ByFile<Opened<'a>>,
    places: Vec<Module>,
    place_ids: FxHashMap<Module, Place>,
}

/// What has been fetched of a file, to save asking the program again.
#[derive(Default)]
struct Opened<'a> {
    outline: Option<&'a Outline>,
    body: Option<&'a Body>,
    family: Option<usize>,
    rules: Option<&'static dyn Rules>,
    semantics: Option<Semantics>,
}

impl<'a> Binder<'a> {
    /// A binder that knows nothing yet.
    pub fn new(program: &'a Program<'a>, facts: &'a dyn OpenFacts) -> Self {
        Self {
            program,
            types: Types::default(),
            memo: Memo::new(program.file_count(), program.own_files()),
            flow_scratch: FlowScratch::default(),
            files: ByFile::new(program.file_count()),
            places: Vec::new(),
            facts,
            merging: Vec::new(),
            place_ids: FxHashMap::default(),
        }
    }

    /// Whether it remembers so much that a new one should take over, which changes no result.
    pub fn is_full(&self) -> bool {
        self.memo.len() > MOST_ANSWERS
    }

    /// The links of a file that has a family. They do not depend on what was linked before.
    /// After an error the binder is of no more use.
    pub fn link(&mut self, file: FileId) -> Result<(Links, Reads), SkipCause> {
        self.memo.budget = Budget::new(self.open_body(file).nodes.len());
        within_budget(|| {
            let Draft { mut links, listed_packages, .. } = self.link_sites(file);
            links.relations = self.relations(file);
            (links, Reads { packages: listed_packages, ..self.memo.finish_round(file) })
        })
    }

    #[inline(always)]
    pub(crate) fn outline(&mut self, file: FileId) -> &'a Outline {
        self.memo.read(file);
        self.files.get(file).and_then(|it| it.outline).unwrap_or_else(|| self.open_outline(file))
    }

    #[inline(always)]
    pub(crate) fn body(&mut self, file: FileId) -> &'a Body {
        self.memo.read(file);
        self.files.get(file).and_then(|it| it.body).unwrap_or_else(|| self.open_body(file))
    }

    #[cold]
    fn open_outline(&mut self, file: FileId) -> &'a Outline {
        let prelude = self.program.prelude(file);
        let outline = prelude.map_or_else(|| self.facts.outline(file), |it| &it.outline);
        self.files.entry(file).outline.insert(outline)
    }

    #[cold]
    fn open_body(&mut self, file: FileId) -> &'a Body {
        let body = self.program.prelude(file).map_or_else(|| self.facts.body(file), |it| &it.body);
        self.files.entry(file).body.insert(body)
    }

    #[inline]
    pub(crate) fn decl(&mut self, symbol: Symbol) -> &'a Decl {
        &self.outline(symbol.file)[symbol.decl]
    }

    /// The definition of `symbol`, for following its values, or a field's initial one, into the
    /// bodies of functions. No other way leads there; see [`crate::compare`].
    pub(crate) fn with_values(&mut self, symbol: Symbol) -> Definition {
        self.memo.read_values(symbol);
        self.body(symbol.file)[symbol.decl]
    }

    #[inline]
    pub(crate) fn expr(&mut self, at: At) -> Expr {
        self.body(at.file)[at.node].expr
    }

    #[inline]
    pub(crate) fn kind(&self, ty: Ty) -> Type {
        self.types[ty]
    }

    pub(crate) fn parent(&mut self, symbol: Symbol) -> Option<Symbol> {
        self.decl(symbol).parent.map(|parent| symbol.sibling(parent))
    }

    pub(crate) fn key_of(&mut self, symbol: Symbol) -> Key {
        let outline = self.outline(symbol.file);
        outline.names.key(outline[symbol.decl].name)
    }

    /// The position of the family of a file that has facts.
    #[inline]
    pub(crate) fn family(&mut self, file: FileId) -> usize {
        let family = &mut self.files.entry(file).family;
        *family.get_or_insert_with(|| self.program.family_of(file).unwrap_or_default())
    }

    #[inline]
    pub(crate) fn rules(&mut self, file: FileId) -> &'static dyn Rules {
        self.files.get(file).and_then(|it| it.rules).unwrap_or_else(|| self.open_rules(file))
    }

    #[cold]
    fn open_rules(&mut self, file: FileId) -> &'static dyn Rules {
        let (rules, _) = self.program.rules_of(file, self.family(file));
        *self.files.entry(file).rules.insert(rules)
    }

    /// The prelude that is in scope in `file` first, which may add to its family's.
    pub(crate) fn own_prelude(&mut self, file: FileId) -> FileId {
        self.program.rules_of(file, self.family(file)).1
    }

    #[inline]
    pub(crate) fn has_merging(&mut self, file: FileId) -> bool {
        let family = self.family(file);
        self.merging.resize(self.merging.len().max(family + 1), None);
        *self.merging[family]
            .get_or_insert_with(|| !self.program.listed(family, Topic::Merging).is_empty())
    }

    pub(crate) fn modules(&mut self, file: FileId) -> &'a dyn Modules {
        &*self.program.family(self.family(file)).modules
    }

    #[inline]
    pub(crate) fn semantics(&mut self, file: FileId) -> Semantics {
        self.files
            .get(file)
            .and_then(|it| it.semantics)
            .unwrap_or_else(|| self.open_semantics(file))
    }

    #[cold]
    fn open_semantics(&mut self, file: FileId) -> Semantics {
        let semantics = self.rules(file).semantics();
        *self.files.entry(file).semantics.insert(semantics)
    }

    /// Whether `file` names classes by constants. A prelude may be written in another language.
    #[inline]
    pub(crate) fn has_open_classes(&mut self, file: FileId) -> bool {
        self.semantics(file).classes_are_open && !self.program.is_prelude(file)
    }

    #[inline]
    pub(crate) fn protocol(&mut self, file: FileId, protocol: Protocol) -> Option<Key> {
        self.rules(file).protocol(protocol)
    }

    /// Interns a library or a folder.
    pub(crate) fn place(&mut self, module: &Module) -> Place {
        if let Some(&place) = self.place_ids.get(module) {
            return place;
        }
        let place = Place(self.places.len() as u32);
        self.places.push(module.clone());
        self.place_ids.insert(module.clone(), place);
        place
    }

    pub(crate) fn module_at(&self, place: Place) -> &Module {
        &self.places[place.0 as usize]
    }

    /// The library that `file` stands in for, if it is a prelude's.
    pub(crate) fn library_of(&mut self, file: FileId) -> Option<Place> {
        let name = self.program.prelude_name(file)?;
        let is_it = |module: &Module| matches!(module, Module::Standard(it) if **it == *name);
        // Nearly always among the first, and a scan saves allocating the name.
        let early = self.places.iter().take(8).position(is_it).map(|index| Place(index as u32));
        Some(early.unwrap_or_else(|| self.place(&Module::Standard(Arc::from(name)))))
    }

    /// The library that the first prelude of the family of `file` stands in for.
    pub(crate) fn standard_library(&mut self, file: FileId) -> Option<Place> {
        let family = self.family(file);
        self.library_of(self.program.prelude_file(family, 0))
    }

    /// The type that `work` gives for `query`, worked out once. A cycle contributes nothing.
    #[inline]
    pub(crate) fn ask_type(&mut self, query: Query, work: impl FnOnce(&mut Self) -> Ty) -> Ty {
        match self.memo.begin(query) {
            Start::Known(Answer::Type(ty)) => ty,
            Start::Known(Answer::Meaning(_)) | Start::Cut => Ty::NOTHING,
            Start::Fresh => {
                let ty = self.with_room(work);
                self.memo.finish(Answer::Type(ty));
                ty
            }
        }
    }

    /// The meaning that `work` gives for `query`, worked out once.
    #[inline]
    pub(crate) fn ask_meaning(
        &mut self,
        query: Query,
        work: impl FnOnce(&mut Self) -> Meaning,
    ) -> Meaning {
        match self.memo.begin(query) {
            Start::Known(Answer::Meaning(meaning)) => meaning,
            Start::Known(Answer::Type(_)) | Start::Cut => Meaning::ABSENT,
            Start::Fresh => {
                let meaning = self.with_room(work);
                self.memo.finish(Answer::Meaning(meaning));
                meaning
            }
        }
    }

    /// Runs `work` on a new stack if a very long chain of questions has used this one up.
    #[inline]
    fn with_room<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.memo.depth() % 64 == 63 {
            return stacker::maybe_grow(8 << 20, 64 << 20, || work(self));
        }
        work(self)
    }

    /// Runs `work` for a choice that does not make the answer any less exact.
    pub(crate) fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let inferred = self.memo.replace_inferred(false);
        let result = work(self);
        self.memo.replace_inferred(inferred);
        result
    }
}
