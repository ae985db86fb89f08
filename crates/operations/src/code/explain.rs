//! Why a reference has its outcome, in a sentence.

use codefathom_model::{Cause, DeclId, DeclKind, Expr, NodeId, Outcome, Reason, Reference};

use super::{Code, DeclRef, File, cause_words, tidy::clip};
use crate::error::Result;

impl Code<'_> {
    pub(crate) fn explain(&self, file: &File, reference: &Reference) -> Result<String> {
        let (name, receiver) = (file.spelling(reference), file.receiver(reference)?);
        let (target, reason) = match (reference.outcome, receiver) {
            (Outcome::Bound { target, reason, .. }, _) => (target, reason),
            (Outcome::External(library), _) => {
                return Ok(format!("`{name}` comes from {}", file.library(library)?));
            }
            (Outcome::Unbound(Cause::UnknownReceiver), Some(receiver)) => {
                return Ok(format!("the type of `{}` is unknown", quote(file, receiver)?));
            }
            (Outcome::Unbound(cause), _) => return Ok(cause_words(cause).1.to_owned()),
        };
        let (path, title) = (self.path(target.file), self.title(target)?);
        Ok(match (reason, receiver) {
            (Reason::Scope, _) => format!("`{name}` is declared in an enclosing scope"),
            (Reason::Import, _) => format!("`{name}` is imported from {path}"),
            (Reason::Global, _) => format!("`{name}` is declared globally in {path}"),
            (Reason::Value, _) => format!("`{name}` holds {title}"),
            (Reason::Constructor, _) => format!("constructing `{name}` runs {title}"),
            (Reason::Argument, _) => format!("the argument sets {title}"),
            (Reason::Receiver(of), Some(receiver)) => self.explain_receiver(file, receiver, of)?,
            (Reason::Receiver(of), None) => format!("`{name}` is found in {}", self.title(of)?),
        })
    }

    fn explain_receiver(&self, file: &File, receiver: NodeId, of: DeclRef) -> Result<String> {
        let (text, title) = (quote(file, receiver)?, self.title(of)?);
        Ok(match (file.body()?[receiver].expr, file.target_at(receiver)?) {
            (Expr::Super { .. }, _) => format!("`{text}` leads to {title}"),
            (Expr::Call { .. }, _) => format!("`{text}` gives {title}"),
            (_, Some(target)) => {
                let kind = self.brief(target)?.kind;
                if self.first(target)? == self.first(of)? {
                    format!("`{text}` is the {kind} {title}")
                } else if self.kind(of)? == DeclKind::Object {
                    format!("`{text}` is a {kind} that holds {title}")
                } else {
                    format!("`{text}` is a {kind} of type {title}")
                }
            }
            _ => format!("`{text}` is of type {title}"),
        })
    }

    /// What to call a declaration in a sentence.
    fn title(&self, at: DeclRef) -> Result<String> {
        if at.decl == DeclId::MODULE {
            return Ok(self.path(at.file).to_owned());
        }
        let file = self.file(at.file)?;
        Ok(match (file.outline.name_of(at.decl), file.outline[at.decl].kind) {
            ("", kind) => {
                let noun =
                    if kind == DeclKind::Object { "object" } else { file.kind(at.decl).as_str() };
                format!("the {noun} at {}:{}", file.path(), file.line_of(at.decl)?)
            }
            _ => format!("`{}`", self.brief(at)?.qualified_name()),
        })
    }
}

fn quote(file: &File, node: NodeId) -> Result<String> {
    Ok(clip(file.code(file.body()?[node].span)?, 60))
}
