//! What `setup` and `init` did to each file.

use codefathom_operations::{Answer, Text};
use serde::Serialize;

/// The files that a command has changed, or would.
#[derive(Debug, Default, Serialize)]
pub struct Changes {
    pub(crate) results: Vec<Change>,
    pub(crate) dry_run: bool,
    pub(crate) notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Change {
    /// From the root, or absolute if it is one of the user's.
    pub file: String,
    pub action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<&'static str>,
    /// What fathom's part of the file now says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Added,
    Updated,
    Removed,
    Unchanged,
}

impl Action {
    /// What leads from one state of fathom's part of a file to another.
    pub fn between<T: PartialEq>(before: Option<T>, after: Option<T>) -> Self {
        match (&before, &after) {
            _ if before == after => Self::Unchanged,
            (None, _) => Self::Added,
            (_, None) => Self::Removed,
            _ => Self::Updated,
        }
    }

    fn words(self, dry_run: bool) -> &'static str {
        let (done, planned) = match self {
            Self::Added => ("added", "would add"),
            Self::Updated => ("updated", "would update"),
            Self::Removed => ("removed", "would remove"),
            Self::Unchanged => ("unchanged", "unchanged"),
        };
        if dry_run { planned } else { done }
    }
}

impl Answer for Changes {
    fn render(&self, text: &mut Text) {
        for change in &self.results {
            text.plain(change.action.words(self.dry_run)).gap().strong(&change.file);
            text.marks(change.client).end();
            if self.dry_run && change.action != Action::Unchanged {
                for line in change.text.iter().flat_map(|it| it.lines()) {
                    text.gap().plain(line).end();
                }
            }
        }
        text.notes(&self.notes);
    }
}
