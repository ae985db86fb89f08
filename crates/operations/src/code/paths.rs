//! Paths as people write them: from the root or the current folder, absolute, or just their end.

use std::collections::BTreeSet;

use codefathom_languages::{Language, paths};
use codefathom_model::{FileId, Skipped};

use super::Code;
use crate::{Error, ErrorCode, Symbol, error::Result, vocabulary::skip_words};

/// Where the asker stands, which gives relative and absolute paths their meaning.
#[derive(Debug, Clone, Default)]
pub struct Location {
    /// The absolute paths by which the root is known.
    pub roots: Vec<String>,
    /// The absolute path of the current folder.
    pub current: Option<String>,
}

impl Location {
    /// The paths from the root that `written` may mean, the likeliest first.
    pub(crate) fn readings(&self, written: &str) -> Vec<String> {
        let written = written.replace('\\', "/");
        if written.starts_with('/') || written.get(1..3) == Some(":/") {
            return self.inside_root(&written).into_iter().collect();
        }
        let here =
            self.current.as_ref().and_then(|it| self.inside_root(&format!("{it}/{written}")));
        let mut readings = [normalize(&written), here];
        // Ids start at the root, so that comes first unless the path says otherwise.
        if matches!(written.split('/').next(), Some("." | "..")) {
            readings.reverse();
        }
        readings.into_iter().flatten().collect()
    }

    fn inside_root(&self, absolute: &str) -> Option<String> {
        let path = normalize(&absolute.replace('\\', "/"))?;
        let mut roots = self.roots.iter().filter_map(|root| normalize(&root.replace('\\', "/")));
        let root = roots.find(|root| is_within(&path, root))?;
        Some(path[root.len()..].trim_start_matches('/').to_owned())
    }
}

/// `path` without empty parts and dots; none if it climbs above its start.
fn normalize(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            // Windows starts a resolved path with `\\?\`.
            "" | "." | "?" => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// The name of the file or folder at `path`, in lower case.
fn last_name(path: &str) -> String {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(path).to_lowercase()
}

/// Whether `path` is `folder` or lies in it. The root is the empty path.
pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    paths::below(folder, path).is_some()
}

