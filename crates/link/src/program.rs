//! A project as all binders share it: its files, the preludes, and what is declared globally.

use std::{borrow::Cow, mem::discriminant, sync::OnceLock};

use codefathom_model::{Body, DeclId, Facts, FileId, Import, Outline};

use crate::{
    Module, Modules, Rules,
    by_file::SharedByFile,
    digest::digest,
    directory::Directory,
    shared::{Home, Topic},
};

/// The facts of a project's files, which may be decoded on first use.
pub trait Sources: Sync {
    /// How many files there are.
    fn file_count(&self) -> usize;
    /// A file's path from the root.
    fn path(&self, file: FileId) -> &str;

    /// The position of a file's [`Family`]; none for a file without facts.
    fn family(&self, file: FileId) -> Option<usize>;
    /// Whether a file's outline has ambient declarations.
    fn is_ambient(&self, file: FileId) -> bool;

    /// The files that contribute to the topic with this key, in order, and perhaps a few more.
    fn contributors(&self, topic: u64) -> Vec<FileId>;

    /// The outline of a file that has a family, for a moment's use.
    fn outline(&self, file: FileId) -> Cow<'_, Outline>;

    /// Where the look-ups for that outline are kept.
    fn look_ups(&self, file: FileId) -> &LookUps;
}

/// The facts that one binder reads. They are many and large, so they need not outlive it.
pub trait OpenFacts {
    /// The outline of a file that has a family.
    fn outline(&self, file: FileId) -> &Outline;
    /// Its body.
    fn body(&self, file: FileId) -> &Body;
}

/// Languages that import each other, set up for one project.
pub struct Family {
    /// Their rules.
    pub rules: &'static dyn Rules,
    /// How they find modules.
    pub modules: Box<dyn Modules>,
    /// Those of them whose rules differ.
    pub relatives: Vec<Relative>,
}

/// A language with rules of its own. Its one prelude adds to the family's.
pub struct Relative {
    /// The extensions of its files, in lower case and without the dot.
    pub extensions: &'static [&'static str],
    /// Its rules.
    pub rules: &'static dyn Rules,
}

impl Family {
    /// The rules of its file at `path`.
    pub fn rules_for(&self, path: &str) -> &'static dyn Rules {
        self.relative_of(path).map_or(self.rules, |it| self.relatives[it].rules)
    }

    fn relative_of(&self, path: &str) -> Option<usize> {
        let extension = path.rsplit('.').next()?;
        self.relatives
            .iter()
            .position(|it| it.extensions.iter().any(|it| it.eq_ignore_ascii_case(extension)))
    }

    /// The rules that have the prelude module at `position`, and its position among their own.
    fn prelude_owner(&self, position: usize) -> (&'static dyn Rules, usize) {
        match position.checked_sub(self.rules.prelude_modules().len()) {
            Some(relative) => (self.relatives[relative].rules, 0),
            None => (self.rules, position),
        }
    }
}

/// A project as all binders share it. The preludes' modules follow its files in the numbering.
pub struct Program<'a> {
    pub(crate) sources: &'a dyn Sources,
    families: &'a [Family],
    own_files: usize,
    /// The family of each prelude module and its position there.
    preludes: Vec<(usize, usize)>,
    /// By prelude module.
    prelude_look_ups: Vec<LookUps>,
    included: SharedByFile<OnceLock<Box<[FileId]>>>,
    pub(crate) directory: Directory,
}

/// What a file's outline and its family's [`Modules`] together tell, each worked out on first use.
/// It holds for as long as those two do, so it may outlast a [`Program`].
#[derive(Default)]
pub struct LookUps {
    imports: OnceLock<Vec<Module>>,
    pub(crate) homes: OnceLock<Box<[Home]>>,
    /// Sorted by topic.
    pub(crate) contributions: OnceLock<Vec<(Topic, DeclId)>>,
}

impl<'a> Program<'a> {
    /// The program of `sources`, whose files refer to `families` by position.
    pub fn new(sources: &'a dyn Sources, families: &'a [Family]) -> Self {
        let modules = |(index, family): (usize, &Family)| {
            (0..family.rules.prelude_modules().len() + family.relatives.len())
                .map(move |module| (index, module))
        };
        let preludes: Vec<_> = families.iter().enumerate().flat_map(modules).collect();
        let own_files = sources.file_count();
        Self {
            sources,
            families,
            own_files,
            prelude_look_ups: preludes.iter().map(|_| LookUps::default()).collect(),
            included: SharedByFile::new(own_files + preludes.len()),
            preludes,
            directory: Directory::default(),
        }
    }

    /// How many files there are, preludes included.
    pub(crate) fn file_count(&self) -> usize {
        self.own_files + self.preludes.len()
    }

    /// How many of them are the project's own.
    pub(crate) fn own_files(&self) -> usize {
        self.own_files
    }

    #[inline]
    pub(crate) fn is_prelude(&self, file: FileId) -> bool {
        file.index() >= self.own_files
    }

