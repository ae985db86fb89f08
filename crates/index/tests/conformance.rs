//! What holds for every language, tried on each file of its fixtures.

mod common;

use std::{collections::BTreeSet, thread};

use codefathom_index::{Snapshot, index_in_memory};
use codefathom_languages::{LANGUAGES, Language};
use codefathom_link::STACK_SIZE;
use codefathom_model::{DeclKind, Facts, FileId, Outcome};
use common::{Fixture, Shown, chosen_languages, require_no_panic};

/// A file in the language under test.
struct Sample {
    language: &'static Language,
    /// The fixture and the path, for messages.
    name: String,
    path: String,
    text: String,
}

type Verdict = Result<(), String>;

/// Fails with the complaints of `check` about the chosen languages. `CASE=kotlin` chooses one.
fn each_language(check: impl Fn(&'static Language) -> Verdict + Sync) {
    let complaints: Vec<_> = thread::scope(|scope| {
        let start = |language: &'static Language| {
            let builder = thread::Builder::new().name(language.name.into()).stack_size(STACK_SIZE);
            let check = &check;
            (language, builder.spawn_scoped(scope, move || check(language)).expect("it starts"))
        };
        let chosen = chosen_languages().into_iter();
        let verdicts = Vec::from_iter(chosen.map(start)).into_iter().map(|(language, thread)| {
            let verdict = thread.join().unwrap_or_else(|_| Err("it panicked".to_owned()));
            verdict.map_err(|complaint| format!("{}: {complaint}", language.name))
        });
        verdicts.filter_map(Result::err).collect()
    });
    assert!(complaints.is_empty(), "\n{}", complaints.join("\n"));
}

fn each_sample(check: impl Fn(&Sample) -> Verdict + Sync) {
    each_language(|language| {
        let named = |it: &Sample| check(it).map_err(|why| format!("{}: {why}", it.name));
        samples(language).iter().try_for_each(named)
    });
}

/// Longest first.
fn samples(language: &'static Language) -> Vec<Sample> {
    let mut samples = Vec::new();
    for Fixture { name, files, .. } in Fixture::all_of(language) {
        let own = files
            .into_iter()
            .filter(|(path, _)| Language::of(path).is_some_and(|it| it.name == language.name));
        let sample =
            |(path, text)| Sample { language, name: format!("{name}, {path}"), path, text };
        samples.extend(own.map(sample));
    }
    assert!(!samples.is_empty(), "no fixture has a file in {}", language.name);
    samples.sort_by_key(|it| std::cmp::Reverse(it.text.len()));
    samples
}

fn require(holds: bool, complaint: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(complaint()) }
}

impl Sample {
    /// The facts of `text` in this file's place, once they are found to be well formed.
    fn facts(&self, text: &str) -> Result<Option<Facts>, String> {
        let Ok(facts) = self.language.extract(&self.path, text) else { return Ok(None) };
        facts.validate(text).map_err(|why| format!("{why}, in:\n{text}"))?;
        Ok(Some(facts))
    }

    fn symbols(&self, text: &str) -> Result<Vec<(DeclKind, String, usize)>, String> {
        let outline = self.facts(text)?.unwrap_or_default().outline;
        let symbols = outline.decls().filter(|it| it.1.is_symbol()).map(|(id, decl)| {
            let line = text[..decl.name_start as usize].matches('\n').count();
            (decl.kind, outline.name_of(id).to_owned(), line)
        });
        Ok(symbols.collect())
    }
}

#[test]
fn each_row_is_whole_and_claims_what_no_other_does() {
    let manifest = include_str!("../../cli/Cargo.toml");
    each_language(|language| {
        let claims = |it: &Language| [it.extensions, it.file_names, it.interpreters];
        for other in LANGUAGES.iter().filter(|it| !std::ptr::eq(**it, language)) {
            let mut pairs = claims(language).into_iter().zip(claims(other));
            let shares = pairs.any(|(own, theirs)| own.iter().any(|it| theirs.contains(it)));
            require(!shares && other.name != language.name, || format!("{} too", other.name))?;
        }
        let feature = format!("\n{0} = [\"codefathom-languages/{0}\"]", language.name);
        require(manifest.contains(&feature), || "it is no feature of `codefathom`".to_owned())?;
        let is_described = [language.follows, language.gaps].iter().all(|it| it.ends_with('.'));
        require(is_described, || "the manual needs its `follows` and `gaps`".to_owned())
    });
}

#[test]
fn its_fixtures_show_all_that_its_depth_promises() {
    each_language(|language| {
        let (shown, promised) = (Shown::in_fixtures(language), Shown::promised(language.depth));
        let missing = BTreeSet::from_iter(promised.iter().filter(|it| !shown.contains(it)));
        require(missing.is_empty(), || format!("no fixture has {missing:?}"))
    });
}

#[test]
fn facts_depend_on_the_text_alone() {
    each_sample(|sample| {
        let extension = sample.path.rsplit('/').next().and_then(|it| it.split_once('.'));
        let Some((_, extension)) = extension.filter(|it| !it.0.is_empty()) else { return Ok(()) };
        // A component is named after its file.
        let path = match sample.language.has_components() {
            true => format!("else/{}", sample.path),
            false => format!("else/where.{extension}"),
        };
        let moved = sample.language.extract(&path, &sample.text);
        require(sample.facts(&sample.text)? == moved.ok(), || "they differ by path".to_owned())
    });
}