impl Code<'_> {
    pub(crate) fn file_at(&self, path: &str) -> Option<FileId> {
        self.snapshot.files().binary_search_by(|info| (*info.path).cmp(path)).ok().map(FileId::new)
    }

    /// The file that `written` names, or else all whose paths end with it.
    pub(crate) fn files_named(&self, written: &str) -> Vec<FileId> {
        let readings = self.location.readings(written);
        if let Some(file) = readings.iter().find_map(|path| self.file_at(path)) {
            return vec![file];
        }
        let end = format!("/{}", written.replace('\\', "/"));
        self.infos().filter(|(_, info)| info.path.ends_with(&end)).map(|(id, _)| id).collect()
    }

    /// The one file that `written` names.
    pub(crate) fn one_file(&self, written: &str) -> Result<FileId> {
        match self.files_named(written)[..] {
            [file] => Ok(file),
            ref files => Err(self.not_one_file(written, files)),
        }
    }

    /// The path from the root of the indexed file or folder that `written` names, if it names one.
    pub(crate) fn path_named(&self, written: &str) -> Option<String> {
        let whole = self.location.readings(written).into_iter().find(|path| self.holds_files(path));
        whole.or_else(|| match self.files_named(written)[..] {
            [file] => Some(self.path(file).to_owned()),
            _ => None,
        })
    }

    /// The same, or else an error. Its suggestions cost a look at every path.
    pub(crate) fn known_path(&self, written: &str) -> Result<String> {
        self.path_named(written)
            .ok_or_else(|| self.not_one_file(written, &self.files_named(written)))
    }

    fn not_one_file(&self, written: &str, files: &[FileId]) -> Error {
        if files.is_empty() {
            return self.unknown_path(written);
        }
        let message = format!("`{written}` is the end of {} paths", files.len());
        self.with_files(ErrorCode::UnknownPath.because(message), files)
    }

    pub(crate) fn holds_files(&self, path: &str) -> bool {
        path.is_empty() || self.infos().any(|(_, info)| is_within(&info.path, path))
    }

    /// Fails with the cause unless `file` has facts.
    pub(crate) fn require_facts(&self, file: FileId) -> Result<()> {
        let info = self.info(file);
        let cause = match (&info.declined, info.language) {
            (None, Some(_)) => return Ok(()),
            (Some(cause), _) => skip_words(cause).1,
            (None, None) if Language::of(&info.path).is_some() => "it is data in bulk".to_owned(),
            (None, None) => "not in a language that fathom reads".to_owned(),
        };
        Err(ErrorCode::InvalidRequest.because(format!("{} has no symbols: {cause}", info.path)))
    }

    /// Fails with the cause unless `file` is a program that has facts.
    pub(crate) fn require_code(&self, file: FileId) -> Result<()> {
        self.require_facts(file)?;
        let refusal =
            || ErrorCode::InvalidRequest.because(format!("{} is not code", self.path(file)));
        self.info(file).is_code().then_some(()).ok_or_else(refusal)
    }

    /// The skip of `path` itself, or of a folder above it.
    pub(crate) fn skip_covering(&self, path: &str) -> Option<&Skipped> {
        self.skipped().iter().find(|skipped| is_within(path, skipped.path.trim_end_matches('/')))
    }

    pub(crate) fn unknown_path(&self, written: &str) -> Error {
        let readings = self.location.readings(written);
        let message = match readings.iter().find_map(|path| self.skip_covering(path)) {
            Some(skipped) => format!("`{written}` is skipped: {}", skip_words(&skipped.cause).1),
            None if readings.is_empty() => format!("`{written}` is outside the project's root"),
            None if readings.iter().any(|path| self.holds_files(path)) => {
                format!("`{written}` is a folder, and a file is needed")
            }
            None => match self.folders_like(written).join(", ") {
                none if none.is_empty() => format!("nothing is indexed at `{written}`"),
                folders => format!("nothing is indexed at `{written}`; folders like it: {folders}"),
            },
        };
        let wanted = last_name(written);
        let mut alike: Vec<_> = (self.infos())
            .filter(|(_, info)| strsim::osa_distance(&last_name(&info.path), &wanted) <= 1)
            .map(|(id, _)| id)
            .collect();
        alike.sort_by_cached_key(|&file| strsim::osa_distance(self.path(file), written));
        alike.truncate(5);
        self.with_files(ErrorCode::UnknownPath.because(message), &alike)
    }

    /// The few folders whose own names are at most a typing error from the end of `written`.
    fn folders_like(&self, written: &str) -> Vec<&str> {
        let mut folders = BTreeSet::new();
        for (file, _) in self.infos() {
            let path = self.path(file);
            folders.extend(path.match_indices('/').map(|(end, _)| &path[..end]));
        }
        let wanted = last_name(written);
        let mut alike: Vec<&str> = folders.into_iter().collect();
        alike.retain(|folder| strsim::osa_distance(&last_name(folder), &wanted) <= 1);
        alike.sort_by_cached_key(|folder| strsim::osa_distance(folder, written));
        alike.truncate(3);
        alike
    }

    fn with_files(&self, error: Error, files: &[FileId]) -> Error {
        let files = files.iter().take(Error::MOST_CANDIDATES);
        Error { candidates: files.map(|&file| Symbol::of_file(self.path(file))).collect(), ..error }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_read_from_the_root_and_from_the_current_folder() {
        let location = Location { roots: vec!["/p".into()], current: Some("/p/src".into()) };
        assert_eq!(location.readings("a.ts"), ["a.ts", "src/a.ts"]);
        assert_eq!(location.readings(r".\a.ts"), ["src/a.ts", "a.ts"]);
        assert_eq!(location.readings("../lib/"), ["lib"]);
        assert_eq!(location.readings("/p/src/../a.ts"), ["a.ts"]);
        assert!(location.readings("/p2/a.ts").is_empty());
        assert!(location.readings("../../a.ts").is_empty());

        let windows = Location { roots: vec![r"\\?\C:\p".into()], current: None };
        assert_eq!(windows.readings(r"C:\p\src\a.ts"), ["src/a.ts"]);
    }
}
