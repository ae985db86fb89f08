//! The strings that values stand for. A part that is only known at run time is `${its code}`.

use codefathom_model::{DeclKind, Expr, Literal, Operator};

use super::Value;

/// Constants that are built from each other can double in length at each step.
const LONGEST: usize = 2000;
const LONGEST_CODE: usize = 40;

impl Value<'_> {
    /// The string that it is, through constants, sums and templates.
    pub fn text(self) -> String {
        let known = self.file.project.step(|| self.known_text()).filter(|it| it.len() <= LONGEST);
        known.unwrap_or_else(|| {
            // No bracket or slash may be left, as those would be read as parts of a path.
            let (code, is_plain) = (self.code(), |it: char| !"{}()[]<>/".contains(it));
            let start =
                code.chars().take_while(|&it| is_plain(it)).filter(|it| !it.is_whitespace());
            let more = if code.chars().all(is_plain) { "" } else { "…" };
            format!("${{{}{more}}}", String::from_iter(start.take(LONGEST_CODE)))
        })
    }

    /// The same, if nothing of it is computed.
    pub fn fixed_text(self) -> Option<String> {
        Some(self.text()).filter(|it| !it.contains("${"))
    }

    /// The strings of a list, or the one that it is.
    pub fn texts(self) -> Vec<String> {
        self.items().into_iter().map(Self::text).collect()
    }

    /// Whether it may be a path, where code may stand instead. What is unknown is taken for one.
    pub fn may_be_path(self) -> bool {
        let is_setting = |name: &String| {
            ["path.", "process."].iter().any(|it| name.starts_with(it))
                || name.ends_with(".get()")
                || name.contains(".locals.")
        };
        let is_code = |it: Value| {
            let is_library = it.library_names().iter().any(|name| !is_setting(name));
            !it.text().contains('/') && (is_library || it.function().is_some())
        };
        !self.items().into_iter().any(is_code)
    }

    fn known_text(self) -> Option<String> {
        if let Some(text) = self.formatted() {
            return Some(text);
        }
        let body = self.file.body();
        match self.expr() {
            Expr::Literal(Literal::String(name)) => {
                Some(self.unescaped(&self.file.outline().names[name]))
            }
            Expr::Literal(Literal::LongString) => Some(self.long_string()),
            Expr::Literal(Literal::Integer(number)) => Some(number.to_string()),
            Expr::Template(parts) => {
                Some(body[parts].iter().map(|&it| self.part(it).text()).collect())
            }
            Expr::Operator { operator: Operator::Add, left, right } => {
                Some(self.part(left).text() + &self.part(right).text())
            }
            Expr::Operator { operator: Operator::Remainder, left, right } => Some(filled(
                &self.part(left).fixed_text()?,
                &["%s", "%d"],
                self.part(right).items(),
            )),
            Expr::Call { callee, .. }
                if self.file.language() == "python"
                    && self.part(callee).name() == Some("format") =>
            {
                Some(filled(
                    &self.part(callee).receiver()?.fixed_text()?,
                    &["{}"],
                    self.as_call()?.arguments(),
                ))
            }
            // What a function gives depends on its arguments, which are not followed.
            Expr::Call { .. } => None,
            _ => {
                // A subclass may give a class's attribute another value.
                let field = self
                    .target()
                    .filter(|it| it.kind() == DeclKind::Field && it.file().language() == "python");
                if field.is_some_and(|it| it.descendants().len() > 1) {
                    return None;
                }
                let member = self.target().filter(|it| it.kind() == DeclKind::EnumMember);
                let sources =
                    member.map_or_else(|| self.sources(), |it| Vec::from_iter(it.initial()));
                let [only] = sources[..] else { return None };
                // Constants that are made of each other use up all steps, and have no text.
                let project = self.file.project;
                let text = project.step(|| only.known_text());
                text.filter(|_| project.fuel.get() != Some(0) && !self.grows())
            }
        }
    }

    /// Whether it is a variable to which `+=` adds more than a query.
    fn grows(self) -> bool {
        let adds = |it: Self| {
            let rest = it.file.text().get(it.span().end as usize..).unwrap_or_default();
            rest.trim_start().strip_prefix("+=").is_some_and(|added| {
                !added.trim_start_matches([' ', 'f', '"', '\'', '`']).starts_with(['?', '&'])
            })
        };
        let variable = self.target().filter(|it| it.kind() == DeclKind::Variable);
        variable.is_some_and(|it| it.uses().into_iter().any(adds))
    }

    /// Only the parsers of Python and JavaScript undo escapes.
    fn unescaped(self, text: &str) -> String {
        let is_done = matches!(self.file.language(), "python" | "javascript" | "typescript");
        if is_done || !self.code().starts_with('"') { text.to_owned() } else { unescape(text) }
    }

    /// Facts hold no text for it. It may be several literals in a row, or a part of a template.
    fn long_string(self) -> String {
        const QUOTES: [char; 3] = ['"', '\'', '`'];
        let (mut rest, mut text) = (self.code(), String::new());
        if !rest
            .trim_start_matches(|it: char| it.is_ascii_alphabetic() || matches!(it, '@' | '#'))
            .starts_with(QUOTES)
        {
            return rest.to_owned();
        }
        while let Some(start) = rest.find(QUOTES) {
            let is_raw = rest[..start].contains(['r', 'R', '@']) || rest[start..].starts_with('`');
            let is_triple = ["\"\"\"", "'''"].iter().any(|it| rest[start..].starts_with(it));
            let (quote, inside) = rest[start..].split_at(if is_triple { 3 } else { 1 });
            let mut ends = inside.match_indices(quote).map(|it| it.0);
            let is_escaped =
                |end: usize| (end - inside[..end].trim_end_matches('\\').len()) % 2 == 1;
            let Some(end) = ends.find(|&it| is_raw || !is_escaped(it)) else { break };
            text += &if is_raw { inside[..end].to_owned() } else { unescape(&inside[..end]) };
            rest = &inside[end + quote.len()..];
        }
        text
    }
}

/// `template` with a value in each of its `holes`, in turn.
fn filled(mut template: &str, holes: &[&str], values: Vec<Value>) -> String {
    let mut text = String::new();
    for value in values {
        let Some((start, hole)) =
            holes.iter().filter_map(|it| Some((template.find(it)?, it))).min()
        else {
            break;
        };
        text += &(template[..start].to_owned() + &value.text());
        template = &template[start + hole.len()..];
    }
    text + template
}

/// Undoes the escapes that a path, a pattern or a name may hold.
fn unescape(text: &str) -> String {
    let parts = text.split("\\\\").map(|part| part.replace("\\\"", "\"").replace("\\'", "'"));
    Vec::from_iter(parts).join("\\")
}
