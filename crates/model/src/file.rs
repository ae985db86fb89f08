//! What is known of a file apart from its code: its role, or why it was left out.

use serde::{Deserialize, Serialize};

/// What a file is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum FileRole {
    /// The product itself.
    Source,
    /// Tests and their fixtures.
    Test,
    /// Examples and demos.
    Example,
    /// Written by a program.
    Generated,
    /// A copy of someone else's code.
    Vendored,
    /// Prose.
    Doc,
    /// Settings and manifests.
    Config,
}

/// A file or folder that is not indexed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// Its path from the root. A folder's ends in `/` and stands for all inside.
    pub path: String,
    /// Why.
    pub cause: SkipCause,
}

/// Why a file or folder is not indexed, or yields no symbols.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum SkipCause {
    /// A rule of an ignore file or of the settings matches it.
    Rule {
        /// The rule as written.
        pattern: String,
        /// The file that holds the rule.
        file: String,
        /// The rule's line there.
        line: u32,
    },
    /// A folder of dependencies, caches or version control data; the text says which.
    BuiltIn(String),
    /// A folder of build output; the text gives the evidence.
    Output(String),
    /// A worktree or clone inside the project.
    NestedRepository,
    /// A link to a path that is indexed under that name.
    LinkTo(String),
    /// A link that leads outside the root, or nowhere.
    LinkOutside,
    /// Neither a file nor a folder.
    Special,
    /// Not text.
    Binary,
    /// A package manager's lockfile.
    Lockfile,
    /// Minified or bundled code.
    Minified,
    /// Larger than the limit, both in bytes.
    TooLarge {
        /// Its size.
        size: u64,
        /// The limit.
        limit: u64,
    },
    /// Nested deeper than the parsers can safely go.
    TooDeep,
    /// Parsing or linking it would take more steps than one file may.
    TooComplex,
    /// Reading or analysing it failed, with this message.
    Failed(String),
    /// Its name says that it holds secrets.
    Secret {
        /// The pattern that matches it.
        pattern: String,
        /// The file and line of the pattern, unless it is built in.
        written: Option<(String, u32)>,
    },
}

impl SkipCause {
    /// Whether the file may hold references that an answer then lacks, against the user's wish.
    pub fn hides_code(&self) -> bool {
        use SkipCause::*;
        matches!(self, Minified | TooLarge { .. } | TooDeep | TooComplex | Failed(_))
    }
}
