//! Each file in `cases/` is a small project: a sentence, each of its files after a line `=== path`,
//! and after `=== expect` all that the frameworks must find in it, in any order.
//!
//! ```text
//! route GET /a/:id -> web.js#show, after audit cors [not mounted]
//! entry job 0 * * * * -> jobs.py#sweep
//! injection Shop.java#Shop.store wants Store -> Disk.java#Disk [possible]
//! advice Log.java#Log.note before -> Shop.java#Shop.buy
//! reflection a.py:3 getattr visit_${kind} -> a.py#Walker.visit_if [possible]
//! request client.ts:2 -> web.js#show
//! event bus.js:9 -> bus.js:4
//! ```
//!
//! A lambda is its line. `CASE=name` runs the cases whose names hold that.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]

use std::{env, fs};

use codefathom_frameworks::{Actor, Certainty, EdgeKind, Found, Place, Topic, Wiring};
use codefathom_index::{Index, Snapshot, index_in_memory};
use codefathom_model::{DeclId, Symbol};

#[test]
fn every_case_gives_what_it_expects() {
    let (mut faults, only) = (Vec::new(), env::var("CASE").unwrap_or_default());
    let mut has_run = false;
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.contains(&only) {
            has_run = true;
            faults.extend(
                faults_of(&fs::read_to_string(&path).unwrap())
                    .iter()
                    .map(|it| format!("{name}: {it}")),
            );
        }
    }
    assert!(has_run, "CASE={only} matches no case");
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// This would take minutes if each name cost a pass over the file's declarations.
#[test]
fn every_route_of_a_very_long_file_is_found() {
    let controller =
        |it| format!("@RestController class A{it} {{ @GetMapping(\"/{it}\") void f() {{}} }}");
    let controllers = String::from_iter((0..8_000).map(controller));
    let text = format!("import org.springframework.web.bind.annotation.*;\n{controllers}");
    let index = index_in_memory([("A.java", text)]).unwrap();
    assert_eq!(Wiring::new(&index).routes().unwrap().len(), 8_000);
}

fn faults_of(case: &str) -> Vec<String> {
    let mut files: Vec<_> =
        case.split("\n=== ").skip(1).map(|it| it.split_once('\n').unwrap_or((it, ""))).collect();
    let (_, expected) = files.pop_if(|it| it.0 == "expect").unwrap();
    let index = index_in_memory(files).unwrap();
    let wiring = Wiring::new(&index);
    let mut found = wiring.about(&Topic::ALL).unwrap();
    found.routes = wiring.routes().unwrap().to_vec();
    let mut lines = Names(&index).lines(&found);

    let mut faults = Vec::new();
    for wanted in expected.lines().filter(|it| !it.is_empty()) {
        match lines.iter().position(|it| it == wanted) {
            Some(position) => _ = lines.remove(position),
            None => faults.push(format!("missing     {wanted}")),
        }
    }
    faults.extend(lines.iter().map(|it| format!("unexpected  {it}")));
    // A question about one symbol reads less, and must find the same.
    for edge in &found.edges {
        let (to, from) =
            (Wiring::new(&index).edges_to(edge.to), Wiring::new(&index).edges_from(edge.from.file));
        for (end, edges) in [("end", to), ("start", from)] {
            if !edges
                .unwrap()
                .iter()
                .any(|it| (it.from, it.to, it.place) == (edge.from, edge.to, edge.place))
            {
                faults.push(format!("not found from its {end}: {edge:?}"));
            }
        }
    }
    faults
}

struct Names<'i>(&'i Index);

impl Names<'_> {
    fn lines(&self, found: &Found) -> Vec<String> {
        let mut lines = Vec::new();
        for it in &found.routes {
            let middleware =
                Vec::from_iter(it.middleware.iter().map(|it| self.short(it))).join(" ");
            let after =
                if middleware.is_empty() { middleware } else { format!(", after {middleware}") };
            let handler = it.handler.symbol.map_or(it.handler.name.clone(), |it| self.symbol(it));
            let mark = if it.is_mounted { "" } else { " [not mounted]" };
            lines.push(format!("route {} -> {handler}{after}{mark}", it.title()));
        }
        for it in &found.entries {
            let kind = format!("{:?}", it.kind).to_lowercase();
            lines.push(format!("entry {kind} {} -> {}", it.name, self.symbol(it.symbol)));
        }
        for it in &found.injections {
            let providers = self.targets(&it.providers, it.certainty);
            lines.push(format!(
                "injection {} wants {} -> {providers}",
                self.symbol(it.slot),
                it.wanted
            ));
        }
        for it in &found.advice {
            let start = format!("advice {} {}", self.symbol(it.symbol), it.kind.word());
            lines.extend(it.problem.iter().map(|problem| format!("{start}: {problem}")));
            lines.extend(
                it.advised
                    .iter()
                    .map(|&(to, _, how)| format!("{start} -> {}", self.targets(&[to], how))),
            );
        }
        for it in &found.reflections {
            let targets = self.targets(&it.targets, it.certainty);
            lines.push(format!(
                "reflection {} {} {} -> {targets}",
                self.place(it.place),
                it.by,
                it.name
            ));
        }
        for it in
            found.edges.iter().filter(|it| matches!(it.kind, EdgeKind::Request | EdgeKind::Event))
        {
            let kind = format!("{:?}", it.kind).to_lowercase();
            lines.push(format!(
                "{kind} {} -> {}",
                self.place(it.place),
                self.targets(&[it.to], it.certainty)
            ));
        }
        lines
    }

    fn targets(&self, symbols: &[Symbol], certainty: Certainty) -> String {
        let mark = if certainty == Certainty::Possible { " [possible]" } else { "" };
        match Vec::from_iter(symbols.iter().map(|&it| self.symbol(it))).join(" ") {
            none if none.is_empty() => "none".to_owned(),
            all => all + mark,
        }
    }

    fn short(&self, actor: &Actor) -> String {
        actor
            .symbol
            .filter(|_| actor.name.is_empty())
            .map_or(actor.name.clone(), |it| self.symbol(it))
    }

    fn symbol(&self, symbol: Symbol) -> String {
        let path = &self.0.files()[symbol.file.index()].path;
        if symbol.decl == DeclId::MODULE {
            return path.to_string();
        }
        let outline = self.0.outline(symbol.file).unwrap();
        if outline.name_of(symbol.decl).is_empty() {
            let span = outline[symbol.decl].span;
            return self.place(Place { file: symbol.file, span, anchor: span.start });
        }
        let mut names: Vec<_> =
            outline.ancestors(symbol.decl).map(|it| outline.name_of(it)).collect();
        names.retain(|it| !it.is_empty());
        names.reverse();
        format!("{path}#{}", names.join("."))
    }

    fn place(&self, place: Place) -> String {
        let line =
            self.0.text(place.file).unwrap()[..place.anchor as usize].matches('\n').count() + 1;
        format!("{}:{line}", self.0.files()[place.file.index()].path)
    }
}
