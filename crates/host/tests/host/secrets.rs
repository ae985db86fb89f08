//! Files that hold secrets, and the ways by which a project might try to have them read.

use codefathom_host::Live;
use codefathom_index::Snapshot;
use codefathom_model::SkipCause;

use crate::sandbox::Sandbox;

fn secret(pattern: &str, line: Option<u32>) -> Option<SkipCause> {
    let written = line.map(|line| ("fathom.toml".into(), line));
    Some(SkipCause::Secret { pattern: pattern.into(), written })
}

#[test]
fn a_project_adds_patterns_and_drops_none() {
    let sandbox = Sandbox::new(".env .env.example tls/a.pem credentials.py vault/a.py local.py");
    sandbox.write(".fathomignore", "!.env\n!vault/");
    sandbox.write("fathom.toml", "include = ['*', 'vault/*']\nsecrets = ['vault/',\n'local.py']");
    assert_eq!(sandbox.sources(), "credentials.py");
    assert_eq!(sandbox.cause(".env"), secret(".env", None));
    assert_eq!(sandbox.cause("tls/a.pem"), secret("*.pem", None));
    assert_eq!(sandbox.cause("vault/a.py"), secret("vault/", Some(2)));
    assert_eq!(sandbox.cause("local.py"), secret("local.py", Some(3)));
    assert_eq!(sandbox.cause(".env.example"), None);
}

#[test]
fn the_user_drops_and_replaces_patterns_but_not_the_projects() {
    let mut sandbox = Sandbox::new(".env .npmrc a.key b.vault");
    sandbox.write("fathom.toml", "secrets = ['a.key']");
    let file = sandbox.outer.join("settings.toml");
    sandbox.options.settings_file = Some(file.clone());
    let mut live = Live::new(sandbox.project());
    let mut skipped_with = |patterns: &str| {
        std::fs::write(&file, format!("secrets = {patterns}")).unwrap();
        let (index, _) = live.refresh().unwrap();
        Vec::from_iter(index.skipped().iter().map(|it| it.path.clone())).join(" ")
    };
    assert_eq!(skipped_with("[]"), ".env .npmrc a.key");
    assert_eq!(skipped_with("['!.npmrc', '!*.key']"), ".env a.key");
    assert_eq!(skipped_with("['!*', '*.vault']"), "a.key b.vault");
}

#[cfg(unix)]
#[test]
fn a_link_gives_a_secret_no_other_name() {
    let link = |sandbox: &Sandbox, name: &str, target: &str| {
        std::os::unix::fs::symlink(target, sandbox.root.join(name)).unwrap();
    };
    let sandbox = Sandbox::new(".env tmp/id_rsa tmp/vault/c.py tmp/d.py");
    sandbox.write(".gitignore", ".env\ntmp/");
    sandbox.write("fathom.toml", "secrets = ['vault/']");
    for (name, target) in
        [("a.py", ".env"), ("b.py", "tmp/id_rsa"), ("c.py", "tmp/vault/c.py"), ("d.py", "tmp/d.py")]
    {
        link(&sandbox, name, target);
    }
    assert_eq!(sandbox.sources(), "d.py");
    assert_eq!(sandbox.cause("a.py"), secret(".env", None));
    assert_eq!(sandbox.cause("b.py"), secret("id_rsa*", None));

    // An error in the settings quotes their line.
    let sandbox = Sandbox::new("");
    sandbox.write(".env", "TOKEN=swordfish");
    link(&sandbox, "fathom.toml", ".env");
    let message = sandbox.project().walk().unwrap_err().to_string();
    assert!(message.contains("secrets") && !message.contains("swordfish"), "{message}");
}

#[test]
fn a_secret_is_not_read_as_a_config() {
    let is_used = |base: &str| {
        let sandbox = Sandbox::new("lib/b.ts");
        sandbox.write("a.ts", "import 'alias';");
        sandbox.write("tsconfig.json", format!(r#"{{ "extends": "./{base}" }}"#));
        sandbox.write(base, r#"{ "compilerOptions": { "paths": { "alias": ["./lib/b.ts"] } } }"#);
        let (index, _) = sandbox.project().refresh(false).unwrap();
        let links = index.links(codefathom_model::FileId::new(0)).unwrap();
        matches!(links.imports[0].target, codefathom_model::ImportTarget::File(_))
    };
    assert!(is_used("base.json"));
    assert!(!is_used("secrets.json"));
}
