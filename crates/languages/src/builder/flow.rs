//! The flow graph: the assignments and tests that lie on the way to each use of a name.

use codefathom_model::{
    Builtin, DeclId, Expectation, Expr, Flags, Flow, FlowId, List, NodeId, Role, Space, Span, Test,
};

use super::{Builder, Items, ScopeKind, entry};

/// A point in the flow graph; none where code can't be reached.
pub type Path = Option<FlowId>;

/// Where control goes after a condition.
#[derive(Clone, Copy)]
pub struct Branches {
    pub yes: Path,
    pub no: Path,
}

impl Branches {
    pub fn negated(self) -> Self {
        Self { yes: self.no, no: self.yes }
    }
}

#[derive(Default)]
pub struct State {
    path: Path,
    functions: Vec<Function>,
    exits: Vec<Exits>,
    /// By name, the outermost function in which a member of that name was last assigned or tested.
    changed_in: Vec<Option<DeclId>>,
    /// Assignments to names, which are not bound until their scope closes.
    assigned_names: Vec<(NodeId, NodeId)>,
    tested_names: Vec<NodeId>,
    /// Names that are given one more item, likewise.
    added_items: Vec<(NodeId, NodeId)>,
}

struct Function {
    decl: DeclId,
    branches: u32,
    outer_owner: DeclId,
    outer_path: Path,
    first_exits: usize,
}

/// The paths that leave a loop or a switch early.
struct Exits {
    is_loop: bool,
    header: Path,
    breaks: Path,
    continues: Path,
}

impl Builder {
    /// The current point.
    #[inline]
    pub fn path(&self) -> Path {
        self.flow.path
    }

    /// Moves to `path`, and returns the point that it left.
    #[inline]
    pub fn go_to(&mut self, path: Path) -> Path {
        std::mem::replace(&mut self.flow.path, path)
    }

    fn flow_after(&mut self, before: Path, flow: impl FnOnce(FlowId) -> Flow) -> Path {
        self.body.flows.push(flow(before?));
        Some(FlowId::new(self.body.flows.len() - 1))
    }

    /// Starts the scope and the flow of a function, which becomes the owner.
    pub fn enter_function(&mut self, decl: DeclId) {
        let outer_path = self.path();
        if !self.is_static {
            self.body.flows.push(Flow::Start { function: decl, outer: outer_path });
            self.go_to(Some(FlowId::new(self.body.flows.len() - 1)));
        }
        let outer_owner = std::mem::replace(&mut self.owner, decl);
        let first_exits = self.flow.exits.len();
        self.flow.functions.push(Function {
            decl,
            branches: 0,
            outer_owner,
            outer_path,
            first_exits,
        });
        self.enter_scope(ScopeKind::Function);
    }

    pub fn exit_function(&mut self) {
        self.exit_scope();
        let Some(function) = self.flow.functions.pop() else { return };
        (self.owner, self.flow.path) = (function.outer_owner, function.outer_path);
        if function.branches > 0 {
            self.shape(function.decl).branches = function.branches;
        }
    }

    /// The innermost function, or the module.
    pub fn function(&self) -> DeclId {
        self.flow.functions.last().map_or(DeclId::MODULE, |function| function.decl)
    }

    pub fn in_function(&self) -> bool {
        self.flow.functions.len() > 1
    }

    fn outermost_function(&self) -> DeclId {
        self.flow.functions.get(1).map_or(DeclId::MODULE, |function| function.decl)
    }

    pub fn count_branch(&mut self) {
        if let Some(function) = self.flow.functions.last_mut() {
            function.branches += 1;
        }
    }

    /// Whether `function`, which was the last to be left, returns a value.
    pub fn has_results(&self, function: DeclId) -> bool {
        self.values.iter().rev().take_while(|it| it.0 >= function).any(|it| it.0 == function)
    }

    /// What `function`, which was the last to be left, returns.
    pub fn results_so_far(&self, function: DeclId) -> Vec<NodeId> {
        let recent = self.values.iter().rev().take_while(|it| it.0 >= function);
        recent.filter(|it| it.0 == function).map(|it| it.1).collect()
    }

    /// Adds to what the current function returns, or yields if it is a generator.
    pub fn add_result(&mut self, value: NodeId) {
        self.add_result_of(self.function(), value);
    }

    /// A `return` statement. What a generator returns is not among its results.
    pub fn leave_with(&mut self, value: Option<NodeId>) {
        let yields = self.outline[self.function()].flags.contains(Flags::GENERATOR);
        if let Some(value) = value.filter(|_| !yields) {
            self.add_result(value);
        }
        self.go_to(None);
    }

