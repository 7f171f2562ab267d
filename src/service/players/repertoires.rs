//! Reading, checking and storing a repertoire.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Move};
use utoipa::ToSchema;

use super::{Player, not_found};
use crate::{
    chess::{Side, Warning, import::Import},
    coach::{
        Language,
        players::{
            name_of,
            repertoire::{OwnMove, Repertoire, RepertoireBuilder},
            repertoire_check::{self, DEEP_NODES, MAX_SUSPECTS, RepertoireMistake},
        },
    },
    service::{Code, Error, Limits, Result, Service, Turn, pool::Class, reviews::read_upload},
    store::{Body, players::RepertoireRow},
};

/// Moves that get their quick look in one job, which keeps a job far below the longest search.
const MOVES_PER_JOB: usize = 25;
/// Of the warnings about the file's form.
const MAX_WARNINGS: usize = 200;

/// Fields are only added, with defaults.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredRepertoire {
    pub graph: Repertoire,
    mistakes: Vec<RepertoireMistake>,
    warnings: Vec<Warning>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Repertoire)]
pub struct RepertoireSummary {
    pub side: Side,
    /// Distinct ones, the start among them.
    pub positions: usize,
    /// The player's moves that lose 10 points of win percent or more, in the order of the file. Each is a warning too.
    pub mistakes: Vec<RepertoireMistake>,
    pub warnings: Vec<Warning>,
}

impl RepertoireSummary {
    fn new(side: Side, stored: StoredRepertoire, language: Language) -> Self {
        let StoredRepertoire { graph, mut mistakes, warnings } = stored;
        mistakes
            .iter_mut()
            .filter_map(|mistake| mistake.reason.as_mut())
            .for_each(|reason| reason.word(language));
        let warnings = mistakes.iter().map(RepertoireMistake::warning).chain(warnings).collect();
        Self { side, positions: graph.positions(), mistakes, warnings }
    }
}

/// A game that cannot be read refuses the whole file, since half a repertoire would replace a whole one.
fn read(
    files: &[String],
    side: Side,
    limits: &Limits,
    turn: &Turn,
) -> Result<(StoredRepertoire, Vec<OwnMove>)> {
    let (mut builder, mut warnings) =
        (RepertoireBuilder::new(Color::from_white(side == Side::White)), Vec::new());
    let import = Import { should_stop: &|| turn.checkpoint().is_err(), ..Import::new(limits.pgn()) };
    read_upload(files, import, limits.max_games, |chapter, game| {
        let game = game?;
        // A game can spare a side line, but here the side lines are the content.
        if let Some(cut) = game.warnings.iter().find(|warning| warning.code == "variation_cut") {
            let cause = cut.detail.rsplit_once("; ").map_or(cut.detail.as_str(), |(cause, _)| cause);
            return Err(Error::new(
                Code::InvalidPgn,
                format!("game {chapter} has a side line that cannot be read: {cause}"),
            ));
        }
        builder.add(chapter, &game);
        if builder.positions() > limits.max_repertoire_positions {
            let most = limits.max_repertoire_positions;
            let detail =
                format!("a repertoire may hold at most {most} positions, and game {chapter} goes past that");
            return Err(Error::new(Code::LimitExceeded, detail));
        }
        let located =
            |warning: Warning| Warning { detail: format!("game {chapter}: {}", warning.detail), ..warning };
        warnings.extend(game.warnings.into_iter().map(located).take((MAX_WARNINGS + 1) - warnings.len()));
        Ok(())
    })?;
    if builder.positions() == 0 {
        return Err(Error::new(Code::NoGame, "the repertoire holds no move"));
    }
    if let Some(last) = warnings.get_mut(MAX_WARNINGS) {
        *last = Warning::new(
            "more_warnings",
            format!("only the file's first {MAX_WARNINGS} warnings are listed"),
        );
    }
    let (graph, own_moves) = builder.finish();
    Ok((StoredRepertoire { graph, mistakes: Vec::new(), warnings }, own_moves))
}

