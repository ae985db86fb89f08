//! What a command line of `grep`, `rg` or `git grep` asks for. Only flags that are listed here pass.

use lexopt::{
    Arg::{Long, Short, Value},
    Parser, ValueExt,
};

use super::{Doubt, Sure};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Grep,
    Ripgrep,
    Git,
}

/// The language of the patterns, where a flag or the program's name chooses one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Basic,
    Extended,
    Fixed,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Case {
    #[default]
    Exact,
    Any,
    Smart,
}

/// A flag that chooses files by name.
#[derive(Debug)]
pub(super) enum Glob {
    Include(String),
    Exclude(String),
    ExcludeFolder(String),
    /// ripgrep's, in gitignore syntax.
    Override(String),
    Type(String),
    Pathspec(String),
}

#[derive(Debug, Default)]
pub(super) struct Search {
    pub tool: Tool,
    pub dialect: Option<Dialect>,
    pub patterns: Vec<String>,
    pub paths: Vec<String>,
    pub globs: Vec<Glob>,
    pub case: Case,
    pub words: bool,
    pub whole_lines: bool,
    pub invert: bool,
    pub list: bool,
    pub count: bool,
    /// The lines for `-A`, `-B` and `-C`.
    pub context: [Option<u32>; 3],
    pub recursive: bool,
    pub follows_links: bool,
    pub hidden: bool,
    pub no_config: bool,
}

impl Search {
    pub fn parse(words: &[String]) -> Sure<Self> {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (tool, dialect, arguments) = match &words[..] {
            ["grep", rest @ ..] => (Tool::Grep, None, rest),
            ["egrep", rest @ ..] => (Tool::Grep, Some(Dialect::Extended), rest),
            ["fgrep", rest @ ..] => (Tool::Grep, Some(Dialect::Fixed), rest),
            ["rg", rest @ ..] => (Tool::Ripgrep, None, rest),
            ["git", "grep", rest @ ..] | ["git", "--no-pager", "grep", rest @ ..] => {
                (Tool::Git, None, rest)
            }
            _ => return Err(Doubt::new("it is not grep, rg or git grep")),
        };
        let mut search = Self { tool, dialect, recursive: tool != Tool::Grep, ..Self::default() };
        match arguments.iter().position(|&it| it == "--").filter(|_| tool == Tool::Git) {
            Some(dashes) => {
                search.read(&arguments[..dashes])?;
                Doubt::unless(search.paths.is_empty(), "it searches a revision")?;
                search.paths.extend(arguments[dashes + 1..].iter().map(|&it| it.to_owned()));
            }
            None => search.read(arguments)?,
        }
        if tool == Tool::Git {
            search.sort_pathspecs()?;
        }
        search.check().map(|()| search)
    }

    fn read(&mut self, arguments: &[&str]) -> Sure<()> {
        let mut parser = Parser::from_args(arguments);
        parser.set_short_equals(self.tool == Tool::Ripgrep);
        while let Some(argument) = parser.next()? {
            let flag = match argument {
                Value(word) => {
                    self.paths.push(word.string()?);
                    continue;
                }
                Short(letter) => format!("-{letter}"),
                Long(name) => format!("--{name}"),
            };
            let is_late = self.tool == Tool::Git && !self.paths.is_empty();
            Doubt::unless(!is_late, "git takes no flag after the pattern")?;
            self.take(&flag, &mut parser)?;
        }
        if self.patterns.is_empty() {
            Doubt::unless(!self.paths.is_empty(), "it has no pattern")?;
            self.patterns.push(self.paths.remove(0));
        }
        Ok(())
    }

