//! Files that hold secrets, known by their names. They are neither listed nor read.
//!
//! The project's patterns are asked first and cannot say no, so a project can only add to the rest.
//! Then come the user's, which can, and last the built-in ones.

use std::sync::{Arc, LazyLock};

use codefathom_languages::Language;
use codefathom_model::SkipCause;
use ignore::Match;

use crate::Rules;

/// Ends of paths in lower case, where one `*` stands for any part of a name.
#[rustfmt::skip]
const BUILT_IN: &[&str] = &[
    // Environments.
    ".env", ".env.*", ".env-*", ".env_*", "*.env", ".envrc", ".flaskenv", ".dev.vars",
    // Keys and their stores.
    "*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.keytab",
    "*.kdbx", "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "ssh_host_*_key", "secring.*",
    ".ssh/*", ".gnupg/*",
    // Credentials.
    "credentials", ".credentials", "credentials.json", ".credentials.json", "credentials.toml",
    "credentials.yaml", "credentials.yml", "*-credentials.json", "*_credentials.json",
    "client_secret*.json", "service-account*.json", "service_account*.json",
    "serviceaccountkey.json", ".secrets", "secrets.json", "secrets.toml", ".secrets.toml",
    "secrets.yaml", "secrets.yml", "secrets.properties", ".git-credentials", ".netrc", "_netrc",
    ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".s3cfg", ".boto", ".vault-token",
    ".dockercfg", ".docker/config.json", ".kube/config", "kubeconfig", "*.kubeconfig", "*.tfvars",
    "*.tfvars.json", "*.tfstate", "*.tfstate.backup", "kubeconfig.yaml", "kubeconfig.yml",
    "*.secret.exs", "wp-config.php", "local.settings.json",
];

/// Words in a name that say that the file is made to be shared.
const SHARED: [&str; 9] =
    ["example", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema", "pub"];

/// The patterns that hold for a project. The default has only the built-in ones.
#[derive(Debug, Default, Clone)]
pub struct Secrets {
    /// Those in `fathom.toml`.
    pub project: Option<Arc<Rules>>,
    /// Those in the user's own settings.
    pub user: Option<Arc<Rules>>,
}

impl Secrets {
    /// Why a file or folder is a secret, given that no folder above it is.
    pub(crate) fn judge(&self, path: &str, is_folder: bool) -> Option<SkipCause> {
        let verdict = |rules: &Option<Arc<Rules>>| match rules {
            Some(rules) => rules.judge(path, is_folder),
            None => Match::None,
        };
        match verdict(&self.project).or(verdict(&self.user)) {
            Match::Ignore(SkipCause::Rule { pattern, file, line }) => {
                Some(SkipCause::Secret { pattern, written: Some((file, line)) })
            }
            Match::Whitelist(_) => None,
            _ if is_folder => None,
            _ => built_in(path).map(|it| SkipCause::Secret { pattern: it.into(), written: None }),
        }
    }

    /// Why the file at `path` is a secret, by its own name or by that of a folder above it.
    pub fn covering(&self, path: &str) -> Option<SkipCause> {
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.find_map(|folder| self.judge(folder, true)).or_else(|| self.judge(path, false))
    }
}

fn built_in(path: &str) -> Option<&'static str> {
    // Every command asks this of every file.
    static PATTERNS: LazyLock<Vec<Pattern>> =
        LazyLock::new(|| BUILT_IN.iter().copied().map(Pattern::new).collect());
    let lower = path.to_ascii_lowercase();
    let mut names = lower.rsplit('/');
    let (name, folder) = (names.next()?, names.next());
    let pattern = PATTERNS.iter().find(|it| it.fits(folder, name))?.written;
    (!is_shared(name) && !is_code_by_chance(name, pattern)).then_some(pattern)
}

/// Code is about keys far more often than it holds them, as `id_rsa_test.go` is. Environments, the
/// folders of keys and patterns that name an extension hold whatever language a file is in.
fn is_code_by_chance(name: &str, pattern: &str) -> bool {
    let is_loose = pattern.ends_with('*') && !pattern.starts_with('.');
    name.ends_with(".d.ts") || (is_loose && Language::of(name).is_some_and(Language::is_code))
}

/// The word must end the name or come just before an extension that is not a key's:
/// `example.com.key` is no example.
fn is_shared(name: &str) -> bool {
    let mut words = name.rsplit(['.', '-', '_']);
    let word = match words.next() {
        Some("env" | "json" | "js" | "ts" | "tfvars") => words.next(),
        last => last,
    };
    word.is_some_and(|word| SHARED.contains(&word))
}

/// One of [`BUILT_IN`], taken apart.
struct Pattern {
    written: &'static str,
    folder: Option<&'static str>,
    /// The name up to its `*`, and what follows that if there is one.
    start: &'static str,
    end: Option<&'static str>,
}

impl Pattern {
    fn new(written: &'static str) -> Self {
        let (folder, name) =
            written.split_once('/').map_or((None, written), |it| (Some(it.0), it.1));
        let (start, end) = name.split_once('*').map_or((name, None), |it| (it.0, Some(it.1)));
        Self { written, folder, start, end }
    }

    fn fits(&self, folder: Option<&str>, name: &str) -> bool {
        let has_name = match self.end {
            Some(end) => name.strip_prefix(self.start).is_some_and(|rest| rest.ends_with(end)),
            None => name == self.start,
        };
        has_name && (self.folder.is_none() || self.folder == folder)
    }
}

#[cfg(test)]
mod tests {
    use super::built_in;

    #[test]
    fn names_tell_secrets_from_code_and_templates() {
        let secrets = ".env api/.env.production.local .ENV .env.js prod.env tls/server.KEY id_rsa
            id_ed25519_work .aws/credentials a/.docker/config.json .ssh/deploy client_secret_1.json
            example/.env example.com.key sample-app.pem .npmrc prod.auto.tfvars
            terraform.tfvars .env-prod.sh .env_local.php .ssh/agent.sh prod.secret.exs wp-config.php";
        for path in secrets.split_whitespace() {
            assert!(built_in(path).is_some(), "{path}");
        }
        let others = ".env.example .env.local.sample .env-template example.env .env.d.ts env.py
            credentials.py secrets.ts credentials/tls.go id_rsa.pub id_rsa_test.go config.json
            docs/secrets.md .environment monkey api.key.ts example.tfvars";
        for path in others.split_whitespace() {
            assert_eq!(built_in(path), None, "{path}");
        }
    }
}
