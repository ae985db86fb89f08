//! SvelteKit, Nuxt and Astro, which load files for where they are.

use codefathom_languages::paths::file_name;

use crate::{Found, Framework, Reading, SCRIPTS, Topic, view::Project};

pub(crate) static SVELTEKIT: Framework = framework("sveltekit", |project, found| {
    read(project, found, "svelte", |path| {
        (path.starts_with("src/routes/") && file_name(path).starts_with('+'))
            || is_among(path, &["src/"], "hooks instrumentation params service-worker")
    });
});

pub(crate) static NUXT: Framework = framework("nuxt", |project, found| {
    const LOADED: &str = "app components composables error layouts middleware modules pages \
        plugins router server shared stores utils";
    read(project, found, "nuxt", |path| {
        is_among(path.strip_prefix("app/").unwrap_or(path), &["", "src/"], LOADED)
    });
});

pub(crate) static ASTRO: Framework = framework("astro", |project, found| {
    // A page in Markdown names its layout in its front matter.
    read(project, found, "astro", |path| {
        !path.contains("/_")
            && is_among(path, &["src/"], "actions content layouts middleware pages")
    });
});

const fn framework(name: &'static str, read: fn(&Project, &mut Found)) -> Framework {
    let reading = Reading::ByPath(read);
    Framework { name, topic: Topic::Entries, languages: SCRIPTS, cues: &[], reading }
}

/// Whether `path` is in one of `folders`, and there is or lies in one of the words of `names`.
fn is_among(path: &str, folders: &[&str], names: &str) -> bool {
    let mut firsts =
        folders.iter().filter_map(|it| path.strip_prefix(it)?.split(['/', '.']).next());
    firsts.any(|first| names.split(' ').any(|it| it == first))
}

/// Enters the files that `is_loaded` picks by their path from the nearest config of `tool`.
fn read(project: &Project, found: &mut Found, tool: &str, is_loaded: fn(&str) -> bool) {
    let is_config =
        |name: &str| name.strip_prefix(tool).is_some_and(|it| it.starts_with(".config."));
    let configs = project.files().map(|it| it.path()).filter(|it| is_config(file_name(it)));
    let roots: Vec<_> = configs.map(|it| &it[..it.len() - file_name(it).len()]).collect();
    if roots.is_empty() {
        return;
    }
    for file in project.files().filter(|it| SCRIPTS.contains(&it.language()) && !it.is_test()) {
        let inside = roots.iter().filter_map(|root| file.path().strip_prefix(root));
        if let Some(path) = inside.min_by_key(|it| it.len()).filter(|it| is_loaded(it)) {
            found.enter_file(path, file);
        }
    }
}
