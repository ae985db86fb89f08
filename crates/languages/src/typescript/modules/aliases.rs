//! The aliases that a Vite or webpack config spells out. The config is parsed and never run, so an
//! alias counts only if its value is built from literals and the usual path functions.

use std::sync::{Arc, OnceLock};

use codefathom_link::{ConfigProblem, Tree};
use oxc_allocator::Allocator;
use oxc_ast::ast::{
    Argument, BinaryOperator, CallExpression, Expression, ObjectExpression, ObjectProperty,
    Program, Statement,
};
use oxc_ast_visit::{Visit, walk};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    paths,
    screen::{Syntax, screen},
    typescript::parse::parse,
};

const TOOLS: [&str; 10] =
    ["astro", "craco", "nuxt", "rsbuild", "rspack", "svelte", "vite", "vitest", "vue", "webpack"];

/// The aliases that a tool has unasked, each with its folder. The first whose folder exists holds.
const BUILT_IN: [(&str, &str, &str); 7] = [
    ("svelte.", "$lib", "./src/lib"),
    ("nuxt.", "~", "./app"),
    ("nuxt.", "~", "."),
    ("nuxt.", "@", "./app"),
    ("nuxt.", "@", "."),
    ("nuxt.", "~~", "."),
    ("nuxt.", "@@", "."),
];

/// The most steps spent on one value; constants can refer to each other in a circle.
const MAX_STEPS: u32 = 64;

/// Stands for the project's root at the start of an evaluated path.
const ROOT: &str = "\0";

/// The aliases of every bundler config in a tree.
pub struct Aliases {
    tree: Arc<Tree>,
    /// The configs that govern each folder, read on first use.
    folders: FxHashMap<String, Vec<usize>>,
    configs: Vec<(String, OnceLock<Config>)>,
}

/// What an alias turns a specifier into.
pub enum Replacement {
    /// A path in the tree.
    Path(String),
    /// The name of a package, perhaps with a path inside it.
    Specifier(String),
}

#[derive(Default)]
struct Config {
    /// Each alias's name and value. A name ending in `$` matches only as a whole.
    aliases: Vec<(String, String)>,
    error: Option<String>,
}

impl Aliases {
    pub fn new(tree: &Arc<Tree>) -> Self {
        let mut all =
            Self { tree: tree.clone(), folders: FxHashMap::default(), configs: Vec::new() };
        for (_, path) in tree.files().filter(|(_, path)| is_config(path)) {
            all.folders.entry(governed_folder(path).into()).or_default().push(all.configs.len());
            all.configs.push((path.into(), OnceLock::new()));
        }
        all
    }

    /// Whether a config governs `folder` and all below it.
    pub fn marks(&self, folder: &str) -> bool {
        self.folders.contains_key(folder)
    }

    /// What the nearest configs around `folder` make of `specifier`.
    pub fn replace(&self, folder: &str, specifier: &str) -> Option<Replacement> {
        let (folder, configs) =
            paths::ancestors(folder).find_map(|folder| self.folders.get_key_value(folder))?;
        let mut aliases = configs.iter().flat_map(|&index| &self.config(index).aliases);
        let replaced = aliases.find_map(|(name, value)| {
            let rest = match name.strip_suffix('$').filter(|whole| !whole.is_empty()) {
                Some(whole) => (whole == specifier).then_some("")?,
                None => paths::below(name.trim_end_matches('/'), specifier)?,
            };
            Some(if rest.is_empty() { value.clone() } else { format!("{value}/{rest}") })
        })?;
        if let Some((_, package)) = replaced.rsplit_once("node_modules/") {
            return Some(Replacement::Specifier(package.into()));
        }
        let (base, path) = match replaced.strip_prefix(ROOT) {
            Some(path) => ("", path),
            None if replaced.starts_with(['.', '/']) => (folder.as_str(), replaced.as_str()),
            None => return Some(Replacement::Specifier(replaced)),
        };
        paths::join(base, path.trim_start_matches('/')).map(Replacement::Path)
    }

    pub fn problems(&self) -> Vec<ConfigProblem> {
        let problems = self.configs.iter().enumerate().filter_map(|(index, (path, _))| {
            Some(ConfigProblem { path: path.clone(), message: self.config(index).error.clone()? })
        });
        problems.collect()
    }

