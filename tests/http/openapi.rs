//! `UPDATE_EXAMPLES=1 cargo test openapi` records the responses to the example requests afresh.

use std::fs;

use serde_json::Value;

use crate::support::*;

/// Lists in an example are cut to this length.
const SHOWN: usize = 2;

#[test]
fn the_kept_document_is_current() {
    let kept = fs::read_to_string(fixture_path("../../openapi/openapi.json")).unwrap();
    assert!(kept == succeeds(kibitz().arg("openapi")), "run: cargo run -- openapi > openapi/openapi.json");
    assert_eq!(TestApp::start(&[]).get("/openapi.json").ok(), serde_json::from_str::<Value>(&kept).unwrap());
}

fn shorten(value: &mut Value) {
    match value {
        Value::Array(list) => {
            list.truncate(if list.first().is_some_and(Value::is_object) { SHOWN } else { 3 * SHOWN });
            list.iter_mut().for_each(shorten);
        }
        Value::Object(fields) => fields.values_mut().for_each(shorten),
        _ => {}
    }
}

#[test]
fn every_route_has_an_example_that_works() {
    let (app, file) = (TestApp::start(&[]), fixture_path("../../src/api/examples.json"));
    let mut examples: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let document = app.get("/openapi.json").ok();
    for (path, item) in document["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            let example = examples
                .get_mut(text(&operation["operationId"]))
                .unwrap_or_else(|| panic!("{method} {path} has none"));
            let review = app.review(SCHOLARS_MATE);
            let given =
                example["parameters"].as_object().into_iter().flatten().filter(|(name, _)| *name != "id");
            let query = form_urlencoded::Serializer::new(String::new())
                .extend_pairs(
                    given
                        .map(|(name, value)| (name, value.as_str().map_or(value.to_string(), str::to_owned))),
                )
                .finish();
            let url = format!("{}?{query}", path.replace("{id}", text(&review["id"])));
            let body = example
                .get("request")
                .map_or(String::new(), |body| body.to_string().replace(&"0".repeat(32), text(&review["id"])));
            let reply = app.send(&method.to_uppercase(), &url, &[("content-type", "application/json")], body);
            assert_eq!(reply.status, if method == "delete" { 204 } else { 200 }, "{url}: {}", reply.text);

            let mut response = serde_json::from_str(&reply.text)
                .unwrap_or_else(|_| reply.text.chars().take(600).collect::<String>().into());
            let fields =
                |value: &Value| value.as_object().map(|fields| fields.keys().cloned().collect::<Vec<_>>());
            if std::env::var_os("UPDATE_EXAMPLES").is_none() {
                assert_eq!(fields(&response), fields(&example["response"]), "{url}");
            } else if reply.status == 200 {
                shorten(&mut response);
                example["response"] = response;
                fs::write(&file, serde_json::to_string_pretty(&examples).unwrap() + "\n").unwrap();
            }
        }
    }
}
