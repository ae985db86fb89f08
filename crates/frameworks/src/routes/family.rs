//! Routers that are changed in place, and that give further routers below themselves.

use codefathom_model::{DeclKind, Flags};

use super::routers::Routers;
use crate::view::{File, Identity, Item, Value};

/// How one framework's routers come about.
pub(super) struct Family {
    /// What its library names start with.
    pub modules: &'static [&'static str],
    /// The rest of those names, for what serves requests without being mounted.
    pub applications: &'static [&'static str],
    /// Likewise, for what does not.
    pub routers: &'static [&'static str],
    /// The methods that give a new router below their receiver.
    pub deriving: &'static [&'static str],
    /// The methods that give back their receiver.
    pub chained: &'static [&'static str],
    /// The methods that pass their receiver to a lambda.
    pub lending: &'static [&'static str],
}

impl Family {
    /// `files`, and those that use a router which one of them holds or gives.
    pub fn files<'p>(&self, files: &[File<'p>]) -> Vec<File<'p>> {
        File::with_users(files, |name| {
            self.has(self.applications, name) || self.has(self.routers, name)
        })
    }

    /// Whether `value` has one of these names within the framework.
    pub fn is(&self, value: Value, names: &[&str]) -> bool {
        value.library_names().iter().any(|it| self.has(names, it))
    }

    fn has(&self, names: &[&str], name: &str) -> bool {
        self.modules.iter().filter_map(|it| name.strip_prefix(it)).any(|it| names.contains(&it))
    }

    /// The routers that `value` may be, which are noted in `routers`.
    pub fn resolve(&self, value: Value, routers: &mut Routers) -> Vec<Identity> {
        let noted = |origin: Value| {
            routers.at(origin.identity()).is_application |= self.is(origin, self.applications);
            origin.identity()
        };
        self.origins(value).into_iter().map(noted).collect()
    }

    /// The expressions that make the routers which `value` may be.
    pub fn origins<'p>(&self, value: Value<'p>) -> Vec<Value<'p>> {
        const LONGEST_CHAIN: usize = 2000;
        // With each value goes the outermost call that derives a router from it.
        let (mut found, mut seen, mut open) = (Vec::new(), Vec::new(), vec![(value, None)]);
        while let Some((value, derived)) = open.pop().filter(|_| seen.len() < LONGEST_CHAIN) {
            for origin in value.origins() {
                if seen.contains(&(origin, derived)) {
                    continue;
                }
                seen.push((origin, derived));
                match origin.as_call().and_then(|it| Some((it.name(), it.receiver()?))) {
                    Some((name, before)) if self.deriving.contains(&name) => {
                        open.push((before, derived.or(Some(origin))));
                    }
                    Some((name, before)) if self.chained.contains(&name) => {
                        open.push((before, derived))
                    }
                    _ if self.is(origin, self.applications) || self.is(origin, self.routers) => {
                        found.push(derived.unwrap_or(origin));
                    }
                    _ => open.extend(self.lender(origin).map(|it| (it, derived))),
                }
            }
        }
        found.sort_by_key(|it| it.identity());
        found.dedup_by_key(|it| it.identity());
        found
    }

    /// The receiver that a lambda's parameter is given.
    fn lender<'p>(&self, parameter: Value<'p>) -> Option<Value<'p>> {
        let parameter = parameter.target().filter(|it| it.kind() == DeclKind::Parameter)?;
        let lambda = parameter.parent().filter(|it| it.has(Flags::ANONYMOUS))?;
        let mut calls = lambda.file().calls().filter(|it| self.lending.contains(&it.name()));
        calls.find(|it| it.argument(0).and_then(Value::target) == Some(lambda))?.receiver()
    }
}

/// The router that `function` is given when a framework calls it.
pub(super) fn given_to(function: Value) -> Option<Identity> {
    Some(Identity::Held(function.item().map(Item::parameters)?.first()?.symbol()))
}