    fn config(&self, index: usize) -> &Config {
        let (path, config) = &self.configs[index];
        config.get_or_init(|| {
            let (mut config, (folder, file)) = (self.written(path), paths::split(path));
            if file.starts_with("svelte.") {
                // Its aliases are always paths, and may end as those of a tsconfig do.
                for (name, value) in config.aliases.iter_mut().filter(|it| !it.1.starts_with(ROOT))
                {
                    *name = name.trim_end_matches("/*").to_owned();
                    *value = format!("./{}", value.trim_end_matches("/*"));
                }
            }
            let exists =
                |it: &str| paths::join(folder, it).is_some_and(|it| self.tree.is_folder(&it));
            let built_in = BUILT_IN.iter().filter(|it| file.starts_with(it.0) && exists(it.2));
            config.aliases.extend(built_in.map(|it| (it.1.to_owned(), it.2.to_owned())));
            config
        })
    }

    fn written(&self, path: &str) -> Config {
        let text = self.tree.read_config(path).unwrap_or_default();
        if !text.contains("alias") || screen(&text, Syntax::Script).is_err() {
            return Config::default();
        }
        let allocator = Allocator::default();
        let (program, errors) = parse(&allocator, path, &text);
        let mut reader = Reader {
            path,
            constants: constants(&program),
            read: FxHashSet::default(),
            aliases: Vec::new(),
        };
        reader.visit_program(&program);
        let error = errors.into_iter().next().map(|error| error.message);
        Config { aliases: reader.aliases, error }
    }
}

/// Whether `path` is like `vite.config.ts` or `webpack.prod.js`.
fn is_config(path: &str) -> bool {
    let Some((tool, rest)) = paths::file_name(path).split_once('.') else { return false };
    let is_named = if tool == "webpack" { rest.contains('.') } else { rest.starts_with("config.") };
    is_named && TOOLS.contains(&tool) && (rest.ends_with("js") || rest.ends_with("ts"))
}

/// The folder from which the config at `path` is run.
fn governed_folder(path: &str) -> &str {
    let folder = paths::parent(path);
    match paths::file_name(folder) {
        "build" | "config" | "configs" | "scripts" | "webpack" => paths::parent(folder),
        _ => folder,
    }
}

type Constants<'a> = FxHashMap<&'a str, &'a Expression<'a>>;

fn constants<'a>(program: &'a Program<'a>) -> Constants<'a> {
    let declarations = program.body.iter().filter_map(|statement| match statement {
        Statement::VariableDeclaration(variables) => Some(&variables.declarations),
        _ => None,
    });
    let named = declarations.flatten().filter_map(|variable| {
        Some((variable.id.get_identifier_name()?.as_str(), variable.init.as_ref()?))
    });
    named.collect()
}

struct Reader<'a> {
    path: &'a str,
    constants: Constants<'a>,
    /// The constants that have been taken for a list of aliases.
    read: FxHashSet<&'a str>,
    aliases: Vec<(String, String)>,
}

impl<'a> Visit<'a> for Reader<'a> {
    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        if !property.key.is_specific_static_name("alias") {
            return walk::walk_object_property(self, property);
        }
        let value = match property.value.get_inner_expression() {
            // The first alias that fits wins, so a constant is read only once.
            Expression::Identifier(name) if !self.read.insert(name.name.as_str()) => None,
            Expression::Identifier(name) => self.constants.get(name.name.as_str()).copied(),
            value => Some(value),
        };
        match value.map(Expression::get_inner_expression) {
            Some(Expression::ObjectExpression(object)) => {
                for (name, value) in properties(object) {
                    self.add(name, value);
                }
            }
            Some(Expression::ArrayExpression(array)) => {
                for element in array.elements.iter().filter_map(|it| it.as_expression()) {
                    self.add_entry(element);
                }
            }
            _ => {}
        }
    }
}

impl<'a> Reader<'a> {
    fn add(&mut self, name: String, value: &Expression<'a>) {
        if let Some(value) = self.evaluate(value, &mut 0).filter(|_| !name.is_empty()) {
            self.aliases.push((name, value));
        }
    }

