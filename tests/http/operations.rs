mod database_errors;
mod databases;
mod fairness;
mod hosting;
mod repeatability;

use serde_json::json;

use crate::support::*;

#[test]
fn health_models_pages_and_request_ids() {
    let app = TestApp::start(&[]);
    assert_eq!(app.get("/readyz").ok(), json!({"status": "ok", "database": "up"}));
    let models = &app.get("/v1/models").ok()["models"];
    assert_eq!(
        pluck(models, "name"),
        json!([
            "nnue",
            "human",
            "classic",
            "mlp",
            "ensemble",
            "cnn",
            "deepchess",
            "puzzle-cnn",
            "puzzle-mlp"
        ])
    );
    assert!(
        items(models).iter().all(|model| model["parameters"].as_u64() > Some(0) && model["device"] == "cpu")
    );
    assert!(app.get("/").text.contains("/docs/"));
    let initialiser = app.get("/docs/swagger-initializer.js").text;
    assert!(
        initialiser.contains("/openapi.json") && initialiser.contains("\"validatorUrl\": \"none\""),
        "{initialiser}"
    );
    assert_eq!(app.get("/docs").status, 200);

    assert_eq!(
        app.send("GET", "/v1/models", &[("x-request-id", "lesson-7")], "").header("x-request-id"),
        "lesson-7"
    );
    assert_eq!(app.send("GET", "/healthz", &[("x-request-id", "a\"b")], "").header("x-request-id").len(), 16);
    eventually(|| app.log().contains("\"id\":\"lesson-7\""));
    assert!(app.log().contains("networks run on the CPU"));
}

#[test]
fn bad_settings_stop_the_start_by_name() {
    let database = Database::sqlite();
    let serve = |flags: &[&str]| {
        fails(kibitz().env("DATABASE_URL", &database.url).args(["--listen", "127.0.0.1:0"]).args(flags))
    };
    let folder = database.folder.path();
    assert!(serve(&["--device", "metal"]).contains("--features metal"));
    assert!(serve(&["--database-url", "mysql://x"]).contains("postgres://"));
    assert!(serve(&["--syzygy-dir", folder.to_str().unwrap()]).contains(".rtbw"));
    std::fs::copy(fixture_path("../../models/human.safetensors"), folder.join("nnue.safetensors")).unwrap();
    let message = serve(&["--models-dir", folder.to_str().unwrap()]);
    assert!(message.contains("nnue.safetensors") && message.contains("holds the model human"), "{message}");
}
