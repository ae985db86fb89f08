//! `search --semantic`, with a tiny model and servers on this machine.

use std::fs;

use codefathom::{Options, Project, Search};
use serde_json::{Value, json};

use crate::{
    sandbox::{Run, Sandbox, run},
    server::{Server, embeddings, hub, reply},
    tiny,
};

/// No file has this word, and one has its synonym.
const SEARCH: &str = "search --semantic purge";
const FOUND: &str = "pkg/users.py";
const USERS: &str = "def forget(user, table):\n    '''Drops a user.'''\n    table.erase(user.id)\n";

fn shop() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(FOUND, USERS);
    sandbox.write("pkg/till.py", "def total(items):\n    return sum(it.price for it in items)\n");
    sandbox
}

fn shop_with(server: &Server) -> Sandbox {
    let sandbox = shop();
    let settings = format!("embedding_endpoint = '{}/v1'\nembedding_model = 'tiny'", server.url);
    sandbox.write("../settings.toml", &settings);
    sandbox
}

/// The file of the first result.
fn first(sandbox: &Sandbox, line: &str) -> Value {
    let answer = sandbox.json(line);
    assert!(answer["results"].is_array(), "{answer}");
    answer["results"][0]["file"].clone()
}

/// The passages that the server was sent since the last call. Each starts with its path.
fn passages(server: &Server) -> Vec<String> {
    let texts = server.take().into_iter().flat_map(|request| request.texts());
    texts.filter(|text| text.starts_with("pkg/")).collect()
}

fn fetch(sandbox: &Sandbox, server: &Server, model: &str) -> Run {
    let line = format!("index --fetch-model --embedding-model {model}");
    run(sandbox.command(&line).env("HF_ENDPOINT", &server.url))
}

#[test]
fn a_model_in_a_folder_finds_a_synonym() {
    let sandbox = shop();
    tiny::write(&sandbox.path("../tiny"));
    assert_eq!(first(&sandbox, "search purge --embedding-model ../tiny"), Value::Null);
    assert_eq!(sandbox.json("status")["embeddings"]["size"], 0);
    assert_eq!(first(&sandbox, &format!("{SEARCH} --embedding-model ../tiny")), FOUND);

    sandbox.write("../settings.toml", "embedding_model = './tiny'");
    assert_eq!(sandbox.run(SEARCH).answer(), sandbox.cold(SEARCH));
    assert_eq!(first(&sandbox, SEARCH), FOUND);
    assert!(sandbox.run("status").answer().contains("tiny, on this machine (1 kB of vectors)\n"));
}

#[test]
fn without_vectors_the_answer_is_lexical_and_says_why() {
    let (sandbox, server) = (shop(), Server::new(|_| reply("401 No", "")));
    // A project cannot supply the model of a name.
    tiny::write(&sandbox.path("acme/tiny"));
    let refusing = format!("--embedding-endpoint {} --embedding-model tiny", server.url);
    let lexical = sandbox.json("search forget");
    for (flags, cause) in [
        ("", "minishlab/potion-code-16M is not fetched"),
        ("--embedding-model acme/tiny", "acme/tiny is not fetched"),
        ("--embedding-model ./pkg", "lacks config.json"),
        (&refusing, "401 Unauthorized"),
    ] {
        let line = format!("search forget --semantic --json {flags}");
        let answer = run(sandbox.command(&line).env("HF_ENDPOINT", &server.url)).answer();
        let answer: Value = serde_json::from_str(&answer).unwrap();
        assert_eq!(answer["results"], lexical["results"]);
        assert!(answer["notes"][0].as_str().unwrap().contains(cause), "{answer}");
    }
    assert_eq!(server.take().len(), 1);
    assert_eq!(sandbox.json("status")["embeddings"]["ready"], false);
}

#[test]
fn a_wrong_choice_is_an_error_and_a_project_has_no_say() {
    let (sandbox, server) = (shop(), Server::new(embeddings));
    let code = |flags: &str| sandbox.json(&format!("{SEARCH} {flags}"))["error"]["code"].clone();
    assert_eq!(code("--embedding-model tiny"), "invalid_request");
    assert_eq!(code(&format!("--embedding-endpoint {}", server.url)), "invalid_request");
    sandbox.write("../settings.toml", "\nembedding_timeout = 'long'");
    assert!(sandbox.run("status").stderr.contains("settings.toml:2: `embedding_timeout` must be"));

    sandbox.write("../settings.toml", "");
    sandbox.write("fathom.toml", &format!("embedding_endpoint = '{}'", server.url));
    assert_eq!(code(""), "bad_settings");
    assert!(server.take().is_empty());
}

