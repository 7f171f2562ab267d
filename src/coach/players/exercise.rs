//! An exercise, as it is stored. Fields are only added, with defaults.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move, Position};
use strum::AsRefStr;
use utoipa::ToSchema;

use crate::{
    chess::{
        Game, Line, MoveText, Side,
        fen::{self, FenError},
    },
    coach::wording::player_texts,
    coach::{
        Language,
        reason::{Motif, Reason, Theme},
        review::Diagnosis,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, AsRefStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ExerciseKind {
    /// A missed chance.
    Find,
    /// Do better than the mistake.
    Avoid,
    /// Play what the repertoire says.
    Repertoire,
    /// Win a position that the player once failed to win, against the sparring partner.
    Convert,
    /// Set by a coach.
    Assigned,
}

/// What a right move must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// Keep the winning chances of the best move.
    Sound,
    /// That, and win material, in a game so decided that the chances would stay without it.
    Material,
    MateIn(i32),
    /// Be one of `answers`.
    Recall,
    /// Give checkmate, against a partner of this rating.
    Win(u16),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exercise {
    pub fen: String,
    pub chess960: bool,
    pub side: Side,
    pub kind: ExerciseKind,
    pub goal: Goal,
    /// The difficulty, on the scale of Lichess's puzzles.
    pub rating: u16,
    /// Where it comes from: a game's id in the history, the ply, and what was played. An assigned one has none.
    pub game: Option<String>,
    pub ply: Option<usize>,
    pub played: Option<MoveText>,
    /// The best line at each of the solver's turns. Its second move is the reply that leads to the next turn.
    pub turns: Vec<Line>,
    /// What the first of them was searched with.
    pub nodes: u64,
    /// A repertoire's moves.
    pub answers: Vec<MoveText>,
    pub theme: Option<Theme>,
    pub motifs: Vec<Motif>,
    /// Why the game's move failed, and what the solution does.
    pub fault: Option<Reason>,
    pub idea: Option<Reason>,
    /// Of the game's move.
    #[serde(default)]
    pub diagnosis: Vec<Diagnosis>,
    /// A coach's words.
    pub note: Option<String>,
    /// Exercises that are due come in the order of this, from 0 to 1,000. Each game that gives the position adds its own.
    #[serde(default)]
    pub usefulness: i64,
}

/// One of the solver's turns.
pub struct SolverTurn {
    /// Counted from 0.
    pub index: usize,
    pub game: Game,
    pub line: Vec<Move>,
}

impl Exercise {
    /// One that comes from no game, and has neither a rating nor reasons yet.
    pub fn new(position: &Chess, kind: ExerciseKind, goal: Goal, turns: Vec<Line>) -> Self {
        Self {
            fen: fen::write(position),
            chess960: is_chess960(position),
            side: position.turn().into(),
            kind,
            goal,
            rating: 0,
            game: None,
            ply: None,
            played: None,
            turns,
            nodes: 0,
            answers: Vec::new(),
            theme: None,
            motifs: Vec::new(),
            fault: None,
            idea: None,
            diagnosis: Vec::new(),
            note: None,
            usefulness: 0,
        }
    }

    /// Says which move of which game it comes from.
    pub fn in_game(self, game: &str, ply: usize, played: MoveText) -> Self {
        Self { game: Some(game.to_owned()), ply: Some(ply), played: Some(played), ..self }
    }

    pub fn start(&self) -> Result<Chess, FenError> {
        Ok(fen::parse(&self.fen, Some(self.chess960))?.position)
    }

    pub fn turns(&self) -> Result<Vec<SolverTurn>, FenError> {
        let mut game = Game::new(self.start()?);
        let turn = |(index, line): (usize, &Line)| {
            let turn = SolverTurn { index, game: game.clone(), line: line.moves(game.position()) };
            turn.line.iter().take(2).for_each(|&m| game.play(m));
            turn
        };
        Ok(self.turns.iter().enumerate().map(turn).collect())
    }

    /// The solver's moves and the replies between them.
    pub fn solution(&self) -> Vec<MoveText> {
        let moves = self.turns.iter().flat_map(|line| line.uci.iter().zip(&line.san).take(2));
        moves
            .take(2 * self.turns.len() - 1)
            .map(|(uci, san)| MoveText { uci: uci.clone(), san: san.clone() })
            .collect()
    }

    /// The task in words. It gives nothing away.
    pub fn prompt(&self, language: Language) -> String {
        let id = match (self.goal, self.kind) {
            (Goal::MateIn(1), _) => "prompt-mate-in-one",
            (Goal::MateIn(2), _) => "prompt-mate-in-two",
            (Goal::MateIn(_), _) => "prompt-mate",
            (Goal::Material, _) => "prompt-material",
            (_, ExerciseKind::Find) => "prompt-find",
            (_, ExerciseKind::Avoid) => "prompt-avoid",
            (_, ExerciseKind::Repertoire) => "prompt-repertoire",
            (_, ExerciseKind::Convert) => "prompt-convert",
            (_, ExerciseKind::Assigned) => "prompt-assigned",
        };
        let to_move = player_texts::say(language, "to-move", &[("side", self.side.as_ref())]);
        let played = self.played.as_ref().map_or(String::new(), |played| language.san(&played.san));
        format!(
            "{to_move} {}",
            player_texts::say(language, id, &[("played", &played), ("moves", &self.turns.len().to_string())])
        )
    }
}

/// The stored key of a position, which is also its exercise's id.
pub fn position_key(position: &Chess) -> i64 {
    Game::hash_of(position).cast_signed()
}

pub(super) fn is_chess960(position: &Chess) -> bool {
    position.castles().mode().is_chess960()
}

/// A reason in words, where there is one.
pub fn worded(mut reason: Option<Reason>, language: Language) -> Option<Reason> {
    reason.iter_mut().for_each(|reason| reason.word(language));
    reason
}
