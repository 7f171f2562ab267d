//! A player as somebody's opponent: preparing for them, and playing as they do.

use rand::{Rng, seq::IndexedRandom};
use serde::Serialize;
use shakmaty::{Chess, Move, Position};
use utoipa::ToSchema;

use super::{GameSelection, Page, Player, Players, history::PlayedLine};
use crate::{
    chess::{Side, Warning, excerpt, notation, rating::RatingScale},
    coach::{
        Analyst, Language,
        players::{
            exercise::position_key,
            preparation::{self, Matchup, MoveTree, Preparation},
        },
        rating,
    },
    service::{Result, pool::Class},
    store::players::{GamePart, HistoryRow},
};

/// A player without a rating in their profile has the mean of so many of their latest games'.
const RATED_GAMES: i64 = 20;

#[derive(Serialize, ToSchema)]
pub struct OpponentPreparation {
    /// The player's.
    pub side: Side,
    pub opponent: String,
    /// The games that it rests on: the player's with that side, and the opponent's with the other.
    pub games: usize,
    pub opponent_games: usize,
    #[serde(flatten)]
    pub preparation: Preparation,
    pub warnings: Vec<Warning>,
}

fn add_game((tree, games): &mut (MoveTree, usize), row: &HistoryRow) -> Result<()> {
    let (start, moves) = row.body.read::<PlayedLine>()?.replay_start(preparation::PLIES)?;
    tree.add(&start, &moves, row.result.as_deref().and_then(|result| result.parse().ok()));
    *games += 1;
    Ok(())
}

impl Players {
    /// `games` selects among the games of both, whatever its own side is.
    pub async fn prepare(
        &self,
        player: &Player,
        opponent: &Player,
        side: Side,
        games: GameSelection,
        max_lines: usize,
    ) -> Result<OpponentPreparation> {
        let tree = |player, side| {
            self.fold_history(
                player,
                games.on_side(side).filter(),
                GamePart::Line,
                Default::default(),
                add_game,
            )
        };
        let ((own, own_games), (theirs, opponent_games), saved) =
            tokio::try_join!(tree(player, side), tree(opponent, !side), self.saved_repertoire(player, side))?;
        let mut warnings = Vec::new();
        if opponent_games == 0 {
            warnings.push(Warning::new(
                "no_games",
                format!("{} has no such games as {}", excerpt(&opponent.id), !side),
            ));
        }
        if saved.is_none() {
            warnings.push(Warning::new("no_repertoire", format!("the player has no repertoire as {side}")));
        }
        let matchup = Matchup {
            side: side.into(),
            repertoire: saved.map(|saved| saved.stored.graph).unwrap_or_default(),
            own,
            opponent: theirs,
        };
        let work = move |analyst: &mut Analyst| matchup.prepare(max_lines, analyst);
        let (preparation, _) =
            self.with_analyst(player, Class::FixedEffort, preparation::NODES, work).await?;
        Ok(OpponentPreparation {
            side,
            opponent: opponent.id.clone(),
            games: own_games,
            opponent_games,
            preparation,
            warnings,
        })
    }

    /// One of the moves that the player has made in this position, as often as they made it.
    pub async fn move_from_games(
        &self,
        player: &Player,
        position: &Chess,
        rng: &mut impl Rng,
    ) -> Result<Option<Move>> {
        let filter = GameSelection::default().on_side(position.turn().into()).filter();
        let rows = self.store.opening_tree(player.key, &filter, position_key(position)).await?;
        Ok(rows
            .choose_weighted(rng, |row| row.games)
            .ok()
            .and_then(|row| notation::parse_move(position, &row.uci).ok()))
    }

    /// On Lichess's rapid scale: the profile's, or else that of the latest games, or else what their moves suggest.
    pub async fn playing_rating(&self, player: &Player, warnings: &mut Vec<Warning>) -> Result<u16> {
        let mut known = player.lichess_rapid;
        if known.is_none() {
            let (_, latest) = self
                .history(player, GameSelection::default(), Page { offset: 0, limit: RATED_GAMES })
                .await?;
            let ratings = Vec::from_iter(latest.iter().filter_map(|game| Some(game.rating?.lichess_rapid)));
            known = ratings.iter().sum::<i64>().checked_div(ratings.len() as i64);
        }
        if known.is_none() {
            let report = self
                .figures(
                    player,
                    &GameSelection::default(),
                    None,
                    Some(RatingScale::LichessRapid),
                    Language::default(),
                )
                .await?;
            known = report.strength.map(|strength| strength.overall.rating);
        }
        if known.is_none() {
            let detail = format!(
                "neither {} nor their games have a rating, so {} was used",
                excerpt(&player.id),
                rating::DEFAULT
            );
            warnings.push(Warning::new("no_rating", detail));
        }
        Ok(known.map_or(rating::DEFAULT, |known| rating::clamp(known, warnings)))
    }
}
