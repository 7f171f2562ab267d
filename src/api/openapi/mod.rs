//! The OpenAPI document: what the handlers declare, and what all of them share.

mod schemas;

use serde_json::{Value, json};
use utoipa::OpenApi;

use super::{
    access::Guard,
    problem::{CONTENT_TYPE, Problem},
    routes,
};
use crate::service::analysis::DepthResult;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Kibitz",
        description = "Chess analysis, game review and coaching. Scores and win percents are from White's side. \
                       Responses may gain fields and enum values, so ignore those that you do not know. \
                       Every error is an RFC 9457 problem with a stable `code`."
    ),
    components(schemas(Problem, DepthResult, routes::ProgressEvent))
)]
struct Base;

/// A real response of each operation, keyed by its id. A test keeps them in step with the server.
const EXAMPLES: &str = include_str!("../examples.json");
const PGN: &str = "application/x-chess-pgn";
const UPLOAD_FORM: &str = "UploadForm";

const PROBLEMS: [(&str, &str); 11] = [
    ("400", "The body cannot be read"),
    ("401", "No valid key or token"),
    ("403", "The token is not for this route, or a server with no keys does not trust the host or origin"),
    ("404", "Unknown, or another tenant's"),
    ("408", "The body came too slowly"),
    ("409", "The idempotency key was used for another request"),
    ("413", "Too large"),
    ("422", "A bad position, game, field name or value"),
    ("429", "Full, or over the rate limit; see `Retry-After`"),
    ("500", "A fault in the server"),
    ("503", "The database is away, or the server is stopping; see `Retry-After`"),
];

pub fn document() -> Value {
    let (paths, guards) = routes::all().into_openapi();
    let mut document = json!(Base::openapi().merge_from(paths));
    let examples: Value = serde_json::from_str(EXAMPLES).expect("the examples are valid JSON");
    document["components"]["securitySchemes"] = json!({
        "bearer": {"type": "http", "scheme": "bearer", "description": "An API key or a browser token, where the server has keys"},
        "token": {"type": "apiKey", "in": "query", "name": "token", "description": "A browser token"},
    });
    for (status, description) in PROBLEMS {
        let content = json!({CONTENT_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}});
        document["components"]["responses"][format!("Problem{status}")] =
            json!({"description": description, "content": content});
    }
    document["components"]["schemas"][UPLOAD_FORM] = json!({
        "type": "object",
        "description": "One or more files. An option of the query may be a field of the form instead.",
        "required": ["pgn"],
        "properties": {"pgn": {"type": "string", "format": "binary"}},
    });
    document["components"]["schemas"].as_object_mut().into_iter().for_each(schemas::mend);
    for (path, item) in document["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            let id = operation["operationId"].as_str().unwrap_or_default().to_owned();
            add_problems(path, method, guards[&id], operation);
            describe_files(operation);
            describe_events(operation);
            add_example(&examples[&id], operation);
        }
    }
    document
}

fn add_problems(path: &str, method: &str, guard: Guard, operation: &mut Value) {
    let is_api = path.starts_with("/v1") || path.starts_with("/api");
    let is_guarded = guard != Guard::Open;
    let mut parameters = operation["parameters"].as_array().into_iter().flatten();
    let is_idempotent = parameters.any(|parameter| parameter["name"] == "Idempotency-Key");
    // Sparring is open to a browser token, and reads the database only when it follows a player's repertoire.
    let reads_database = guard == Guard::Stored || path == "/v1/play";
    for (status, _) in PROBLEMS {
        let applies = match status {
            "400" | "408" | "413" => matches!(method, "post" | "put" | "patch"),
            "401" | "403" | "429" => is_guarded,
            "404" | "503" => reads_database,
            "409" => is_idempotent,
            _ => is_api,
        };
        if applies {
            operation["responses"][status] =
                json!({"$ref": format!("#/components/responses/Problem{status}")});
        }
    }
    if is_guarded {
        operation["security"] = json!([{}, {"bearer": []}, {"token": []}]);
    }
}

/// A raw upload and a form hold files, for which the documentation's page then shows a file picker.
fn describe_files(operation: &mut Value) {
    for (media_type, media) in media_types(operation, "/requestBody/content") {
        match media_type.as_str() {
            PGN => media["schema"] = json!({"type": "string", "format": "binary"}),
            "multipart/form-data" => media["schema"] = schemas::reference(UPLOAD_FORM),
            _ => {}
        }
    }
}

/// OpenAPI 3.1 has no word for a stream. A validator reads it event by event, and a generated client as one text.
fn describe_events(operation: &mut Value) {
    if let Some(schema) = operation.pointer_mut("/responses/200/content/text~1event-stream/schema") {
        *schema = json!({"oneOf": [{"type": "string"}, schema.take()]});
    }
}

fn media_types<'a>(
    operation: &'a mut Value,
    pointer: &str,
) -> impl Iterator<Item = (&'a String, &'a mut Value)> + use<'a> {
    operation.pointer_mut(pointer).and_then(Value::as_object_mut).into_iter().flatten()
}

fn add_example(example: &Value, operation: &mut Value) {
    let mut place = |pointer: &str, value: &Value, suits: fn(&str) -> bool| {
        let first = media_types(operation, pointer).find(|(media_type, _)| suits(media_type));
        if let Some((_, media)) = first.filter(|_| !value.is_null()) {
            media["example"] = value.clone();
        }
    };
    place("/requestBody/content", &example["request"], |media_type| media_type == "application/json");
    place("/responses/200/content", &example["response"], |_| true);
    for parameter in operation.get_mut("parameters").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(value) = parameter["name"].as_str().and_then(|name| example["parameters"].get(name)) {
            parameter["example"] = value.clone();
        }
    }
}
