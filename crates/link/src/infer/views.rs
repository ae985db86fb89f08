//! Members that a value lacks, and gets from a function in scope that converts it unasked.

use codefathom_model::{Expr, Symbol};

use super::{
    Wanted, conversions::cost, levels::Level, members::Found, names::MOST_TWINS, scopes::Symbols,
};
use crate::{
    Binder, Protocol, Topic,
    types::{At, Ty},
};

impl Binder<'_> {
    /// The member `wanted` of what the nearest view on `levels`, or its class's own, makes of `receiver`.
    pub(super) fn through_view(
        &mut self,
        receiver: Ty,
        levels: &[Level],
        wanted: Wanted<'_>,
    ) -> Option<Found> {
        let companion = self.class_of(receiver).and_then(|it| self.companion(it));
        let own = companion.map(|it| Level::Glob(self.instance(it)));
        levels.iter().copied().chain(own).find_map(|level| {
            self.views_on(level).into_iter().find_map(|view| self.viewed(receiver, view, wanted))
        })
    }

    fn views_on(&mut self, level: Level) -> Symbols {
        let firsts: Symbols = match level {
            Level::Table(scope) => {
                self.special_member(scope, Protocol::Views).into_iter().collect()
            }
            Level::Package(holder) => {
                let topic = self.home(holder).zip(self.protocol(holder.file, Protocol::Views));
                let listed =
                    topic.map(|(home, key)| self.listed(holder.file, Topic::Member(home.key, key)));
                listed.unwrap_or_default().iter().copied().take(MOST_TWINS).collect()
            }
            Level::Receiver(source) | Level::Glob(source) => {
                let Some(class) = self.class_of(source) else { return Symbols::new() };
                let line = [source].into_iter().chain(self.ancestry(class));
                line.filter_map(|it| self.special_member(self.class_of(it)?, Protocol::Views))
                    .collect()
            }
        };
        let mut views = Symbols::new();
        for first in firsts {
            for alias in self.outline(first.file).twins(first.decl).take(MOST_TWINS) {
                let named =
                    self.body(first.file)[alias].initial.map(|it| self.expr(At::within(first, it)));
                if let Some(Expr::Decl(view)) = named {
                    views.push(first.sibling(view));
                }
            }
        }
        views
    }

    fn viewed(&mut self, receiver: Ty, view: Symbol, wanted: Wanted<'_>) -> Option<Found> {
        let result = self.result(view);
        let found = self.lookup(result, wanted)[0];
        self.in_project(found.meaning).is_some().then_some(())?;
        let parameter = self.first_parameter(view)?;
        let takes = self.written_type_of(parameter)?;
        self.conversion(wanted.from, receiver, takes)
            .filter(|&it| !cost::is_doubtful(it))
            .map(|_| found)
    }
}
