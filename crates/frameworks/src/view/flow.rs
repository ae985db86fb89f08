//! Where a value comes from. Every caller counts, and every assignment that is not surely undone.

use codefathom_index::Term;
use codefathom_model::{DeclKind, Expr, FileId, Flags, GuardKind, Key, Literal, NodeId, Symbol};

use super::{Call, Item, Reach, Value};
use crate::Actor;

/// Before `=`, these make an assignment that keeps something of the old value.
const OPERATORS: [char; 8] = ['+', '-', '*', '/', '%', '|', '&', '?'];

/// What tells one object from another: the expression that makes it, or else its variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Identity {
    Made(FileId, NodeId),
    Held(Symbol),
}

impl<'p> Value<'p> {
    /// The expressions that it may have its value from: through variables, imports, properties,
    /// parameters and the results of the project's functions. Without any, it is its own.
    pub fn origins(self) -> Vec<Self> {
        self.origins_until(|_| false)
    }

    /// The same, but it looks no further than a value for which `is_origin` holds.
    pub fn origins_until(self, is_origin: impl Fn(Self) -> bool) -> Vec<Self> {
        const MOST_VISITS: usize = 200;
        let (mut origins, mut seen, mut open) = (Vec::new(), Vec::new(), vec![self]);
        while let Some(value) = open.pop().filter(|_| seen.len() < MOST_VISITS) {
            if !seen.contains(&value) {
                seen.push(value);
                match value.sources() {
                    sources if sources.is_empty() || is_origin(value) => origins.push(value),
                    sources => open.extend(sources.into_iter().rev()),
                }
            }
        }
        origins.retain(|it| it.expr() != Expr::Literal(Literal::Nothing));
        if origins.is_empty() { vec![self] } else { origins }
    }

    /// Its only origin, or else itself.
    pub fn resolved(self) -> Self {
        if let [only] = self.origins()[..] { only } else { self }
    }

    /// What an origin is known by.
    pub fn identity(self) -> Identity {
        self.target()
            .map_or(Identity::Made(self.file.id, self.id), |it| Identity::Held(it.symbol()))
    }

