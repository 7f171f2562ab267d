//! The tools, and the arguments that each takes. A tool about a position takes the fields of its route.

use std::collections::HashMap;

use rmcp::model::{Tool, ToolAnnotations};
use serde::Deserialize;
use serde_json::{Value, json};
use strum::{EnumIter, EnumString, IntoEnumIterator, IntoStaticStr};
use utoipa::ToSchema;

use crate::{
    chess::{Side, pgn::Speed, rating::RatingScale},
    coach::{Language, players::exercise::ExerciseKind},
    service::analysis::{
        AnalyzeRequest,
        coaching::{ExplainRequest, HumanMovesRequest},
        practical::PracticalRequest,
    },
};

#[derive(Clone, Copy, PartialEq, Eq, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ToolName {
    AnalyzePosition,
    ExplainMove,
    CompareMoves,
    HumanMoves,
    PracticalChances,
    ReviewGame,
    PlayerReport,
    PlayerHomework,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReviewArguments {
    /// The game, as PGN.
    pub pgn: Option<String>,
    /// The id of an earlier review, in place of `pgn`.
    pub review: Option<String>,
    /// Which of its games, counted from 1; the first by default.
    #[schema(minimum = 1)]
    pub game: Option<u32>,
    /// For a position, on average; 60,000 by default.
    pub nodes: Option<u64>,
    /// For a position, on average, in place of `nodes`.
    pub movetime_ms: Option<u64>,
    /// For a game with no `WhiteElo` tag.
    pub white_rating: Option<i64>,
    /// For a game with no `BlackElo` tag.
    pub black_rating: Option<i64>,
    pub rating_scale: Option<RatingScale>,
    /// How long to wait for the review; 50,000 by default.
    #[schema(maximum = 300_000)]
    pub wait_ms: Option<u64>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportArguments {
    /// The player's id.
    pub player: String,
    /// The first day of the games that count, such as `2025-01-31`.
    pub from: Option<String>,
    /// The last day.
    pub to: Option<String>,
    pub speed: Option<Speed>,
    pub side: Option<Side>,
    /// Only the rated games, or with `false` only the casual ones.
    pub rated: Option<bool>,
    /// Only the games against bots, or with `false` only those against people.
    pub bots: Option<bool>,
    /// An ECO code, or the start of an opening's name.
    pub opening: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct HomeworkArguments {
    /// The player's id.
    pub player: String,
    /// Only the exercises that are due now, or with `false` only the others.
    pub due: Option<bool>,
    pub kind: Option<ExerciseKind>,
    /// The most exercises to list; 5 by default.
    #[schema(minimum = 1, maximum = 20)]
    pub limit: Option<u64>,
}

impl ToolName {
    fn description(self) -> &'static str {
        match self {
            Self::AnalyzePosition => {
                "The engine's best moves in a position, with scores and lines. Give the position as fen, pgn or moves."
            }
            Self::ExplainMove => {
                "Judges one move in a position, and says what is wrong with it and what was better. Without move, it gives the best move's idea and the threats."
            }
            Self::CompareMoves => {
                "Compares up to eight candidate moves with the best one: each move's score, reply and purpose. Use it for \"why not this move?\"."
            }
            Self::HumanMoves => "What people of given ratings would most likely play in a position.",
            Self::PracticalChances => {
                "How likely a player of a rating is to go wrong in a position, which moves are hardest to answer, and which set a trap."
            }
            Self::ReviewGame => {
                "Reviews a game: each side's accuracy and story, and the key moments with their reasons."
            }
            Self::PlayerReport => {
                "A student's report over their stored games: a summary, what to work on with examples, and what goes well."
            }
            Self::PlayerHomework => {
                "A student's exercises, the most useful first, and their latest attempts. It gives no solutions."
            }
        }
    }

    fn schema(self) -> Value {
        let (mut schema, unused) = match self {
            Self::AnalyzePosition => (schema_of::<AnalyzeRequest>(), ""),
            Self::ExplainMove => (schema_of::<ExplainRequest>(), "candidates"),
            Self::CompareMoves => (schema_of::<ExplainRequest>(), "move"),
            Self::HumanMoves => (schema_of::<HumanMovesRequest>(), ""),
            Self::PracticalChances => (schema_of::<PracticalRequest>(), ""),
            Self::ReviewGame => (schema_of::<ReviewArguments>(), ""),
            Self::PlayerReport => (schema_of::<ReportArguments>(), ""),
            Self::PlayerHomework => (schema_of::<HomeworkArguments>(), ""),
        };
        if let Some(fields) = schema["properties"].as_object_mut() {
            fields.shift_remove(unused);
            fields.insert("lang".to_owned(), schema_of::<Language>());
        }
        if self == Self::CompareMoves {
            schema["required"] = json!(["candidates"]);
        }
        schema
    }
}

/// With the schemas that it refers to written out, since a tool's schema stands alone.
fn schema_of<T: ToSchema>() -> Value {
    fn write_out(schema: &mut Value, named: &HashMap<String, Value>) {
        let target = schema.get("$ref").and_then(|path| named.get(path.as_str()?.rsplit('/').next()?));
        match (target, schema) {
            (Some(target), schema) => *schema = target.clone(),
            (_, Value::Object(fields)) => fields.values_mut().for_each(|field| write_out(field, named)),
            (_, Value::Array(items)) => items.iter_mut().for_each(|item| write_out(item, named)),
            _ => {}
        }
    }
    let (mut schema, mut named) = (json!(T::schema()), Vec::new());
    T::schemas(&mut named);
    write_out(&mut schema, &named.into_iter().map(|(name, schema)| (name, json!(schema))).collect());
    schema
}

pub fn tools() -> Vec<Tool> {
    let describe = |tool: ToolName| {
        // A review is stored, and all else only reads.
        let hints = ToolAnnotations::new()
            .read_only(tool != ToolName::ReviewGame)
            .destructive(false)
            .open_world(false);
        Tool::new(
            <&'static str>::from(tool),
            tool.description(),
            tool.schema().as_object().cloned().unwrap_or_default(),
        )
        .with_annotations(hints)
    };
    ToolName::iter().map(describe).collect()
}
