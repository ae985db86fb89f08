//! Who runs whom: calls as they are bound, and the overrides that they may reach instead.

use std::{collections::hash_map::Entry, rc::Rc};

use codefathom_model::{DeclId, DeclKind, Expr, Flags, Outcome, Reason, Role};
use rustc_hash::FxHashSet;

use super::{Graph, Hit, is_follow_up};
use crate::{Side, Tier, code::DeclRef, error::Result};

/// A site that runs something.
#[derive(Debug, Clone)]
pub(crate) struct Call {
    /// The site, with its chief meaning.
    pub hit: Hit,
    /// The symbols that it is bound to, the chief one first.
    pub targets: Vec<DeclRef>,
    /// The overrides that may run in their place.
    pub overrides: Vec<DeclRef>,
}

impl Graph<'_, '_> {
    /// The sites that run a symbol, in order, each with whether it does so by dispatch.
    pub fn callers(&mut self, symbol: DeclRef) -> Result<Vec<(Hit, bool)>> {
        let mut callers = Vec::new();
        for hit in self.uses(symbol)? {
            if self.runs(&hit, symbol)? {
                callers.push((hit, false));
            }
        }
        if self.can_override(symbol)? {
            for above in self.lineage.all(symbol, Side::Above)? {
                for hit in self.uses(above.symbol)? {
                    if self.runs(&hit, symbol)? && self.may_dispatch(&hit, symbol)? {
                        callers.push((hit, true));
                    }
                }
            }
        }
        callers.sort_by_key(|&(hit, dispatch)| (hit.position(), dispatch));
        callers.dedup_by_key(|(hit, _)| hit.position());
        for hit in self.code.wires_to(symbol)? {
            callers.extend((hit.tier(self.code)? != Tier::Possible).then_some((hit, false)));
        }
        callers.sort_by_key(|(hit, _)| hit.position());
        Ok(callers)
    }

    /// The sites that possibly run a symbol, and the unresolved calls that spell its name.
    pub fn doubtful_callers(&mut self, symbol: DeclRef) -> Result<(Vec<Hit>, Vec<Hit>)> {
        let (named, mut unresolved) = self.doubts(symbol)?;
        unresolved.retain(|it| it.reference.role.invokes());
        let mut possible = Vec::new();
        for hit in named {
            possible.extend(self.runs(&hit, symbol)?.then_some(hit));
        }
        for hit in self.code.wires_to(symbol)? {
            possible.extend((hit.tier(self.code)? == Tier::Possible).then_some(hit));
        }
        Ok((possible, unresolved))
    }

    /// The calls that are written in a symbol, in order, whatever their outcome.
    pub fn calls_in(&mut self, symbol: DeclRef) -> Result<Vec<Call>> {
        let code = self.code;
        if !code.info(symbol.file).has_facts() {
            return Ok(Vec::new());
        }
        let is_split = code.decl(symbol)?.flags.contains(Flags::PARTIAL);
        let mut parts = if is_split { code.places(symbol)? } else { vec![symbol] };
        parts.dedup_by_key(|part| part.file);
        let mut calls = Vec::new();
        for part in parts {
            calls.extend(self.calls_in_part(part)?);
        }
        for hit in code.wires_from(symbol)? {
            let is_sure = hit.tier(code)? != Tier::Possible;
            let targets = hit.target().filter(|_| is_sure).map(|it| code.first(it)).transpose()?;
            calls.push(Call { hit, targets: Vec::from_iter(targets), overrides: Vec::new() });
        }
        calls.sort_by_key(|call| call.hit.position());
        Ok(calls)
    }

    /// The calls in those places of a symbol that lie in one file.
    fn calls_in_part(&mut self, symbol: DeclRef) -> Result<Vec<Call>> {
        let file = self.code.file(symbol.file)?;
        let symbols = file.symbols()?;
        let spans: Vec<_> = symbols.places(symbol.decl).map(|id| file.outline[id].span).collect();
        // A lambda owns no sites, so its calls are those of the symbol around it.
        let is_module = symbol.decl == DeclId::MODULE;
        let start = file.outline[symbol.decl].span.start;
        let owner = if is_module || symbols.owns_sites(symbol.decl) {
            symbol.decl
        } else {
            symbols.enclosing(start)
        };

        let (whole, named) = (self.code.first(symbol)?, self.code.first(file.at(owner))?);
        let mut calls = Vec::new();
        for &node in file.sites_of(owner)? {
            let site = file.references_at(node)?;
            let offset = site[0].span.start;
            let is_own = match self.code.enclosing(file.id, offset)? {
                around if around == whole => true,
                // It is a handler's.
                around if around != named => false,
                _ => spans.iter().any(|span| span.contains(offset)),
            };
            if is_own {
                let hits = site.iter().map(|&reference| Hit::new(file.id, reference));
                calls.extend(self.call(hits.collect())?);
            }
        }
        Ok(calls)
    }

