//! When a dependency on a released package means a checkout of it, beside that of its user.

use crate::{only, paths};

/// Of the packages that have a dependency's name, the one that its user in `folder` means. Each is
/// given by the folder of its outermost workspace, or else its own.
///
/// Fixtures and forks have the names of libraries too, but lie deeper than a checkout does.
pub(crate) fn sibling<'a, T>(
    folder: &str,
    namesakes: impl Iterator<Item = (&'a str, T)>,
) -> Option<T> {
    let siblings = namesakes.filter(|(checkout, _)| {
        !folder.is_empty() && !checkout.contains('/') && paths::below(checkout, folder).is_none()
    });
    only(siblings).map(|(_, package)| package)
}

/// False if `range` asks for another major version, and so for a published release. Below 1.0, each
/// minor version is a major one.
pub fn may_fit(range: &str, version: Option<&str>) -> bool {
    let number = |text: &str, place| text.split('.').nth(place)?.parse::<u32>().ok();
    let wanted = range.trim_start_matches(['^', '~', '=']);
    let both = |place| number(wanted, place).zip(number(version?, place));
    match both(0).filter(|_| !range.contains(' ')) {
        Some((0, 0)) => both(1).is_none_or(|(wanted, there)| wanted == there),
        majors => majors.is_none_or(|(wanted, there)| wanted == there),
    }
}

#[test]
fn below_one_a_minor_version_is_a_major_one() {
    let fitting = |version| {
        let ranges = ["^1.2", "2", "0.1", "~0.2.3", "0", "*", "1 || 2"].into_iter();
        Vec::from_iter(ranges.filter(|it| may_fit(it, Some(version))))
    };
    assert_eq!(fitting("1.5.0"), ["^1.2", "*", "1 || 2"]);
    assert_eq!(fitting("0.2.9"), ["~0.2.3", "0", "*", "1 || 2"]);
}
