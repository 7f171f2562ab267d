//! Rewrites of utoipa's schemas into forms that say the same, and that client generators can read.

use serde_json::{Map, Value, json};

type Schemas = Map<String, Value>;

const PREFIX: &str = "#/components/schemas/";

pub fn reference(name: &str) -> Value {
    json!({"$ref": format!("{PREFIX}{name}")})
}

fn referenced_name(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix(PREFIX)
}

pub fn mend(schemas: &mut Schemas) {
    for name in schemas.keys().cloned().collect::<Vec<_>>() {
        if name.starts_with("ByPhase_") {
            allow_missing_phases(&mut schemas[&name]);
        }
        // utoipa copies a generic type's argument into it, where a generator needs its name.
        if let Some(item) = name.strip_prefix("Slot_") {
            let inlined = std::mem::replace(&mut schemas[&name]["oneOf"][0], reference(item));
            schemas.entry(item).or_insert(inlined);
        }
        spread_over_variants(schemas, &name);
    }
}

/// utoipa forgets that a generic type's field is optional when it fills in the type.
fn allow_missing_phases(schema: &mut Value) {
    for phase in schema["properties"].as_object_mut().into_iter().flat_map(|phases| phases.values_mut()) {
        *phase = json!({"oneOf": [phase.take(), {"type": "null"}]});
    }
}

/// A struct with a flattened enum comes as "all of: one of the variants, and the other fields", which generators drop.
/// It becomes "one of" a named schema for each variant, which has the other fields too.
fn spread_over_variants(schemas: &mut Schemas, name: &str) {
    let parts = schemas[name]["allOf"].as_array().cloned().unwrap_or_default();
    let variants_of = |part: &Value| schemas.get(referenced_name(part)?)?["oneOf"].as_array().cloned();
    let found = parts.iter().enumerate().find_map(|(place, part)| Some((place, variants_of(part)?)));
    let Some((place, variants)) = found else { return };
    let mut choices = Vec::new();
    for variant in variants {
        let label = referenced_name(&variant).or(variant["required"][0].as_str()).unwrap_or_default();
        let variant_name = format!("{name}_{label}");
        let mut parts = parts.clone();
        parts[place] = variant;
        choices.push(reference(&variant_name));
        schemas.insert(variant_name, json!({"allOf": parts}));
    }
    if let Some(schema) = schemas[name].as_object_mut() {
        schema.shift_remove("allOf");
        schema.insert("oneOf".to_owned(), choices.into());
    }
}