#[test]
fn line_endings_change_no_symbol() {
    each_sample(|sample| {
        let plain = sample.symbols(&sample.text)?;
        for text in [&sample.text.replace('\n', "\r\n"), sample.text.trim_end_matches('\n')] {
            let other = sample.symbols(text)?;
            require(other == plain, || format!("{other:?}, and not {plain:?}"))?;
        }
        Ok(())
    });
}

#[test]
fn an_empty_file_is_read_and_declares_nothing() {
    each_language(|language| {
        let facts = samples(language)[0].facts("")?.ok_or("it is declined")?;
        let is_empty = !facts.outline.decls.iter().any(|it| it.is_symbol());
        require(is_empty, || "it has symbols".to_owned())
    });
}

/// As a file is while it is being typed: cut short, with a piece missing, or with a stray letter.
#[test]
fn a_damaged_file_has_well_formed_facts_and_can_be_linked() {
    each_language(|language| {
        for sample in samples(language).iter().take(4) {
            let text = &sample.text;
            let mut damaged = Vec::new();
            for step in 1..24 {
                let (head, tail) = text.split_at(text.floor_char_boundary(text.len() * step / 24));
                let later = &tail[tail.floor_char_boundary(step)..];
                damaged.extend([head.into(), [head, later].concat(), [head, "é→", tail].concat()]);
            }
            damaged.iter().try_for_each(|text| sample.facts(text).map(drop))?;
            let paths = (0..).map(|it| format!("{it}/{}", sample.path));
            require_no_panic(&index_in_memory(paths.zip(damaged)).map_err(|it| it.to_string())?)?;
        }
        Ok(())
    });
}

#[test]
fn a_wide_space_beside_a_mark_is_in_a_span_whole_or_not_at_all() {
    each_sample(|sample| {
        for space in ["\u{a0}", "\u{feff}"] {
            for marks in ["$.@", "[("] {
                let mut text = sample.text.clone();
                for mark in marks.chars() {
                    text = text.replace(mark, &format!("{space}{mark}{space}"));
                }
                sample.facts(&text)?;
            }
        }
        Ok(())
    });
}

#[test]
fn a_token_that_is_written_over_a_wide_character_leaves_it_whole() {
    let text = "int an(long wide) 語語語";
    let facts = Language::of("a.c").map(|it| it.extract("a.c", text));
    assert_eq!(facts.map(|it| it.map(|it| it.validate(text))), Some(Ok(Ok(()))));
}

#[test]
fn a_syntax_error_in_code_is_reported() {
    each_language(|language| {
        let samples = samples(language);
        let mut verdicts = samples.iter().map(|sample| {
            let decls = sample.facts(&sample.text)?.unwrap_or_default().outline.decls;
            let Some(last) = decls.iter().rfind(|it| it.is_symbol()) else { return Ok(false) };
            let (head, tail) = sample.text.split_at(last.name_start as usize);
            let facts = sample.facts(&[head, ") ] = ) (", tail].concat())?;
            Ok::<_, String>(facts.is_some_and(|it| !it.outline.errors.is_empty()))
        });
        let is_reported = !language.is_code() || verdicts.any(|it| it == Ok(true));
        require(is_reported, || "stray brackets pass for code".to_owned())
    });
}

#[test]
fn deep_nesting_overflows_no_stack() {
    each_language(|language| {
        let sample = &samples(language)[0];
        let first = sample.facts(&sample.text)?.unwrap_or_default().outline.decls;
        let start = first.iter().find(|it| it.is_symbol()).map_or(0, |it| it.span.start);
        let (head, tail) = sample.text.split_at(start as usize);
        // The first depth is just short of being refused.
        let texts = [990, 5000].into_iter().flat_map(|depth| {
            [("(", ")"), ("[", "]"), ("{", "}"), ("f(", ")")].map(|(open, close)| {
                format!("{head}x = {}1{};\n{tail}", open.repeat(depth), close.repeat(depth))
            })
        });
        let paths = (0..).map(|it| format!("{it}/{}", sample.path));
        require_no_panic(&index_in_memory(paths.zip(texts)).map_err(|it| it.to_string())?)
    });
}

#[test]
fn an_edge_leads_to_a_declaration_of_the_same_family() {
    each_language(|language| {
        for Fixture { name, files, .. } in Fixture::all_of(language) {
            let index = index_in_memory(files).map_err(|error| error.to_string())?;
            let family = |file: FileId| index.files()[file.index()].language.map(Language::family);
            for file in (0..index.files().len()).map(FileId::new) {
                let sites = index.links(file).into_iter().flat_map(|it| &it.sites);
                for site in sites {
                    let Outcome::Bound { target, .. } = site.outcome else { continue };
                    let decls = index.outline(target.file).map_or(0, |it| it.decls.len());
                    let is_sound =
                        target.decl.index() < decls && family(target.file) == family(file);
                    require(is_sound, || format!("{name} has an edge to {target:?}"))?;
                }
            }
        }
        Ok(())
    });
}