    /// Adds to what `function` returns.
    pub fn add_result_of(&mut self, function: DeclId, value: NodeId) {
        self.values.push((function, value));
        self.expect(value, Expectation::Returned(function));
    }

    /// `object.text`, where `span` ends with the name.
    #[inline]
    pub fn member(
        &mut self,
        span: Span,
        object: NodeId,
        text: &str,
        role: Role,
        space: Space,
    ) -> NodeId {
        let name = self.intern(text);
        let changed_in = self.flow.changed_in.get(name.index()).copied().flatten();
        let flow = self.path().filter(|_| changed_in == Some(self.outermost_function()));
        self.node(span, Expr::Member { object, name, role, space, flow })
    }

    /// Whether `node` is a name or a chain of members that tests and assignments can be about.
    pub fn is_place(&self, mut node: NodeId) -> bool {
        // Longer chains are not tracked, which keeps the check cheap on a chain of thousands.
        for _ in 0..5 {
            match self.expr(node) {
                Expr::Member { object, .. } => node = object,
                expr => return matches!(expr, Expr::Name { .. } | Expr::This { .. }),
            }
        }
        false
    }

    fn note_change(&mut self, place: NodeId) {
        match self.expr(place) {
            Expr::Member { name, .. } => {
                *entry(&mut self.flow.changed_in, name) = Some(self.outermost_function());
            }
            _ => self.flow.tested_names.push(place),
        }
    }

    /// Marks the point where `decl` gets its initial value.
    pub fn reach_declaration(&mut self, decl: DeclId) {
        self.flow.path = self.flow_after(self.path(), |before| Flow::Declare { decl, before });
    }

    /// Assigns `value` to the name or member `target`.
    pub fn assign(&mut self, target: NodeId, value: NodeId) {
        self.expect(value, Expectation::Assigned(target));
        match self.expr(target) {
            Expr::Name { .. } => self.flow.assigned_names.push((target, value)),
            Expr::Member { .. } if self.is_place(target) => self.note_change(target),
            _ => return,
        }
        self.flow.path =
            self.flow_after(self.path(), |before| Flow::Assign { target, value, before });
    }

    /// Notes that `call`, such as `list.push(item)`, adds an item to its receiver.
    pub fn add_item(&mut self, call: NodeId) {
        if let Expr::Call { callee, arguments, .. } = self.expr(call)
            && let Expr::Member { object, .. } = self.expr(callee)
            && let &[item] = &self.body[arguments]
        {
            self.add_item_to(object, item);
        }
    }

    /// Notes that `list` is given one more item.
    pub fn add_item_to(&mut self, list: NodeId, item: NodeId) {
        if let Expr::Name { .. } = self.expr(list) {
            self.flow.added_items.push((list, item));
        }
    }

    /// Gives each variable that starts as an empty list the items that are added to it.
    pub(super) fn finish_lists(&mut self) {
        let empty_list = |name: NodeId| {
            let Expr::Name { binding: Some(variable), .. } = self.expr(name) else { return None };
            let list =
                self.body[variable].initial.filter(|_| self.body[variable].written.is_none())?;
            (self.expr(list) == Expr::Builtin(Builtin::List, List::EMPTY)).then_some(list)
        };
        let added = self
            .flow
            .added_items
            .iter()
            .filter_map(|&(name, item)| Some((empty_list(name)?, item)));
        let mut added: Vec<_> = added.filter(|(list, item)| item > list).collect();
        added.sort_unstable();
        for run in added.chunk_by(|a, b| a.0 == b.0) {
            let items: Items<_> = run.iter().map(|&(_, item)| item).collect();
            self.body.nodes[run[0].0.index()].expr =
                Expr::Builtin(Builtin::List, self.list(&items));
        }
    }

    /// The branches of a condition that tells nothing of any type.
    pub fn either_way(&self) -> Branches {
        Branches { yes: self.path(), no: self.path() }
    }

    /// The branches of a condition that applies `test` to `subject`.
    pub fn test(&mut self, subject: NodeId, test: Test) -> Branches {
        let before = self.path();
        Branches {
            yes: self.narrowed(before, subject, test, true),
            no: self.narrowed(before, subject, test, false),
        }
    }

    /// The point after `before` at which `test` is known to hold for `subject`, or to fail.
    pub fn narrowed(&mut self, before: Path, subject: NodeId, test: Test, holds: bool) -> Path {
        if !self.is_place(subject) {
            return before;
        }
        match (test, self.expr(subject)) {
            // Comparing a member tells which of a union's types its object has.
            (Test::Equals(_), Expr::Member { object, .. }) => self.note_change(object),
            (Test::Equals(_), _) => return before,
            _ => self.note_change(subject),
        }
        self.flow_after(before, |before| Flow::Narrow { subject, test, holds, before })
    }