    /// The call that one site makes with all its meanings, if it makes one.
    fn call(&mut self, mut hits: Vec<Hit>) -> Result<Option<Call>> {
        // That a local holds a function matters less than which function it holds.
        if let [first, second, ..] = hits[..]
            && is_follow_up(&second.reference)
            && let Some(named) = first.target().filter(|at| at.decl != DeclId::MODULE)
            && !self.code.decl(named)?.is_symbol()
        {
            hits.remove(0);
        }
        hits.sort_by_key(|hit| hit.target().is_none());
        let mut call = Call { hit: hits[0], targets: Vec::new(), overrides: Vec::new() };
        for hit in &hits {
            let Some(target) = hit.target() else { continue };
            let target = self.code.first(target)?;
            if !self.runs(hit, target)? || call.targets.contains(&target) {
                continue;
            }
            call.targets.push(target);
            if self.can_override(target)? {
                for &below in self.overrides(target)?.iter() {
                    if self.may_dispatch(hit, below)? {
                        call.overrides.push(below);
                    }
                }
            }
        }
        call.overrides.sort_unstable();
        call.overrides.dedup();
        call.overrides.retain(|below| !call.targets.contains(below));
        Ok((call.hit.reference.role.invokes() || !call.targets.is_empty()).then_some(call))
    }

    /// The members that a possible call may run; none for any other call.
    pub fn possible_targets(&self, call: &Call) -> Result<Vec<DeclRef>> {
        if call.hit.wire.is_some() {
            let target = call.hit.target().filter(|_| call.targets.is_empty());
            return target.map(|it| self.code.first(it)).into_iter().collect();
        }
        let members = self.code.namesakes(self.code.file(call.hit.file)?, &call.hit.reference)?;
        members.iter().map(|&member| self.code.first(member)).collect()
    }

    /// Whether a site that means `symbol` runs it. An accessor is run without a call.
    pub fn runs(&self, hit: &Hit, symbol: DeclRef) -> Result<bool> {
        Ok(match hit.reference.role {
            Role::Read => self.code.kind(symbol)? == DeclKind::Getter,
            Role::Write => self.code.kind(symbol)? == DeclKind::Setter,
            role => role.invokes(),
        })
    }

    /// Whether calling a symbol runs the code that is written in it.
    pub fn has_code(&self, symbol: DeclRef) -> Result<bool> {
        Ok(symbol.decl != DeclId::MODULE && {
            let decl = self.code.decl(symbol)?;
            decl.kind.is_function() || decl.flags.contains(Flags::WRAPS_FUNCTION)
        })
    }

    /// Those of the `reached` symbols that a walk goes on from, which are then visited.
    pub fn unvisited(
        &self,
        reached: Vec<DeclRef>,
        visited: &mut FxHashSet<DeclRef>,
    ) -> Result<Vec<DeclRef>> {
        let mut next = Vec::new();
        for symbol in reached {
            if visited.insert(symbol) && self.has_code(symbol)? {
                next.push(symbol);
            }
        }
        Ok(next)
    }

    /// All that overrides `member`. Many calls ask about the same one.
    fn overrides(&mut self, member: DeclRef) -> Result<Rc<[DeclRef]>> {
        Ok(Rc::clone(match self.overrides.entry(member) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(
                self.lineage.all(member, Side::Below)?.iter().map(|it| it.symbol).collect(),
            ),
        }))
    }

    fn can_override(&self, symbol: DeclRef) -> Result<bool> {
        use DeclKind::*;
        Ok(matches!(self.code.kind(symbol)?, Function | Method | Getter | Setter | Field))
    }

    /// The type or object that `member` belongs to.
    fn holder(&self, member: DeclRef) -> Result<Option<DeclRef>> {
        let parent = self.code.decl(member)?.parent;
        parent.map(|parent| self.code.first(member.sibling(parent))).transpose()
    }

    /// Whether a call of an overridden member can end up in `member`.
    fn may_dispatch(&mut self, hit: &Hit, member: DeclRef) -> Result<bool> {
        let (code, file) = (self.code, self.code.file(hit.file)?);
        // `super.f()` and `Base.f(self)` say which member they run.
        if let Some(receiver) = file.receiver(&hit.reference)? {
            if matches!(file.body()?[receiver].expr, Expr::Super { .. }) {
                return Ok(false);
            }
            if let Some(target) = file.target_at(receiver)?
                && code.kind(target)? == DeclKind::Class
            {
                return Ok(false);
            }
        }
        // A receiver that inherits the member along another branch never reaches this one.
        if let Outcome::Bound { target, reason: Reason::Receiver(seen_as), .. } =
            hit.reference.outcome
            && let Some(class) = self.holder(member)?
            && code.kind(class)? == DeclKind::Class
            && code.kind(seen_as)? == DeclKind::Class
            && target.decl != DeclId::MODULE
            && self.holder(target)? != Some(code.first(seen_as)?)
        {
            return self.lineage.can_be(code.first(seen_as)?, class);
        }
        Ok(true)
    }
}
