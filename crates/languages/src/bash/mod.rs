//! Bash, and the shells that it is a superset of.

mod dialect;
mod extract;
mod modules;
mod patterns;

use codefathom_model::Space;

use crate::{Depth, Kin, Language, prelude::Globals, scoped_rules::ScopedRules};

pub static LANGUAGE: Language = Language {
    title: "Bash",
    extensions: &["sh", "bash"],
    file_names: &[".bashrc", ".bash_aliases", ".bash_profile", ".profile", "bash_completion"],
    interpreters: &["bash", "sh", "ash", "dash", "ksh"],
    depth: Depth::Scopes,
    line_comment: "#",
    follows: "`source` and `.`, through `dirname`, `cd` and variables, or as a `shellcheck source=` \
        comment says. A name that no sourced file declares is inferred if one file does and no \
        program is likely to have it. Any other command is external.",
    gaps: "`eval`, aliases and commands in variables; a caller's locals; scripts that are run and \
        not sourced; a file with neither an extension nor a `#!` line. A few valid \
        constructs are reported as syntax errors.",
    dialect: &dialect::DIALECT,
    ..Language::new("bash", &KIN, extract::extract)
};

static KIN: Kin = Kin { rules: &RULES, modules: modules::modules };

static RULES: ScopedRules = ScopedRules {
    binds_names: true,
    library: ["shell"],
    globals: Globals::new(
        "BASH BASHOPTS BASHPID BASH_ARGC BASH_ARGV BASH_COMMAND BASH_ENV BASH_LINENO BASH_REMATCH \
         BASH_SOURCE BASH_VERSINFO BASH_VERSION CDPATH COLUMNS COMPREPLY COMP_CWORD COMP_LINE \
         COMP_POINT COMP_WORDBREAKS COMP_WORDS EDITOR EUID FUNCNAME GLOBIGNORE HOME HOSTNAME IFS LANG \
         LC_ALL LC_COLLATE LC_CTYPE LD_LIBRARY_PATH LINENO LINES MANPATH OLDPWD OPTARG OPTERR OPTIND \
         OSTYPE PAGER PATH PIPESTATUS PPID PROMPT_COMMAND PS1 PS2 PS4 PWD RANDOM REPLY SECONDS SHELL \
         SHELLOPTS TERM TMPDIR TZ UID USER",
    ),
    looks_global: is_in_capitals,
    open: &[Space::Function],
};

/// By custom, only such variables are meant for other programs and files.
fn is_in_capitals(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}
