//! A trace as an indented tree, and as a sequence diagram.

use std::fmt::Write;

use super::{Control, Fold, TraceFormat, TraceGuard, TraceStep, Traced, Via};
use crate::{Answer, Format, Kind, Text, Tier, mermaid::escaped};

impl Answer for Traced {
    fn render(&self, text: &mut Text) {
        for step in &self.list.results {
            text.plain("  ".repeat(step.depth as usize)).strong(step.title());
            text.gap().place(&step.symbol.file, step.symbol.line);
            text.marks(step.marks());
            let outer = step.more_guards.then_some("…").into_iter();
            let guards = Vec::from_iter(outer.chain(step.guards.iter().map(|it| &*it.text)));
            text.gap().plain(guards.join(" > ")).end();
        }
        text.notes(&self.list.notes);
    }

    fn to_output(&self, format: Format) -> String {
        match (format, self.format) {
            (Format::Text { .. }, TraceFormat::Mermaid) => self.diagram(),
            (_, TraceFormat::Json) => Format::Json.write(self),
            _ => format.write(self),
        }
    }
}

impl TraceStep {
    /// What can be pasted into the next question. A lambda's number needs its file.
    fn title(&self) -> &str {
        let name = self.symbol.qualified_name();
        if name.split('.').any(|it| it.parse::<u32>().is_ok()) { &self.symbol.id } else { name }
    }

    fn marks(&self) -> Vec<String> {
        let via = match (self.via, &self.label) {
            (Via::Start | Via::Call, _) => None,
            (Via::Injection, Some(wanted))
                if self.symbol.kind == Kind::Function && wanted.ends_with(&self.symbol.name) =>
            {
                Some(self.via.to_string())
            }
            (Via::Callback, Some(receiver)) => Some(format!("callback of {receiver}")),
            (via, Some(label)) => Some(format!("{via} {label}")),
            (via, None) => Some(via.to_string()),
        };
        let folded = self.folded.map(|fold| match fold {
            Fold::Recursion => "recursion",
            Fold::Repeat => "see above",
            Fold::Depth => "…",
        });
        let marks = [
            via,
            (self.tier == Tier::Possible).then(|| self.tier.to_string()),
            (self.times > 1).then(|| format!("{} times", self.times)),
            self.other_overrides.map(|more| format!("or {more} more")),
            folded.map(str::to_owned),
        ];
        marks.into_iter().flatten().collect()
    }

    /// Whose lifeline it is on: its type's, or else its file's.
    fn participant(&self) -> (&str, &str) {
        let (symbol, name) = (&self.symbol, self.symbol.qualified_name());
        let plain = name.split('(').next().unwrap_or(name);
        let owner = match symbol.kind {
            Kind::Function | Kind::File => None,
            kind if kind.is_type() => Some(plain),
            _ => plain.rsplit_once('.').map(|it| it.0),
        };
        (&symbol.file, owner.unwrap_or_else(|| symbol.file.rsplit('/').next().unwrap_or_default()))
    }
}

impl Traced {
    fn diagram(&self) -> String {
        let (steps, mut participants) = (&self.list.results, Vec::new());
        let mut lines = String::new();
        // The guards that are open, each with the step whose body has it, and the steps that run.
        let (mut blocks, mut callers) = (Vec::<(usize, &TraceGuard)>::new(), Vec::<usize>::new());
        let mut lifelines = Vec::new();
        for (position, step) in steps.iter().enumerate() {
            let own = step.participant();
            let lifeline = participants.iter().position(|it| *it == own).unwrap_or_else(|| {
                participants.push(own);
                participants.len() - 1
            });
            lifelines.push(lifeline);
            callers.retain(|&it| steps[it].depth < step.depth);
            let chain = callers.iter().copied().chain([position]);
            let parents = [usize::MAX].into_iter().chain(callers.iter().copied());
            let wanted: Vec<_> = parents
                .zip(chain)
                .flat_map(|(parent, it)| steps[it].guards.iter().map(move |guard| (parent, guard)))
                .collect();
            let shared = blocks.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
            lines += &"  end\n".repeat(blocks.len() - shared);
            for (_, guard) in &wanted[shared..] {
                let block = if guard.kind == Control::Loop { "loop" } else { "opt" };
                _ = writeln!(
                    lines,
                    "  {block} {}",
                    escaped(guard.text.trim_start_matches("loop "))
                );
            }
            blocks = wanted;

            let from =
                callers.last().map_or("caller".to_owned(), |&it| format!("p{}", lifelines[it]));
            let arrow = if matches!(step.via, Via::Event | Via::Callback) { "-)" } else { "->>" };
            let marks = Some(step.marks().join(", ")).filter(|it| !it.is_empty());
            let message = format!(
                "{}{}",
                step.symbol.name,
                marks.map(|it| format!(" ({it})")).unwrap_or_default()
            );
            _ = writeln!(lines, "  {from}{arrow}p{lifeline}: {}", escaped(&message));
            callers.push(position);
        }

        let mut diagram = "sequenceDiagram\n  actor caller\n".to_owned();
        for (lifeline, (_, name)) in participants.iter().enumerate() {
            _ = writeln!(diagram, "  participant p{lifeline} as {}", escaped(name));
        }
        diagram += &(lines + &"  end\n".repeat(blocks.len()));
        for note in &self.list.notes {
            _ = writeln!(diagram, "  Note over caller: {}", escaped(note));
        }
        diagram
    }
}
