//! What the manifests of package managers and build tools declare. Nothing in them is run, so a
//! name that only a script can compute is not found.

use serde_json::Value;

use crate::{EntryKind, config_files::parse_xml};

/// A package, as its manifest describes it.
#[derive(Debug, Default)]
pub(crate) struct Manifest {
    pub name: Option<String>,
    pub description: Option<String>,
    pub entries: Vec<Declared>,
}

/// A way into a package.
#[derive(Debug)]
pub(crate) struct Declared {
    pub kind: EntryKind,
    pub name: String,
    /// The file, function or shell command behind it.
    pub runs: String,
    pub line: u32,
}

/// Reads a manifest from its path and its text. Gives nothing if that cannot be parsed.
type Reader = fn(&str, &str) -> Option<Manifest>;

/// The reader for the file at `path`, if it is a manifest.
pub(crate) fn reader(path: &str) -> Option<Reader> {
    Some(match path.rsplit('/').next()? {
        "package.json" | "composer.json" => npm,
        "Cargo.toml" => cargo,
        "pyproject.toml" => pyproject,
        "setup.py" | "setup.cfg" => setuptools,
        "go.mod" => go,
        "pom.xml" => maven,
        "build.gradle" | "build.gradle.kts" => gradle,
        "CMakeLists.txt" => cmake,
        name if name.ends_with(".csproj") => dotnet,
        _ => return None,
    })
}

impl Manifest {
    fn named(name: Option<&str>) -> Self {
        Self { name: name.map(str::to_owned), ..Self::default() }
    }

    fn of(table: &Value) -> Self {
        let string = |key| table[key].as_str().map(str::to_owned);
        Self { name: string("name"), description: string("description"), entries: Vec::new() }
    }

    /// Adds an entry, at the first line after `section` that has its key or what it runs.
    fn declare(&mut self, kind: EntryKind, name: &str, runs: &str, text: &str, section: &str) {
        /// Finding a line takes a pass over the text.
        const MOST: usize = 200;
        if self.entries.len() < MOST {
            let start = text.find(section).unwrap_or(0);
            let spellings = [&format!("\"{name}\":"), runs, name];
            let at = start + spellings.iter().find_map(|it| text[start..].find(it)).unwrap_or(0);
            let line = text[..at].matches('\n').count() as u32 + 1;
            self.entries.push(Declared { kind, name: name.into(), runs: runs.into(), line });
        }
    }

    /// Adds an entry for each string in `table`.
    fn declare_all(&mut self, kind: EntryKind, table: &Value, text: &str, section: &str) {
        for (name, value) in table.as_object().into_iter().flatten() {
            value
                .as_str()
                .into_iter()
                .for_each(|runs| self.declare(kind, name, runs, text, section));
        }
    }
}

fn npm(_: &str, text: &str) -> Option<Manifest> {
    let json: Value = serde_json::from_str(text).ok()?;
    let mut manifest = Manifest::of(&json);
    let name = json["name"].as_str().unwrap_or(".");
    if let Some(file) = json["bin"].as_str() {
        manifest.declare(EntryKind::Command, name.rsplit('/').next()?, file, text, "\"bin\"");
    }
    manifest.declare_all(EntryKind::Command, &json["bin"], text, "\"bin\"");
    let mut roots = ["source", "exports", "main", "module"].into_iter();
    if let Some((key, file)) = roots.find_map(|key| Some((key, exported(&json[key])?))) {
        manifest.declare(EntryKind::Library, name, file, text, &format!("\"{key}\""));
    }
    manifest.declare_all(EntryKind::Script, &json["scripts"], text, "\"scripts\"");
    let usual = ["start", "dev", "build", "test", "lint"];
    manifest.entries.sort_by_key(|it| (it.kind, !usual.contains(&&*it.name)));
    Some(manifest)
}

/// The file that importing the package itself gives.
fn exported(value: &Value) -> Option<&str> {
    let conditions = [".", "source", "import", "default", "require", "node"];
    value.as_str().or_else(|| conditions.iter().find_map(|key| exported(value.get(key)?)))
}

fn cargo(_: &str, text: &str) -> Option<Manifest> {
    let toml: Value = toml::from_str(text).ok()?;
    let mut manifest = Manifest::of(&toml["package"]);
    for binary in toml["bin"].as_array().into_iter().flatten() {
        if let (Some(name), Some(path)) = (binary["name"].as_str(), binary["path"].as_str()) {
            manifest.declare(EntryKind::Command, name, path, text, "[[bin]]");
        }
    }
    Some(manifest)
}

fn pyproject(_: &str, text: &str) -> Option<Manifest> {
    let toml: Value = toml::from_str(text).ok()?;
    let table = toml.get("project").unwrap_or(&toml["tool"]["poetry"]);
    let mut manifest = Manifest::of(table);
    for key in ["scripts", "gui-scripts"] {
        manifest.declare_all(EntryKind::Command, &table[key], text, key);
    }
    Some(manifest)
}

