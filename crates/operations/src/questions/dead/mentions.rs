//! Names where no reference is known: in strings, macros, templates and configs.

use std::collections::BTreeMap;

use codefathom_index::{FileInfo, decode};
use codefathom_languages::paths;
use codefathom_model::{DeclId, Expr, FileId, FileRole, Flags, Role, Span};
use rustc_hash::FxHashSet;

use crate::{
    Code,
    code::{DeclRef, File, Regions, Token, placed_tokens},
    error::{Result, in_parallel},
    naming::module,
    settings,
};

/// The extensions of files that may name code, where they are not read as code themselves.
const UNREAD: &str = "aspx astro axaml bash bat cfg cmake conf cshtml dart def eex ejs erb ftl \
    fxml gotmpl gradle groovy haml hbs heex htm html in ini j2 jinja jinja2 json jsp kt kts ld lua \
    m mdx mk mm njk php pro properties pug pxd pyx razor rb s scala sh slim svelte swift tmpl toml \
    tpl twig vue xaml xml yaml yml";
/// A larger one holds data.
const LARGEST_UNREAD: usize = 256 << 10;
/// A shorter piece of a computed name fits too much.
const SHORTEST_PIECE: usize = 3;

/// The nodes that are looked for, by name. A file goes by its stem.
pub(super) struct Sought<'a> {
    by_name: BTreeMap<&'a str, Vec<DeclRef>>,
    names: FxHashSet<&'a str>,
    macros: FxHashSet<DeclRef>,
    /// The files, by the name of their folder.
    by_folder: BTreeMap<&'a str, Vec<DeclRef>>,
}

/// A place that may name a node.
pub(super) struct Mention {
    /// The symbol or the file that it is in.
    pub by: DeclRef,
    pub offset: u32,
    pub node: DeclRef,
}

impl<'a> Sought<'a> {
    pub fn new(code: &Code<'a>, nodes: &[DeclRef]) -> Result<Self> {
        let (mut by_name, mut macros) = (BTreeMap::<_, Vec<_>>::new(), FxHashSet::default());
        for &node in nodes {
            let name = match node.decl {
                DeclId::MODULE => stem(code.path(node.file)),
                // A word ends before the mark of `empty?` or `save!`.
                decl => code.file(node.file)?.outline.name_of(decl).trim_end_matches(['?', '!']),
            };
            by_name.entry(name).or_default().push(node);
            macros.extend(code.decl(node)?.flags.contains(Flags::MACRO).then_some(node));
        }
        let mut by_folder = BTreeMap::<_, Vec<_>>::new();
        for &node in nodes.iter().filter(|it| it.decl == DeclId::MODULE) {
            let folder = paths::file_name(paths::parent(code.path(node.file)));
            by_folder.entry(folder).or_default().push(node);
        }
        Ok(Self { names: by_name.keys().copied().collect(), by_name, macros, by_folder })
    }

    pub fn mentions(&self, code: &Code) -> Result<Vec<Mention>> {
        // A baseline lists what is dead, which must not bring that to life.
        let own = [settings::FILE.to_owned(), settings::baseline_path(code)?];
        let unread = code
            .infos()
            .filter(|(_, it)| may_name_code(it) && !own.iter().any(|own| **own == *it.path));
        let unread: Vec<_> = unread.map(|it| it.0).collect();
        let snapshot = code.snapshot();
        let in_unread = in_parallel(&unread, |&file| {
            let mut bytes = Vec::new();
            let is_small =
                snapshot.read_now(file, &mut bytes).is_ok() && bytes.len() <= LARGEST_UNREAD;
            Ok(is_small
                .then(|| decode(&bytes))
                .flatten()
                .map_or(Vec::new(), |it| self.in_unread(file, &it)))
        })?;
        let in_code = code.each_file(&code.sources(), |file| self.in_code(file))?;
        Ok(in_code.into_iter().chain(in_unread).flatten().collect())
    }

    fn called(&self, name: &str) -> impl Iterator<Item = DeclRef> {
        self.names.contains(name).then(|| &self.by_name[name]).into_iter().flatten().copied()
    }

    fn starting(&self, piece: &str) -> Vec<DeclRef> {
        let fitting = self.by_name.range(piece..).take_while(|it| it.0.starts_with(piece));
        fitting.filter(|_| piece.len() >= SHORTEST_PIECE).flat_map(|it| it.1).copied().collect()
    }

