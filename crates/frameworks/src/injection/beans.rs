//! The beans that a project gives Spring: components, `@Bean` methods and Spring Data repositories.

use std::collections::BTreeSet;

use codefathom_model::{DeclKind, Flags};

use crate::{
    java::{Class, Type, composed_annotations, nested_name},
    view::{Call, File, Item, Project, Value},
};

/// What a file that declares or uses a bean imports.
pub(super) const PACKAGES: &[&str] = &[
    "org.springframework.beans.factory.annotation",
    "org.springframework.boot.autoconfigure",
    "org.springframework.context.annotation",
    "org.springframework.stereotype",
    "org.springframework.web.bind.annotation",
    // An annotation that is written in full has no import.
    "stereotype",
];
/// These count only in a project that has one of the above, as other containers read them too.
const OTHER_CUES: &[&str] = &[
    "jakarta.inject",
    "javax.inject",
    "Resource",
    "TestConfiguration",
    "org.springframework.cloud.openfeign",
    "org.springframework.data.jpa.repository",
    "org.springframework.data.mongodb.repository",
    "org.springframework.data.r2dbc.repository",
    "org.springframework.data.repository",
    "org.springframework.data.repository.reactive",
];
pub(super) const NAMED: &[&str] = &["jakarta.inject.Named", "javax.inject.Named"];
const STEREOTYPES: &[&str] = &[
    "org.springframework.boot.autoconfigure.AutoConfiguration",
    "org.springframework.boot.autoconfigure.SpringBootApplication",
    "org.springframework.boot.test.context.TestConfiguration",
    "org.springframework.context.annotation.Configuration",
    "org.springframework.stereotype.Component",
    "org.springframework.stereotype.Controller",
    "org.springframework.stereotype.Repository",
    "org.springframework.stereotype.Service",
    "org.springframework.web.bind.annotation.ControllerAdvice",
    "org.springframework.web.bind.annotation.RestController",
    "org.springframework.web.bind.annotation.RestControllerAdvice",
];
const BEAN: &[&str] = &["org.springframework.context.annotation.Bean"];
const LOOKUP: &[&str] = &["org.springframework.beans.factory.annotation.Lookup"];
/// What marks an interface that a library implements.
const GENERATED: &[&str] = &[
    "org.apache.ibatis.annotations.Mapper",
    "org.springframework.cloud.openfeign.FeignClient",
    "org.springframework.data.repository.RepositoryDefinition",
];
const NOT_A_REPOSITORY: &[&str] = &["org.springframework.data.repository.NoRepositoryBean"];

pub(crate) struct Bean<'p> {
    /// Its class, interface or factory method.
    pub provider: Item<'p>,
    pub names: Vec<String>,
    /// The types that it can be asked for by, its own first.
    pub types: Vec<Type<'p>>,
    pub annotations: Vec<Call<'p>>,
}

/// The files that may declare or use beans, in order.
pub(crate) fn files_of<'p>(project: &'p Project<'p>) -> Vec<File<'p>> {
    let is_spring_itself = || {
        project
            .items_called("Component")
            .iter()
            .any(|it| it.file().package() == "org.springframework.stereotype")
    };
    if project.files_with_any(PACKAGES, &["java", "kotlin"]).is_empty() || is_spring_itself() {
        return Vec::new();
    }
    let mut files = project.files_with_any(&[PACKAGES, OTHER_CUES].concat(), &["java", "kotlin"]);
    project.read_ahead(&Vec::from_iter(files.iter().map(|it| it.id())));
    let (mut seen, mut done) = (BTreeSet::from_iter(files.iter().map(|it| it.id())), 0);
    // A file that uses the project's own stereotype or base repository need not name Spring.
    while let Some(&file) = files.get(done) {
        let is_passed_on = |it: &Item| {
            it.kind() == DeclKind::Interface && (is_component(*it) || extends_repository(*it))
        };
        let users = file.items().filter(is_passed_on).flat_map(Item::users);
        files.extend(users.filter(|it| seen.insert(it.id())));
        done += 1;
    }
    files.sort_by_key(|it| it.id());
    files
}