fn setuptools(path: &str, text: &str) -> Option<Manifest> {
    let is_script = path.ends_with(".py");
    let start = if is_script { "setup(" } else { "[metadata]" };
    let (_, settings) = text.split_once(start).unwrap_or_default();
    let value = |key: &str| {
        let mut pairs = settings.split(['\n', ',']).filter_map(|part| part.split_once('='));
        let written = pairs.find(|(name, _)| name.trim() == key)?.1.trim();
        let quoted = written.strip_prefix(['"', '\'']).and_then(|it| it.split(['"', '\'']).next());
        Some(if is_script { quoted? } else { written }.to_owned())
    };
    let mut manifest = Manifest { name: value("name"), ..Manifest::default() };
    let (_, scripts) = text.split_once("console_scripts").unwrap_or_default();
    let scripts = scripts.split(['\n', '"', '\'']).take_while(|part| !part.contains(']'));
    for (name, runs) in
        scripts.filter_map(|part| part.split_once('=')).filter(|it| it.1.contains(':'))
    {
        manifest.declare(EntryKind::Command, name.trim(), runs.trim(), text, "console_scripts");
    }
    Some(manifest)
}

fn go(_: &str, text: &str) -> Option<Manifest> {
    let rest = text.lines().find_map(|line| line.trim_start().strip_prefix("module"))?;
    Some(Manifest::named(rest.split([' ', '\t', '"']).find(|it| !it.is_empty())))
}

fn maven(_: &str, text: &str) -> Option<Manifest> {
    let xml = parse_xml(text)?;
    let child = |tag: &str| {
        let found = xml.root_element().children().find(|node| node.tag_name().name() == tag);
        Some(found?.text()?.trim().to_owned())
    };
    Some(Manifest {
        name: child("artifactId"),
        description: child("description"),
        entries: Vec::new(),
    })
}

fn gradle(path: &str, _: &str) -> Option<Manifest> {
    Some(Manifest::named(path.rsplit('/').nth(1)))
}

fn dotnet(path: &str, _: &str) -> Option<Manifest> {
    Some(Manifest::named(path.rsplit('/').next()?.strip_suffix(".csproj")))
}

fn cmake(_: &str, text: &str) -> Option<Manifest> {
    let is_project = |(command, _): &(&str, &str)| {
        command.rsplit('\n').next().is_some_and(|it| it.trim().eq_ignore_ascii_case("project"))
    };
    let call = text.split(')').filter_map(|call| call.rsplit_once('(')).find(is_project);
    let name = call.and_then(|(_, arguments)| arguments.split_whitespace().next());
    Some(Manifest::named(name.filter(|it| !it.contains('$')).map(|it| it.trim_matches('"'))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_gives_its_name_and_entries() {
        for (path, text, expected) in [
            (
                "package.json",
                r#"{"name": "@a/b", "bin": "cli.js",
                    "exports": {".": {"import": "i.js"}},
                    "scripts": {
                    "test": "jest"}}"#,
                "@a/b, command b cli.js 1, library @a/b i.js 2, script test jest 4",
            ),
            (
                "Cargo.toml",
                "[package]\nname = 'a'\n[[bin]]\nname = 'b'\npath = 'c.rs'",
                "a, command b c.rs 5",
            ),
            (
                "pyproject.toml",
                "[project]\nname = 'a'\n[project.scripts]\nb = 'a:c'",
                "a, command b a:c 4",
            ),
            ("pyproject.toml", "[tool.poetry]\nname = 'a'", "a"),
            (
                "setup.py",
                "setup(name='a', entry_points={'console_scripts': [\n'b = a:c']})",
                "a, command b a:c 2",
            ),
            ("setup.py", "setup(name=NAME)", "-"),
            (
                "setup.cfg",
                "[metadata]\nname = a\n[x]\nconsole_scripts =\n b = a:c\n[y]\nd = e:f",
                "a, command b a:c 5",
            ),
            ("go.mod", "// A.\nmodule a.org/b // c\n", "a.org/b"),
            (
                "pom.xml",
                "<project><parent><artifactId>p</artifactId></parent>
                 <artifactId>a</artifactId></project>",
                "a",
            ),
            ("x/a/build.gradle.kts", "", "a"),
            ("x/A.B.csproj", "", "A.B"),
            ("CMakeLists.txt", "set(A 1)\n# The project (ours).\nPROJECT (\n a VERSION 1)", "a"),
        ] {
            let manifest = reader(path).unwrap()(path, text).unwrap();
            let entries = manifest.entries.iter();
            let entries =
                entries.map(|it| format!(", {} {} {} {}", it.kind, it.name, it.runs, it.line));
            assert_eq!(
                manifest.name.unwrap_or("-".into()) + &entries.collect::<String>(),
                expected
            );
        }
    }
}