    fn ending(&self, piece: &str) -> Vec<DeclRef> {
        let fitting =
            self.by_name.iter().filter(|it| piece.len() >= SHORTEST_PIECE && it.0.ends_with(piece));
        fitting.flat_map(|it| it.1).copied().collect()
    }

    fn in_unread(&self, file: FileId, text: &str) -> Vec<Mention> {
        let mut seen = FxHashSet::default();
        let words = words(text).chain(words_with_dashes(text)).filter(|it| seen.insert(it.1));
        let named =
            words.flat_map(|(offset, word)| self.called(word).map(move |node| (offset, node)));
        named
            .map(|(offset, node)| Mention { by: module(file), offset: offset as u32, node })
            .collect()
    }

    fn in_code(&self, file: &File) -> Result<Vec<Mention>> {
        let (text, mut found, mut bare) = (file.source()?.all(), Vec::new(), Vec::new());
        let pastes = file.info.language.is_some_and(|it| matches!(it.name, "c" | "cpp"));
        let is_php = file.info.language.is_some_and(|it| it.name == "php");
        let is_marking = file.dialect().has_marked_names();
        let is_shell = file.info.language.is_some_and(|it| it.name == "bash");
        let lists_methods =
            is_php && ["getMethods(", "get_class_methods("].iter().any(|it| text.contains(it));
        let is_lua = file.info.language.is_some_and(|it| it.name == "lua");
        for (token, span) in placed_tokens(text, file.info.language) {
            let written = span.text(text);
            let mut add =
                |nodes: Vec<DeclRef>| found.extend(nodes.into_iter().map(|it| (span.start, it)));
            match token {
                Token::Literal if is_php => {
                    add([self.in_string(written), self.joined(text, span, lists_methods)].concat())
                }
                // Any string may be run as a command, and any word may end in a variable.
                Token::Literal | Token::Word if is_shell && written.contains(['$', ' ']) => {
                    written.split([' ', '\n']).for_each(|word| add(self.in_string(word)))
                }
                // `kind + "_tag"` and `"#{kind}_tag"` name all that ends so.
                Token::Literal if is_marking && !written.contains(' ') => {
                    let endings = words(written).filter(|it| it.1.starts_with('_'));
                    endings.for_each(|(_, word)| add(self.ending(word)));
                    add(self.in_string(written));
                }
                // `require("plugins." .. name)` may load any file of that folder.
                Token::Literal
                    if is_lua && written.trim_end_matches(['"', '\'']).ends_with('.') =>
                {
                    let folder = words(written).last().and_then(|it| self.by_folder.get(it.1));
                    add(folder.cloned().unwrap_or_default())
                }
                Token::Literal => add(self.in_string(written)),
                // The preprocessor pastes names together.
                Token::Word
                    if pastes
                        && text[span.end as usize..].trim_start_matches(' ').starts_with("##") =>
                {
                    add(self.starting(written))
                }
                Token::Word
                    if pastes
                        && text[..span.start as usize].trim_end_matches(' ').ends_with("##") =>
                {
                    add(self.ending(written))
                }
                Token::Word if self.names.contains(written) => bare.push(span),
                _ => {}
            }
        }
        found.extend(self.in_bare_words(file, &bare)?);

        let (imports, symbols) =
            (Regions::new(file.outline.imports.iter().map(|it| (it.span, ()))), file.symbols()?);
        found.retain(|&(offset, _)| imports.around(offset).next().is_none());
        let mention =
            |(offset, node)| Mention { by: file.at(symbols.enclosing(offset)), offset, node };
        Ok(found.into_iter().map(mention).collect())
    }

