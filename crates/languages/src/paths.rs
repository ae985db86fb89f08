//! Paths within a project: relative to its root, with `/`, and empty for the root itself.

/// No file system takes a longer one, and trying each of its ancestors would be slow.
pub const LONGEST: usize = 4096;

/// The folder that holds `path`.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The last part of `path`.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folder that holds `path`, and its last part.
pub fn split(path: &str) -> (&str, &str) {
    (parent(path), file_name(path))
}

/// A file's name without its extension, or its folder's where it stands for that.
pub fn topic(path: &str) -> &str {
    let (folder, name) = split(path);
    match name.rsplit_once('.').map_or(name, |it| it.0) {
        "__init__" | "index" | "mod" if !folder.is_empty() => file_name(folder),
        stem => stem,
    }
}

/// `path` without `ending`, such as `.py`, if it has that in either case.
pub fn without_ending<'a>(path: &'a str, ending: &str) -> Option<&'a str> {
    let (rest, end) = path.split_at_checked(path.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(rest)
}

/// Whether `path` has `ending` in either case.
pub fn has_ending(path: &str, ending: &str) -> bool {
    without_ending(path, ending).is_some()
}

/// Whether the file at `path` is called `name`, whatever the case of its extension.
pub fn is_called(path: &str, name: &str) -> bool {
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    without_ending(file_name(path), ending) == Some(stem)
}

/// `folder` and each folder around it, ending with the root.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// The path of `name` in `folder`.
pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// Where `relative` leads from `folder`; none if it is absolute or leaves the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    // Callers go on to try extensions, which should not have to allocate again.
    let mut path = String::with_capacity(folder.len() + relative.len() + 16);
    path.push_str(folder);
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(parent(&path).len()),
            name => {
                if !path.is_empty() {
                    path.push('/');
                }
                path.push_str(name);
            }
        }
    }
    Some(path)
}

/// The rest of `path` below `folder`, if it is that folder or lies inside it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// How many parts two paths have in common at their start.
pub fn shared_parts(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(one, other)| one == other).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_stays_inside_the_root() {
        assert_eq!(join("a/b", "../c/./d/").as_deref(), Some("a/c/d"));
        assert_eq!(join("a", "..").as_deref(), Some(""));
        assert_eq!(join("a", "../../a"), None);
        assert_eq!(join("a", "/etc"), None);
    }

    #[test]
    fn below_compares_whole_names() {
        assert_eq!(below("a", "a/b"), Some("b"));
        assert_eq!(below("", "a/b"), Some("a/b"));
        assert_eq!(below("a", "ab/c"), None);
    }
}
