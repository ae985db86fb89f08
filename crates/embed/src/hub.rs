//! Fetches a model from the Hugging Face Hub or a mirror of it.
//!
//! The hub lists the files of a commit with their hashes: SHA-256 for large files, and git's own for
//! the rest. Each file is fetched from that commit, and none is put in place until all are checked.

use std::{
    fs::{self, File},
    path::Path,
};

use ring::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY, SHA256};
use serde::Deserialize;
use ureq::Agent;

use crate::{
    Error, Patience,
    endpoint::without_query,
    http::{self, Failure},
    model::FILES,
    store::lock,
};

const LONGEST_LISTING: u64 = 1 << 24;

/// The files are read into memory, here as when they are used.
const LARGEST_FILE: u64 = 1 << 31;

/// A server that has models by name.
pub struct Hub {
    url: String,
    patience: Patience,
    agent: Agent,
}

#[derive(Deserialize)]
struct Listing {
    sha: String,
    siblings: Vec<Listed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    rfilename: String,
    size: Option<u64>,
    blob_id: Option<String>,
    lfs: Option<LargeFile>,
}

#[derive(Deserialize)]
struct LargeFile {
    sha256: String,
}

impl Hub {
    /// The hub that is meant where no other is named.
    pub const USUAL: &str = "https://huggingface.co";

    /// The hub at `url`. The time-out is for each silence, so a slow download may go on.
    pub fn new(url: &str, patience: Patience) -> Self {
        let timeout = Some(patience.timeout);
        let config = http::agent_for(url).https_only(url.starts_with("https:"));
        let config = config.timeout_resolve(timeout).timeout_connect(timeout);
        let agent = config.timeout_per_read(timeout).build().new_agent();
        Self { url: url.trim_end_matches('/').into(), patience, agent }
    }

    /// Makes `folder` hold the latest version of the model `name`. Tells whether it had to change.
    pub fn fetch(&self, name: &str, folder: &Path, on_wait: &dyn Fn()) -> Result<bool, Error> {
        let listing = self.list(name)?;
        let wrong = |what| Error::Server { url: self.url.clone(), what };
        let [config, tokenizer, tensors] = FILES.map(|file| {
            let listed = listing.siblings.iter().find(|listed| listed.rfilename == file);
            listed.ok_or_else(|| {
                wrong(format!("has no {file} in {name}, as a Model2Vec model would"))
            })
        });
        let files = [config?, tokenizer?, tensors?];

        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let guard = File::create(folder.join("lock")).map_err(Error::io("write to", folder))?;
        lock(&guard, on_wait).map_err(Error::io("lock", folder))?;
        let mut fetched = Vec::new();
        for listed in files {
            let (file, path) = (&listed.rfilename, folder.join(&listed.rfilename));
            if fs::read(&path).is_ok_and(|bytes| listed.matches(&bytes)) {
                continue;
            }
            let size = listed.size.filter(|_| listed.lfs.is_some() || listed.blob_id.is_some());
            let size = size.ok_or_else(|| wrong(format!("gives no hash for {file} of {name}")))?;
            let place = format!("{name}/resolve/{}/{file}", listing.sha);
            let bytes = self.get(&place, size.min(LARGEST_FILE) + 1)?;
            if !listed.matches(&bytes) {
                return Err(wrong(format!(
                    "sent a {file} for {name} that does not match its hash"
                )));
            }
            fetched.push((path.with_extension("part"), path, bytes));
        }
        for (part, _, bytes) in &fetched {
            fs::write(part, bytes).map_err(Error::io("write", part))?;
        }
        for (part, path, _) in &fetched {
            fs::rename(part, path).map_err(Error::io("write", path))?;
        }
        Ok(!fetched.is_empty())
    }

    fn list(&self, name: &str) -> Result<Listing, Error> {
        let bytes = self.get(&format!("api/models/{name}?blobs=true"), LONGEST_LISTING)?;
        let listing = serde_json::from_slice::<Listing>(&bytes).ok();
        listing.filter(|it| it.sha.bytes().all(|byte| byte.is_ascii_hexdigit())).ok_or_else(|| {
            Error::Server {
                url: self.url.clone(),
                what: format!("did not list the files of {name}"),
            }
        })
    }

    fn get(&self, place: &str, limit: u64) -> Result<Vec<u8>, Error> {
        let url = format!("{}/{place}", self.url);
        let attempt = || -> Result<_, Failure> {
            let body = http::success(self.agent.get(&url).call()?, None)?;
            Ok(body.into_with_config().limit(limit).read_to_vec()?)
        };
        self.patience.retry(attempt).map_err(|failure| {
            // The hub does not tell a private model from a missing one.
            let failure = match failure.status.map(|status| status.as_u16()) {
                Some(401 | 403 | 404) => failure.adding("is there a public model of that name?"),
                _ => failure,
            };
            Error::Server { url: without_query(&url).into(), what: failure.what }
        })
    }
}

impl Listed {
    fn matches(&self, bytes: &[u8]) -> bool {
        let (algorithm, header, expected) = match (&self.lfs, &self.blob_id) {
            (Some(large), _) => (&SHA256, String::new(), &large.sha256),
            (None, Some(id)) => (&SHA1_FOR_LEGACY_USE_ONLY, format!("blob {}\0", bytes.len()), id),
            (None, None) => return false,
        };
        let mut hash = Context::new(algorithm);
        hash.update(header.as_bytes());
        hash.update(bytes);
        let found: String = hash.finish().as_ref().iter().map(|it| format!("{it:02x}")).collect();
        found.eq_ignore_ascii_case(expected)
    }
}