    /// The point where two paths meet.
    pub fn join(&mut self, left: Path, right: Path) -> Path {
        let (Some(one), Some(other)) = (left, right) else { return left.or(right) };
        if one == other {
            return left;
        }
        // The two outcomes of one test, with nothing after either, cancel out.
        if let Flow::Narrow { subject, test, holds, before } = self.body[one]
            && self.body[other] == (Flow::Narrow { subject, test, holds: !holds, before })
        {
            return Some(before);
        }
        self.flow_after(left, |_| Flow::Join(one, other))
    }

    /// Lets `other` flow into the current point.
    pub fn merge(&mut self, other: Path) {
        self.flow.path = self.join(self.path(), other);
    }

    /// Starts a loop. Its header is a join whose second edge is filled in at the end.
    pub fn enter_loop(&mut self) {
        let header = self.flow_after(self.path(), |before| Flow::Join(before, before));
        self.flow.path = header;
        self.flow.exits.push(Exits { is_loop: true, header, breaks: None, continues: None });
    }

    /// Starts a statement that `break` leaves and `continue` passes through.
    pub fn enter_switch(&mut self) {
        self.flow.exits.push(Exits { is_loop: false, header: None, breaks: None, continues: None });
    }

    /// Ends a loop's body or a switch, and returns the paths that broke out of it.
    pub fn exit_breakable(&mut self) -> Path {
        let exits = self.flow.exits.pop()?;
        if let Some(header) = exits.header
            && let Some(back) = self.join(self.path(), exits.continues)
            && let Flow::Join(_, second) = &mut self.body.flows[header.index()]
        {
            *second = back;
        }
        exits.breaks
    }

    /// Ends a loop's body, and goes on from its breaks and from where it is `exhausted`.
    pub fn exit_loop(&mut self, exhausted: Path) {
        let breaks = self.exit_breakable();
        self.go_to(exhausted);
        self.merge(breaks);
    }

    /// Ends a switch, and goes on from its end and from its breaks.
    pub fn exit_switch(&mut self) {
        let breaks = self.exit_breakable();
        self.merge(breaks);
    }

    /// A `break`, or else a `continue`.
    pub fn jump(&mut self, breaks: bool) {
        let path = self.go_to(None);
        let first = self.flow.functions.last().map_or(0, |function| function.first_exits);
        let own = &self.flow.exits[first..];
        let Some(index) = own.iter().rposition(|exits| breaks || exits.is_loop) else { return };
        let Exits { breaks: broken, continues, .. } = own[index];
        let joined = self.join(if breaks { broken } else { continues }, path);
        let exits = &mut self.flow.exits[first + index];
        *(if breaks { &mut exits.breaks } else { &mut exits.continues }) = joined;
    }

    /// Gives variables their assigned values, and drops the flow of names that nothing changes.
    pub(super) fn finish_flow(&mut self) {
        let mut changes = vec![false; self.outline.decls.len()];
        let mut this_changes = false;
        for (target, value) in std::mem::take(&mut self.flow.assigned_names) {
            let Expr::Name { binding: Some(first), .. } = self.expr(target) else { continue };
            changes[first.index()] = true;
            self.decl(first).flags |= Flags::REASSIGNED;
            let mut twins = self.outline.twins(first).take(8);
            let variable = twins.find(|&twin| self.outline[twin].kind.is_variable());
            self.values.extend(variable.map(|variable| (variable, value)));
        }
        for &subject in &self.flow.tested_names {
            match self.expr(subject) {
                Expr::Name { binding: Some(decl), .. } => changes[decl.index()] = true,
                Expr::This { .. } => this_changes = true,
                _ => {}
            }
        }
        for (changes, (id, decl)) in changes.iter_mut().zip(self.outline.decls()) {
            let definition = &self.body[id];
            let narrowed_at_once = definition.written.is_some() && definition.initial.is_some();
            *changes |= decl.kind.is_variable() && narrowed_at_once;
            *changes |= decl.twin.is_some_and(|twin| self.outline[twin].kind.is_variable());
        }
        for node in &mut self.body.nodes {
            match &mut node.expr {
                Expr::Name { binding, flow, .. }
                    if !binding.is_some_and(|it| changes[it.index()]) =>
                {
                    *flow = None;
                }
                Expr::This { flow, .. } if !this_changes => *flow = None,
                _ => {}
            }
            if let Expr::Name { role: Role::Export, binding: Some(decl), .. } = node.expr {
                let flags = &mut self.outline.decls[decl.index()].flags;
                *flags = (*flags | Flags::EXPORTED) - Flags::PRIVATE;
            }
        }
    }
}
