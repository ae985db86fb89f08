//! Queries and the code around them: the tables that they read or write, and what their names mean.

use codefathom_model::{Expr, NodeId, Role, Space, Span};
use rustc_hash::FxHashSet;

use super::{Extractor, keywords};
use crate::{
    builder::Items,
    sql::{
        lexer::Kind,
        terms::{Term, items, without, word_at},
    },
};

/// The words that may stand before the name of what is read or written.
const BEFORE_SOURCE: [&str; 8] =
    ["into", "from", "only", "lateral", "table", "ignore", "or", "replace"];
/// A qualifier is looked for among this many of the innermost sources.
const MOST_SOURCES: usize = 256;

/// The words that end a list of sources.
const AFTER_SOURCES: &[&str] = &[
    "where",
    "group",
    "order",
    "having",
    "limit",
    "set",
    "values",
    "window",
    "into",
    "for",
    "returning",
    "when",
];

/// Something that a query takes rows from, by the name that it has there.
pub(super) struct Source<'t> {
    alias: &'t str,
    /// None if it is a query or a function.
    table: Option<NodeId>,
}

/// What is known of one `SELECT`, `INSERT`, `UPDATE` or `DELETE`.
#[derive(Default)]
struct Query {
    /// The positions of the terms that are dealt with.
    taken: FxHashSet<usize>,
    /// The table that is written.
    target: Option<NodeId>,
}