    fn take(&mut self, flag: &str, parser: &mut Parser) -> Sure<()> {
        use Tool::{Git, Grep, Ripgrep};
        let mut value = || parser.value()?.string();
        match (self.tool, flag) {
            (_, "-e") | (Grep | Ripgrep, "--regexp") => self.patterns.push(value()?),
            (_, "-F" | "--fixed-strings") => self.choose(Dialect::Fixed)?,
            (Grep | Git, "-E" | "--extended-regexp") => self.choose(Dialect::Extended)?,
            (Grep | Git, "-G" | "--basic-regexp") => self.choose(Dialect::Basic)?,

            (_, "-i" | "--ignore-case") => self.case = Case::Any,
            (Ripgrep, "-S" | "--smart-case") => self.case = Case::Smart,
            (Ripgrep, "-s" | "--case-sensitive") => self.case = Case::Exact,
            (_, "-w" | "--word-regexp") => self.words = true,
            (Grep | Ripgrep, "-x" | "--line-regexp") => self.whole_lines = true,
            (_, "-v" | "--invert-match") => self.invert = true,

            (_, "-l" | "--files-with-matches") | (Git, "--name-only") => self.list = true,
            (_, "-c" | "--count") => self.count = true,
            (_, "-A" | "--after-context") => self.context[0] = Some(parser.value()?.parse()?),
            (_, "-B" | "--before-context") => self.context[1] = Some(parser.value()?.parse()?),
            (_, "-C" | "--context") => self.context[2] = Some(parser.value()?.parse()?),

            (Grep | Git, "-r" | "--recursive") => self.recursive = true,
            (Grep, "-R" | "--dereference-recursive") => {
                (self.recursive, self.follows_links) = (true, true);
            }
            (Grep, "--include") => self.globs.push(Glob::Include(value()?)),
            (Grep, "--exclude") => self.globs.push(Glob::Exclude(value()?)),
            (Grep, "--exclude-dir") => self.globs.push(Glob::ExcludeFolder(value()?)),
            (Ripgrep, "-g" | "--glob") => self.globs.push(Glob::Override(value()?)),
            (Ripgrep, "-t" | "--type") => self.globs.push(Glob::Type(value()?)),
            (Ripgrep, "-." | "--hidden") => self.hidden = true,
            (Ripgrep, "--no-config") => self.no_config = true,

            // These only change how the lines are shown.
            (_, "-n" | "--line-number" | "-H")
            | (Grep | Ripgrep, "--with-filename" | "--no-messages")
            | (Grep, "-s" | "-I")
            | (Ripgrep | Git, "--heading" | "--no-heading" | "--column")
            | (Git, "--full-name" | "--no-color") => {}
            (Grep | Git, "--color") => _ = parser.optional_value(),
            (Ripgrep, "--color") => _ = value()?,
            _ => return Err(Doubt::new(format!("`{flag}` has no counterpart"))),
        }
        Ok(())
    }

    fn choose(&mut self, dialect: Dialect) -> Sure<()> {
        let earlier = self.dialect.replace(dialect);
        Doubt::unless(earlier.is_none_or(|it| it == dialect), "it names two kinds of pattern")
    }

    /// Tells git's patterns for files from its plain paths.
    fn sort_pathspecs(&mut self) -> Sure<()> {
        let is_glob = |path: &mut String| path.contains(['*', '?', '[']);
        self.globs.extend(self.paths.extract_if(.., is_glob).map(Glob::Pathspec));
        Doubt::unless(self.globs.is_empty() || self.paths.is_empty(), "it mixes paths and globs")?;
        Doubt::unless(!self.paths.iter().any(|it| it.starts_with(':')), "a pathspec has magic")
    }

    /// The tools, and their versions, settle contradictions in different ways.
    fn check(&self) -> Sure<()> {
        let [after, before, around] = self.context.map(|lines| lines.is_some());
        let clashes = (self.words && self.whole_lines)
            || (self.list && self.count)
            || (around && (after || before));
        Doubt::unless(!clashes, "two of its flags overrule each other")?;
        Doubt::unless(self.recursive, "it is not recursive")?;
        Doubt::unless(!self.patterns.iter().any(String::is_empty), "a pattern is empty")
    }

    /// The flags of `fathom grep` that do what these do, but for the choice of files.
    pub fn flags(&self) -> Vec<String> {
        let switches = [
            (self.case == Case::Any, "-i"),
            (self.case == Case::Smart, "-S"),
            (self.words, "-w"),
            (self.whole_lines, "-x"),
            (self.dialect == Some(Dialect::Fixed), "-F"),
            (self.invert, "-v"),
            (self.list, "-l"),
            (self.count, "-c"),
        ];
        let switches = switches.into_iter().filter(|it| it.0).map(|it| it.1.to_owned());
        let context = ["-A", "-B", "-C"].into_iter().zip(self.context);
        switches.chain(context.filter_map(|(flag, it)| Some(format!("{flag}{}", it?)))).collect()
    }
}
