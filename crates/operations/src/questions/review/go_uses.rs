//! The structs that Go code uses as an interface. Others may have its methods by chance.

use codefathom_model::{DeclKind, Reference, Span};

use crate::{
    Code,
    code::{DeclRef, File},
    error::Result,
};

/// Those that are given to a variable of the type `interface`, or returned as one.
pub(super) fn used_as(code: &Code, interface: DeclRef) -> Result<Vec<DeclRef>> {
    let mut types = Vec::new();
    for file in code.files_about(interface)? {
        let references = file.references()?;
        for site in references.iter().filter(|it| target(it) == Some(interface)) {
            for start in values_for(file, site)? {
                let end = type_end(file.source()?.all(), start);
                let named = references.iter().find(|it| Some(it.span.end as usize) == end);
                if let Some(found) = named.and_then(target)
                    && code.kind(found)? == DeclKind::Class
                {
                    types.push(found);
                }
            }
        }
    }
    types.sort_unstable();
    types.dedup();
    Ok(types)
}

fn target(site: &Reference) -> Option<DeclRef> {
    site.outcome.target()
}

/// Where the values start that must have the type that `site` names.
fn values_for(file: &File, site: &Reference) -> Result<Vec<usize>> {
    let (source, written) = (file.source()?, file.body()?[site.node].span);
    let end = written.end as usize;
    let (before, after) = (source.text(Span::new(0, written.start)), &source.all()[end..]);
    // In a `var (…)` block, gofmt lines up the `=` with more spaces.
    if before.ends_with(' ')
        && let Some(value) = after.trim_start_matches(' ').strip_prefix("= ")
    {
        return Ok(vec![source.all().len() - value.len()]);
    }
    let is_first_result = (before.ends_with(") ") && after.starts_with(" {"))
        || (before.ends_with(") (") && after.starts_with(", error) {"));
    let function = &file.outline[file.symbols()?.enclosing(written.start)];
    let body = source.text(Span::new(written.end, function.span.end.max(written.end)));
    // An inner function returns for itself.
    if !is_first_result || !function.signature.contains(written.start) || body.contains("func(") {
        return Ok(Vec::new());
    }
    Ok(body.match_indices("return ").map(|(at, word)| end + at + word.len()).collect())
}

/// Where `T` ends, if the value at `start` is `T{…}`, `&T{…}` or `(*T)(nil)` and nothing more.
fn type_end(text: &str, start: usize) -> Option<usize> {
    let line = text[start..].lines().next()?;
    let rest = line.trim_start_matches(['&', '(', '*']);
    let rest = rest.trim_start_matches(|it: char| it.is_alphanumeric() || "_.".contains(it));
    let is_plain = rest.starts_with(")(nil)") || (rest.starts_with('{') && !rest.contains("}."));
    is_plain.then_some(start + line.len() - rest.len())
}
