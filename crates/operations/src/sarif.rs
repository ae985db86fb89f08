//! Findings as SARIF 2.1.0, which code hosts and editors show beside the code.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// What a path cannot hold as a relative URI.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// One thing that is wrong, and where.
#[derive(Debug, Clone)]
pub(crate) struct Finding {
    /// The id of the rule that it breaks.
    pub rule: String,
    /// What that rule asks for. The first finding of a rule speaks for all.
    pub description: String,
    pub level: Level,
    pub message: String,
    /// A path from the root.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: Option<u32>,
    /// Any text that tells it from the rule's other findings. Without a line number in it, a reader
    /// knows the finding again after edits elsewhere.
    pub fingerprint: String,
}

/// How grave a finding is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Error,
    Warning,
    Note,
}

/// The log of one run of `command`, with its last line break.
pub(crate) fn log(command: &str, findings: &[Finding]) -> String {
    let (mut rules, mut positions, mut seen) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    let mut results = Vec::new();
    for finding in findings {
        let Finding { rule, description, fingerprint, .. } = finding;
        let position = *positions.entry(rule).or_insert_with(|| {
            // GitHub requires all three.
            let text = message(description);
            rules.push(json!({
                "id": rule,
                "shortDescription": text,
                "fullDescription": text,
                "help": text,
            }));
            rules.len() - 1
        });
        // Findings that are alike are told apart by their order.
        let digest = xxh3_128(format!("{rule}\0{fingerprint}").as_bytes());
        let ordinal = seen.entry(digest).and_modify(|it| *it += 1).or_insert(1);
        results.push(json!({
            "ruleId": rule,
            "ruleIndex": position,
            "level": finding.level,
            "message": message(&finding.message),
            "locations": [location(finding)],
            "partialFingerprints": { "fathom/v1": format!("{digest:032x}:{ordinal}") },
        }));
    }
    // GitHub takes one run for each tool and category. A category here would override the user's.
    let name = format!("fathom {command}");
    let driver = json!({ "name": name, "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    let tool = json!({ "driver": driver });
    let run = json!({ "tool": tool, "columnKind": "unicodeCodePoints", "results": results });
    format!("{:#}\n", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

/// Square brackets would make a link, and braces a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace('[', "\\[").replace(']', "\\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn location(finding: &Finding) -> Value {
    let uri = utf8_percent_encode(&finding.file, ESCAPED).to_string();
    let mut region = json!({ "startLine": finding.line.max(1) });
    if let Some(column) = finding.column {
        region["startColumn"] = column.max(1).into();
    }
    let artifact = json!({ "uri": uri, "uriBaseId": "%SRCROOT%" });
    json!({ "physicalLocation": { "artifactLocation": artifact, "region": region } })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(rule: &str, line: u32) -> Finding {
        Finding {
            rule: rule.into(),
            description: "No cycles.".into(),
            level: Level::Warning,
            message: "a[0]({})".into(),
            file: "a b/é#1.py".into(),
            line,
            column: None,
            fingerprint: "a".into(),
        }
    }

    fn run(findings: &[Finding]) -> Value {
        serde_json::from_str::<Value>(&log("check", findings)).unwrap()["runs"][0].take()
    }

    #[test]
    fn paths_and_messages_stay_text() {
        let result = &run(&[finding("cycle", 3)])["results"][0];
        let location = &result["locations"][0]["physicalLocation"];
        assert_eq!(location["artifactLocation"]["uri"], "a%20b/%C3%A9%231.py");
        assert_eq!(result["message"]["text"], r"a\[0\]({{}})");
    }

    #[test]
    fn a_rule_has_the_texts_that_code_scanning_shows() {
        let rule = &run(&[finding("cycle", 3)])["tool"]["driver"]["rules"][0];
        for key in ["shortDescription", "fullDescription", "help"] {
            assert_eq!(rule[key]["text"], "No cycles.");
        }
    }

    #[test]
    fn a_rule_is_listed_once_and_a_fingerprint_outlasts_a_move() {
        let all = run(&[finding("cycle", 3), finding("layer", 3), finding("cycle", 9)]);
        assert_eq!(all["tool"]["driver"]["rules"].as_array().unwrap().len(), 2);
        assert_eq!([0, 1, 2].map(|at| all["results"][at]["ruleIndex"].clone()), [0, 1, 0]);
        let print = |run: &Value, at: usize| run["results"][at]["partialFingerprints"].clone();
        assert_eq!(print(&all, 0), print(&run(&[finding("cycle", 40)]), 0));
        assert_ne!(print(&all, 0), print(&all, 1));
        assert_ne!(print(&all, 0), print(&all, 2));
    }
}
