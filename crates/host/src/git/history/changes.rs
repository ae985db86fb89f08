//! What one commit did to the files.

use codefathom_index::Error;
use gix::{
    ObjectId,
    diff::tree::{Recorder, State, recorder::Change as Record},
    objs::TreeRefIter,
};
use serde::{Deserialize, Serialize};

use super::renames::{Blob, sources};
use crate::{git::unreadable, names::spell_path};

/// A file that a commit edited, added or moved. `P` stands for a path.
#[derive(Serialize, Deserialize)]
pub(super) struct Change<P> {
    pub path: P,
    pub origin: Origin<P>,
    /// Whether its content is other than before.
    pub is_edited: bool,
}

/// Where a changed file was before.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Origin<P> {
    Here,
    New,
    Moved(P),
}

impl<P> Change<P> {
    pub fn map<Q>(self, mut convert: impl FnMut(P) -> Q) -> Change<Q> {
        let origin = match self.origin {
            Origin::Here => Origin::Here,
            Origin::New => Origin::New,
            Origin::Moved(from) => Origin::Moved(convert(from)),
        };
        Change { path: convert(self.path), origin, is_edited: self.is_edited }
    }
}

/// The changes from `parent`, or from nothing, to `commit`. A removed file is not among them.
/// Contents that would be compared, if a partial clone had them, go to `lacking`.
pub(super) fn between(
    git: &gix::Repository,
    parent: Option<ObjectId>,
    commit: ObjectId,
    lacking: &dyn Fn(ObjectId),
) -> Result<Vec<Change<String>>, Error> {
    let (mut changes, mut added, mut removed) = (Vec::new(), Vec::new(), Vec::new());
    for record in records(git, parent, commit)? {
        match record {
            Record::Addition { entry_mode, oid, path, .. } if entry_mode.is_blob() => {
                added.push(Blob { path: spell_path(&path), id: oid });
            }
            Record::Deletion { entry_mode, oid, path, .. } if entry_mode.is_blob() => {
                removed.push(Blob { path: spell_path(&path), id: oid });
            }
            Record::Modification { entry_mode, previous_oid, oid, path, .. }
                if entry_mode.is_blob() && previous_oid != oid =>
            {
                changes.push(Change {
                    path: spell_path(&path),
                    origin: Origin::Here,
                    is_edited: true,
                });
            }
            _ => {}
        }
    }
    let content = |id| Some(git.find_blob(id).inspect_err(|_| lacking(id)).ok()?.take_data());
    let sources = sources(&added, &removed, content);
    changes.extend(added.into_iter().zip(sources).map(|(blob, source)| Change {
        origin: source.map_or(Origin::New, |it| Origin::Moved(it.path.clone())),
        is_edited: source.is_none_or(|it| it.id != blob.id),
        path: blob.path,
    }));
    Ok(changes)
}

fn records(
    git: &gix::Repository,
    parent: Option<ObjectId>,
    commit: ObjectId,
) -> Result<Vec<Record>, Error> {
    let tree_of = |commit| {
        let commit = git.find_commit(commit).map_err(unreadable)?;
        Ok::<_, Error>(commit.tree().map_err(unreadable)?.take_data())
    };
    let (after, before) = (tree_of(commit)?, parent.map(tree_of).transpose()?.unwrap_or_default());
    let [before, after] = [&before, &after].map(|it| TreeRefIter::from_bytes(it, commit.kind()));
    let mut recorder = Recorder::default();
    gix::diff::tree(before, after, State::default(), &git.objects, &mut recorder)
        .map_err(unreadable)?;
    Ok(recorder.records)
}
