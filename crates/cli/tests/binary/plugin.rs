//! What is shipped for agents to read names only tools, arguments and commands that exist.

use std::{fs, path::Path};

use codefathom_operations::{Entry, OPERATIONS};
use serde_json::Value;

use crate::sandbox::Sandbox;

fn shipped(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).unwrap()
}

/// The tools in `markdown`, whose every code span must be a tool, arguments for the tool before it,
/// or a command line.
fn tools_in(markdown: &str) -> Result<Vec<&'static str>, String> {
    let (sandbox, mut tools) = (Sandbox::new(), Vec::<&Entry>::new());
    for span in markdown.split('`').skip(1).step_by(2) {
        let is_real = if let Ok(Value::Object(arguments)) = serde_json::from_str(span) {
            let tool = tools.last().unwrap();
            let schema = (tool.schema)(&mut Default::default());
            arguments.keys().all(|key| schema.as_value()["properties"].get(key).is_some())
                && (tool.from_json)(arguments.into()).is_ok()
        } else if let Some(line) = span.strip_prefix("fathom ") {
            let complaint = sandbox.run(line).stderr;
            !complaint.contains("Usage:") && !complaint.contains("invalid value")
        } else {
            let tool = OPERATIONS.iter().find(|it| it.name.replace([' ', '-'], "_") == span);
            tools.extend(tool);
            tool.is_some() || span == "fathom"
        };
        if !is_real {
            return Err(span.to_owned());
        }
    }
    Ok(tools.iter().map(|tool| tool.name).collect())
}

#[test]
fn the_skill_names_only_real_tools() {
    let skill = shipped("plugin/skills/fathom/SKILL.md").replace('\r', "");
    let description = skill.strip_prefix("---\nname: fathom\ndescription: ").unwrap();
    assert!(description.split_once("\n---\n").unwrap().0.len() <= 1024);
    let tools = tools_in(&skill).unwrap();
    assert_eq!(tools[..6], ["explore", "search", "find", "show", "callers", "grep"]);

    for (right, wrong) in [
        ("`refs`", "`uses`"),
        ("\"name\"", "\"nam\""),
        ("--depth", "--deep"),
        ("--tier unused", "--tier idle"),
    ] {
        assert!(tools_in(&skill.replace(right, wrong)).is_err(), "{wrong}");
    }
}

#[test]
fn the_block_for_agents_md_names_only_real_tools() {
    assert_eq!(
        tools_in(&shipped("crates/agents/src/setup/instructions.md")).unwrap()[0],
        "explore"
    );
}

#[test]
#[cfg(feature = "mcp")]
fn the_plugin_is_of_this_version_and_starts_the_server() {
    let json = |path: &str| serde_json::from_str::<Value>(&shipped(path)).unwrap();
    let listed = &json(".claude-plugin/marketplace.json")["plugins"][0];
    let plugin =
        json(&format!("{}/.claude-plugin/plugin.json", listed["source"].as_str().unwrap()));
    assert_eq!(plugin["name"], listed["name"]);
    let others = ["editors/vscode/package.json", "packages/engine/package.json"].map(json);
    for manifest in others.iter().chain([&plugin]) {
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"), "{}", manifest["name"]);
    }

    let server = &plugin["mcpServers"]["fathom"];
    assert_eq!(server["command"], "fathom");
    let arguments: Vec<String> = serde_json::from_value(server["args"].clone()).unwrap();
    // The server ends as soon as it finds its input closed.
    assert_eq!(Sandbox::new().run(&arguments.join(" ")).answer(), "");
}
