//! References as commands see them: a file's nodes joined with its links.

use crate::{
    Body, Expr, FileId, Links, NameId, NodeId, Outcome, Outline, Reason, Role, Span, Symbol,
};

/// One use of a name, and one thing that it means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reference {
    /// Its node.
    pub node: NodeId,
    /// The name as written; none for a call of `super`.
    pub name: Option<NameId>,
    /// Where the name is written.
    pub span: Span,
    /// What is done with it. Where calling a class constructs it, this is still [`Role::Call`].
    pub role: Role,
    /// The call of which it is the callee.
    pub call: Option<NodeId>,
    /// What it means.
    pub outcome: Outcome,
}

/// Every reference in a file, by node. Most names mean just what the file's scopes say, so links
/// leave those out and they are filled in here.
pub fn references(file: FileId, outline: &Outline, body: &Body, links: &Links) -> Vec<Reference> {
    let calls = calls_by_callee(body);
    let mut sites = links.sites.iter().peekable();
    let mut all = Vec::new();
    for (id, node) in body.nodes() {
        let (name, role, binding) = match node.expr {
            Expr::Name { role: Role::Declare, .. } | Expr::Member { role: Role::Declare, .. } => {
                continue;
            }
            Expr::Name { name, role, binding, .. } => (Some(name), role, binding),
            Expr::Member { name, role, .. } => (Some(name), role, None),
            Expr::Named { name, .. } => (Some(name), Role::Write, None),
            Expr::Super { role, .. } => (None, role, None),
            _ => continue,
        };
        let length = name.map_or(u32::MAX, |name| outline.names[name].len() as u32);
        let start = node.span.end.saturating_sub(length).max(node.span.start);
        let (span, call) = (Span::new(start, node.span.end), calls[id.index()]);
        let reference = |outcome| Reference { node: id, name, span, role, call, outcome };

        let before = all.len();
        while let Some(site) = sites.next_if(|site| site.node == id) {
            all.push(reference(site.outcome));
        }
        if let Some(decl) = binding.filter(|_| all.len() == before) {
            let target = Symbol { file, decl };
            all.push(reference(Outcome::Bound { target, inferred: false, reason: Reason::Scope }));
        }
    }
    all
}

fn calls_by_callee(body: &Body) -> Vec<Option<NodeId>> {
    let mut calls = vec![None; body.nodes.len()];
    for (id, node) in body.nodes() {
        if let Expr::Call { callee, .. } = node.expr {
            let named = match body[callee].expr {
                Expr::Apply { generic, .. } => generic,
                _ => callee,
            };
            calls[named.index()] = Some(id);
        }
    }
    calls
}