    /// Adds Vite's `{ find, replacement }` or webpack's `{ name, alias }`.
    fn add_entry(&mut self, entry: &Expression<'a>) -> Option<()> {
        let Expression::ObjectExpression(entry) = entry else { return None };
        let field = |names: [&str; 2]| {
            properties(entry).find(|(name, _)| names.contains(&&**name)).map(|(_, value)| value)
        };
        let name = match field(["find", "name"])? {
            Expression::RegExpLiteral(regex) => literal_prefix(&regex.regex.pattern.text)?,
            name => self.evaluate(name, &mut 0)?,
        };
        self.add(name, field(["replacement", "alias"])?);
        Some(())
    }

    fn evaluate(&self, expression: &Expression<'a>, steps: &mut u32) -> Option<String> {
        *steps += 1;
        if *steps > MAX_STEPS {
            return None;
        }
        let own_folder = || format!("{ROOT}/{}", paths::parent(self.path));
        match expression.get_inner_expression() {
            Expression::StringLiteral(text) => Some(text.value.to_string()),
            Expression::TemplateLiteral(template) => {
                let mut text = template.quasis.first()?.value.raw.to_string();
                for (value, after) in template.expressions.iter().zip(&template.quasis[1..]) {
                    text.extend([&self.evaluate(value, steps)?, after.value.raw.as_str()]);
                }
                Some(text)
            }
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                Some(self.evaluate(&sum.left, steps)? + &self.evaluate(&sum.right, steps)?)
            }
            Expression::Identifier(name) => match name.name.as_str() {
                "__dirname" => Some(own_folder()),
                "__filename" => Some(format!("{ROOT}/{}", self.path)),
                name => self.evaluate(self.constants.get(name)?, steps),
            },
            Expression::StaticMemberExpression(member) => match member.property.name.as_str() {
                "dirname" => Some(own_folder()),
                "url" | "filename" => Some(format!("{ROOT}/{}", self.path)),
                "pathname" => self.evaluate(&member.object, steps),
                _ => None,
            },
            Expression::NewExpression(url) if url.callee.is_specific_id("URL") => {
                let [path, base] = &self.arguments(&url.arguments, steps)?[..] else { return None };
                Some(format!("{}/{path}", paths::parent(base)))
            }
            Expression::CallExpression(call) => self.call(call, steps),
            _ => None,
        }
    }

    fn call(&self, call: &CallExpression<'a>, steps: &mut u32) -> Option<String> {
        let arguments = self.arguments(&call.arguments, steps)?;
        let working_folder = format!("{ROOT}/{}", governed_folder(self.path));
        let is_require = call.callee.is_specific_member_access("require", "resolve");
        match (call.callee_name()?, &arguments[..]) {
            ("resolve", [module]) if is_require && !module.starts_with('.') => Some(module.clone()),
            ("resolve", parts) => Some(parts.iter().fold(working_folder, |path, part| {
                if part.starts_with(ROOT) { part.clone() } else { format!("{path}/{part}") }
            })),
            ("join", parts) => Some(parts.join("/")),
            ("cwd", []) => Some(working_folder),
            ("dirname", [path]) => Some(paths::parent(path).into()),
            ("fileURLToPath" | "normalizePath", [path]) => Some(path.clone()),
            _ => None,
        }
    }

    fn arguments(&self, arguments: &[Argument<'a>], steps: &mut u32) -> Option<Vec<String>> {
        arguments.iter().map(|argument| self.evaluate(argument.as_expression()?, steps)).collect()
    }
}

fn properties<'r, 'a>(
    object: &'r ObjectExpression<'a>,
) -> impl Iterator<Item = (String, &'r Expression<'a>)> {
    let plain = object.properties.iter().filter_map(|property| property.as_property());
    plain.filter_map(|property| Some((property.key.static_name()?.into_owned(), &property.value)))
}

/// The alias name that a regular expression like `^@\/` or `^lib$` amounts to.
fn literal_prefix(pattern: &str) -> Option<String> {
    let name = pattern.strip_prefix('^')?.replace("\\/", "/");
    let is_literal = !name.contains(['\\', '(', '[', '{', '*', '+', '?', '|', '.']);
    (is_literal && name.ends_with(['/', '$'])).then_some(name)
}