fn is_stereotype(annotation: &Call) -> bool {
    annotation.is(STEREOTYPES) || annotation.is(NAMED)
}

fn is_component(class: Item) -> bool {
    composed_annotations(class).iter().any(is_stereotype)
}

/// Spring implements the abstract methods that have `@Lookup`.
fn can_be_made(class: Item) -> bool {
    !class.has(Flags::ABSTRACT) || class.children().any(|it| it.decorator(LOOKUP).is_some())
}

fn extends_repository(interface: Item) -> bool {
    let is_repository = |name: &String| {
        name.starts_with("org.springframework.data.")
            && name.contains(".repository.")
            && name.ends_with("Repository")
    };
    interface.all_bases().any(|it| it.library_names().iter().any(is_repository))
}

/// Whether a library makes the bean that implements this interface.
pub(super) fn is_generated(interface: Item) -> bool {
    interface.kind() == DeclKind::Interface
        && interface.decorator(NOT_A_REPOSITORY).is_none()
        && (interface.decorator(GENERATED).is_some() || extends_repository(interface))
}

impl<'p> Bean<'p> {
    pub fn all_in(files: &[File<'p>]) -> Vec<Self> {
        let mut all: Vec<_> = files.iter().flat_map(|it| it.items()).filter_map(Self::of).collect();
        let factories = all.iter().map(|it| it.provider).filter(|it| it.is_function());
        let overridden: Vec<_> = factories.flat_map(|it| it.lineage().split_off(1)).collect();
        all.retain(|it| !overridden.contains(&it.provider));
        all
    }

    pub fn of(provider: Item<'p>) -> Option<Self> {
        let annotations = composed_annotations(provider);
        let (own_type, mut names) = match provider.kind() {
            DeclKind::Method => {
                let bean = annotations.iter().find(|it| it.is(BEAN))?;
                let given = bean.passed(0, "value").or_else(|| bean.named("name"));
                (Type::declared(provider), given.map_or(Vec::new(), Value::texts))
            }
            DeclKind::Class if can_be_made(provider) && annotations.iter().any(is_stereotype) => {
                let is_naming =
                    |it: &Call| is_stereotype(it) || it.callee().target().is_some_and(is_component);
                let given =
                    provider.decorators().filter(is_naming).filter_map(|it| it.passed(0, "value"));
                (Class::Own(provider).into(), given.map(Value::text).collect())
            }
            _ if is_generated(provider) => (Class::Own(provider).into(), Vec::new()),
            _ => return None,
        };
        names.retain(|it| !it.is_empty());
        if names.is_empty() {
            names.push(if provider.is_type() {
                decapitalised(&nested_name(provider, "."))
            } else {
                provider.name().to_owned()
            });
        }
        Some(Self { provider, names, types: own_type.lineage(), annotations })
    }

    pub fn has(&self, annotation: &[&str]) -> bool {
        self.annotations.iter().any(|it| it.is(annotation))
    }

    /// Whether a profile or a condition may leave it out.
    pub(super) fn is_conditional(&self) -> bool {
        let is_condition = |name: &String| {
            name.starts_with("org.springframework.")
                && (name.ends_with(".Profile") || name.contains(".Conditional"))
        };
        let mut annotations = self.provider.ancestors().flat_map(composed_annotations);
        annotations.any(|it| it.callee().library_names().iter().any(is_condition))
    }

    /// The project's types that it may be an instance of at run time.
    pub fn classes(&self) -> Vec<Item<'p>> {
        let results = self.provider.later_values().flat_map(Value::origins);
        let made =
            results.filter_map(|it| it.as_call()?.callee().target()).filter(|it| it.is_type());
        match Vec::from_iter(made) {
            none if none.is_empty() => {
                Vec::from_iter(self.types.first().and_then(|it| it.class.own()))
            }
            made => made,
        }
    }
}

/// As in JavaBeans, a name that starts with two capitals keeps them.
pub(super) fn decapitalised(name: &str) -> String {
    if name.chars().take(2).filter(|it| it.is_uppercase()).count() == 2 {
        return name.to_owned();
    }
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
