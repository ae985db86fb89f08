//! Vue, Svelte and Astro files: scripts, and a template that uses their names.
//!
//! The file declares one class, its default export, which is named after it and spans it. Each
//! script and each piece of the template's code is parsed apart, and its spans are moved to where
//! it stands in the file.

mod fragments;
mod options;
mod props;
mod scripts;
mod svelte;
mod template;
mod vue;

use codefathom_model::{
    DeclId, DeclKind, Expr, Facts, Flags, ImportKind, NameId, NodeId, Role, SkipCause, Space, Span,
};
use oxc_allocator::Allocator;
use rustc_hash::FxHashMap;

use self::template::Template;
use super::{ARENA, DEFAULT_EXPORT, Extractor};
use crate::{
    builder::Named,
    markup::{DEEPEST_ISLAND, Flavor, Scanner, Token},
    paths, summary,
};

/// What the extractor knows of the component whose file it reads.
pub(super) struct Component<'a> {
    arena: &'a Allocator,
    flavor: Flavor,
    class: DeclId,
    /// Whether the template sees the names at the top of the scripts.
    sees_scripts: bool,
    /// The written type of its props.
    props: Option<NodeId>,
    /// The field under `components` that registers each tag, by the tag's name in Pascal case.
    registered: FxHashMap<String, DeclId>,
    /// How many islands lie around the code that is being lowered.
    islands: u32,
    refused: Option<SkipCause>,
}

/// The facts of a component's file.
pub fn extract(flavor: Flavor, path: &str, text: &str) -> Result<Facts, SkipCause> {
    let front_matter = front_matter(text).filter(|_| flavor == Flavor::Astro);
    let markup = Span::new(front_matter.map_or(0, |it| it.end), text.len() as u32);
    ARENA.with_borrow_mut(|arena| {
        arena.reset();
        let mut extractor = Extractor::new(text);
        if text.trim().is_empty() {
            return extractor.out.finish();
        }
        let class = extractor.declare_component(path);
        extractor.component = Some(Component {
            arena,
            flavor,
            class,
            sees_scripts: flavor != Flavor::Vue,
            props: None,
            registered: FxHashMap::default(),
            islands: 0,
            refused: None,
        });
        let mut scanner = Scanner::new(text, markup, flavor);
        let (scripts, tokens) = scripts::apart(&mut scanner, flavor, text);
        if scanner.is_too_deep {
            return Err(SkipCause::TooDeep);
        }
        extractor.out.outline.errors = scanner.errors;
        if let Some(code) = front_matter {
            extractor.main_script(code, "ts", true);
        }
        scripts.iter().for_each(|tag| extractor.main_script_tag(tag));
        extractor.document(class, &tokens);
        extractor.whole_template(class, flavor, &tokens);
        extractor.finish_component(flavor)
    })
}

/// The code between the two `---` that open the text.
fn front_matter(text: &str) -> Option<Span> {
    let code = text.trim_start_matches('\u{feff}').trim_start().strip_prefix("---")?;
    let is_fence = |&at: &usize| code[..at].trim_end_matches([' ', '\t']).ends_with('\n');
    let length = code.match_indices("---").map(|it| it.0).find(is_fence);
    let start = text.len() - code.len();
    Some(Span::new(start as u32, (start + length.unwrap_or(code.len())) as u32))
}

/// `my-button` as `MyButton`.
fn pascal_case(name: &str) -> String {
    let words = name.split(|it: char| !it.is_alphanumeric() && it != '_');
    let letters = words.flat_map(|word| {
        word.char_indices().map(|(at, it)| if at == 0 { it.to_ascii_uppercase() } else { it })
    });
    letters.collect()
}

