//! What one function does next, in the order in which it does.

use std::{cmp::Reverse, rc::Rc};

use codefathom_frameworks::{Advice, AdviceKind, Edge, EdgeKind, Route, Topic};
use codefathom_model::{
    DeclId, DeclKind, Expr, FileId, FileRole, Flags, Guard, GuardKind, NodeId, Role, Span,
};
use rustc_hash::FxHashMap;

use super::{Via, narrowing::Containers};
use crate::{
    Code, Tier,
    code::{DeclRef, File},
    error::Result,
    graph::{Call, Graph},
};

/// How many are shown, from the inside. A move has one more, which tells that there are others.
pub(super) const MOST_GUARDS: usize = 4;

/// One way in which control goes on.
#[derive(Debug, Clone)]
pub(super) struct Move {
    pub to: DeclRef,
    pub via: Via,
    pub label: Option<String>,
    pub tier: Tier,
    /// Where it is written.
    pub site: Option<(FileId, u32)>,
    /// What it depends on within its function, from the outside in.
    pub guards: Vec<Guard>,
}

impl Move {
    pub fn start(to: DeclRef) -> Self {
        Self { to, via: Via::Start, label: None, tier: Tier::Exact, site: None, guards: Vec::new() }
    }
}

pub(super) struct Moves<'c, 'a> {
    code: &'c Code<'a>,
    graph: Graph<'c, 'a>,
    follows_possible: bool,
    /// Each with how many possible calls it passes over.
    known: FxHashMap<DeclRef, (Rc<[Move]>, usize)>,
    /// Outermost first.
    advice: Option<Vec<Advice>>,
    containers: Containers,
}

impl<'c, 'a> Moves<'c, 'a> {
    pub fn new(code: &'c Code<'a>, follows_possible: bool) -> Self {
        let (known, containers) = Default::default();
        Self { code, graph: Graph::new(code), follows_possible, known, advice: None, containers }
    }

    /// What a request for `route` runs.
    pub fn serving(&mut self, route: &Route, handler: Move) -> Result<Vec<Move>> {
        let middleware = route.middleware.iter().filter_map(|it| it.symbol);
        let before = |to| Move { to, via: Via::Middleware, label: None, ..handler.clone() };
        let mut moves: Vec<_> = middleware.map(before).collect();
        moves.extend(self.advised(handler)?);
        Ok(moves)
    }

    /// A move, with the advice that is woven in before and after it.
    pub fn advised(&mut self, plain: Move) -> Result<Vec<Move>> {
        let (code, mut woven) = (self.code, Vec::new());
        for hit in code.wires_from(plain.to)? {
            let Some(edge) =
                hit.wire.map(|it| code.wire(it)).filter(|it| it.kind == EdgeKind::Advice)
            else {
                continue;
            };
            let all = match &mut self.advice {
                Some(all) => all,
                unread => unread.insert(code.wiring.about(&[Topic::Advice])?.advice),
            };
            let Some(rank) =
                all.iter().position(|it| it.symbol == edge.to && it.kind.word() == edge.label)
            else {
                continue;
            };
            let (via, label, tier) =
                (Via::Advice, Some(edge.label.clone()), Tier::of_wire(edge.certainty));
            woven.push((
                rank,
                all[rank].kind,
                Move { to: edge.to, via, label, tier, ..plain.clone() },
            ));
        }
        woven.sort_by_key(|it| it.0);
        let (before, mut after): (Vec<_>, Vec<_>) =
            woven.into_iter().partition(|it| it.1 <= AdviceKind::Before);
        // Control leaves the innermost aspect first.
        let aspects: Vec<_> = after.iter().map(|it| it.2.to.file).collect();
        after
            .sort_by_key(|it| (Reverse(aspects.iter().position(|&own| own == it.2.to.file)), it.1));
        let after = after.into_iter().map(|it| it.2);
        Ok(before.into_iter().map(|it| it.2).chain([plain]).chain(after).collect())
    }

    /// The moves in a function, a lambda or a file's top-level code, and the possible calls left out.
    pub fn from(&mut self, symbol: DeclRef) -> Result<(Rc<[Move]>, usize)> {
        if let Some(known) = self.known.get(&symbol) {
            return Ok(known.clone());
        }
        let runs = self.code.info(symbol.file).is_code()
            && (symbol.decl == DeclId::MODULE || self.graph.has_code(symbol)?);
        let (moves, passed_over) = if runs { self.read(symbol)? } else { Default::default() };
        Ok(self.known.entry(symbol).or_insert((moves.into(), passed_over)).clone())
    }

