//! Filling a budget: each addition is kept only if the whole output still fits.

use std::collections::BTreeSet;

use super::{Exploration, Explored, dossier::Dossier, focus::Focus};
use crate::{
    Chain, Code, ErrorCode, Note, SourceLine,
    code::clip,
    error::Result,
    list::{BYTES_PER_TOKEN, size},
    notebook,
    questions::path::step,
    site::Detail,
};

const LONGEST_LINE: usize = 200;
const MOST_RELATED: usize = 8;
const MOST_SUGGESTIONS: usize = 3;
const CUT: &str = "The budget cut this answer: raise --budget for the rest.";

struct Packer<'c, 'a> {
    code: &'c Code<'a>,
    answer: Exploration,
    bytes: usize,
    is_cut: bool,
}

pub(super) fn pack(
    code: &Code,
    focus: &Focus,
    dossiers: &[Dossier],
    budget: usize,
    concise: bool,
) -> Result<Exploration> {
    let mut packer = Packer::new(code, focus, budget)?;
    packer.add(|answer| answer.notes.splice(..0, focus.notes.iter().cloned()).for_each(drop));
    let mut shown = Vec::new();
    let mut add_headers = |packer: &mut Packer, is_passed: bool| {
        for dossier in dossiers.iter().filter(|it| it.subject.is_passed == is_passed) {
            let bare = Explored {
                implementations: None,
                callers: None,
                tests: None,
                callees: None,
                ..dossier.explored.clone()
            };
            if packer.add(|answer| answer.results.push(bare)) {
                shown.push(dossier);
            }
        }
    };
    add_headers(&mut packer, false);
    for chain in &focus.chains {
        let steps =
            chain.iter().map(|edge| step(code, edge, Detail { concise: true, explain: false }));
        let chain = Chain { steps: steps.collect::<Result<_>>()? };
        packer.add(|answer| answer.paths.push(chain));
    }
    add_headers(&mut packer, true);

    let add_source = |packer: &mut Packer, lines: fn(&Dossier) -> &BTreeSet<u32>| -> Result<()> {
        for (position, dossier) in shown.iter().enumerate().filter(|_| !concise) {
            let source = source_lines(code, dossier, lines(dossier))?;
            packer.add(|answer| answer.results[position].source = source);
        }
        Ok(())
    };
    let add_list = |packer: &mut Packer, copy: fn(&mut Explored, &Explored)| {
        for (position, dossier) in shown.iter().enumerate() {
            packer.add(|answer| copy(&mut answer.results[position], &dossier.explored));
        }
    };
    add_source(&mut packer, |it| &it.essential)?;
    let mut notes =
        notebook::pinned_to(code, &Vec::from_iter(shown.iter().map(|it| it.subject.at)))?;
    notes.retain(|note| {
        packer.add(|answer| answer.pinned_notes.push(Note { text: None, ..note.clone() }))
    });
    add_list(&mut packer, |to, from| to.implementations.clone_from(&from.implementations));
    add_source(&mut packer, |it| &it.telling)?;
    for (position, note) in notes.into_iter().enumerate().filter(|_| !concise) {
        packer.add(|answer| answer.pinned_notes[position] = note);
    }
    add_list(&mut packer, |to, from| to.callers.clone_from(&from.callers));
    packer.add(|answer| answer.absent.clone_from(&focus.absent));
    // Room is kept for what to ask next, which is known only once the source is in.
    packer.add(|answer| answer.ask_next = suggestions(&answer.results, &shown));
    add_source(&mut packer, |it| &it.ample)?;
    packer.add(|answer| answer.ask_next = suggestions(&answer.results, &shown));
    add_list(&mut packer, |to, from| to.tests.clone_from(&from.tests));
    add_list(&mut packer, |to, from| to.callees.clone_from(&from.callees));
    for &at in focus.related.iter().take(MOST_RELATED) {
        let symbol = code.brief(at)?;
        packer.add(|answer| answer.related.push(symbol));
    }
    Ok(packer.finish())
}