impl Extractor<'_> {
    fn declare_component(&mut self, path: &str) -> DeclId {
        let file = paths::file_name(path);
        let name = pascal_case(file.rsplit_once('.').map_or(file, |it| it.0));
        let name = self.out.named(if name.is_empty() { "default" } else { &name }, 0);
        let whole = Span::new(0, self.text.len() as u32);
        let class = self.out.add(DeclKind::Class, name, whole, Flags::empty());
        self.out.decl(class).signature = Span::default();
        self.export_as(DEFAULT_EXPORT, class);
        self.is_module = true;
        class
    }

    /// A comment that is marked `@component` describes it, or else one that opens the file.
    fn document(&mut self, class: DeclId, tokens: &[Token]) {
        let text = self.text;
        let comments = tokens.iter().filter_map(|token| match token {
            Token::Comment(it) => Some(it.text(text).trim()),
            _ => None,
        });
        let marked = comments.clone().find_map(|it| it.strip_prefix("@component"));
        let opens_file =
            |it: &Span| Span::new(0, it.start).text(text).trim_ascii().eq_ignore_ascii_case("<!--");
        let opening = comments.take(1).map(|it| Span::of(it, text)).filter(opens_file);
        let doc =
            marked.map(|it| Span::of(it.trim(), text)).or_else(|| summary::among(text, opening));
        let doc = doc.unwrap_or(self.out.outline[DeclId::MODULE].doc);
        (self.out.decl(class).doc, self.out.decl(DeclId::MODULE).doc) = (doc, doc);
    }

    /// The template is a function of the class, since it runs after the scripts and many times.
    fn whole_template(&mut self, class: DeclId, flavor: Flavor, tokens: &[Token]) {
        let mut spans = tokens.iter().filter_map(template::extent);
        let Some(first) = spans.next() else { return };
        let whole = Span::new(first.start, spans.next_back().unwrap_or(first).end);
        let instance = (flavor == Flavor::Vue).then(|| self.instance(class));
        let first_node = self.out.body.nodes.len();
        self.under(class, |this| {
            let function = this.out.add_anonymous(DeclKind::Function, whole);
            this.out.decl(function).signature = first;
            this.out.enter_function(function);
            Template::new(this, flavor).read(tokens, whole.end);
            this.out.exit_function();
        });
        if let Some(instance) = instance {
            self.look_in_instance(first_node, instance);
        }
    }

    /// Lowers the markup that stands at `island` in a component's code, if it can have any.
    pub(super) fn island(&mut self, island: Span) -> Option<NodeId> {
        let component = self.component.as_mut().filter(|it| it.flavor == Flavor::Astro)?;
        // The scanner has counted too, but the parser takes more for markup than it does.
        if component.islands == DEEPEST_ISLAND {
            self.refuse(SkipCause::TooDeep);
        } else {
            component.islands += 1;
            let tokens: Vec<_> = Scanner::new(self.text, island, Flavor::Astro).collect();
            Template::new(self, Flavor::Astro).read(&tokens, island.end);
            self.component.as_mut()?.islands -= 1;
        }
        Some(self.out.unknown(island))
    }

    fn refuse(&mut self, cause: SkipCause) {
        if let Some(component) = &mut self.component {
            component.refused.get_or_insert(cause);
        }
    }

    /// The declaration of `name` at the top of the scripts.
    fn top_level_name(&mut self, name: &str) -> Option<DeclId> {
        let name = self.out.intern(name);
        self.out.global(name)
    }

    /// A use of `decl`, however it is spelled at `at`.
    fn refer(&mut self, at: Span, decl: DeclId, role: Role) -> NodeId {
        let (name, space) = (self.out.intern(at.text(self.text)), Space::Value);
        self.out.node(at, Expr::Name { name, role, space, binding: Some(decl), flow: None })
    }

    /// The uses of names that nothing declares, while the module's scope is the only open one.
    fn undeclared(&self) -> Vec<(NodeId, NameId)> {
        let names = self.out.body.nodes().filter_map(|(id, node)| match node.expr {
            Expr::Name { name, binding: None, .. } => Some((id, name)),
            _ => None,
        });
        names.filter(|it| self.out.global(it.1).is_none()).collect()
    }

    /// Imports the names that the framework's compiler puts in scope, where they are used.
    fn import_implied(&mut self, library: &str, names: &[&str]) {
        for (node, name) in self.undeclared() {
            let Some(&own) = names.iter().find(|&&it| *it == self.out.outline.names[name]) else {
                continue;
            };
            if self.out.global(name).is_none() {
                let at = self.out.body[node].span;
                let import = self.out.import(library, at, ImportKind::Implied);
                let module = self.out.module(import);
                let value = self.out.member(at, module, own, Role::Declare, Space::Any);
                let alias = self.out.alias(Named { id: name, start: at.start }, at, value);
                self.out.bind(alias);
            }
        }
    }

    fn finish_component(mut self, flavor: Flavor) -> Result<Facts, SkipCause> {
        match flavor {
            Flavor::Vue => self.import_implied("vue", vue::IMPLIED),
            Flavor::Svelte => {
                self.import_implied("svelte", svelte::IMPLIED);
                self.read_stores();
            }
            _ => self.import_implied("astro", &["Astro", "Fragment"]),
        }
        self.out.shape(DeclId::MODULE).bases = self.out.list(&self.re_exports);
        self.out.outline.errors.sort_by_key(|error| error.offset);
        match self.component.and_then(|it| it.refused) {
            Some(cause) => Err(cause),
            None => self.out.finish(),
        }
    }
}
