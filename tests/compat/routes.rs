//! On the same data, today's server answers each HTTP request as the release's does.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::afresh;
use crate::checker::{Left, difference, read_json, text};
use crate::release::{self, Differences, assert_only_corrections};
use crate::support::{BINARY, Response, TestServer, request};

/// Headers that a client acts on.
const HEADERS: [&str; 4] = ["content-type", "content-disposition", "location", "allow"];

/// What stands for each `{name}` in `requests.txt`.
fn names(shown: &Value) -> Vec<(String, &str)> {
    let finished = shown["finished"].as_object().unwrap().iter().map(|(name, id)| (&**name, id));
    let others = [
        ("player", &shown["players"][0]["id"]),
        ("token", &shown["players"][0]["token"]),
        ("invite", &shown["waiting"][0]["invite"]),
        ("in_play", &shown["in_play"][1]["state"]["game"]),
    ];
    finished.chain(others).map(|(name, value)| (format!("{{{name}}}"), text(value))).collect()
}

/// A line is a method, a path, and perhaps `as TOKEN` or `with RECORD`.
async fn ask(server: &TestServer, left: &Left, line: &str) -> Response {
    let words: Vec<_> = line.split(' ').collect();
    let (bearer, body) = match words[2..] {
        ["as", token] => (Some(format!("Bearer {token}")), Vec::new()),
        ["with", record] => (None, fs::read(left.0.join("records").join(record)).unwrap()),
        _ => (None, Vec::new()),
    };
    let headers: Vec<_> = bearer.iter().map(|bearer| ("authorization", &**bearer)).collect();
    request(server.addr, words[0], words[1], &headers, body).await
}

fn compare(path: &str, today: &Response, old: &Response) -> Option<String> {
    if today.status != old.status {
        return Some(format!("the status is {}, not {}", today.status, old.status));
    }
    let changed =
        |name: &&str| !old.header(name).is_empty() && today.header(name) != old.header(name);
    if let Some(name) = HEADERS.into_iter().find(changed) {
        return Some(format!("{name} is {:?}, not {:?}", today.header(name), old.header(name)));
    }
    match old.header("content-type").split(';').next().unwrap() {
        // A page may look different.
        "text/html" => None,
        _ if old.body.is_empty() => None,
        "application/json" if ["/api/schema", "/api/asyncapi"].contains(&path) => {
            lost_from_schema(&today.json(), &old.json())
        }
        "application/json" => {
            let (today, mut old) = (today.json(), old.json());
            // A refusal's `code` is for programs. Its sentence may be put better.
            if old["type"] == "error" && today["message"].is_string() {
                old["message"] = today["message"].clone();
            }
            difference(&today, &old)
        }
        "application/openmetrics-text" => (old.text().lines())
            .find(|line| {
                line.starts_with("# TYPE") && !today.text().lines().any(|new| new == *line)
            })
            .map(|line| format!("there is no {line}")),
        _ => (today.body != old.body).then(|| format!("{}\nis not\n{}", today.text(), old.text())),
    }
}

/// A schema may gain definitions, fields and choices, and its prose and patterns may be rewritten.
fn lost_from_schema(today: &Value, old: &Value) -> Option<String> {
    const FREE: [&str; 5] = ["description", "summary", "title", "pattern", "version"];
    match (today, old) {
        (Value::Object(_), Value::Object(fields)) => (fields.iter())
            .filter(|(name, value)| !(FREE.contains(&name.as_str()) && value.is_string()))
            .find_map(|(name, old)| {
                lost_from_schema(&today[name], old).map(|rest| format!(".{name}{rest}"))
            }),
        (Value::Array(all), Value::Array(items)) => (items.iter())
            .find(|old| all.iter().all(|new| lost_from_schema(new, old).is_some()))
            .map(|old| format!(" has nothing like {old}")),
        _ => difference(today, old),
    }
}

fn requests() -> impl Iterator<Item = &'static str> {
    include_str!("requests.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn path_of(line: &str) -> &str {
    line.split([' ', '?']).nth(1).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn every_route_answers_as_it_did() {
    let scratch = TempDir::new().unwrap();
    let left = Left(scratch.path().into());
    afresh::on_sqlite(&left).await;
    let shown = read_json(&left.0.join("sqlite.json"));
    // One address for both, since links and their QR codes hold it.
    let [today, old] = [BINARY, &release::binary()]
        .map(|binary| left.serve_folder(binary, &["--public-url", "https://example.org"]));

    let (names, mut differences) = (names(&shown), Differences::new());
    for written in requests() {
        let (status, pattern) = written.split_once(' ').unwrap();
        let line =
            names.iter().fold(pattern.to_owned(), |line, (name, value)| line.replace(name, value));
        let expected = ask(&old, &left, &line).await;
        assert_eq!(expected.status.to_string(), status, "the release's own answer to {pattern}");
        let found = compare(path_of(&line), &ask(&today, &left, &line).await, &expected);
        differences.extend(found.map(|found| (pattern.into(), found)));
    }
    assert_only_corrections("routes", differences);
}

#[test]
fn every_route_in_the_release_s_manual_is_asked_for() {
    let manual = fs::read_to_string(release::built("source/docs/protocol.md")).unwrap();
    let rows =
        manual.lines().filter(|row| row.starts_with("| `GET ") || row.starts_with("| `POST "));
    let quoted = rows.flat_map(|row| row.split('|').nth(1).unwrap().split(['`', ' ']));
    let routes: Vec<_> = quoted.filter(|word| word.starts_with('/')).collect();
    assert!(routes.contains(&"/healthz"), "{routes:?}");
    for route in routes {
        let pattern = route.split('?').next().unwrap().replace("ID", "{}").replace("CODE", "{}");
        let without_names =
            |path: &str| path.split(['{', '}']).step_by(2).collect::<Vec<_>>().join("{}");
        let mut served = requests().filter_map(|line| line.strip_prefix("200 "));
        assert!(
            served.any(|line| without_names(path_of(line)) == pattern),
            "requests.txt lacks {route}"
        );
    }
}