impl<'t> Extractor<'t> {
    /// Runs `lower` where bare names, and those after one of `aliases`, are columns of `table`.
    pub(super) fn with_row(
        &mut self,
        table: Option<NodeId>,
        aliases: &[&'t str],
        lower: impl FnOnce(&mut Self),
    ) {
        let (count, nearest) = (self.sources.len(), std::mem::replace(&mut self.nearest, table));
        self.sources.extend(aliases.iter().map(|&alias| Source { alias, table }));
        lower(self);
        self.sources.truncate(count);
        self.nearest = nearest;
    }

    /// Any run of queries and expressions.
    pub(super) fn queries(&mut self, mut rest: &[Term<'t>]) {
        let mut inserted = None;
        while !rest.is_empty() {
            let (terms, tail) = rest.split_at(query_length(rest));
            self.with_row(self.nearest, &[], |this| match word_at(terms, 0) {
                "conflict" | "duplicate" | "returning" if inserted.is_some() => {
                    let table = inserted.flatten();
                    let query = Query { target: table, ..Query::default() };
                    this.with_row(table, &["excluded"], |this| this.expressions(terms, &query));
                }
                verb => {
                    let query = this.sources_of(terms);
                    inserted = if verb == "insert" { Some(query.target) } else { inserted };
                    this.expressions(terms, &query);
                }
            });
            rest = tail;
        }
    }

    /// Brings the sources of a query into scope.
    fn sources_of(&mut self, terms: &[Term<'t>]) -> Query {
        let (mut query, first) = (Query::default(), self.sources.len());
        let verb = word_at(terms, 0);
        let (mut lists_sources, mut start) = (false, None);
        let has_rows = matches!(verb, "select" | "perform" | "update" | "delete" | "merge")
            || word_at(terms, 1) == "join"
            || word_at(terms, 2) == "join";
        // A bracketed join starts with a source.
        if has_rows && !keywords::is_reserved(verb) {
            self.source(terms, 0, Role::Read, &mut query);
        }
        for (index, term) in terms.iter().enumerate() {
            lists_sources &= !AFTER_SOURCES.contains(&term.word());
            let role = match term.word() {
                "," if lists_sources => Some(Role::Read),
                _ => role_after(terms, index, has_rows),
            };
            let Some(role) = role else { continue };
            lists_sources = true;
            let next = terms[index + 1..].iter().take(BEFORE_SOURCE.len());
            let name = index + 1 + next.take_while(|it| BEFORE_SOURCE.contains(&it.word())).count();
            match role {
                Role::Write => start = Some(name),
                _ => _ = self.source(terms, name, role, &mut query),
            }
        }
        // What is written may be named by an alias from further on.
        if let Some(start) = start {
            let name = terms.get(start).filter(|it| it.inner.is_empty()).map_or("", |it| it.text);
            query.target = match self.sources[first..].iter().find(|it| it.alias == name) {
                Some(source)
                    if terms.get(start + 1).is_some_and(|it| keywords::is_reserved(it.word())) =>
                {
                    query.taken.insert(start);
                    source.table
                }
                _ => self.source(terms, start, Role::Write, &mut query),
            };
        }
        if self.sources.len() > first {
            let is_own = !matches!(verb, "insert" | "replace" | "copy" | "truncate");
            self.nearest = if is_own { self.joined(first) } else { None };
        }
        query
    }

    /// The table, function or query at `index`, with its alias and its list of columns.
    fn source(
        &mut self,
        terms: &[Term<'t>],
        index: usize,
        role: Role,
        query: &mut Query,
    ) -> Option<NodeId> {
        let name = terms
            .get(index)
            .filter(|it| !keywords::is_reserved(it.word()) && it.kind != Kind::Sign)?;
        let is_call = role == Role::Read
            && name.is_name()
            && terms.get(index + 1).is_some_and(Term::is_group);
        let is_derived = name.inner.is_empty() && self.derived.contains(name.text);
        let mut next = index + 1 + usize::from(is_call);
        query.taken.extend((name.is_name() && !is_call).then_some(index));
        let table = if is_call || is_derived { None } else { self.relation(name, role) };
        next += usize::from(word_at(terms, next) == "as");
        let alias = terms.get(next).filter(|it| it.is_name() && !keywords::is_reserved(it.word()));
        if alias.is_some() {
            query.taken.insert(next);
            next += 1;
        }
        if let Some(list) = terms.get(next).filter(|it| it.is_group() && !is_query(&it.inner)) {
            query.taken.insert(next);
            self.columns(table.filter(|_| role == Role::Write), std::slice::from_ref(list), role);
        }
        self.sources.push(Source { alias: alias.unwrap_or(name).text, table });
        table
    }

    /// A row with the columns of all sources from `first` on. No two may have a name that is used bare.
    fn joined(&mut self, first: usize) -> Option<NodeId> {
        let tables = self.sources[first..].iter().take(MOST_SOURCES).filter_map(|it| it.table);
        let tables: Items<_> = tables.collect();
        if let [] | [_] = *tables {
            return tables.first().copied();
        }
        let at = self.out.body[tables[0]].span;
        let types: Items<_> =
            tables.iter().map(|&it| self.out.node(at, Expr::TypeOf(it))).collect();
        let types = self.out.list(&types);
        let to = self.out.node(at, Expr::Intersection(types));
        Some(self.out.node(at, Expr::Cast { value: to, to }))
    }

    fn expressions(&mut self, terms: &[Term<'t>], query: &Query) {
        let (mut clause, mut aliases) = ("", FxHashSet::default());
        for (index, term) in terms.iter().enumerate().filter(|it| !query.taken.contains(&it.0)) {
            let before = index.checked_sub(1).map(|it| &terms[it]);
            let (previous, next) = (before.map_or("", Term::word), word_at(terms, index + 1));
            let arguments = terms.get(index + 1).filter(|it| it.is_group());
            match term.word() {
                _ if term.is_group() => self.group(term, previous),
                _ if !term.is_name() => {}
                word @ ("set" | "update" | "from" | "where" | "order" | "group" | "having"
                | "into") => clause = word,
                word if keywords::is_reserved(word) => {}
                _ if names_query(&terms[index + 1..]) => _ = self.derived.insert(term.text),
                _ if previous == "::" => self.type_name(term),
                _ if previous == "as" => _ = aliases.insert(term.text),
                _ if arguments.is_some() => self.call(term, arguments),
                _ if matches!(previous, "exec" | "call")
                    || (previous == "execute" && self.runs_by_name(term)) =>
                {
                    self.call(term, None)
                }
                // It is an alias, a unit or some other keyword.
                _ if before.is_some_and(ends_operand)
                    && word_at(terms, index.wrapping_sub(2)) != "top" => {}
                _ if matches!(next, ":=" | "=>") && term.inner.is_empty() => {}
                _ if matches!(previous, "collate" | "constraint" | "over") || clause == "into" => {}
                _ if matches!(clause, "order" | "group" | "having")
                    && term.inner.is_empty()
                    && aliases.contains(term.text) => {}
                _ => {
                    let is_set = matches!(clause, "set" | "update")
                        && matches!(previous, "set" | "update" | ",");
                    self.value(term, query, is_set && next == "=");
                }
            }
        }
    }

    /// `EXECUTE` runs a procedure in one dialect, and the text in a variable in others.
    fn runs_by_name(&self, name: &Term<'t>) -> bool {
        !self.locals.contains(name.text)
            && !matches!(name.text, "function" | "procedure" | "immediate")
    }

    /// What is in the brackets after the word `previous`.
    fn group(&mut self, group: &Term<'t>, previous: &str) {
        let terms = &group.inner[..];
        match (previous, terms) {
            (
                "extract" | "datediff" | "dateadd" | "datepart" | "timestampdiff",
                [_unit, rest @ ..],
            ) => self.queries(rest),
            ("cast", [value @ .., word, written]) if word.word() == "as" => {
                self.queries(value);
                self.type_name(written);
            }
            _ => self.queries(terms),
        }
    }

    fn value(&mut self, name: &Term<'t>, query: &Query, is_set: bool) -> Option<NodeId> {
        let table = match name.inner.last() {
            Some(qualifier) => {
                let mut sources = self.sources.iter().rev().take(MOST_SOURCES);
                sources.find(|it| it.alias == qualifier.text)?.table
            }
            None if is_set => query.target,
            None => self.nearest.filter(|_| !self.locals.contains(name.text)),
        };
        self.column(table?, name, if is_set { Role::Write } else { Role::Read })
    }

    pub(super) fn call(&mut self, name: &Term<'t>, arguments: Option<&Term<'t>>) {
        if keywords::is_reserved(name.word()) || keywords::is_type(name.word()) {
            return;
        }
        if let Some(callee) = self.reference(name, Role::Call, Space::Function) {
            let whole = Span::new(name.span.start, arguments.unwrap_or(name).span.end);
            self.out.call(whole, callee, &[], false);
        }
        if let ("nextval" | "currval" | "setval", Some(arguments)) = (name.text, arguments) {
            items(&arguments.inner).next().and_then(<[_]>::first).map(|it| self.sequence(it));
        }
    }

    /// The sequence that a string names.
    fn sequence(&mut self, string: &Term<'t>) -> Option<NodeId> {
        let path = string.text.strip_prefix('\'')?.strip_suffix('\'')?;
        let mut start = string.span.start + 1;
        let parts = path.split('.').map(|text| {
            let span = Span::new(start, start + text.len() as u32);
            start = span.end + 1;
            Term { kind: Kind::Word, text, span, inner: Vec::new() }
        });
        let parts: Vec<_> = parts.collect();
        let (name, outer) = parts.split_last().filter(|_| !path.contains(['"', ' ', '@']))?;
        self.qualified(outer.last(), name, Role::Read, Space::Data)
    }
}

/// What a query does to the source after the keyword at `index`, if one follows that.
fn role_after(terms: &[Term<'_>], index: usize, has_rows: bool) -> Option<Role> {
    let verb = word_at(terms, 0);
    match (word_at(terms, index), index) {
        ("insert" | "update" | "delete" | "merge" | "truncate" | "copy", 0) => Some(Role::Write),
        ("replace", 0) if word_at(terms, 1) == "into" => Some(Role::Write),
        ("from", 1) if verb == "delete" => None,
        ("from", _) if has_rows && word_at(terms, index.wrapping_sub(1)) != "distinct" => {
            Some(Role::Read)
        }
        ("using", _) if matches!(verb, "delete" | "merge") => Some(Role::Read),
        ("join" | "straight_join" | "apply", _) => Some(Role::Read),
        _ => None,
    }
}

fn is_query(terms: &[Term<'_>]) -> bool {
    matches!(word_at(terms, 0), "select" | "with" | "values" | "insert" | "update" | "delete")
}

/// Whether `rest` follows a name that `WITH` gives to a query.
fn names_query(rest: &[Term<'_>]) -> bool {
    let rest = &rest[usize::from(rest.first().is_some_and(Term::is_group))..];
    word_at(rest, 0) == "as"
        && without(&rest[1..], &["not", "materialized"]).first().is_some_and(Term::is_group)
}

fn ends_operand(term: &Term<'_>) -> bool {
    match term.word() {
        "]" | "." | "end" | "null" | "asc" | "desc" => true,
        word => term.kind != Kind::Sign && !keywords::is_reserved(word),
    }
}

/// How many of `terms` see the sources of the query that they start with.
fn query_length(terms: &[Term<'_>]) -> usize {
    let (verb, mut cases) = (word_at(terms, 0), 0_usize);
    let ends = |&index: &usize| match (word_at(terms, index - 1), terms[index].word()) {
        ("for" | "do" | "key" | "on", "update" | "delete") => false,
        (_, "insert" | "update" | "delete" | "then") if verb == "merge" => false,
        (_, "select" | "perform" | "insert" | "update" | "delete" | "merge" | "truncate") => true,
        (_, "begin" | "declare" | "exec" | "execute" | "loop" | "print" | "return" | "while") => {
            true
        }
        ("on", "conflict" | "duplicate") => true,
        (_, "returning") => matches!(verb, "insert" | "select"),
        (_, "if") => !terms.get(index + 1).is_some_and(Term::is_group),
        (_, "case") => {
            cases += 1;
            false
        }
        (_, "end") if cases > 0 => {
            cases -= 1;
            false
        }
        (_, "then" | "else" | "end") => cases == 0 && verb != "case",
        _ => false,
    };
    (1..terms.len()).find(ends).unwrap_or(terms.len())
}