    /// One step towards its origins.
    pub(super) fn sources(self) -> Vec<Self> {
        match self.expr() {
            // This only says what type it has, as for a literal of Go.
            Expr::Cast { value, to } if value == to || self.array_items().is_some() => Vec::new(),
            Expr::Element { of, position: 0 } if self.file.language() == "go" => {
                vec![self.part(of)]
            }
            Expr::Cast { value: inner, .. } | Expr::Await(inner) => vec![self.part(inner)],
            Expr::Either(one, other) | Expr::Fallback(one, other) => {
                vec![self.part(one), self.part(other)]
            }
            Expr::Iterated(list) => self.file.project.step(|| {
                let list = self.part(list);
                Vec::from_iter(list.items().into_iter().filter(|it| *it != list))
            }),
            Expr::Call { .. } if self.unwrapped().is_some() => Vec::from_iter(self.unwrapped()),
            Expr::Call { callee, new: false, .. } => {
                let function = self.file.project.step(|| self.part(callee).item());
                function.filter(|it| it.is_function()).map_or(Vec::new(), Item::results)
            }
            Expr::Name { .. } => self.target().map_or(Vec::new(), |it| self.reaching(it)),
            Expr::Module(_) => self.target().map_or(Vec::new(), Item::values),
            Expr::Member { object, .. } => match (self.target(), self.name()) {
                (Some(target), _) => target.values(),
                (None, Some(name)) => Vec::from_iter(self.part(object).field(name)),
                (None, None) => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    /// The values of `variable` that it may hold here. Only within one function is their order known.
    fn reaching(self, variable: Item<'p>) -> Vec<Self> {
        let mut values = variable.values();
        let is_assigned_here = |it: &Self| {
            let before = || self.file.text().get(..it.span().start as usize).unwrap_or_default();
            it.file == self.file
                && it.runner() == self.runner()
                && before().trim_end().strip_suffix('=').is_some_and(|it| !it.ends_with(OPERATORS))
        };
        if values.len() < 2 || !values.iter().all(is_assigned_here) {
            return values;
        }
        let (here, body) = (self.span().start, self.file.body());
        let is_sure = |it: &&Self| {
            it.span().end <= here
                && body.guards_at(it.span().start).all(|it| it.region.contains(here))
        };
        if let Some(last) = values.iter().filter(is_sure).map(|it| it.span().start).max() {
            // A loop that starts after that one brings its later assignments round.
            let loops = body.guards_at(here).filter(|it| it.kind == GuardKind::Loop);
            let ends = loops.filter(|it| !it.region.contains(last)).map(|it| it.region.end);
            let end = ends.max().unwrap_or(here);
            values.retain(|it| last <= it.span().start && it.span().end <= end);
        }
        values
    }

    /// Whose code computes it. A decorator is run by what is around its carrier.
    fn runner(self) -> Item<'p> {
        let owner = self.owner();
        owner.parent().filter(|_| self.span().end <= owner.decl().name_start).unwrap_or(owner)
    }

    /// The one function, lambda, type or module of the project that it is.
    pub fn item(self) -> Option<Item<'p>> {
        let is_thing = |it: &Item| !it.kind().is_variable() && it.kind() != DeclKind::Alias;
        let named = self.target().filter(is_thing);
        named.or_else(|| self.resolved().target().filter(is_thing))
    }

    /// The project's type that it is an instance of: the one that is constructed, or else the one that
    /// its variable or function is declared with.
    pub fn class(self) -> Option<Item<'p>> {
        let named = |value: Self| value.as_call().map_or(value, |it| it.callee()).target();
        if let Expr::Cast { to, .. } = self.resolved().expr() {
            return self.resolved().part(to).target().filter(|it| it.is_type());
        }
        let made = named(self.resolved()).filter(|_| self.resolved().as_call().is_some());
        let made = made
            .and_then(|it| if it.kind() == DeclKind::Constructor { it.parent() } else { Some(it) });
        made.filter(|it| it.is_type())
            .or_else(|| named(self)?.written_type()?.target().filter(|it| it.is_type()))
    }

    /// What runs when a framework is given it to call. `wrap(f)` and `f.bind(x)` stand for `f`, and
    /// `make(options)` for the project's function `make`.
    pub fn actor(self) -> Actor {
        const LONGEST_NAME: usize = 60;
        let function = self.function();
        let written = self.as_call().map_or(self, |call| call.callee()).code();
        let name = match function {
            Some(function) => function.name().to_owned(),
            None => written.split_whitespace().flat_map(str::chars).take(LONGEST_NAME).collect(),
        };
        Actor { name, symbol: function.map(Item::symbol) }
    }

    /// Whether it is a function of the project, or is made from one by calls.
    fn is_callable(self) -> bool {
        let is_it = |origin: Self| match origin.as_call() {
            Some(call) => {
                let bound = call.receiver().filter(|_| call.name() == "bind");
                bound.into_iter().chain(call.arguments()).any(Self::is_callable)
            }
            None => origin.target().is_some_and(Item::is_function),
        };
        self.file.project.step(|| self.origins().into_iter().any(is_it))
    }

    /// The function or class of its [actor](Self::actor), if that is the project's.
    pub fn function(self) -> Option<Item<'p>> {
        self.file.project.step(|| {
            let Some(call) = self.as_call() else {
                let named = self.target();
                if let Some(wrapper) =
                    named.filter(|it| it.has(Flags::WRAPS_FUNCTION) && it.decl().is_symbol())
                {
                    return Some(wrapper);
                }
                return match self.sources()[..] {
                    [only] => only.function(),
                    _ => named.filter(|it| it.is_function() || it.kind() == DeclKind::Class),
                };
            };
            let bound = call.receiver().filter(|_| call.name() == "bind");
            let inner = bound.into_iter().chain(call.arguments().into_iter().rev());
            let mut wrapped = inner
                .filter(|it| it.is_callable())
                .filter_map(Self::function)
                .filter(|it| it.is_function());
            wrapped.next().or_else(|| call.callee().function())
        })
    }
}

