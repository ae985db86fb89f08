//! The definition that goes with a prototype.

use codefathom_model::{DeclKind, Flags, Symbol};

use super::{Meaning, scopes::Symbols};
use crate::{Binder, memo::Query};

impl Binder<'_> {
    /// The definition of a function that `prototype` only declares, if just one can be it.
    pub(crate) fn definition_of(&mut self, prototype: Symbol) -> Option<Symbol> {
        if !self.decl(prototype).flags.contains(Flags::BODILESS)
            || !self.semantics(prototype.file).includes_text
        {
            return None;
        }
        let meaning = self.ask_meaning(Query::Definition(prototype), |this| {
            this.aside(|this| this.find_definition(prototype))
                .map_or(Meaning::ABSENT, Meaning::Decl)
        });
        if let Meaning::Decl(definition) = meaning { Some(definition) } else { None }
    }

    fn find_definition(&mut self, prototype: Symbol) -> Option<Symbol> {
        let (decl, mut all) = (self.decl(prototype), self.namesakes(prototype));
        all.retain(|&mut it| {
            let other = self.decl(it);
            let is_hidden = (other.flags | decl.flags).contains(Flags::PRIVATE)
                && other.kind == DeclKind::Function;
            other.kind.is_function() == decl.kind.is_function()
                && !other.flags.intersects(Flags::BODILESS | Flags::MACRO)
                && (!is_hidden || self.includes(it.file, prototype.file))
                && !self.is_other_overload(it, prototype)
        });
        let tests: [fn(&mut Self, Symbol, Symbol) -> bool; 5] = [
            |this, a, b| this.parameter_count(a) == this.parameter_count(b),
            |this, a, b| this.has_same_parameters(a, b),
            |this, a, b| this.has_same_constness(a, b),
            |_, a, b| a.file == b.file,
            |this, a, b| this.includes(a.file, b.file),
        ];
        for (step, test) in tests.into_iter().enumerate() {
            // An empty list of parameters in C says nothing of their number.
            let is_required = step == 0 && self.parameter_count(prototype) > 0;
            // The others only choose among rivals, and following includes is dear.
            if all.len() < 2 && !is_required {
                break;
            }
            let passed: Symbols =
                all.iter().copied().filter(|&it| test(self, it, prototype)).collect();
            all = if passed.is_empty() && !is_required { all } else { passed };
        }
        let is_one_file = all.iter().all(|it| it.file == all[0].file);
        all.first().copied().filter(|_| is_one_file)
    }

    /// Whether a parameter of `definition` surely has another type than in `prototype`.
    fn is_other_overload(&mut self, definition: Symbol, prototype: Symbol) -> bool {
        let [defined, declared] = [definition, prototype].map(|it| self.written_parameters(it));
        defined.into_iter().zip(declared).any(|(one, other)| {
            let (Some(one), Some(other)) = (self.class_of(one), self.class_of(other)) else {
                return false;
            };
            // Two files may spell one number type in ways that the prelude tells apart.
            let may_be_respelled = definition.file != prototype.file
                && [one, other].iter().all(|it| self.program.is_prelude(it.file));
            self.key_of(one) != self.key_of(other) && !may_be_respelled
        })
    }
}