#[test]
fn an_endpoint_is_sent_each_passage_once_until_clean() {
    let server = Server::new(embeddings);
    let sandbox = shop_with(&server);
    for line in ["index", "status", "search forget"] {
        sandbox.run(line).answer();
    }
    assert!(server.take().is_empty());
    assert_eq!(first(&sandbox, SEARCH), FOUND);
    let all = passages(&server).len();
    assert!(all >= 2);

    // The indexes of other builds make a rebuild clear old folders away.
    for build in ["a", "b", "c"] {
        let folder = sandbox.index_folder().with_file_name(build);
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("usable"), [0; 8]).unwrap();
        fs::write(folder.join("index.db"), "").unwrap();
    }
    sandbox.run("index --force").answer();
    sandbox.write(
        FOUND,
        &format!("\n\n{USERS}\ndef bill(user, table):\n    return table.fee(user.id)\n"),
    );
    assert_eq!(first(&sandbox, SEARCH), FOUND);
    let sent = passages(&server);
    assert!(sent.len() == 1 && sent[0].contains("def bill"), "{sent:?}");

    let status = &sandbox.json("status")["embeddings"];
    let expected = [json!("tiny"), json!(format!("{}/v1", server.url)), json!(true)];
    assert_eq!(["model", "endpoint", "ready"].map(|key| status[key].clone()), expected);
    sandbox.run("clean").answer();
    assert_eq!(fs::read_dir(sandbox.path("../cache")).unwrap().count(), 0);
    sandbox.run(SEARCH).answer();
    assert_eq!(passages(&server).len(), all + 1);
}

#[test]
fn meaning_alone_reaches_the_first_page_but_not_the_top() {
    let sandbox = shop_with(&Server::new(embeddings));
    for number in 0..20 {
        sandbox.write(&format!("pkg/m{number}.py"), "def purged_ledger(): ...\n");
    }
    let answer = sandbox.json(&format!("{SEARCH} ledger"));
    let place = answer["results"].as_array().unwrap().iter().position(|it| it["file"] == FOUND);
    assert!(matches!(place, Some(3..10)), "{answer}");
}

#[test]
fn a_filter_limits_what_is_sent() {
    let server = Server::new(embeddings);
    assert_eq!(first(&shop_with(&server), &format!("{SEARCH} --in {FOUND}")), FOUND);
    assert_eq!(passages(&server).len(), 1);
}

#[test]
fn no_secret_reaches_an_endpoint_but_its_own_key() {
    let server = Server::new(embeddings);
    let (sandbox, secret) = (shop_with(&server), "Z9".repeat(18));
    let words = "some words which make this passage long enough";
    sandbox.write(".env.js", &format!("// {words}\nexport const name = '{secret}';\n"));
    sandbox.write("pkg/hub.py", &format!("def login():\n    '{words}'\n    use('ghp_{secret}')\n"));
    let mut command = sandbox.command(&format!("{SEARCH} npm_{secret}"));
    run(command.env("FATHOM_EMBEDDING_KEY", "key-of-ada")).answer();
    let requests = server.take();
    assert!(requests.iter().all(|request| request.head.contains("bearer key-of-ada")));
    let sent: String = requests.iter().map(|request| request.body.to_string()).collect();
    assert!(sent.contains("purge [secret]") && sent.contains("use('[secret]')"), "{sent}");
    assert!(!sent.contains("Z9"), "{sent}");
}

#[test]
fn a_model_is_fetched_on_request() {
    let (sandbox, server) = (shop(), Server::new(|request| hub(request, &tiny::files())));
    let missing = fetch(&sandbox, &server, "acme/other");
    assert!(missing.status == 2 && missing.stderr.contains("cannot fetch acme/other"));
    assert!(fetch(&sandbox, &server, "./pkg").stderr.contains("no model to fetch"));
    fetch(&sandbox, &server, "acme/tiny").answer();
    sandbox.run("clean --all").answer();
    assert_eq!(first(&sandbox, &format!("{SEARCH} --embedding-model acme/tiny")), FOUND);
}

#[test]
fn another_kind_of_model_is_not_kept() {
    let files = tiny::files().map(|(name, _)| (name, b"{}".to_vec()));
    let (sandbox, server) = (shop(), Server::new(move |request| hub(request, &files)));
    assert!(fetch(&sandbox, &server, "acme/tiny").stderr.contains("is not a Model2Vec model"));
    assert_eq!(sandbox.json("status --embedding-model acme/tiny")["embeddings"]["ready"], false);
}

#[test]
fn a_live_index_follows_the_code_and_the_model() {
    let sandbox = shop();
    let options = Options::new()
        .cache_dir(sandbox.path("../cache"))
        .settings_file(sandbox.path("../settings.toml"))
        .embedding_model(sandbox.path("../tiny").to_str().unwrap());
    let live = Project::open_with(sandbox.path(""), options).unwrap().live();
    let mut request = Search::new("purge");
    request.semantic = true;
    let found = || {
        let answer = live.ask(|index| index.search(&request)).unwrap();
        serde_json::to_value(answer).unwrap()["results"][0]["file"].clone()
    };
    assert_eq!(found(), Value::Null);
    tiny::write(&sandbox.path("../tiny"));
    assert_eq!(found(), FOUND);
    fs::rename(sandbox.path(FOUND), sandbox.path("pkg/people.py")).unwrap();
    assert_eq!(found(), "pkg/people.py");
    fs::write(sandbox.path("../tiny/model.safetensors"), tiny::tensors(&vec![vec![0.0]; 10]))
        .unwrap();
    assert_eq!(found(), Value::Null);
}