impl<'p> Item<'p> {
    /// All that a variable or an alias is given, or that callers pass for a parameter.
    pub fn values(self) -> Vec<Value<'p>> {
        match self.kind() {
            DeclKind::Parameter => self.passed(),
            DeclKind::Field | DeclKind::Variable
                if self.file.language() == "go"
                    && (self.initial().is_none() || self.has(Flags::LOCAL)) =>
            {
                let assigned = self.uses().into_iter().filter_map(Value::assigned);
                self.initial().into_iter().chain(assigned).collect()
            }
            DeclKind::Getter => self.later_values().collect(),
            kind if kind.is_variable() || kind == DeclKind::Alias => {
                self.initial().into_iter().chain(self.later_values()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The calls of an extension method. One on a library's type may be unbound, and then counts if
    /// the project has no other method of that name.
    fn extension_calls(self) -> Vec<Call<'p>> {
        let (project, name) = (self.file.project, self.name());
        if project.items_called(name).len() > 1 {
            return self.callers();
        }
        let calls =
            project.files_with_any(&[name], &["csharp"]).into_iter().flat_map(|it| it.calls());
        calls.filter(|it| it.name() == name).collect()
    }

    /// Runs `look` as if `call` were the only call of this function.
    pub fn as_called_by<T>(self, call: Call, look: impl FnOnce() -> T) -> T {
        let entered = &self.file.project.entered;
        entered.borrow_mut().push((self.symbol(), call.0.file.id, call.0.id));
        let seen = look();
        entered.borrow_mut().pop();
        seen
    }

    /// Whether it is a parameter that the [only call](Self::as_called_by) of its function leaves out.
    pub fn is_left_out(self) -> bool {
        self.kind() == DeclKind::Parameter
            && self.parent().is_some_and(Self::is_entered)
            && self.passed().is_empty()
    }

    /// Whether only [one call](Self::as_called_by) of it counts.
    pub fn is_entered(self) -> bool {
        self.entered_by().is_some()
    }

    fn entered_by(self) -> Option<Call<'p>> {
        let project = self.file.project;
        let &(_, file, node) = project.entered.borrow().iter().rfind(|it| it.0 == self.symbol())?;
        project.file(file).value(node).as_call()
    }

    fn passed(self) -> Vec<Value<'p>> {
        let Some(function) =
            self.parent().filter(|_| self.file.project.reach.get() == Reach::Callers)
        else {
            return Vec::new();
        };
        if self.has(Flags::RECEIVER) && self.file.language() == "csharp" {
            return function.extension_calls().into_iter().filter_map(Call::receiver).collect();
        }
        let Some(position) = function.parameters().iter().position(|it| *it == self) else {
            return Vec::new();
        };
        if let Some(call) = function.entered_by() {
            return Vec::from_iter(call.passed(position, self.name()).or(self.initial()));
        }
        let mut calls = function.callers();
        // `require("./routes")(app)` names nothing.
        if self.file.module().keyed(Key::WHOLE_MODULE).is_some() {
            let importers = self.file.project.files_with(Term::Imports(self.file.id));
            let loads = importers.into_iter().flat_map(|it| it.calls());
            let loads = loads.filter(|it| matches!(it.callee().expr(), Expr::Module(_)));
            calls.extend(
                loads.filter(|it| self.file.project.step(|| it.callee().item()) == Some(function)),
            );
        }
        calls
            .into_iter()
            .filter_map(|call| call.passed(position, self.name()).or(self.initial()))
            .collect()
    }
}
