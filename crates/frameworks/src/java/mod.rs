//! Java's types as the JVM sees them, for the frameworks that choose code by its type.

mod jdk;

use codefathom_model::{Builtin, DeclKind, Expr, Literal};

pub(crate) use self::jdk::{OBJECT, boxed, is_in_java_lang, methods_in_jdk, widens};
use crate::view::{Call, Item, Value};

/// A type without its arguments and brackets.
#[derive(Clone, PartialEq)]
pub(crate) enum Class<'p> {
    Own(Item<'p>),
    /// A library's class or a primitive, by its full name. It has several if more than one import
    /// with `*` may bring it in.
    Library(Vec<String>),
    Variable(Item<'p>),
    /// A wildcard.
    Unknown,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Type<'p> {
    pub class: Class<'p>,
    /// Their own arguments are left out, so that substitution cannot make a type grow.
    pub arguments: Vec<Class<'p>>,
    pub dimensions: usize,
}

impl<'p> Class<'p> {
    pub fn library(name: &str) -> Self {
        Self::Library(vec![name.to_owned()])
    }

    pub fn of(written: Value<'p>) -> Self {
        match (written.expr(), written.target()) {
            (Expr::Literal(Literal::Nothing), _) => Self::library("void"),
            (Expr::Keyword(name), _) => match &written.file().outline().names[name] {
                name if name.starts_with('_') => Self::library(&name[1..]),
                name => Self::library(&format!("java.lang.{name}")),
            },
            (_, Some(own)) if own.is_type() => Self::Own(own),
            (_, Some(own)) if own.kind() == DeclKind::TypeParameter => Self::Variable(own),
            (Expr::Apply { generic, .. }, _) => Self::of(written.part(generic)),
            (Expr::Name { .. } | Expr::Member { .. }, _) => Self::Library(full_names(written)),
            _ => Self::Unknown,
        }
    }

    pub fn own(&self) -> Option<Item<'p>> {
        if let Self::Own(item) = self { Some(*item) } else { None }
    }

    /// The full names that it may have, with `.` before a nested class.
    pub fn names(&self) -> Vec<String> {
        match self {
            Self::Own(item) => vec![full_name(*item)],
            Self::Library(names) => names.clone(),
            Self::Variable(_) | Self::Unknown => Vec::new(),
        }
    }

    pub fn simple_name(&self) -> &str {
        match self {
            Self::Own(item) | Self::Variable(item) => item.name(),
            _ => self.library_name().rsplit('.').next().unwrap_or_default(),
        }
    }

    /// Empty unless it is a library's.
    pub fn library_name(&self) -> &str {
        if let Self::Library(names) = self { names.first().map_or("", String::as_str) } else { "" }
    }

    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Library(own), Self::Library(other)) => own.iter().any(|it| other.contains(it)),
            _ => self == other,
        }
    }

    pub fn is_primitive(&self) -> bool {
        boxed(self.library_name()).is_some() || self.library_name() == "void"
    }

    /// Whether it is an interface, where that is known.
    pub fn is_interface(&self) -> Option<bool> {
        match self {
            Self::Own(item) => Some(item.kind() == DeclKind::Interface),
            _ => jdk::find(self.library_name()).map(|it| it.kind == jdk::Kind::Interface),
        }
    }

    /// Whether it is known to have no subtypes.
    pub fn is_final(&self) -> bool {
        match self {
            Self::Own(item) => {
                item.kind() == DeclKind::Enum
                    || ["final", "record"].iter().any(|it| has_modifier(*item, it))
            }
            _ => {
                self.is_primitive()
                    || jdk::find(self.library_name()).is_some_and(|it| it.kind == jdk::Kind::Final)
            }
        }
    }

    /// Whether it may have supertypes that [`Type::lineage`] does not list.
    pub fn is_opaque(&self) -> bool {
        matches!(self, Self::Library(_))
            && !self.is_primitive()
            && jdk::find(self.library_name()).is_none()
    }
}

impl<'p> From<Class<'p>> for Type<'p> {
    fn from(class: Class<'p>) -> Self {
        Self { class, arguments: Vec::new(), dimensions: 0 }
    }
}

