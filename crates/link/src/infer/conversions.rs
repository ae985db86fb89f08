//! What it costs to pass a value of one type for another.

use codefathom_model::{Builtin, DeclKind, FileId, Flags, Key, Symbol};

use crate::{
    Binder, Protocol,
    types::{Ty, Type},
};

/// What it takes to pass a value of one type for another. A supertype costs its distance.
pub(super) mod cost {
    /// A type parameter loses to the very type, and beats any conversion.
    pub const GENERIC: u32 = 1;
    pub const STEP: u32 = 2;
    /// One of the two can't be seen into, so it may be a supertype.
    pub const PERHAPS: u32 = 60;
    /// By a constructor or an operator.
    pub const DECLARED: u32 = 70;
    pub const ROOT: u32 = 80;
    pub const BOXED: u32 = 1_000;
    pub const GATHERED: u32 = 10_000;
    pub const DETACHED: u32 = 100_000;

    /// Whether `cost` is [`PERHAPS`], or that and a few steps.
    pub fn is_doubtful(cost: u32) -> bool {
        (PERHAPS..DECLARED).contains(&cost)
    }
}

impl Binder<'_> {
    /// What it costs to pass a value of type `actual` for `target`; none if it can't be done.
    pub(super) fn conversion(&mut self, from: FileId, actual: Ty, target: Ty) -> Option<u32> {
        self.convert(from, actual, target, 4)
    }

    fn convert(&mut self, from: FileId, actual: Ty, target: Ty, depth: u8) -> Option<u32> {
        let actual = self.types.widened(actual);
        if actual == target || actual == Ty::UNKNOWN {
            return Some(0);
        }
        let Some(depth) = depth.checked_sub(1).filter(|_| target != Ty::UNKNOWN) else {
            return Some(cost::PERHAPS);
        };
        let (rules, names) = (self.rules(from), [actual, target].map(|it| self.library_name(it)));
        if let [Some(a), Some(b)] = names
            && let Some(steps) = rules.conversion(a, b)
        {
            return Some(steps * cost::STEP);
        }
        let is_closed = names.map(|name| name.is_some_and(|it| rules.is_closed(it)));
        let is_boxed = names[0].is_some_and(|it| rules.is_scalar(it));
        if let Some(inner) = self.wrapped(from, target) {
            let (own, extra) = self.wrapped(from, actual).map_or((actual, 1), |it| (it, 0));
            return if own == Ty::NOTHING {
                Some(cost::STEP)
            } else {
                self.convert(from, own, inner, depth).map(|cost| cost + extra)
            };
        }
        match (self.kind(actual), self.kind(target)) {
            (Type::Nothing, _) => (self.semantics(from).includes_text
                || !self.is_plain_value(from, target))
            .then_some(cost::STEP),
            (Type::Union(list) | Type::Intersection(list), _) => self
                .types
                .items(list)
                .into_iter()
                .filter_map(|it| self.convert(from, it, target, depth))
                .min(),
            (_, Type::Union(list) | Type::Intersection(list)) => {
                self.convert(from, actual, self.types[list][0], depth)
            }
            (_, Type::Parameter(parameter)) => {
                let bound = self.bound(parameter);
                let own = if bound == Ty::UNKNOWN {
                    rules.generic_cost()
                } else {
                    self.convert(from, actual, bound, depth)?
                };
                Some(own + cost::GENERIC)
            }
            (Type::Function { .. }, _)
                if self.semantics(from).implicit_receivers && self.is_root(from, target) =>
            {
                Some(cost::ROOT)
            }
            (Type::Function { function, .. }, _) => {
                self.convert_function(from, function, target, is_closed[1])
            }
            _ if self.is_root(from, target) => {
                Some(cost::ROOT + if is_boxed { cost::BOXED } else { 0 })
            }
            (Type::Parameter(parameter), _) => match self.bound(parameter) {
                Ty::UNKNOWN => self.semantics(from).includes_text.then_some(cost::PERHAPS),
                bound => self.convert(from, bound, target, depth).map(|cost| cost + cost::STEP),
            },
            _ if names[0].is_some() && names[0] == names[1] && self.class_of(target).is_none() => {
                Some(0)
            }
            _ => self
                .as_supertype(from, actual, target, is_closed, depth)
                .or_else(|| self.by_declared_conversion(from, actual, target, depth)),
        }
    }

    pub(super) fn is_root(&mut self, from: FileId, ty: Ty) -> bool {
        self.class_of(ty).is_some_and(|it| Some(it) == self.builtin_class(from, Builtin::Object))
    }

    /// Whether a value of `ty` is never null.
    pub(super) fn is_plain_value(&mut self, from: FileId, ty: Ty) -> bool {
        let has_structs = self.protocol(from, Protocol::Convert).is_some();
        let own = self
            .class_of(ty)
            .filter(|it| has_structs && !self.program.is_prelude(it.file))
            .map(|it| self.decl(it));
        own.is_some_and(|it| {
            it.kind == DeclKind::Enum
                || (it.kind == DeclKind::Class && it.flags.contains(Flags::OTHER_WORD))
        }) || self.library_name(ty).is_some_and(|it| self.rules(from).is_scalar(it))
    }

    /// The plain value that `ty` lets be null.
    fn wrapped(&mut self, from: FileId, ty: Ty) -> Option<Ty> {
        let Type::Instance(class, env) = self.kind(ty) else { return None };
        let (_, inner) = self.types.pairs(env).next()?;
        (self.builtin_class(from, Builtin::Optional) == Some(class)).then_some(inner)
    }

    /// The name of a library's type, whether or not the prelude gives it a shape.
    pub(super) fn library_name(&mut self, ty: Ty) -> Option<Key> {
        match (self.kind(ty), self.class_of(ty)) {
            (Type::External(_, name), _) => name,
            (_, Some(class)) if self.program.is_prelude(class.file) => Some(self.key_of(class)),
            _ => None,
        }
    }

    fn as_supertype(
        &mut self,
        from: FileId,
        actual: Ty,
        target: Ty,
        [is_closed, wants_closed]: [bool; 2],
        depth: u8,
    ) -> Option<u32> {
        let target_name = self.library_name(target);
        let Some(class) = self.class_of(actual) else {
            return (target_name.is_some() && !wants_closed).then_some(cost::PERHAPS);
        };
        let mut line = self.ancestry(class);
        line.insert(0, actual);
        let is_it = |this: &mut Self, it: Ty| match this.class_of(target) {
            Some(target) => this.class_of(it) == Some(target),
            None => target_name.is_some() && this.library_name(it) == target_name,
        };
        if let Some(distance) = line.iter().position(|&it| is_it(self, it)) {
            return self
                .has_fitting_arguments(from, actual, target, depth)
                .map(|cost| cost + distance as u32 * cost::STEP);
        }
        // A prelude does not list every supertype.
        let is_vague =
            |it: &Ty| self.class_of(*it).is_none_or(|it| self.program.is_prelude(it.file));
        let may_be =
            target_name.is_some() && !wants_closed && !is_closed && line.iter().any(is_vague);
        (may_be && (self.class_of(target).is_none() || self.has_opaque_ancestor(class)))
            .then_some(cost::PERHAPS)
    }

    fn has_fitting_arguments(
        &mut self,
        from: FileId,
        actual: Ty,
        target: Ty,
        depth: u8,
    ) -> Option<u32> {
        let Type::Instance(class, wanted) = self.kind(target) else { return Some(0) };
        let given = self.upcast(actual, class)?;
        let mut total = 0;
        for (given, wanted) in
            self.types.items(given).into_iter().zip(self.types.items(wanted)).skip(1).step_by(2)
        {
            let is_scalar =
                self.library_name(given).is_some_and(|it| self.rules(from).is_scalar(it));
            let is_open = !given.is_known()
                || matches!(self.kind(given), Type::Parameter(_))
                || matches!(self.kind(wanted), Type::Parameter(_) | Type::Unknown);
            total += match is_open {
                true => cost::GENERIC * u32::from(given != wanted),
                false if is_scalar && given != wanted => return None,
                false => self.convert(from, given, wanted, depth)?.min(cost::STEP),
            };
        }
        Some(total)
    }

    /// A lambda fits a type that is called with as many arguments, and best if both or neither
    /// give a value.
    fn convert_function(
        &mut self,
        from: FileId,
        function: Symbol,
        target: Ty,
        is_closed: bool,
    ) -> Option<u32> {
        let Some(&wanted) = self.signatures(from, target, false).first() else {
            return (matches!(self.kind(target), Type::External(..)) && !is_closed)
                .then_some(cost::PERHAPS);
        };
        let body = self.body(function.file);
        let takes = body[body.shape(function.decl).parameters].len();
        let decl = self.decl(function);
        if decl.is_symbol() {
            return Some(0);
        }
        // Its one parameter is not written, and is there only if it is wanted.
        let may_take_none = decl.flags.contains(Flags::OPTIONAL);
        let wanted_count = self.parameters_of(wanted).len();
        (takes == wanted_count || (may_take_none && wanted_count == 0)).then_some(())?;
        let result = if decl.flags.contains(Flags::WRAPS_FUNCTION) {
            // A lone call may give nothing. Its parameters would depend on the choice in hand.
            match (takes == 0).then(|| self.aside(|this| this.result(function))) {
                None | Some(Ty::UNKNOWN) => return Some(0),
                result => result,
            }
        } else {
            self.written_type_of(function)
        };
        match [result, self.written_type_of(wanted.function)].map(|it| it == Some(Ty::NOTHING)) {
            [true, false] => None,
            [false, true] => Some(cost::STEP),
            _ => Some(0),
        }
    }

    /// A conversion that the target declares: a constructor of one argument, or an operator.
    fn by_declared_conversion(
        &mut self,
        from: FileId,
        actual: Ty,
        target: Ty,
        depth: u8,
    ) -> Option<u32> {
        let key = self.protocol(from, Protocol::Convert).filter(|_| depth > 1)?;
        for side in [target, actual] {
            let Some(class) = self.class_of(side) else { continue };
            let Some(first) = self.outline(class.file).member(class.decl, key, false) else {
                continue;
            };
            let outline = self.outline(class.file);
            for converter in
                outline.twins(first).take(super::names::MOST_TWINS).map(|it| class.sibling(it))
            {
                let Some(parameter) = self.first_parameter(converter) else { continue };
                let (takes, gives) =
                    (self.argument_pattern(parameter), self.written_type_of(converter));
                let is_one = self.required_parameters(converter) <= 1
                    && !outline[converter.decl].flags.contains(Flags::EXPLICIT);
                let gives_it = match gives {
                    Some(gives) => {
                        self.convert(from, gives, target, 1).is_some_and(|it| it < cost::PERHAPS)
                    }
                    None => side == target,
                };
                if is_one
                    && gives_it
                    && self.convert(from, actual, takes, 1).is_some_and(|it| it < cost::PERHAPS)
                {
                    return Some(cost::DECLARED);
                }
            }
        }
        None
    }

    fn required_parameters(&mut self, function: Symbol) -> usize {
        let (outline, body) = (self.outline(function.file), self.body(function.file));
        body[body.shape(function.decl).parameters]
            .iter()
            .filter(|&&it| !outline[it].flags.contains(Flags::OPTIONAL))
            .count()
    }
}
