//! Statements: the control flow that they make, and the regions that they guard.

use codefathom_model::{DeclKind, Expr, GuardKind, Span, Test};
use oxc_ast::ast::{
    Expression, ForStatement, ForStatementInit, ForStatementLeft, IfStatement, Statement,
    SwitchStatement, TryStatement,
};

use super::{
    Extractor,
    conditions::{typeof_operand, typeof_test},
    span,
    variables::Binding,
};
use crate::builder::{Branches, Path, ScopeKind};

/// What a `for` loop takes from its source in each round.
#[derive(Clone, Copy)]
enum Takes {
    Keys,
    Items,
    AwaitedItems,
}

impl Extractor<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement<'_>]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    pub(super) fn in_block(&mut self, lower: impl FnOnce(&mut Self)) {
        self.container.blocks += 1;
        self.out.enter_scope(ScopeKind::Block);
        lower(self);
        self.out.exit_scope();
        self.container.blocks -= 1;
    }

    pub(super) fn statement(&mut self, statement: &Statement<'_>) {
        if !self.out.descend() {
            return;
        }
        match statement {
            Statement::ExpressionStatement(it) => self.expression_statement(&it.expression),
            Statement::BlockStatement(block) => self.in_block(|this| this.statements(&block.body)),
            Statement::IfStatement(branch) => self.branch(branch),
            Statement::ReturnStatement(it) => {
                let value = it.argument.as_ref().map(|value| self.expression(value));
                self.out.leave_with(value);
            }
            Statement::ThrowStatement(it) => {
                self.expression(&it.argument);
                self.out.go_to(None);
            }
            Statement::ForStatement(it) => self.in_block(|this| this.counted_loop(it)),
            Statement::ForInStatement(it) => self.each(&it.left, &it.right, &it.body, Takes::Keys),
            Statement::ForOfStatement(it) => {
                let takes = if it.r#await { Takes::AwaitedItems } else { Takes::Items };
                self.each(&it.left, &it.right, &it.body, takes);
            }
            Statement::WhileStatement(it) => {
                self.out.enter_loop();
                let (_, branches) = self.condition(&it.test);
                self.out.go_to(branches.yes);
                self.guarded(GuardKind::Loop, span(&it.test), &it.body);
                self.out.exit_loop(branches.no);
            }
            Statement::DoWhileStatement(it) => {
                self.out.enter_loop();
                self.guarded(GuardKind::Loop, span(&it.test), &it.body);
                let (_, branches) = self.condition(&it.test);
                self.out.go_to(branches.yes);
                self.out.exit_loop(branches.no);
            }
            Statement::SwitchStatement(it) => self.in_block(|this| this.switch(it)),
            Statement::TryStatement(it) => self.attempt(it),
            Statement::BreakStatement(_) => self.out.jump(true),
            Statement::ContinueStatement(_) => self.out.jump(false),
            Statement::LabeledStatement(it) => {
                self.out.enter_switch();
                self.statement(&it.body);
                self.out.exit_switch();
            }
            Statement::WithStatement(it) => {
                self.expression(&it.object);
                self.statement(&it.body);
            }
            other => match (other.as_declaration(), other.as_module_declaration()) {
                (Some(declaration), _) => {
                    self.declaration(declaration, self.lead(span(other).start))
                }
                (_, Some(declaration)) => self.module_declaration(declaration),
                _ => {}
            },
        }
        self.out.ascend();
    }

    fn expression_statement(&mut self, expression: &Expression<'_>) {
        let node = self.expression(expression);
        let Expression::CallExpression(call) = expression else { return };
        let name = call.callee_name().unwrap_or_default();
        if name == "push" {
            self.out.add_item(node);
        }
        // Tracking every call as a possible assertion would double the flow graph.
        if name.starts_with("assert")
            && let Some(subject) = self.guarded_by(node)
        {
            let asserted = self.out.narrowed(self.out.path(), subject, Test::Asserted(node), true);
            self.out.go_to(asserted);
        }
    }

    fn guarded(&mut self, kind: GuardKind, condition: Span, statement: &Statement<'_>) {
        self.statement(statement);
        self.out.guard(kind, condition, span(statement));
    }

    /// A chain of `else if` is walked in a loop, as it may be very long.
    fn branch(&mut self, mut branch: &IfStatement<'_>) {
        let mut done: Path = None;
        loop {
            let (_, Branches { yes, no }) = self.condition(&branch.test);
            self.out.go_to(yes);
            self.guarded(GuardKind::If, span(&branch.test), &branch.consequent);
            let end = self.out.go_to(no);
            done = self.out.join(done, end);
            match &branch.alternate {
                Some(Statement::IfStatement(next)) => branch = next,
                Some(last) => break self.guarded(GuardKind::Else, span(&branch.test), last),
                None => break,
            }
        }
        self.out.merge(done);
    }

    fn counted_loop(&mut self, it: &ForStatement<'_>) {
        match &it.init {
            Some(ForStatementInit::VariableDeclaration(list)) => {
                self.variables(list, self.lead(list.span.start), None)
            }
            Some(init) => _ = self.expression(init.to_expression()),
            None => {}
        }
        self.out.enter_loop();
        let branches = match &it.test {
            Some(test) => self.condition(test).1,
            None => Branches { yes: self.out.path(), no: None },
        };
        self.out.go_to(branches.yes);
        self.guarded(GuardKind::Loop, it.test.as_ref().map(span).unwrap_or_default(), &it.body);
        if let Some(update) = &it.update {
            self.out.go_to(self.out.path().or(branches.yes));
            self.expression(update);
        }
        self.out.exit_loop(branches.no);
    }

    fn each(
        &mut self,
        left: &ForStatementLeft<'_>,
        right: &Expression<'_>,
        body: &Statement<'_>,
        takes: Takes,
    ) {
        let source = self.expression(right);
        let header = Span::new(span(left).start, span(right).end);
        let item = match takes {
            Takes::Keys => self.out.builtin(header, codefathom_model::Builtin::String, &[]),
            Takes::Items => self.out.node(header, Expr::Iterated(source)),
            Takes::AwaitedItems => {
                let future = self.out.node(header, Expr::Iterated(source));
                self.out.node(header, Expr::Await(future))
            }
        };
        self.out.enter_loop();
        let exhausted = self.out.path();
        self.in_block(|this| {
            match left {
                ForStatementLeft::VariableDeclaration(list) => {
                    this.variables(list, this.lead(header.start), Some(item))
                }
                target => this.assign(target.to_assignment_target(), item),
            }
            this.guarded(GuardKind::Loop, header, body);
        });
        self.out.exit_loop(exhausted);
    }

    fn switch(&mut self, switch: &SwitchStatement<'_>) {
        let operand = typeof_operand(&switch.discriminant);
        let subject = self.expression(operand.unwrap_or(&switch.discriminant));
        let mut unmatched = self.out.go_to(None);
        self.out.enter_switch();
        for case in &switch.cases {
            let fallen_through = self.out.go_to(unmatched);
            if let Some(label) = &case.test {
                let value = self.expression(label);
                let test =
                    if operand.is_some() { typeof_test(label) } else { self.equality_test(value) };
                if let Some(Branches { yes, no }) = test.map(|test| self.out.test(subject, test)) {
                    unmatched = no;
                    self.out.go_to(yes);
                }
            }
            self.out.merge(fallen_through);
            self.statements(&case.consequent);
            let label = case.test.as_ref().map(span).unwrap_or_default();
            let kind = if case.test.is_some() { GuardKind::Case } else { GuardKind::Else };
            self.out.guard(kind, label, Span::new(label.end.max(case.span.start), case.span.end));
        }
        self.out.exit_switch();
        if switch.cases.iter().all(|case| case.test.is_some()) {
            self.out.merge(unmatched);
        }
    }

    fn attempt(&mut self, attempt: &TryStatement<'_>) {
        // Any statement of the block may be the last that ran.
        let mut interrupted = self.out.path();
        self.in_block(|this| {
            for statement in &attempt.block.body {
                interrupted = this.out.join(interrupted, this.out.path());
                this.statement(statement);
            }
        });
        self.out.guard(GuardKind::Try, Span::default(), span(&*attempt.block));
        if let Some(handler) = &attempt.handler {
            let done = self.out.go_to(interrupted);
            self.in_block(|this| {
                if let Some(parameter) = &handler.param {
                    let written = this
                        .annotation_or_doc(parameter.type_annotation.as_deref(), super::Doc::NONE);
                    let error = this.as_written(span(parameter), None, written);
                    this.pattern(&parameter.pattern, error, Binding::plain(DeclKind::Variable));
                }
                this.statements(&handler.body.body);
            });
            self.out.guard(GuardKind::Catch, Span::default(), span(&*handler.body));
            self.out.merge(done);
        }
        if let Some(finalizer) = &attempt.finalizer {
            let goes_on = self.out.path().is_some();
            self.out.go_to(self.out.path().or(interrupted));
            self.in_block(|this| this.statements(&finalizer.body));
            self.out.guard(GuardKind::Finally, Span::default(), span(&**finalizer));
            self.out.go_to(self.out.path().filter(|_| goes_on));
        }
    }
}
