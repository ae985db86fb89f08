//! `wiring advice`: which methods each aspect's advice is woven into.

use codefathom_frameworks::{self as frameworks, Advice, Certainty, Topic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::target::Target;
use crate::{
    Answer, Code, Filter, Group, List, Operation, Page, Symbol, Text, Tier, code::DeclRef,
    error::Result, list::Results, text::count, vocabulary::words,
};

/// How many methods each advice is shown with when no target is named.
const MOST_METHODS: usize = 8;

/// List the advice of aspects, and the methods that it is woven into
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Aspects {
    /// Only the advice or the advised methods of this symbol or file
    pub target: Option<String>,
    /// Which files' methods to list.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl Aspects {
    /// The advice in or on `target`. The default request lists all.
    pub fn new(target: impl Into<String>) -> Self {
        Self { target: Some(target.into()), ..Self::default() }
    }
}

words! {
    /// When advice runs.
    AdviceKind {
        /// In place of the method, which it may call.
        Around = "around",
        /// Before the method.
        Before = "before",
        /// After it returns.
        AfterReturning = "after_returning",
        /// After it throws.
        AfterThrowing = "after_throwing",
        /// After it, either way.
        After = "after",
    }
}

/// Some advice, and one method that it is woven into.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Woven {
    /// The aspect's method.
    pub advice: Symbol,
    /// When it runs.
    pub kind: AdviceKind,
    /// Its pointcut's text.
    pub pointcut: String,
    /// Why that cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The advised method, unless there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Symbol>,
    /// `possible` if the match depends on what is only known at run time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<Tier>,
    /// How many methods the advice is woven into in the whole project.
    pub methods_total: usize,
}

impl Operation for Aspects {
    const NAME: &str = "wiring advice";
    const GROUP: Group = Group::Wiring;
    const WHEN: &str = "Use it to see what Spring AOP or AspectJ runs around a method.";
    const EXAMPLES: &[&str] = &["", "OrderService.place", "AuditAspect"];
    type Answer = List<Woven>;

    fn run(&self, code: &Code) -> Result<List<Woven>> {
        let (target, scope) =
            (Target::new(code, self.target.as_deref())?, self.filter.scope(code)?);
        let all = code.wiring.about(&[Topic::Advice])?.advice;
        let (mut pairs, mut is_cut) = (Vec::new(), false);
        for advice in &all {
            let (is_named, mut methods) = (target.holds(advice.symbol)?, Vec::new());
            for &(method, _, certainty) in &advice.advised {
                if scope.admits(code.info(method.file)) && (is_named || target.holds(method)?) {
                    methods.push(Some((method, certainty)));
                }
            }
            if self.target.is_none() {
                is_cut |= methods.len() > MOST_METHODS;
                methods.truncate(MOST_METHODS);
            }
            if is_named && advice.advised.is_empty() && scope.admits(code.info(advice.symbol.file))
            {
                methods.push(None);
            }
            pairs.extend(methods.into_iter().map(|it| (advice, it)));
        }

        let mut notes = Vec::new();
        if all.is_empty() {
            notes.push("No advice of an @Aspect class was found.".to_owned());
        } else if pairs.is_empty() {
            notes.push("No advice is in or on that.".to_owned());
        } else if is_cut {
            notes.push("Name some advice to see all of its methods.".to_owned());
        }
        let unread = all.iter().filter(|it| it.problem.is_some()).count();
        if unread > 0 {
            notes.push(format!(
                "{} cannot be read, so more may be advised.",
                count(unread, "pointcut")
            ));
        }
        let describe = |&(advice, method): &_| Woven::of(code, advice, method);
        Results::new(pairs, notes).usually(100).page(&self.page, code, describe, |list| list)
    }
}

impl Woven {
    fn of(code: &Code, advice: &Advice, method: Option<(DeclRef, Certainty)>) -> Result<Self> {
        Ok(Self {
            advice: code.brief(advice.symbol)?,
            kind: match advice.kind {
                frameworks::AdviceKind::Around => AdviceKind::Around,
                frameworks::AdviceKind::Before => AdviceKind::Before,
                frameworks::AdviceKind::AfterReturning => AdviceKind::AfterReturning,
                frameworks::AdviceKind::AfterThrowing => AdviceKind::AfterThrowing,
                frameworks::AdviceKind::After => AdviceKind::After,
            },
            pointcut: advice.pointcut.clone(),
            problem: advice.problem.clone(),
            method: method.map(|it| code.brief(it.0)).transpose()?,
            tier: method.map(|it| Tier::of_wire(it.1)),
            methods_total: advice.advised.len(),
        })
    }
}

impl Answer for List<Woven> {
    fn render(&self, text: &mut Text) {
        for group in self.results.chunk_by(|a, b| a.advice.id == b.advice.id) {
            let Woven { advice, kind, pointcut, methods_total, .. } = &group[0];
            text.paragraph().place(&advice.file, advice.line).gap().dim(kind).plain(' ');
            text.strong(advice.qualified_name()).gap().plain(pointcut);
            let in_all =
                (*methods_total > group.len()).then(|| format!("{methods_total} methods in all"));
            text.marks(in_all).end();
            for it in group {
                let doubt = (it.tier == Some(Tier::Possible)).then_some("possible");
                match (&it.method, &it.problem) {
                    (Some(method), _) => text.gap().symbol(method).marks(doubt),
                    (None, Some(problem)) => {
                        text.gap().warn(format_args!("cannot be read: {problem}"))
                    }
                    (None, None) => text.gap().dim("matches nothing"),
                }
                .end();
            }
        }
        text.notes(&self.notes);
    }
}
