//! Whether a value is read-only, which decides between overloads that differ in nothing else.

use codefathom_model::{DeclKind, Expr, Flags, Symbol};

use super::{
    Meaning,
    calls::{Call, Signature, Value},
};
use crate::{Binder, types::At};

/// How many members and indexes are followed back to the value that they are part of.
const LONGEST_CHAIN: u8 = 8;

impl Binder<'_> {
    /// For how many of a call's receiver and arguments `signature` differs in being read-only.
    pub(super) fn mismatched_constness(&mut self, signature: Signature, call: &Call) -> usize {
        let callee = call.at.and_then(|at| self.call_at(at)).map(|it| it.1);
        let is_read_only = callee.is_some_and(|it| self.is_on_read_only(it, LONGEST_CHAIN));
        let mut count = usize::from(
            is_read_only != self.decl(signature.function).flags.contains(Flags::KEEPS_RECEIVER),
        );
        for (position, argument) in call.arguments.iter().enumerate() {
            if let (Value::At(at), Some(parameter)) =
                (argument.value, self.parameter_for(signature, call, position))
            {
                let wanted = self.decl(parameter).flags.contains(Flags::READ_ONLY);
                count += usize::from(wanted != self.is_read_only(at, LONGEST_CHAIN));
            }
        }
        count
    }

    /// Whether two functions agree on what they leave unchanged.
    pub(crate) fn has_same_constness(&mut self, one: Symbol, other: Symbol) -> bool {
        let [one, other] = [one, other].map(|function| {
            let (outline, body) = (self.outline(function.file), self.body(function.file));
            let parameters = body[body.shape(function.decl).parameters].iter();
            parameters
                .map(|&it| outline[it].flags & Flags::READ_ONLY)
                .chain([outline[function.decl].flags & Flags::KEEPS_RECEIVER])
        });
        one.eq(other)
    }

    /// Whether the object that the name or member at `at` belongs to is read-only.
    fn is_on_read_only(&mut self, at: At, depth: u8) -> bool {
        let (outline, body) = (self.outline(at.file), self.body(at.file));
        let within = match body[at.node].expr {
            Expr::Member { object, .. } => return self.is_read_only(at.to(object), depth),
            Expr::This { within, .. } => within,
            Expr::Name { binding: None, .. } => body.owner_of(at.node),
            _ => return false,
        };
        outline.ancestors(within).any(|it| outline[it].flags.contains(Flags::KEEPS_RECEIVER))
    }

    fn is_read_only(&mut self, at: At, depth: u8) -> bool {
        let Some(depth) = depth.checked_sub(1) else { return false };
        match self.expr(at) {
            Expr::This { .. } => self.is_on_read_only(at, depth),
            Expr::Index { object: whole, .. }
            | Expr::Either(_, whole)
            | Expr::Fallback(_, whole) => self.is_read_only(at.to(whole), depth),
            Expr::Call { callee: named, .. }
                if !matches!(self.expr(at.to(named)), Expr::Call { .. }) =>
            {
                let callee = self.meaning(at.to(named));
                self.is_flagged(callee, Flags::READ_ONLY)
            }
            Expr::Name { .. } | Expr::Member { .. } | Expr::Decl(_) => {
                let Meaning::Decl(symbol) = self.meaning(at) else { return false };
                let decl = self.decl(symbol);
                // A field is part of its object, but what it points to is not.
                let is_part = decl.kind == DeclKind::Field && !decl.flags.contains(Flags::POINTER);
                decl.flags.contains(Flags::READ_ONLY)
                    || (is_part && self.is_on_read_only(at, depth))
            }
            _ => false,
        }
    }
}