impl Service {
    /// Replaces the side's repertoire, and sets drills from the games that are in the history already.
    pub async fn put_repertoire(
        self: &Arc<Self>,
        player: &Player,
        side: Side,
        files: Vec<String>,
        language: Language,
    ) -> Result<RepertoireSummary> {
        let limits = self.limits.clone();
        let (mut stored, own_moves) =
            self.run(&player.tenant, move |turn| read(&files, side, &limits, turn)).await?;
        self.find_mistakes(player, own_moves.into(), &mut stored).await?;
        let pack = move |_: &Turn| {
            Ok((RepertoireRow { revision: rand::random(), body: Body::new(&stored) }, stored))
        };
        let (row, stored) = self.run_accepted(&player.tenant, pack).await?;
        self.replace_repertoire(player, side, Some(row)).await?;
        Ok(RepertoireSummary::new(side, stored, language))
    }

    pub async fn repertoire(
        &self,
        player: &Player,
        side: Side,
        language: Language,
    ) -> Result<RepertoireSummary> {
        let (_, stored) = self.stored_repertoire(player, side).await?.ok_or_else(|| no_repertoire(side))?;
        Ok(RepertoireSummary::new(side, stored, language))
    }

    /// The moves that the side's repertoire has in `position`, in the order of the file.
    pub async fn repertoire_moves(&self, player: &Player, side: Side, position: &Chess) -> Result<Vec<Move>> {
        let (_, stored) = self.stored_repertoire(player, side).await?.ok_or_else(|| no_repertoire(side))?;
        Ok(stored.graph.expected(position))
    }

    pub async fn delete_repertoire(self: &Arc<Self>, player: &Player, side: Side) -> Result<()> {
        self.replace_repertoire(player, side, None).await
    }

    /// With its revision.
    pub(super) async fn stored_repertoire(
        &self,
        player: &Player,
        side: Side,
    ) -> Result<Option<(i64, StoredRepertoire)>> {
        let Some(row) = self.store()?.repertoire(player.key, &name_of(&side)).await? else { return Ok(None) };
        self.run_accepted(&player.tenant, move |_| Ok(Some((row.revision, row.body.read()?)))).await
    }

    /// In a task of its own, so that a client that hangs up leaves no drills of the old repertoire beside the new one.
    async fn replace_repertoire(
        self: &Arc<Self>,
        player: &Player,
        side: Side,
        new: Option<RepertoireRow>,
    ) -> Result<()> {
        let (service, player) = (self.clone(), player.clone());
        let replacing = self.tasks.spawn(async move {
            if !service.store()?.set_repertoire(player.key, &name_of(&side), new.as_ref()).await? {
                return Err(not_found("player", &player.id));
            }
            service.drill_history(&player, side).await?;
            Ok(service.store()?.drop_stale_drills(player.key, &name_of(&side)).await?)
        });
        replacing.await.map_err(Error::internal)?
    }

    async fn find_mistakes(
        &self,
        player: &Player,
        moves: Arc<[OwnMove]>,
        stored: &mut StoredRepertoire,
    ) -> Result<()> {
        let (nodes, mut suspects, mut is_incomplete) =
            (repertoire_check::quick_nodes(moves.len()), Vec::new(), false);
        for first in (0..moves.len()).step_by(MOVES_PER_JOB) {
            let moves = moves.clone();
            let look = self.with_analyst(player, Class::Patient, nodes, move |analyst| {
                let batch = moves.iter().enumerate().skip(first).take(MOVES_PER_JOB);
                Vec::from_iter(
                    batch
                        .filter_map(|(index, own)| Some((index, repertoire_check::suspicion(own, analyst)?))),
                )
            });
            let (found, was_cut_short) = look.await?;
            suspects.extend(found);
            is_incomplete |= was_cut_short;
        }
        suspects.sort_by(|a: &(usize, f64), b| b.1.total_cmp(&a.1));
        is_incomplete |= suspects.len() > MAX_SUSPECTS;
        suspects.truncate(MAX_SUSPECTS);
        suspects.sort_by_key(|&(index, _)| index);
        for (index, _) in suspects {
            let moves = moves.clone();
            let look = self.with_analyst(player, Class::Patient, DEEP_NODES, move |analyst| {
                repertoire_check::confirm(&moves[index], analyst)
            });
            let (mistake, was_cut_short) = look.await?;
            stored.mistakes.extend(mistake.filter(|_| !was_cut_short));
            is_incomplete |= was_cut_short;
        }
        let detail = format!(
            "there may be more mistakes: a search was cut short, or over {MAX_SUSPECTS} moves looked doubtful"
        );
        stored.warnings.extend(is_incomplete.then(|| Warning::new("repertoire_check_incomplete", detail)));
        Ok(())
    }
}

fn no_repertoire(side: Side) -> Error {
    not_found("repertoire for", &name_of(&side))
}
