//! `edit rename`: a new name for a symbol, wherever the project spells it.
//!
//! A [`Group`] gathers what must change together. The renamed project is then indexed as a draft, in
//! which every reference to either name has to mean what it did.

mod clashes;
mod group;
mod leftovers;
mod libraries;
mod plan;
mod structural;
mod templates;

use codefathom_model::{DeclId, DeclKind, Flags};
use schemars::JsonSchema;
use serde::Deserialize;

use self::group::Group;
use super::{
    EditMode, Edited, Patch,
    trial::{Findings, Trial},
};
use crate::{
    Code, ErrorCode, Operation,
    code::{DeclRef, is_member},
    error::Result,
    naming,
};

/// Rename a symbol across the project: its references, imports, re-exports and overrides
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct EditRename {
    /// A name, `Class.member`, an id, or `FILE:LINE[:COLUMN]`
    pub symbol: String,
    /// Its new name, without its class or module
    pub new_name: String,
    /// Also rename the possible sites, whose receiver's type is unknown
    #[arg(long)]
    #[serde(default)]
    pub possible: bool,
    /// Whether the edit is written.
    #[command(flatten)]
    #[serde(flatten)]
    pub mode: EditMode,
}

impl EditRename {
    /// The renaming of `symbol` to `new_name`.
    pub fn new(symbol: impl Into<String>, new_name: impl Into<String>) -> Self {
        Self { symbol: symbol.into(), new_name: new_name.into(), ..Self::default() }
    }
}

impl Operation for EditRename {
    const NAME: &str = "edit rename";
    const GROUP: crate::Group = crate::Group::Change;
    const WHEN: &str = "Use it instead of search and replace, which also hits namesakes.";
    const EXAMPLES: &[&str] = &["Order.total grand_total", "src/cart.ts:40:11 items --dry-run"];
    const WRITES: bool = true;
    type Answer = Edited;

    fn run(&self, code: &Code) -> Result<Edited> {
        let (symbol, trial, findings) = self.try_out(code)?;
        trial.conclude(symbol, findings, &self.mode)
    }
}

impl EditRename {
    /// The patch and what the checks make of it, for an editor to apply.
    pub(crate) fn propose(&self, code: &Code) -> Result<(Patch, Findings)> {
        let (_, trial, findings) = self.try_out(code)?;
        Ok((trial.patch, findings))
    }

    fn try_out<'c, 'a>(&self, code: &'c Code<'a>) -> Result<(DeclRef, Trial<'c, 'a>, Findings)> {
        let (symbol, mut group) = self.subject(code)?;
        let (home, old, new) = (code.file(symbol.file)?, group.name, &*self.new_name);
        let (mut objections, mut notes) = group.library_claims()?;
        objections.extend(group.collisions(home, new)?);
        objections.extend(group.strandings(new)?);
        objections.extend(home.respelled_uses(symbol.decl)?);
        for tie in group.settle_ties()? {
            let place = code.file(tie.file)?.place(tie.reference.span.start)?;
            objections.push(format!(
                "{place} may mean this or another overload; name `{old}` without its parameters \
                 to rename them all"
            ));
        }
        if self.possible {
            let possible = group.possible(symbol)?;
            group.add_sites(possible);
        }

        let trial = Trial::new(code, group.patch(new)?)?;
        let after = trial.after();
        let syntax_errors = trial.syntax_errors(&after)?;
        if syntax_errors.is_empty() && objections.is_empty() {
            objections = group.captures(home, new, &trial.patch, &after)?;
        }
        objections.extend(syntax_errors);
        let (left, more_notes) = group.leftovers(symbol, &trial.patch)?;
        notes.extend(more_notes);
        let findings =
            Findings { objections, left, left_heading: "Possible, and left alone", notes };
        drop(after);
        Ok((symbol, trial, findings))
    }

    /// The symbol and its group. A name may have several meanings if they change together anyway,
    /// or are the overloads of one function.
    fn subject<'c, 'a>(&self, code: &'c Code<'a>) -> Result<(DeclRef, Group<'c, 'a>)> {
        let mut meanings = naming::all(code, &self.symbol)?;
        code.require_code(meanings[0].file)?;
        if meanings.len() > 1 && !are_overloads(code, &meanings)? {
            let is_one = meanings[0].decl != DeclId::MODULE && {
                let group = Group::gather(code, &meanings[..1])?;
                meanings.iter().all(|it| group.decls.contains(it))
            };
            if !is_one {
                meanings = vec![naming::one(code, &self.symbol)?];
            }
        }
        self.validate(code, meanings[0])?;
        Ok((meanings[0], Group::gather(code, &meanings)?))
    }

    fn validate(&self, code: &Code, symbol: DeclRef) -> Result<()> {
        let refuse = |message: String| Err(ErrorCode::InvalidRequest.because(message));
        let (id, new) = (code.brief(symbol)?.id, &*self.new_name);
        if symbol.decl == DeclId::MODULE {
            return refuse(format!("{id} is a file, and only symbols are renamed"));
        }
        let (file, decl) = (code.file(symbol.file)?, code.decl(symbol)?);
        let (dialect, old) = (file.dialect(), file.outline.name_of(symbol.decl));
        let is_spelled = file.source()?.all()[decl.name_start as usize..].starts_with(old);
        if decl.kind == DeclKind::Constructor {
            refuse(format!("{id} is a constructor; rename its class"))
        } else if file.is_component(symbol.decl) {
            refuse(format!("{id} is named after its file; move that"))
        } else if file.is_named_by_attributes(symbol.decl)? {
            refuse(format!("{id} is a prop, and the attributes that set it are not bound"))
        } else if decl.kind == DeclKind::Alias {
            refuse(format!("{id} is an import of something outside the project"))
        } else if decl.kind == DeclKind::Namespace && !matches!(dialect.name, "script" | "rust") {
            refuse(format!("{id} is a namespace, whose uses are not all bound"))
        } else if !dialect.can_spell(old) || !is_spelled || decl.flags.contains(Flags::GENERATED) {
            refuse(format!("{id} has no plain name to change"))
        } else if !dialect.can_spell(new) || new.starts_with('#') != old.starts_with('#') {
            refuse(format!("`{new}` is not a valid name for {id}"))
        } else if dialect.reserves(new, is_member(decl)) {
            refuse(format!("`{new}` is a reserved word"))
        } else if new == old {
            refuse(format!("{id} has that name already"))
        } else {
            Ok(())
        }
    }
}

fn are_overloads(code: &Code, symbols: &[DeclRef]) -> Result<bool> {
    let mut homes = Vec::new();
    for &symbol in symbols {
        if !code.kind(symbol)?.is_function() {
            return Ok(false);
        }
        let file = code.file(symbol.file)?;
        let owner = code.owner(symbol)?.unwrap_or(naming::module(symbol.file));
        homes.push((owner, file.key(symbol.decl), file.has_overloads()));
    }
    Ok(homes.iter().all(|it| it.2 && *it == homes[0]))
}