impl<'c, 'a> Packer<'c, 'a> {
    fn new(code: &'c Code<'a>, focus: &Focus, budget: usize) -> Result<Self> {
        let answer = Exploration {
            verdict: focus.verdict,
            results: Vec::new(),
            paths: Vec::new(),
            pinned_notes: Vec::new(),
            related: Vec::new(),
            absent: Vec::new(),
            ask_next: Vec::new(),
            notes: vec![CUT.to_owned()],
        };
        let least = size(&answer, code).div_ceil(BYTES_PER_TOKEN);
        if budget < least {
            let message = format!("a budget of {budget} holds no answer; the least is {least}");
            return Err(ErrorCode::InvalidRequest.because(message));
        }
        Ok(Self { code, answer, bytes: budget.saturating_mul(BYTES_PER_TOKEN), is_cut: false })
    }

    /// Makes a change unless it would not fit, and says whether it did.
    fn add(&mut self, change: impl FnOnce(&mut Exploration)) -> bool {
        let mut changed = self.answer.clone();
        change(&mut changed);
        let fits = size(&changed, self.code) <= self.bytes;
        if fits {
            self.answer = changed;
        }
        self.is_cut |= !fits;
        fits
    }

    fn finish(mut self) -> Exploration {
        if !self.is_cut {
            self.answer.notes.pop();
        }
        // A chain is read from its start. Sorting is stable, so the rest stay by importance.
        let steps = self.answer.paths.iter().flat_map(|chain| &chain.steps);
        let order: Vec<_> = steps.flat_map(|step| [&step.from, &step.to]).collect();
        let place = |it: &Explored| order.iter().position(|&id| *id == it.symbol.id);
        let leading = self.answer.results.iter().take_while(|it| place(it).is_none()).count();
        self.answer.results[leading..].sort_by_key(|it| place(it).unwrap_or(usize::MAX));
        self.answer
    }
}

fn source_lines(code: &Code, dossier: &Dossier, lines: &BTreeSet<u32>) -> Result<Vec<SourceLine>> {
    let source = code.file(dossier.subject.at.file)?.source()?;
    // A gap of one line takes as much room as that line.
    let fillers = lines.iter().filter(|&line| lines.contains(&(line + 2))).map(|line| line + 1);
    let all: BTreeSet<u32> = fillers.chain(lines.iter().copied()).collect();
    let text =
        |line| clip(source.line_text(line).chars().take(LONGEST_LINE + 1).collect(), LONGEST_LINE);
    Ok(all.into_iter().map(|line| SourceLine { file: None, line, text: text(line) }).collect())
}

/// The commands that give what the answer lacks of its main symbols.
fn suggestions(results: &[Explored], dossiers: &[&Dossier]) -> Vec<String> {
    let mut commands = Vec::new();
    for (shown, dossier) in results.iter().zip(dossiers).filter(|(_, it)| !it.subject.is_passed) {
        let whole = &dossier.explored;
        let is_cut = shown.source.iter().filter(|it| it.line >= whole.symbol.line).count()
            < (whole.symbol.line..=whole.end_line).count();
        let has_more_callers = whole.possible_callers > 0
            || whole.callers.as_ref().is_some_and(|it| it.total > it.results.len());
        let has_more_below =
            whole.implementations.as_ref().is_some_and(|it| it.total > it.results.len());
        let uses = if whole.symbol.kind.is_function() { "callers" } else { "refs" };
        let wanted = [("show", is_cut), (uses, has_more_callers), ("hierarchy", has_more_below)];
        commands
            .extend(wanted.iter().filter(|it| it.1).map(|(command, _)| (*command, &whole.symbol)));
    }
    commands.extend(
        results
            .first()
            .filter(|it| it.symbol.kind.is_function())
            .map(|it| ("callees --depth 2", &it.symbol)),
    );
    let line = |&(command, symbol): &(&str, &crate::Symbol)| {
        format!("{command} '{}'", symbol.id.replace('\'', r"'\''"))
    };
    commands.iter().take(MOST_SUGGESTIONS).map(line).collect()
}
