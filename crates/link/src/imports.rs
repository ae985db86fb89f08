//! Where each import of a file leads.

use codefathom_model::{FileId, Import, ImportId, ImportKind, ImportLink, ImportTarget, Key};
use smallvec::SmallVec;

use crate::{Binder, Module, Topic, infer::Meaning, sites::Draft, types::At};

type Targets = SmallVec<[ImportTarget; 2]>;

impl Binder<'_> {
    /// Adds the links of the imports, after the sites.
    pub(crate) fn link_imports(&mut self, file: FileId, draft: &mut Draft) {
        let (outline, modules) = (self.outline(file), self.program.imports(file));
        let mut used = None;
        for ((id, import), module) in outline.imports().zip(modules) {
            if import.kind == ImportKind::Implied {
                continue;
            }
            let is_static = self.semantics(file).is_static && import.kind != ImportKind::Include;
            let targets = match is_static || (import.named.is_some() && self.has_open_classes(file))
            {
                true => self.named_targets(
                    file,
                    id,
                    import,
                    used.get_or_insert_with(|| used_files(draft)),
                    draft,
                ),
                false => self.module_targets(file, id, module, draft),
            };
            draft
                .links
                .imports
                .extend(targets.into_iter().map(|target| ImportLink { import: id, target }));
        }
        self.memo.verdict();
    }

    /// The module, and the submodules among the names that are imported from it.
    fn module_targets(
        &mut self,
        file: FileId,
        import: ImportId,
        module: &Module,
        draft: &mut Draft,
    ) -> Targets {
        let outline = self.outline(file);
        let names = &outline.imported_names
            [outline.imported_names.partition_point(|it| it.import < import)..];
        let mut targets = Targets::new();
        for original in
            names.iter().take_while(|it| it.import == import).filter_map(|it| it.original)
        {
            let submodule = self.imported_submodule(file, module, &outline.names[original]);
            targets.extend(submodule.map(ImportTarget::File).filter(|it| !targets.contains(it)));
        }
        let own = self.target_of(module, draft);
        // `from . import a` in a package's own file, or from a folder, loads just `a`.
        if targets.is_empty() || ![ImportTarget::Folder, ImportTarget::File(file)].contains(&own) {
            targets.insert(0, own);
        }
        targets
    }

    fn target_of(&mut self, module: &Module, draft: &mut Draft) -> ImportTarget {
        let mut library = || {
            let place = self.place(module);
            self.library(place, draft)
        };
        match module {
            Module::File(target) => ImportTarget::File(*target),
            Module::Folder(_) => ImportTarget::Folder,
            Module::Missing => ImportTarget::Missing,
            Module::Library(_) => ImportTarget::Library(library()),
            Module::Standard(_) => ImportTarget::Standard(library()),
        }
    }

    /// The file that declares what is imported. A whole package is those of its files that are
    /// `used`, or else its nearest.
    fn named_targets(
        &mut self,
        file: FileId,
        id: ImportId,
        import: &Import,
        used: &[FileId],
        draft: &mut Draft,
    ) -> Targets {
        let whole = self.imported(file, id);
        let meaning = import.named.map_or(whole, |node| self.meaning(At { file, node }));
        let module = match meaning {
            Meaning::Decl(symbol) if !self.program.is_prelude(symbol.file) => {
                Module::File(symbol.file)
            }
            Meaning::Folder(place) | Meaning::External(place) => self.module_at(place).clone(),
            Meaning::Decl(symbol) => match whole {
                Meaning::External(place) => self.module_at(place).clone(),
                _ => Module::Standard(
                    self.program.prelude_name(symbol.file).unwrap_or_default().into(),
                ),
            },
            Meaning::Unbound(_) => Module::Missing,
        };
        let files = match &module {
            Module::Folder(name) => self.package_targets(file, Key::of(name), used, draft),
            _ => Targets::new(),
        };
        if files.is_empty() {
            Targets::from_slice(&[self.target_of(&module, draft)])
        } else {
            files
        }
    }

    fn package_targets(
        &mut self,
        file: FileId,
        package: Key,
        used: &[FileId],
        draft: &mut Draft,
    ) -> Targets {
        draft.listed_packages.push(package);
        let (program, modules, topic) = (self.program, self.modules(file), Topic::Package(package));
        let is_in_use = |&it: &FileId| {
            it != file && !modules.is_test_only(it) && program.contributes(it, topic)
        };
        let in_use: Targets =
            used.iter().copied().filter(is_in_use).map(ImportTarget::File).collect();
        if !in_use.is_empty() {
            return in_use;
        }
        let mut files: Vec<_> = self.listed(file, topic).iter().map(|it| it.file).collect();
        files.sort_by_cached_key(|&it| modules.distance(file, it));
        files
            .into_iter()
            .find(|&it| program.contributes(it, topic))
            .map(ImportTarget::File)
            .into_iter()
            .collect()
    }
}

fn used_files(draft: &Draft) -> Vec<FileId> {
    let targets = draft.links.sites.iter().filter_map(|site| site.outcome.target());
    let mut files: Vec<_> = targets.map(|it| it.file).collect();
    files.sort_unstable();
    files.dedup();
    files
}