impl<'p> Type<'p> {
    pub fn of(mut written: Value<'p>) -> Self {
        let mut dimensions = 0;
        while let (Expr::Builtin(Builtin::List, _), [item]) =
            (written.expr(), &written.type_arguments()[..])
        {
            (written, dimensions) = (*item, dimensions + 1);
        }
        let argument = |it: Value<'p>| {
            // Facts keep only a wildcard's bound.
            let before =
                it.file().text().get(..it.span().start as usize).unwrap_or_default().trim_end();
            if before.ends_with("extends") || before.ends_with("super") {
                Class::Unknown
            } else {
                Class::of(it)
            }
        };
        let arguments = written.type_arguments().into_iter().map(argument).collect();
        Self { class: Class::of(written), arguments, dimensions }
    }

    /// That of a variable, or of a method's result.
    pub fn declared(item: Item<'p>) -> Self {
        item.written_type().map_or(Class::Unknown.into(), Self::of)
    }

    /// With a type variable replaced by its first bound.
    pub fn erased(mut self) -> Self {
        const LONGEST_CHAIN: usize = 16;
        for _ in 0..LONGEST_CHAIN {
            let Class::Variable(variable) = self.class else { break };
            let Some(bound) = variable.written_type() else { break };
            self.class = Class::of(match bound.expr() {
                Expr::Intersection(all) => {
                    bound.file().body()[all].first().map_or(bound, |&it| bound.part(it))
                }
                _ => bound,
            });
        }
        if matches!(self.class, Class::Variable(_) | Class::Unknown) {
            self.class = Class::library(OBJECT);
        }
        self
    }

    /// It and its known supertypes, the nearest first, each with the arguments that it is given.
    pub fn lineage(&self) -> Vec<Self> {
        let (mut all, mut done) = (vec![self.clone()], 0);
        while let Some(next) = all.get(done) {
            for above in next.supertypes() {
                if !all
                    .iter()
                    .any(|it| it.class == above.class && it.dimensions == above.dimensions)
                {
                    all.push(above);
                }
            }
            done += 1;
        }
        all
    }

    fn supertypes(&self) -> Vec<Self> {
        let mut above: Vec<Self> = match &self.class {
            Class::Own(item) => {
                item.bases().map(|it| self.substituted(*item, Self::of(it))).collect()
            }
            class => {
                let known = jdk::find(class.library_name()).map_or(&[][..], |it| it.supertypes);
                known.iter().map(|it| Class::library(it).into()).collect()
            }
        };
        if !self.class.is_primitive() {
            above.push(Class::library(OBJECT).into());
        }
        above.iter_mut().for_each(|it| it.dimensions = self.dimensions);
        if self.dimensions > 0 {
            above.extend(jdk::ABOVE_ARRAYS.map(|it| Class::library(it).into()));
        }
        above
    }

    /// `base`, with this type's arguments for the type parameters of its class `generic`.
    fn substituted(&self, generic: Item<'p>, mut base: Self) -> Self {
        for argument in &mut base.arguments {
            let position =
                generic.type_parameters().position(|it| Class::Variable(it) == *argument);
            if let Some(given) = position.and_then(|it| self.arguments.get(it)) {
                *argument = given.clone();
            }
        }
        base
    }
}

fn full_names(written: Value) -> Vec<String> {
    if written.receiver().is_some() && written.code().starts_with(char::is_lowercase) {
        return vec![written.code().split_whitespace().collect()];
    }
    let mut names = written.library_names();
    if let Some(known) = names.iter().find(|it| jdk::is_known(it)) {
        return vec![known.clone()];
    }
    let is_imported =
        |name: &String| name.starts_with(char::is_lowercase) && !name.starts_with("java.lang.");
    if names.iter().any(is_imported) {
        names.retain(is_imported);
    }
    names.retain(|it| it.starts_with(char::is_lowercase));
    names
}

/// Its name after those of the types around it, with `mark` between them.
pub(crate) fn nested_name(class: Item, mark: &str) -> String {
    let mut names: Vec<_> = class.ancestors().filter(|it| it.is_type()).map(Item::name).collect();
    names.reverse();
    names.join(mark)
}

pub(crate) fn full_name(class: Item) -> String {
    in_package(class, nested_name(class, "."))
}

/// As the JVM spells it: `a.b.Outer$Inner`.
pub(crate) fn binary_name(class: Item) -> String {
    in_package(class, nested_name(class, "$"))
}

fn in_package(class: Item, name: String) -> String {
    match class.file().package() {
        "" => name,
        package => format!("{package}.{name}"),
    }
}

/// Whether `word` is written before its name. Facts keep only some modifiers.
pub(crate) fn has_modifier(item: Item, word: &str) -> bool {
    let header = item.decl().signature.start as usize..item.decl().name_start as usize;
    item.file().text().get(header).is_some_and(|it| it.split_whitespace().any(|it| it == word))
}

/// Its annotations, then those on the project's own among them, and so on.
pub(crate) fn composed_annotations(item: Item<'_>) -> Vec<Call<'_>> {
    let (mut all, mut done) = (Vec::from_iter(item.decorators()), 0);
    while let Some(annotation) = all.get(done) {
        for inner in annotation.callee().target().into_iter().flat_map(Item::decorators) {
            if !all.contains(&inner) {
                all.push(inner);
            }
        }
        done += 1;
    }
    all
}