    fn read(&mut self, symbol: DeclRef) -> Result<(Vec<Move>, usize)> {
        let (code, file) = (self.code, self.code.file(symbol.file)?);
        let own = if symbol.decl == DeclId::MODULE {
            Span::new(0, u32::MAX)
        } else {
            file.outline[symbol.decl].span
        };
        let calls = self.graph.calls_in(symbol)?;
        let mut callbacks = Vec::new();
        for call in calls.iter().filter(|it| it.hit.wire.is_none() && it.hit.file == file.id) {
            callbacks.extend(callbacks_of(code, file, call)?);
        }
        // What a lambda calls is listed under that lambda.
        let lambdas: Vec<_> = callbacks.iter().filter_map(|it| it.inline).collect();
        let is_own = |offset: u32| !lambdas.iter().any(|it| it.contains(offset));

        let guards = |place: FileId, offset| -> Result<Vec<Guard>> {
            let inside = file
                .guards_at(offset)?
                .take_while(|it| place == file.id && it.region.start >= own.start);
            // To run under a handler is no condition.
            let mut guards: Vec<_> = inside
                .filter(|it| it.kind != GuardKind::Try)
                .take(MOST_GUARDS + 1)
                .copied()
                .collect();
            guards.reverse();
            Ok(guards)
        };

        let (mut timed, mut passed_over) = (Vec::new(), 0);
        for call in
            calls.iter().filter(|it| it.hit.file != file.id || is_own(it.hit.reference.span.start))
        {
            let (tier, start) = (call.hit.tier(code)?, call.hit.reference.span.start);
            // A decorator ran when the function was declared.
            if call.hit.reference.role == Role::Decorator && symbol.decl != DeclId::MODULE {
                continue;
            }
            if tier == Tier::Possible && !self.follows_possible {
                passed_over += usize::from(
                    call.hit.wire.is_none_or(|it| code.wire(it).kind != EdgeKind::Advice),
                );
                continue;
            }
            let plain = Move {
                to: symbol,
                via: Via::Call,
                label: None,
                tier,
                site: Some((call.hit.file, start)),
                guards: guards(call.hit.file, start)?,
            };
            let end = end_of(code, call)?;
            timed.extend(self.made_by(call, plain)?.into_iter().map(|it| (end, it)));
        }
        for Callback { to, receiver, anchor, end, .. } in
            callbacks.into_iter().filter(|it| is_own(it.anchor))
        {
            let (label, site) = (Some(receiver.to_owned()), Some((file.id, anchor)));
            if !timed.iter().any(|it| it.0 == end && it.1.to == to) {
                timed.push((
                    end,
                    Move {
                        to,
                        via: Via::Callback,
                        label,
                        tier: Tier::Exact,
                        site,
                        guards: guards(file.id, anchor)?,
                    },
                ));
            }
        }
        timed.sort_by_key(|it| it.0);
        Ok((timed.into_iter().map(|it| it.1).collect(), passed_over))
    }

    fn made_by(&mut self, call: &Call, plain: Move) -> Result<Vec<Move>> {
        let code = self.code;
        if let Some(edge) = call.hit.wire.map(|it| code.wire(it)) {
            return self.made_by_wire(&edge, &plain);
        }
        let targets = self.worthiest_targets(call, plain.tier)?;

        let (mut moves, written) = (Vec::new(), targets.first().copied());
        let injected = self.containers.injected(code, &mut self.graph.lineage, call, written)?;
        let is_abstract = |at| {
            code.decl(at).map(|it| {
                it.flags.intersects(Flags::BODILESS | Flags::ABSTRACT) || it.kind == DeclKind::Field
            })
        };
        // Only the first few are listed, and a test's double says least.
        let mut overrides = call.overrides.clone();
        overrides.sort_by_key(|it| code.info(it.file).role == FileRole::Test);
        for &to in targets.iter().chain(&overrides) {
            let is_written = targets.contains(&to);
            let runs = match &injected {
                Some(injected) => injected.contains(&to),
                None => !is_written || call.overrides.is_empty() || !is_abstract(to)?,
            };
            let label = written
                .filter(|_| !is_written)
                .map(|it| code.brief(it))
                .transpose()?
                .map(|it| it.qualified_name().to_owned());
            let via = match (is_written, &injected) {
                (true, _) => Via::Call,
                (false, None) => Via::Dispatch,
                (false, Some(_)) => Via::Injection,
            };
            if runs {
                moves.extend(self.advised(Move { to, via, label, ..plain.clone() })?);
            }
        }
        Ok(moves)
    }

