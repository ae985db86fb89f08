//! Entry points other than routes: tables of rules for each language, and what sends to them.

pub(crate) mod django;
pub(crate) mod dotnet;
pub(crate) mod examples;
pub(crate) mod go;
pub(crate) mod java;
pub(crate) mod python;
mod rules;
pub(crate) mod runners;
pub(crate) mod script;
pub(crate) mod sites;

use crate::{
    Certainty, Edge, EdgeKind, Entry, EntryKind, Found, Framework, Lead, Place, Reading, Topic,
    view::{Call, File, Item},
};

impl Framework {
    /// One whose entry points may be registered in one file and declared in another.
    const fn joined(
        name: &'static str,
        languages: &'static [&'static str],
        cues: &'static [&'static str],
        read: for<'p> fn(&[File<'p>], &mut Found),
    ) -> Self {
        Self { name, topic: Topic::Entries, languages, cues, reading: Reading::Joined(read) }
    }

    /// One whose entry points are declared where they are registered, and that has no edges.
    const fn by_file(
        name: &'static str,
        languages: &'static [&'static str],
        cues: &'static [&'static str],
        read: fn(File, &mut Found),
    ) -> Self {
        let reading = Reading::ByFile { read, leads_to: |_| Lead::None };
        Self { name, topic: Topic::Entries, languages, cues, reading }
    }
}

impl Found {
    fn enter(&mut self, kind: EntryKind, name: impl Into<String>, item: Item, place: Place) {
        self.entries.push(Entry {
            kind,
            name: name.into(),
            symbol: item.symbol(),
            place,
            framework: "",
        });
    }

    /// Notes that `file` is loaded for where it is.
    pub(crate) fn enter_file(&mut self, name: &str, file: File) {
        self.enter(EntryKind::Hook, name, file.module(), file.module().place());
    }

    /// Notes that `call` makes `receiver` run.
    pub(crate) fn send(&mut self, call: Call, receiver: Item, label: &str, certainty: Certainty) {
        self.edges.push(Edge {
            kind: EdgeKind::Event,
            from: call.value().owner().symbol(),
            to: receiver.symbol(),
            place: call.place(),
            certainty,
            label: label.to_owned(),
        });
    }
}
