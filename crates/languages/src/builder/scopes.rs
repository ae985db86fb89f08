//! Lexical scopes. A name may be used before its declaration, so uses wait until a scope closes,
//! and those that it does not declare go on waiting in the scope around it.

use codefathom_model::{DeclId, DeclKind, Expr, NameId, NodeId, Role, Space, Span};

use super::{Builder, entry};

/// Each use of a name searches this many of its declarations in one scope.
const MOST_TWINS: usize = 256;

/// How a scope takes part in look-up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    /// Holds the names declared directly in it.
    Block,
    /// Also holds the names hoisted out of its blocks.
    Function,
    /// Runs top to bottom, and is hidden from the functions in it: a Python class body.
    Sequential,
}

#[derive(Default)]
pub struct Scopes {
    open: Vec<Scope>,
    /// By name, its binding in the innermost open scope that has one.
    innermost: Vec<Option<u32>>,
    bindings: Vec<Binding>,
    /// Each with the function that it is written in.
    waiting: Vec<(NameId, NodeId, DeclId)>,
    functions_are_types: bool,
}

struct Scope {
    kind: ScopeKind,
    first_waiting: usize,
    last_binding: Option<u32>,
}

#[derive(Clone, Copy)]
struct Binding {
    name: NameId,
    depth: u32,
    first: DeclId,
    last: DeclId,
    /// The binding that this one replaced, and the first node that comes after that.
    replaces: Option<(u32, NodeId)>,
    shadows: Option<u32>,
    previous_in_scope: Option<u32>,
}

impl Scopes {
    fn depth(&self) -> usize {
        self.open.len() - 1
    }

    fn hoisting_depth(&self) -> usize {
        self.open.iter().rposition(|scope| scope.kind != ScopeKind::Block).unwrap_or(0)
    }

    #[inline]
    fn innermost(&self, name: NameId) -> Option<&Binding> {
        let index = (*self.innermost.get(name.index())?)?;
        Some(&self.bindings[index as usize])
    }

    /// The positions of the bindings of `name`, from the inside out.
    fn chain(&self, name: NameId) -> impl Iterator<Item = usize> {
        let first = self.innermost.get(name.index()).copied().flatten();
        std::iter::successors(first, |&index| self.bindings[index as usize].shadows)
            .map(|index| index as usize)
    }

    /// The binding that `last` had replaced by the time of `node`, or else `last`.
    fn current_at<'s>(&'s self, last: &'s Binding, node: NodeId) -> &'s Binding {
        let earlier = |it: &&Binding| {
            it.replaces
                .filter(|&(_, since)| node < since)
                .map(|(index, _)| &self.bindings[index as usize])
        };
        std::iter::successors(Some(last), earlier).take(16).last().unwrap_or(last)
    }

    fn at_depth(&self, name: NameId, depth: usize) -> Option<usize> {
        self.chain(name).find(|&index| self.bindings[index].depth as usize == depth)
    }
}

impl Builder {
    /// Lets a type's name mean a function of the module, which constructs its instances.
    pub fn let_functions_be_types(&mut self) {
        self.scopes.functions_are_types = true;
    }

    pub fn enter_scope(&mut self, kind: ScopeKind) {
        let first_waiting = self.scopes.waiting.len();
        self.scopes.open.push(Scope { kind, first_waiting, last_binding: None });
    }

    pub fn exit_scope(&mut self) {
        let Some(scope) = self.scopes.open.pop() else { return };
        if scope.last_binding.is_some() && scope.kind != ScopeKind::Sequential {
            self.bind_waiting(scope.first_waiting);
        }
        let mut next = scope.last_binding;
        while let Some(index) = next {
            let binding = self.scopes.bindings[index as usize];
            self.scopes.innermost[binding.name.index()] = binding.shadows;
            next = binding.previous_in_scope;
        }
    }

    fn bind_waiting(&mut self, first: usize) {
        let closing = self.scopes.open.len() as u32;
        let (mut kept, function) = (first, self.function());
        for position in first..self.scopes.waiting.len() {
            let (name, node, written_in) = self.scopes.waiting[position];
            if let Some(declared) = self.scopes.innermost(name).filter(|it| it.depth == closing)
                && let Expr::Name { space, binding, .. } = &mut self.body.nodes[node.index()].expr
            {
                // Code that runs at once sees the definition before it, and a function the last.
                let declared = if written_in == function {
                    self.scopes.current_at(declared, node)
                } else {
                    declared
                };
                let mut twins = self.outline.twins(declared.first).take(MOST_TWINS);
                *binding = twins.find(|&decl| self.outline[decl].kind.is_in(*space));
                if closing == 0 && self.scopes.functions_are_types {
                    let is_function = self.outline[declared.first].kind == DeclKind::Function;
                    *binding = binding.or(is_function.then_some(declared.first));
                }
                if binding.is_some() {
                    continue;
                }
            }
            self.scopes.waiting[kept] = (name, node, written_in);
            kept += 1;
        }
        self.scopes.waiting.truncate(kept);
    }

    /// Declares `decl` in the current scope, and returns the first declaration of its name there.
    pub fn bind(&mut self, decl: DeclId) -> DeclId {
        self.bind_at(self.scopes.depth(), self.outline[decl].name, decl)
    }

    /// Like [`Self::bind`], under a name that is not the declaration's own.
    pub fn bind_as(&mut self, name: NameId, decl: DeclId) {
        self.bind_at(self.scopes.depth(), name, decl);
    }