    /// What may be meant by those of `words` that the index knows as no reference or declaration.
    fn in_bare_words(&self, file: &File, words: &[Span]) -> Result<Vec<(u32, DeclRef)>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let (text, known, mut found) = (file.source()?.all(), known_names(file)?, Vec::new());
        let is_marking = file.dialect().has_marked_names();
        for span in words {
            let is_marked = is_marking && text[span.end as usize..].starts_with(['?', '!']);
            let is_known =
                known.contains(&span.end) || (is_marked && known.contains(&(span.end + 1)));
            // A macro replaces a name, whatever that would have meant.
            let is_unknown = |it: &DeclRef| !is_known || self.macros.contains(it);
            let symbols = self
                .called(span.text(text))
                .filter(|it| it.decl != DeclId::MODULE && is_unknown(it));
            found.extend(symbols.map(|node| (span.start, node)));
        }
        Ok(found)
    }

    /// What PHP may name with the string at `span`, as in `'get' . $a . 'Path'` or `"get{$a}Path"`.
    /// Code that lists a class's methods picks them by how they start.
    fn joined(&self, text: &str, span: Span, lists_methods: bool) -> Vec<DeclRef> {
        let inside = span.text(text).trim_matches(['"', '\'']);
        let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
        let is_start = lists_methods || after.trim_start().starts_with('.');
        let is_end = before.trim_end().ends_with('.');
        let start = inside.split_once(['{', '$']).map(|it| it.0).or(is_start.then_some(inside));
        let end = inside.rsplit_once('}').map(|it| it.1).or(is_end.then_some(inside));
        // Most such strings are sentences, and looking for an ending costs a pass over all names.
        let end = end.filter(|it| {
            it.starts_with(|it: char| it.is_uppercase() || it == '_') && !it.contains(' ')
        });
        [start.map(|it| self.starting(it)), end.map(|it| self.ending(it))]
            .into_iter()
            .flatten()
            .flatten()
            .collect()
    }

    /// A sentence names nothing but in its placeholders. A name or a path may name anything, and
    /// `"visit_" + kind` all that starts so.
    fn in_string(&self, written: &str) -> Vec<DeclRef> {
        let is_sentence = written.contains(char::is_whitespace);
        let mut nodes = Vec::new();
        if is_sentence && memchr::memchr2(b'{', b'$', written.as_bytes()).is_none() {
            return nodes;
        }
        for (start, word) in words(written) {
            let (before, after) = (&written[..start], &written[start + word.len()..]);
            if !is_sentence || before.trim_end_matches(' ').ends_with('{') || after.starts_with('$')
            {
                nodes.extend(self.called(word));
            }
            if !is_sentence && word.ends_with('_') && !word.ends_with("__") {
                nodes.extend(self.starting(word));
            }
        }
        if !is_sentence {
            nodes.extend(words_with_dashes(written).flat_map(|(_, word)| self.called(word)));
        }
        nodes
    }
}

/// Where the names end that the index knows as references or declarations.
fn known_names(file: &File) -> Result<FxHashSet<u32>> {
    let is_name = |it: &Expr| match it {
        // What `nameof` gives is a string, and may be looked up as any other.
        Expr::Name { role: Role::Mention, .. } | Expr::Member { role: Role::Mention, .. } => false,
        Expr::Name { role, .. } => *role != Role::Declare,
        other => matches!(other, Expr::Member { .. } | Expr::Named { .. }),
    };
    let named = file.body()?.nodes.iter().filter(|it| is_name(&it.expr)).map(|it| it.span);
    let declared = file.outline.decls().map(|(id, decl)| {
        Span::new(decl.name_start, decl.name_start + file.outline.name_of(id).len() as u32)
    });
    Ok(named.chain(declared).map(|it| it.end).collect())
}

fn may_name_code(file: &FileInfo) -> bool {
    let name = paths::file_name(&file.path);
    let is_known =
        |(_, extension): (_, &str)| UNREAD.split(' ').any(|it| it.eq_ignore_ascii_case(extension));
    // Java lists the providers of a service in a file that is named after it.
    let is_registry = file.path.contains("META-INF/");
    !file.is_code()
        && (is_registry || name.rsplit_once('.').map_or(file.role != FileRole::Doc, is_known))
}

/// What an import or a path calls the file.
fn stem(path: &str) -> &str {
    let mut parts = path.rsplit('/').map(|part| part.split('.').next().unwrap_or(part));
    match (parts.next().unwrap_or_default(), parts.next()) {
        ("index" | "__init__", Some(folder)) => folder,
        (stem, _) => stem,
    }
}

fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    runs(text, |it| it.is_alphanumeric() || it == '_')
}

fn words_with_dashes(text: &str) -> impl Iterator<Item = (usize, &str)> {
    runs(text, |it| it.is_alphanumeric() || matches!(it, '_' | '-')).filter(|it| it.1.contains('-'))
}

fn runs(text: &str, belongs: fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let runs = text.split(move |it| !belongs(it)).filter(|it| !it.is_empty());
    runs.map(|run| (run.as_ptr().addr() - text.as_ptr().addr(), run))
}
