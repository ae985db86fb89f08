//! SQL, in any of its common dialects.
//!
//! No one grammar takes them all, with their procedural bodies and their clients' commands, and a
//! full parse of a dump is mostly wasted. So a script is read into nested terms, among which the
//! clauses that declare or use a name are picked out.

mod dialect;
mod extract;
mod lexer;
mod modules;
mod terms;

use codefathom_model::Space;

use crate::{Depth, Kin, Language, prelude::Globals, scoped_rules::ScopedRules};

pub static LANGUAGE: Language = Language {
    title: "SQL",
    extensions: &["sql", "ddl", "pgsql", "psql"],
    depth: Depth::Outline,
    line_comment: "--",
    follows: "Tables, columns, views, routines, types and sequences, through schemas and aliases, \
        also inside routines and triggers. A name from another file is inferred if just one file in \
        the folder, or else in the project, creates it. Dialects that paths name are kept apart. \
        `\\i` and `source`.",
    gaps: "The order of migrations, and renames; `search_path`; overloads, which are one symbol; \
        packages; templates, and SQL in strings or in other languages. Of the rows that a file \
        inserts into a table, the first 100 are read.",
    dialect: &dialect::DIALECT,
    ..Language::new("sql", &KIN, extract::extract)
};

static KIN: Kin = Kin { rules: &RULES, modules: modules::modules };

static RULES: ScopedRules = ScopedRules {
    binds_names: true,
    library: ["sql"],
    globals: Globals::new(
        "dual pg_attribute pg_class pg_constraint pg_depend pg_enum pg_extension pg_index pg_indexes \
         pg_inherits pg_namespace pg_proc pg_roles pg_settings pg_tables pg_trigger pg_type \
         sqlite_master sqlite_schema sqlite_sequence sysobjects",
    ),
    looks_global: |name| name.starts_with("pg_"),
    open: &[Space::Function, Space::Type],
};

#[cfg(test)]
mod tests {
    use super::*;

    fn size(rows: impl Fn(usize) -> String) -> [usize; 2] {
        [200, 2000].map(|count| {
            let text = format!("{}\nCREATE TABLE last (id int);", rows(count));
            let facts = LANGUAGE.extract("dump.sql", &text).expect("a dump is read");
            assert_eq!(facts.outline.errors, []);
            assert_eq!(facts.outline.decls.iter().filter(|it| it.is_symbol()).count(), 2);
            facts.body.nodes.len() + facts.outline.names.keys().len()
        })
    }

    #[test]
    fn the_facts_of_a_dump_do_not_grow_with_its_rows() {
        let row = |it| format!("({it}, 'a;{it}', lower('b'))");
        let statement = |it| format!("INSERT INTO t (a, b, c) VALUES {};\n", row(it));
        let [few, many] = size(|count| (0..count).map(statement).collect());
        assert_eq!(few, many);
        let list = |count| Vec::from_iter((0..count).map(row)).join(",");
        let [few, many] = size(|count| format!("INSERT INTO t VALUES {};", list(count)));
        assert_eq!(few, many);
    }
}