    fn made_by_wire(&mut self, edge: &Edge, plain: &Move) -> Result<Vec<Move>> {
        let code = self.code;
        let wired =
            |via| Move { to: edge.to, via, label: Some(edge.label.clone()), ..plain.clone() };
        let route = || {
            code.wiring.routes().map(|all| {
                all.iter().find(|it| it.handler.symbol == Some(edge.to) && it.title() == edge.label)
            })
        };
        match edge.kind {
            EdgeKind::Request if let Some(route) = route()? => {
                self.serving(route, wired(Via::Request))
            }
            EdgeKind::Route => Ok(vec![wired(Via::Route)]),
            EdgeKind::Event => self.advised(wired(Via::Event)),
            EdgeKind::Reflection => Ok(vec![wired(Via::Reflection)]),
            // A function's providers run before each call of it.
            EdgeKind::Injection if code.kind(edge.to)? == DeclKind::Function => {
                Ok(vec![wired(Via::Injection)])
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Of what a call is bound to, or may be, those that say best what runs.
    fn worthiest_targets(&self, call: &Call, tier: Tier) -> Result<Vec<DeclRef>> {
        let targets = if tier == Tier::Possible {
            self.graph.possible_targets(call)?
        } else {
            call.targets.clone()
        };
        // A class stands for its constructor, and a variable for the function that it holds.
        let worth = |at| -> Result<u8> {
            Ok(match self.code.kind(at)? {
                _ if self.graph.has_code(at)? => 3,
                DeclKind::Class => 2,
                DeclKind::Field => 1,
                _ => 0,
            })
        };
        let worths = targets.iter().map(|&it| worth(it)).collect::<Result<Vec<_>>>()?;
        let best = worths.iter().copied().max().unwrap_or(0).max(1);
        Ok(targets.into_iter().zip(worths).filter(|it| it.1 == best).map(|it| it.0).collect())
    }
}

/// A function among a call's arguments.
struct Callback<'a> {
    to: DeclRef,
    /// The name of what it is passed to.
    receiver: &'a str,
    anchor: u32,
    end: u32,
    /// Its code, if that is written in place.
    inline: Option<Span>,
}

fn callbacks_of<'a>(code: &Code, file: &File<'a>, call: &Call) -> Result<Vec<Callback<'a>>> {
    let (body, reference) = (file.body()?, &call.hit.reference);
    let Some(Expr::Call { arguments, .. }) = reference.call.map(|it| body[it].expr) else {
        return Ok(Vec::new());
    };
    let (receiver, anchor, end) =
        (file.spelling(reference), reference.span.start, end_of(code, call)?);
    let mut callbacks = Vec::new();
    for &argument in &body[arguments] {
        let argument: NodeId =
            if let Expr::Named { value, .. } = body[argument].expr { value } else { argument };
        let (to, inline) = match (body[argument].expr, file.target_at(argument)?) {
            (Expr::Decl(decl), _) => (file.at(decl), Some(file.outline[decl].span)),
            (_, Some(target)) if target.decl != DeclId::MODULE => (code.first(target)?, None),
            _ => continue,
        };
        if matches!(code.kind(to)?, DeclKind::Function | DeclKind::Method | DeclKind::Constructor) {
            callbacks.push(Callback { to, receiver, anchor, end, inline });
        }
    }
    Ok(callbacks)
}

/// Where a call ends. Its arguments and its receiver end sooner, and so run first.
fn end_of(code: &Code, call: &Call) -> Result<u32> {
    let (hit, body) = (&call.hit, code.file(call.hit.file)?.body()?);
    Ok(match (hit.wire, hit.reference.call) {
        (Some(wire), _) => code.wire(wire).place.span.end,
        (None, Some(node)) => body[node].span.end,
        (None, None) => hit.reference.span.end,
    })
}
