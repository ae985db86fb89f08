//! What is known of the language that questions are asked in.

/// Words that say nothing of a subject, and what is left of contractions.
const STOPWORDS: &str = "a about after an and any are aren as at be been before being between both \
    but by can cannot could did didn do does doesn doing don during each even for from had has have \
    how i if in instead into is isn it its like ll me more must my no nor not of on onto or other \
    our s should shouldn so some such t than that the their them then there these they this those \
    through to too ve very via was we were what when where whether which while who whose why will \
    with within without won work works would you your";

/// What people say of an action, and what code calls it.
const VERBS: [(&str, &str); 10] = [
    ("reach arrive flow travel", "dispatch route resolve handle handler"),
    ("invoke trigger execute", "call run exec"),
    ("create construct instantiate", "new make build"),
    ("remove erase discard", "delete drop"),
    ("persist store", "save write"),
    ("retrieve obtain", "get fetch load"),
    ("verify validate", "check valid"),
    ("begin launch startup initialize initialise", "start init setup"),
    ("terminate shutdown", "stop close exit"),
    ("choose decide determine", "select pick resolve"),
];

pub(crate) fn is_stopword(word: &str) -> bool {
    STOPWORDS.split(' ').any(|stopword| stopword == word)
}

/// The words that code may use for the verb that `is_it` accepts.
pub(crate) fn verbs_in_code(is_it: impl Fn(&str) -> bool) -> impl Iterator<Item = &'static str> {
    let rows = VERBS.into_iter().filter(move |(said, _)| said.split(' ').any(&is_it));
    rows.flat_map(|(_, written)| written.split(' '))
}
