//! Statements: the control flow that they make, and the regions that they guard.

use codefathom_model::{Builtin, Expr as Node, GuardKind, NodeId, Role, Space, Span, Test};
use ruff_python_ast::{self as ast, Expr, Pattern, Stmt};

use super::{Extractor, assignments::Assignment, block_span, docstring, last_name, span};
use crate::builder::{Branches, Path};

impl Extractor<'_> {
    pub(super) fn statements(&mut self, block: &[Stmt]) {
        if !self.out.descend() {
            return;
        }
        self.scope.blocks += 1;
        for (index, statement) in block.iter().enumerate() {
            self.statement(statement, &block[index + 1..]);
        }
        self.scope.blocks -= 1;
        self.out.ascend();
    }

    fn statement(&mut self, statement: &Stmt, following: &[Stmt]) {
        let doc = || docstring(following).unwrap_or_default();
        match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::TypeAlias(alias) => self.type_alias(alias),
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Assign(assign) => self.assign_statement(assign, doc()),
            Stmt::AnnAssign(assign) => self.annotated_assignment(assign, doc()),
            Stmt::AugAssign(assign) => self.augmented_assignment(assign),
            Stmt::Expr(it) if it.value.is_string_literal_expr() => {}
            Stmt::Expr(it) => _ = self.expression(&it.value),
            Stmt::If(branch) => self.branch(branch),
            Stmt::For(each) => self.for_loop(each),
            Stmt::While(repeat) => {
                self.out.enter_loop();
                let (_, branches) = self.condition(&repeat.test);
                self.out.go_to(branches.yes);
                self.loop_body(span(&*repeat.test), &repeat.body, branches.no, &repeat.orelse);
            }
            Stmt::With(with) => self.with(with),
            Stmt::Try(attempt) => self.attempt(attempt),
            Stmt::Match(selection) => self.selection(selection),
            Stmt::Return(it) => {
                let value = it.value.as_deref().map(|value| self.expression(value));
                self.out.leave_with(value);
            }
            Stmt::Raise(raise) => {
                for value in [&raise.exc, &raise.cause].into_iter().flatten() {
                    self.expression(value);
                }
                self.out.go_to(None);
            }
            Stmt::Assert(assert) => {
                let (_, branches) = self.condition(&assert.test);
                self.out.go_to(branches.no);
                if let Some(message) = &assert.msg {
                    self.expression(message);
                }
                self.out.go_to(branches.yes);
            }
            Stmt::Delete(delete) => {
                for target in &delete.targets {
                    self.expression_as(target, Role::Write);
                }
            }
            Stmt::Global(it) => self.outer_names(&it.names, true),
            Stmt::Nonlocal(it) => self.outer_names(&it.names, false),
            Stmt::Break(_) => self.out.jump(true),
            Stmt::Continue(_) => self.out.jump(false),
            Stmt::Pass(_) | Stmt::IpyEscapeCommand(_) => {}
        }
    }

    fn outer_names(&mut self, names: &[ast::Identifier], is_global: bool) {
        for name in names.iter().take(if self.out.in_function() { names.len() } else { 0 }) {
            let id = self.out.intern(name.as_str());
            if let Some(global) =
                self.out.global(id).filter(|_| is_global && self.out.declared(id, true).is_none())
            {
                self.out.bind_as(id, global);
            }
            self.out.name(span(name), name.as_str(), Role::Read, Space::Any);
            self.scope.outer_names.push((id, is_global));
        }
    }

    fn guarded(&mut self, kind: GuardKind, condition: Span, block: &[Stmt]) {
        self.statements(block);
        self.out.guard(kind, condition, block_span(block));
    }

    fn branch(&mut self, branch: &ast::StmtIf) {
        let later = branch.elif_else_clauses.iter().map(|it| (it.test.as_ref(), &*it.body));
        let (mut done, mut condition): (Path, Span) = (None, Span::default());
        for (test, block) in [(Some(&*branch.test), &*branch.body)].into_iter().chain(later) {
            let Some(test) = test else {
                self.guarded(GuardKind::Else, condition, block);
                break;
            };
            let (_, Branches { yes, no }) = self.condition(test);
            condition = span(test);
            let outer = self.type_checking;
            self.type_checking |= last_name(test) == Some("TYPE_CHECKING");
            self.out.go_to(yes);
            self.guarded(GuardKind::If, condition, block);
            self.type_checking = outer;
            let end = self.out.go_to(no);
            done = self.out.join(done, end);
        }
        self.out.merge(done);
    }

    fn for_loop(&mut self, each: &ast::StmtFor) {
        let source = self.expression(&each.iter);
        let header = Span::new(span(&*each.target).start, span(&*each.iter).end);
        let item = self.out.node(header, Node::Iterated(source));
        self.out.enter_loop();
        let exhausted = self.out.path();
        self.assign(&each.target, Some(item), Assignment::at(header));
        self.loop_body(header, &each.body, exhausted, &each.orelse);
    }

    fn loop_body(&mut self, header: Span, body: &[Stmt], exhausted: Path, otherwise: &[Stmt]) {
        self.guarded(GuardKind::Loop, header, body);
        let breaks = self.out.exit_breakable();
        self.out.go_to(exhausted);
        self.statements(otherwise);
        self.out.merge(breaks);
    }

    fn with(&mut self, with: &ast::StmtWith) {
        for item in &with.items {
            let context = self.expression(&item.context_expr);
            if let Some(target) = &item.optional_vars {
                let entered = self.out.node(span(item), Node::Entered(context));
                self.assign(target, Some(entered), Assignment::at(span(item)));
            }
        }
        self.statements(&with.body);
    }

    fn attempt(&mut self, attempt: &ast::StmtTry) {
        // Any statement of the body may be the last that ran.
        let mut interrupted = self.out.path();
        self.scope.blocks += 1;
        for (index, statement) in attempt.body.iter().enumerate() {
            interrupted = self.out.join(interrupted, self.out.path());
            self.statement(statement, &attempt.body[index + 1..]);
        }
        self.scope.blocks -= 1;
        self.out.guard(GuardKind::Try, Span::default(), block_span(&attempt.body));
        self.statements(&attempt.orelse);
        for ast::ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            let done = self.out.go_to(interrupted);
            let class = handler.type_.as_deref().map(|class| self.expression(class));
            if let (Some(class), Some(name)) = (class, &handler.name) {
                let error = self.out.node(span(name), Node::InstanceOf(class));
                self.capture(Some(name), error);
            }
            let handled = handler.type_.as_deref().map(span).unwrap_or_default();
            self.guarded(GuardKind::Catch, handled, &handler.body);
            self.out.merge(done);
        }
        if !attempt.finalbody.is_empty() {
            let goes_on = self.out.path().is_some();
            self.out.go_to(self.out.path().or(interrupted));
            self.guarded(GuardKind::Finally, Span::default(), &attempt.finalbody);
            self.out.go_to(self.out.path().filter(|_| goes_on));
        }
    }

    fn selection(&mut self, selection: &ast::StmtMatch) {
        let subject = self.expression(&selection.subject);
        let (before, mut done) = (self.out.path(), None);
        for case in &selection.cases {
            self.out.go_to(before);
            self.pattern(&case.pattern, subject);
            if let Some(guard) = &case.guard {
                let (_, branches) = self.condition(guard);
                self.out.go_to(branches.yes);
            }
            self.statements(&case.body);
            let decisions =
                usize::from(!case.pattern.is_irrefutable()) + usize::from(case.guard.is_some());
            self.out.case_guard(span(&case.pattern), block_span(&case.body), decisions);
            done = self.out.join(done, self.out.path());
        }
        let exhaustive =
            selection.cases.iter().any(|it| it.guard.is_none() && it.pattern.is_irrefutable());
        self.out.go_to(before.filter(|_| !exhaustive));
        self.out.merge(done);
    }

    /// Matches `pattern` against `subject`, and returns the subject as the pattern narrows it.
    fn pattern(&mut self, pattern: &Pattern, subject: NodeId) -> NodeId {
        let at = span(pattern);
        match pattern {
            Pattern::MatchClass(it) => return self.class_pattern(it, subject),
            Pattern::MatchValue(it) => _ = self.expression(&it.value),
            Pattern::MatchSingleton(_) => {}
            Pattern::MatchAs(it) => {
                let matched =
                    it.pattern.as_ref().map_or(subject, |inner| self.pattern(inner, subject));
                self.capture(it.name.as_ref(), matched);
                return matched;
            }
            Pattern::MatchStar(it) => {
                let rest = self.out.builtin(at, Builtin::List, &[subject]);
                self.capture(it.name.as_ref(), rest);
            }
            Pattern::MatchSequence(it) => {
                let mut after_star = false;
                for (position, item) in (0..).zip(&it.patterns) {
                    after_star |= item.is_match_star();
                    let part = match after_star {
                        true => Node::Iterated(subject),
                        false => Node::Element { of: subject, position },
                    };
                    let part = self.out.node(span(item), part);
                    self.pattern(item, part);
                }
            }
            Pattern::MatchMapping(it) => {
                for (key, value) in it.keys.iter().zip(&it.patterns) {
                    let index = self.expression(key);
                    let part = self.out.node(span(value), Node::Index { object: subject, index });
                    self.pattern(value, part);
                }
                self.capture(it.rest.as_ref(), subject);
            }
            Pattern::MatchOr(it) => {
                let (before, mut done, mut matched) = (self.out.path(), None, None);
                for alternative in &it.patterns {
                    self.out.go_to(before);
                    let one = self.pattern(alternative, subject);
                    matched = Some(
                        matched.map_or(one, |rest| self.out.node(at, Node::Either(rest, one))),
                    );
                    done = self.out.join(done, self.out.path());
                }
                self.out.go_to(done);
                return matched.unwrap_or(subject);
            }
        }
        subject
    }

    fn class_pattern(&mut self, pattern: &ast::PatternMatchClass, subject: NodeId) -> NodeId {
        let class: &Expr = &pattern.cls;
        let class = self.expression_as(class, Role::Type);
        let narrowed = self.out.narrowed(self.out.path(), subject, Test::InstanceOf(class), true);
        self.out.go_to(narrowed);
        let instance = self.out.node(span(pattern), Node::InstanceOf(class));
        for item in &pattern.arguments.patterns {
            let part = self.out.unknown(span(item));
            self.pattern(item, part);
        }
        for keyword in &pattern.arguments.keywords {
            let name = keyword.attr.as_str();
            let part = self.out.member(span(&keyword.attr), instance, name, Role::Read, Space::Any);
            self.pattern(&keyword.pattern, part);
        }
        instance
    }

    fn capture(&mut self, name: Option<&ast::Identifier>, value: NodeId) {
        if let Some(name) = name {
            self.assign_name(name.as_str(), span(name), Some(value), Assignment::at(span(name)));
        }
    }
}
