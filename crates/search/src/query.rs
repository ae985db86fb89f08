//! What a query asks for: terms to weigh, and names to look up. It may be a word or a whole report.

use rustc_hash::FxHashMap;

use crate::{
    english::is_stopword,
    words::{parts, words},
};

/// No more of a query is read than this many words.
const MOST_WORDS: usize = 2000;

pub(crate) struct Query {
    /// Each once, in the order that they are written.
    pub terms: Vec<Term>,
    pub names: Vec<Name>,
    /// Whether it is nothing but one name, qualified or not.
    pub is_one_name: bool,
}

pub(crate) struct Term {
    pub text: String,
    pub origin: Origin,
    /// How often it is written.
    pub count: usize,
}

/// How a term comes from the query, the strongest way first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    Word,
    /// An identifier of several parts.
    Compound,
    /// One of those parts.
    Part,
    /// Two neighbouring words, which code may write as one.
    Pair,
    /// It counts only as a symbol's name.
    Stopword,
}

/// A word that is written as code writes a name.
#[derive(Debug, PartialEq)]
pub(crate) struct Name {
    pub written: String,
    /// What qualifies it.
    pub owner: Option<String>,
    /// Whether it could not be prose. If it could, it has a capital in mid-sentence.
    pub is_certain: bool,
}

impl Origin {
    pub fn weight(self) -> f32 {
        match self {
            Self::Word | Self::Compound => 1.0,
            Self::Part => 0.6,
            Self::Pair => 0.35,
            Self::Stopword => 0.1,
        }
    }
}

impl Query {
    pub fn parse(text: &str) -> Self {
        let all: Vec<_> = words(text).take(MOST_WORDS).collect();
        // What stands before each word, and after the last.
        let ends = [0].into_iter().chain(all.iter().map(|(at, word)| at + word.len()));
        let starts = all.iter().map(|&(at, _)| at).chain([text.len()]);
        let gaps: Vec<&str> = ends.zip(starts).map(|(end, start)| &text[end..start]).collect();
        let is_joint = |gap: &str| matches!(gap, "." | "::" | "#" | "->");
        let is_one_name = !all.is_empty() && gaps[1..all.len()].iter().all(|gap| is_joint(gap));
        let has_subject = all.iter().any(|(_, word)| !is_stopword(&word.to_lowercase()));

        let (mut terms, mut names) = (Terms::default(), Vec::new());
        for (index, &(_, written)) in all.iter().enumerate() {
            let (before, after, parts) = (gaps[index], gaps[index + 1], parts(written));
            let owner = index.checked_sub(1).filter(|_| is_joint(before)).map(|it| all[it].1);
            let is_code = is_one_name
                || owner.is_some()
                || (is_joint(after) && index + 1 < all.len())
                || after.starts_with('(')
                || (before.ends_with('`') && after.starts_with('`'))
                || written.contains(|it: char| it == '_' || it.is_numeric())
                || parts.len() > 1;
            let is_stop = has_subject && !is_code && is_stopword(&written.to_lowercase());
            let is_capitalised = index > 0 && written.starts_with(char::is_uppercase) && !is_stop;
            let is_folder = after.starts_with(['/', '\\']);
            if (is_code || is_capitalised)
                && !is_folder
                && parts.first().is_some_and(|it| it.starts_with(char::is_alphabetic))
            {
                let (written, owner) = (written.to_owned(), owner.map(str::to_owned));
                let name = Name { written, owner, is_certain: is_code };
                if !names.contains(&name) {
                    names.push(name);
                }
            }

            terms.add_word(before, parts, is_stop);
        }
        Self { terms: terms.all, names, is_one_name }
    }
}

#[derive(Default)]
struct Terms {
    all: Vec<Term>,
    positions: FxHashMap<String, usize>,
    /// The word before, if it may be the first of a pair.
    last_word: Option<String>,
}

impl Terms {
    /// Adds the terms of the word that has `parts` and follows the gap `before`.
    fn add_word(&mut self, before: &str, parts: Vec<String>, is_stop: bool) {
        let word = parts.concat();
        if let Some(last) = self.last_word.take().filter(|_| matches!(before, " " | "-")) {
            self.add(last + &word, Origin::Pair);
        }
        if parts.len() > 1 {
            self.add(word, Origin::Compound);
            if parts.len() > 2 {
                parts.windows(2).for_each(|pair| self.add(pair.concat(), Origin::Pair));
            }
            let subjects = parts.into_iter().filter(|part| !is_stopword(part));
            subjects.for_each(|part| self.add(part, Origin::Part));
        } else if !word.is_empty() {
            self.last_word = Some(word.clone()).filter(|_| !is_stop);
            self.add(word, if is_stop { Origin::Stopword } else { Origin::Word });
        }
    }

    fn add(&mut self, text: String, origin: Origin) {
        let position = *self.positions.entry(text.clone()).or_insert(self.all.len());
        match self.all.get_mut(position) {
            Some(term) => (term.origin, term.count) = (term.origin.min(origin), term.count + 1),
            None => self.all.push(Term { text, origin, count: 1 }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Origin::*, *};

    fn terms(text: &str, origin: Origin) -> Vec<String> {
        let terms = Query::parse(text).terms.into_iter();
        terms.filter(|term| term.origin == origin).map(|term| term.text).collect()
    }

    #[test]
    fn a_sentence_has_words_pairs_and_identifiers() {
        let text = "Why doesn't the web socket call send_all()?";
        assert_eq!(terms(text, Word), ["web", "socket", "call"]);
        assert_eq!(terms(text, Pair), ["websocket", "socketcall", "callsendall"]);
        assert_eq!(terms(text, Compound), ["sendall"]);
        assert_eq!(terms(text, Part), ["send", "all"]);
        assert_eq!(terms(text, Stopword), ["why", "doesn", "t", "the"]);
    }

    #[test]
    fn a_stopword_that_is_written_as_code_is_a_word() {
        for text in ["with", "Query.with fails", "`with` fails", "with() fails", "with it"] {
            assert!(terms(text, Word).contains(&"with".to_owned()), "{text}");
        }
    }

    #[test]
    fn names_keep_their_owner() {
        let query = Query::parse("Saving an Order calls Db::commit. It fails");
        let names = query.names.iter().map(|it| (it.owner.as_deref(), &*it.written, it.is_certain));
        let expected = [(None, "Order", false), (None, "Db", true), (Some("Db"), "commit", true)];
        assert_eq!(names.collect::<Vec<_>>(), expected);
        assert!(!query.is_one_name && Query::parse(" a.B#c() ").is_one_name);
    }
}