    /// Like [`Self::bind`], in the nearest scope that is no block.
    pub fn bind_hoisted(&mut self, decl: DeclId) -> DeclId {
        self.bind_at(self.scopes.hoisting_depth(), self.outline[decl].name, decl)
    }

    /// Like [`Self::bind_hoisted`], but `decl` takes the place of all earlier declarations.
    pub fn rebind(&mut self, decl: DeclId) {
        let (name, depth) = (self.outline[decl].name, self.scopes.hoisting_depth());
        let Some(index) = self.scopes.at_depth(name, depth) else {
            self.bind_at(depth, name, decl);
            return;
        };
        let (old, bindings) = (self.scopes.bindings[index], &mut self.scopes.bindings);
        let replaces = Some((bindings.len() as u32, NodeId::new(self.body.nodes.len())));
        bindings.push(old);
        bindings[index] = Binding { first: decl, last: decl, replaces, ..old };
    }

    /// Declares `decl` in the module's scope.
    pub fn bind_global(&mut self, decl: DeclId) {
        self.bind_at(0, self.outline[decl].name, decl);
    }

    /// The first declaration of `name` so far in the module's scope.
    pub fn global(&self, name: NameId) -> Option<DeclId> {
        self.scopes.at_depth(name, 0).map(|index| self.scopes.bindings[index].first)
    }

    fn bind_at(&mut self, depth: usize, name: NameId, decl: DeclId) -> DeclId {
        if let Some(index) = self.scopes.at_depth(name, depth) {
            let binding = &mut self.scopes.bindings[index];
            let Binding { first, last, .. } = *binding;
            if self.is_static {
                // A second local of one name is a new one that hides the first.
                binding.last = decl;
            } else if last < decl {
                binding.last = decl;
                self.decl(last).twin = Some(decl);
            } else if decl < first {
                // It was declared before it had its name. Twins only ever point forwards.
                binding.first = decl;
                self.decl(decl).twin.get_or_insert(first);
                return decl;
            }
            return first;
        }
        let scopes = &mut self.scopes;
        let index = Some(scopes.bindings.len() as u32);
        let deeper = |&index: &usize| scopes.bindings[index].depth as usize > depth;
        let link = match scopes.chain(name).take_while(deeper).last() {
            Some(shadowing) => &mut scopes.bindings[shadowing].shadows,
            None => entry(&mut scopes.innermost, name),
        };
        let shadows = std::mem::replace(link, index);
        let previous_in_scope = std::mem::replace(&mut scopes.open[depth].last_binding, index);
        let (depth, first, last) = (depth as u32, decl, decl);
        scopes.bindings.push(Binding {
            name,
            depth,
            first,
            last,
            replaces: None,
            shadows,
            previous_in_scope,
        });
        decl
    }

    /// The first declaration of `name` so far, in the innermost scope that has one.
    pub fn visible(&self, name: NameId) -> Option<DeclId> {
        self.scopes.innermost(name).map(|binding| binding.first)
    }

    /// The last declaration of `name` so far in the current scope, or in the one hoisted to.
    pub fn declared(&self, name: NameId, hoisted: bool) -> Option<DeclId> {
        let depth = if hoisted { self.scopes.hoisting_depth() } else { self.scopes.depth() };
        self.scopes.at_depth(name, depth).map(|index| self.scopes.bindings[index].last)
    }

    /// A use of a name.
    #[inline]
    pub fn name(&mut self, span: Span, text: &str, role: Role, space: Space) -> NodeId {
        let name = self.intern(text);
        let depth = self.scopes.depth();
        if self.is_static {
            return self.declared_before(span, name, role, space);
        }
        let binding = match self.scopes.open[depth].kind {
            ScopeKind::Sequential => self.scopes.at_depth(name, depth),
            _ => None,
        };
        let binding = binding.map(|index| self.scopes.bindings[index].first);
        let node = self.node(span, Expr::Name { name, role, space, binding, flow: self.path() });
        if binding.is_none() {
            self.scopes.waiting.push((name, node, self.function()));
        }
        node
    }

    /// A name that no local hides, which the binder looks for starting from `owner`.
    pub fn outer_name(&mut self, span: Span, text: &str, role: Role, owner: DeclId) -> NodeId {
        let (name, space) = (self.intern(text), Space::Any);
        let node = self.node(span, Expr::Name { name, role, space, binding: None, flow: None });
        if self.body.owners.last().map_or(DeclId::MODULE, |it| it.1) != owner {
            self.body.owners.push((node, owner));
        }
        node
    }

    /// In a statically typed language a local is seen only after its declaration, and the binder
    /// looks for all else, starting from the owner.
    fn declared_before(&mut self, span: Span, name: NameId, role: Role, space: Space) -> NodeId {
        let mut visible = self.scopes.chain(name).map(|index| self.scopes.bindings[index]);
        let binding = visible.find_map(|it| {
            [it.last, it.first].into_iter().find(|&it| self.outline[it].kind.is_in(space))
        });
        drop(visible);
        let node = self.node(span, Expr::Name { name, role, space, binding, flow: None });
        if binding.is_none() {
            self.note_owner(node);
        }
        node
    }

    /// Records that `node`, the latest, is written in the current owner.
    pub fn note_owner(&mut self, node: NodeId) {
        if self.body.owners.last().is_none_or(|&(_, owner)| owner != self.owner) {
            self.body.owners.push((node, self.owner));
        }
    }
}
