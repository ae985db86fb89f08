//! A server that answers `POST /embeddings` as OpenAI's does.

use serde::Deserialize;
use serde_json::json;
use ureq::Agent;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Encoder, Error, Patience,
    http::{self, Failure},
    mask::mask,
};

/// The most bytes of a text that are sent. A token is at least a byte, and many models take 8,192.
const LONGEST_TEXT: usize = 8000;

/// A text that is refused at this length is not refused for its length.
const SHORT_TEXT: usize = 250;

const LONGEST_ANSWER: u64 = 1 << 28;

/// A model on a server.
pub struct Endpoint {
    url: String,
    model: String,
    key: Option<String>,
    batch_size: usize,
    patience: Patience,
    agent: Agent,
}

#[derive(Deserialize)]
struct Answer {
    data: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    index: Option<usize>,
    embedding: Vec<f32>,
}

impl Endpoint {
    /// The path of `url` may leave out its last part, `/embeddings`.
    pub fn new(
        url: &str,
        model: &str,
        key: Option<&str>,
        batch_size: usize,
        patience: Patience,
    ) -> Self {
        let (path, query) = url.split_at(without_query(url).len());
        let base = path.trim_end_matches('/');
        let is_whole = base.strip_suffix("/embeddings").is_some_and(|rest| !rest.ends_with('/'));
        let url = format!("{base}{}{query}", if is_whole { "" } else { "/embeddings" });
        // Code goes where the user said, and not where that server says.
        let config = http::agent_for(&url).max_redirects(0).timeout_global(Some(patience.timeout));
        let key = key.map(str::trim).filter(|key| !key.is_empty()).map(String::from);
        Self {
            agent: config.build().new_agent(),
            url,
            model: model.into(),
            key,
            batch_size,
            patience,
        }
    }

    /// Servers differ in how much they take, and do not tell. So a batch that is refused is halved,
    /// and then a single text is.
    fn encode_fitting(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        let failure = match self.patience.retry(|| self.request(texts)) {
            Err(failure) if failure.may_be_too_large() => failure,
            outcome => return outcome,
        };
        match texts {
            [text] if text.len() > SHORT_TEXT => self.encode_fitting(&[head(text, text.len() / 2)]),
            [] | [_] => Err(failure),
            _ => {
                let (first, second) = texts.split_at(texts.len() / 2);
                Ok([self.encode_fitting(first)?, self.encode_fitting(second)?].concat())
            }
        }
    }

    fn request(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        let mut request = self.agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        let response = request.send(json!({ "model": self.model, "input": texts }).to_string())?;
        let body = http::success(response, self.key.as_deref())?;
        let bytes = body.into_with_config().limit(LONGEST_ANSWER).read_to_vec()?;
        let Answer { data: mut items } = serde_json::from_slice(&bytes)
            .map_err(|_| Failure::new("did not answer with a list of embeddings".into()))?;
        if items.len() != texts.len() {
            let counts = format!("{} vectors for {} texts", items.len(), texts.len());
            return Err(Failure::new(format!("answered with {counts}")));
        }
        // Some servers leave out the index where it is 0, and some always.
        items.sort_by_key(|item| item.index);
        if (0..).zip(&items).any(|(at, item)| item.index.is_some_and(|index| index != at)) {
            return Err(Failure::new("answered with wrongly numbered vectors".into()));
        }
        Ok(items.into_iter().map(|item| item.embedding).collect())
    }

    fn explain(&self, failure: Failure) -> Error {
        let failure = match (failure.status.map(|status| status.as_u16()), &self.key) {
            (Some(401 | 403), None) => failure.adding("FATHOM_EMBEDDING_KEY is not set"),
            (Some(401 | 403), Some(_)) => failure.adding("check FATHOM_EMBEDDING_KEY"),
            (Some(404), _) => failure.adding("check the URL and the model's name"),
            (Some(300..=399), _) => failure.adding("redirects are not followed"),
            _ => failure,
        };
        Error::Server { url: without_query(&self.url).into(), what: failure.what }
    }
}

impl Encoder for Endpoint {
    fn identity(&self) -> u64 {
        xxh3_64(format!("{} {}", without_query(&self.url), self.model).as_bytes())
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn encode(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        // Masked before it is cut, as half of a key has no known shape.
        let masked: Vec<_> = texts.iter().map(|text| mask(text)).collect();
        let texts: Vec<_> = masked.iter().map(|text| head(text.trim(), LONGEST_TEXT)).collect();
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in texts.chunks(self.batch_size.max(1)) {
            vectors.extend(self.encode_fitting(batch).map_err(|failure| self.explain(failure))?);
        }
        Ok(vectors)
    }
}

/// The part of `url` that may be shown. Its query may hold a key.
pub(crate) fn without_query(url: &str) -> &str {
    url.split_once('?').map_or(url, |(path, _)| path)
}

fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