    fn prelude_at(&self, file: FileId) -> Option<(usize, usize)> {
        Some(self.preludes[file.index().checked_sub(self.own_files)?])
    }

    pub(crate) fn prelude_file(&self, family: usize, module: usize) -> FileId {
        let first = self.preludes.partition_point(|&(other, _)| other < family);
        FileId::new(self.own_files + first + module)
    }

    /// The name of the library module that `file` stands in for, if it is a prelude's.
    pub(crate) fn prelude_name(&self, file: FileId) -> Option<&'static str> {
        let (family, module) = self.prelude_at(file)?;
        let (rules, module) = self.families[family].prelude_owner(module);
        Some(rules.prelude_modules()[module])
    }

    /// The rules of a file of `family`, and the prelude that is in scope there first.
    pub(crate) fn rules_of(&self, file: FileId, family: usize) -> (&'static dyn Rules, FileId) {
        let Family { rules, relatives, .. } = &self.families[family];
        let shared = rules.prelude_modules().len();
        let relative = match self.prelude_at(file) {
            Some((_, module)) => module.checked_sub(shared),
            None => self.families[family].relative_of(self.sources.path(file)),
        };
        match relative {
            Some(it) => (relatives[it].rules, self.prelude_file(family, shared + it)),
            None => (*rules, self.prelude_file(family, 0)),
        }
    }

    /// The position of a file's family; none for a file without facts.
    pub(crate) fn family_of(&self, file: FileId) -> Option<usize> {
        self.prelude_at(file).map(|(family, _)| family).or_else(|| self.sources.family(file))
    }

    pub(crate) fn family(&self, index: usize) -> &'a Family {
        &self.families[index]
    }

    /// The facts of `file`, if it is a prelude's.
    pub(crate) fn prelude(&self, file: FileId) -> Option<&'a Facts> {
        let (family, module) = self.prelude_at(file)?;
        let (rules, module) = self.families[family].prelude_owner(module);
        Some(rules.prelude(module))
    }

    pub(crate) fn outline(&self, file: FileId) -> Cow<'a, Outline> {
        self.prelude(file)
            .map_or_else(|| self.sources.outline(file), |it| Cow::Borrowed(&it.outline))
    }

    #[inline]
    pub(crate) fn look_ups(&self, file: FileId) -> &LookUps {
        match file.index().checked_sub(self.own_files) {
            Some(prelude) => &self.prelude_look_ups[prelude],
            None => self.sources.look_ups(file),
        }
    }

    /// All that `file` includes, at any depth, sorted.
    pub(crate) fn included(&self, file: FileId) -> &[FileId] {
        self.included.entry(file).get_or_init(|| {
            let mut is_seen = vec![false; self.file_count()];
            let (mut all, mut next) = (vec![file], 0);
            while let Some(&includer) = all.get(next) {
                for module in self.imports(includer) {
                    if let Module::File(it) = *module
                        && !std::mem::replace(&mut is_seen[it.index()], true)
                        && self.family_of(it).is_some()
                    {
                        all.push(it);
                    }
                }
                next += 1;
            }
            all.sort_unstable();
            all.into()
        })
    }

    /// Where each import of `file` leads.
    pub(crate) fn imports(&self, file: FileId) -> &[Module] {
        self.imports_in(file, || self.outline(file))
    }

    #[inline]
    fn imports_in<'o>(
        &self,
        file: FileId,
        outline: impl FnOnce() -> Cow<'o, Outline>,
    ) -> &[Module] {
        self.look_ups(file).imports.get_or_init(|| {
            let (outline, Some(family)) = (outline(), self.family_of(file)) else {
                return Vec::new();
            };
            let resolve = |import: &Import| {
                let specifier = &outline.names[import.specifier];
                match self.is_prelude(file) {
                    true => Module::Standard(specifier.into()),
                    false => self.families[family].modules.resolve_as(file, specifier, import.kind),
                }
            };
            outline.imports.iter().map(resolve).collect()
        })
    }

    /// A digest of where the imports of `file` lead. `identify` numbers files in a way that lasts.
    pub fn resolution(
        &self,
        file: FileId,
        outline: &Outline,
        identify: impl Fn(FileId) -> u32,
    ) -> u64 {
        let modules = self.imports_in(file, || Cow::Borrowed(outline));
        let of_import = |(import, module): (&Import, &Module)| {
            let written = (outline.names.key(import.specifier), discriminant(&import.kind));
            match module {
                // A bare number would hash as the variant that has it for its tag.
                Module::File(target) => {
                    let lasting = Module::File(FileId::new(identify(*target) as usize));
                    digest((written, lasting))
                }
                other => digest((written, other)),
            }
        };
        let mut digests: Vec<_> = outline.imports.iter().zip(modules).map(of_import).collect();
        digests.sort_unstable();
        digests.dedup();
        digest(digests)
    }
}
