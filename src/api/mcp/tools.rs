//! Each tool checks the token as its route does, and calls what its route calls.

use std::{sync::Arc, time::Duration};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{
    catalogue::{HomeworkArguments, ReportArguments, ReviewArguments, ToolName},
    text,
};
use crate::{
    api::{
        App,
        access::TokenScope,
        extract::parse_json,
        problem::{Problem, Result},
    },
    chess::import::GameFile,
    coach::{Language, progress::Bucket},
    service::{
        Caller, Code,
        analysis::coaching::ExplainRequest,
        bounded,
        players::{ExerciseSelection, GameSelection, Page, Player, parse_date},
        reviews::{GameSlot, ReviewOptions, ReviewSummary, Settings, Submission},
    },
};

/// Less than the minute after which most clients give up.
const DEFAULT_WAIT_MS: u64 = 50_000;
const MAX_WAIT_MS: u64 = 300_000;
const DEFAULT_EXERCISES: u64 = 5;
const MAX_EXERCISES: u64 = 20;

#[derive(Clone)]
pub struct Tools {
    pub app: Arc<App>,
    pub caller: Caller,
    /// `None` for an API key.
    pub token: Option<TokenScope>,
    pub language: Language,
}

fn read<T: DeserializeOwned>(arguments: Map<String, Value>) -> Result<T> {
    parse_json(Value::Object(arguments).to_string().as_bytes())
}

impl Tools {
    pub async fn call(&self, tool: ToolName, mut arguments: Map<String, Value>) -> Result<String> {
        let unknown = || Problem::new(Code::InvalidValue, "lang is not one of en, es, de, fr");
        let asked = arguments.shift_remove("lang").filter(|tag| !tag.is_null());
        let language = asked
            .map_or(Ok(self.language), |tag| tag.as_str().and_then(Language::from_tag).ok_or_else(unknown))?;
        let (analysis, caller) = (&self.app.service.analysis, &self.caller);
        if !matches!(tool, ToolName::ReviewGame | ToolName::PlayerReport | ToolName::PlayerHomework) {
            self.check_token(TokenScope::opens_positions)?;
        }
        Ok(match tool {
            ToolName::AnalyzePosition => text::analysis(&analysis.analyze(caller, &read(arguments)?).await?),
            ToolName::ExplainMove | ToolName::CompareMoves => {
                let request: ExplainRequest = read(arguments)?;
                if tool == ToolName::CompareMoves && request.candidates.is_none() {
                    return Err(Problem::new(Code::InvalidValue, "the candidates field is missing"));
                }
                text::explanation(&analysis.explain(caller, &request, language).await?)
            }
            ToolName::HumanMoves => {
                text::human_moves(&analysis.human_moves(caller, &read(arguments)?).await?)
            }
            ToolName::PracticalChances => {
                text::practical(&analysis.practical(caller, &read(arguments)?).await?)
            }
            ToolName::ReviewGame => self.review(read(arguments)?, language).await?,
            ToolName::PlayerReport => self.report(read(arguments)?, language).await?,
            ToolName::PlayerHomework => self.homework(read(arguments)?, language).await?,
        })
    }

    fn check_token(&self, admits: impl FnOnce(&TokenScope) -> bool) -> Result<()> {
        self.token.as_ref().filter(|token| !admits(token)).map_or(Ok(()), |token| Err(token.refusal()))
    }

    async fn player(&self, id: &str) -> Result<Player> {
        self.check_token(|token| matches!(token, TokenScope::Player { .. }))?;
        if let Some(token @ TokenScope::Player { id: own, .. }) = &self.token {
            if own != id {
                return Err(Problem::new(Code::NotFound, "this token is for another player"));
            }
            self.app.require_player(&self.caller, token).await?;
        }
        Ok(self.app.service.players.open(&self.caller, id).await?)
    }

    async fn submit(&self, pgn: String, arguments: &ReviewArguments) -> Result<ReviewSummary> {
        self.check_token(|_| false)?;
        let ReviewArguments { nodes, movetime_ms, white_rating, black_rating, rating_scale, .. } = *arguments;
        let reviews = &self.app.service.reviews;
        bounded("the length of pgn", Some(pgn.len() as u64), 0, reviews.limits.max_upload_bytes as u64)?;
        let options = ReviewOptions {
            nodes,
            movetime_ms,
            white_rating,
            black_rating,
            rating_scale,
            ..ReviewOptions::default()
        };
        let submission = Submission {
            files: vec![GameFile { name: None, text: pgn }],
            settings: Settings::new(options, &reviews.limits)?,
            owner: None,
            idempotency_key: None,
        };
        Ok(reviews.submit_review(&self.caller.tenant, submission).await?)
    }

    async fn review(&self, mut arguments: ReviewArguments, language: Language) -> Result<String> {
        let (reviews, tenant) = (&self.app.service.reviews, &self.caller.tenant);
        let wait = Duration::from_millis(
            bounded("wait_ms", arguments.wait_ms, 0, MAX_WAIT_MS)?.unwrap_or(DEFAULT_WAIT_MS),
        );
        let id = match (arguments.pgn.take(), arguments.review.take()) {
            (Some(pgn), None) => self.submit(pgn, &arguments).await?.id,
            (None, Some(id)) => {
                self.check_token(|token| *token == TokenScope::Review(id.clone())).map(|()| id)?
            }
            _ => return Err(Problem::new(Code::InvalidValue, "give either pgn or review")),
        };
        let summary = reviews.await_review(tenant, &id, wait, |_| false).await?.read_by(&self.caller);
        let number =
            bounded("game", arguments.game.map(u64::from), 1, summary.progress.total as u64)?.unwrap_or(1);
        let describe = move |_, slot| match slot {
            GameSlot::Reviewed(mut review) => {
                review.game.word(language);
                Ok(Some(text::game(&review.game)))
            }
            GameSlot::Pending => Ok(None),
            GameSlot::Failed(error) => Err(error),
        };
        let game = reviews.games(&summary, number as i64 - 1, 1, describe).await?.pop().flatten();
        Ok(text::review(&summary, number, game))
    }

    async fn report(&self, arguments: ReportArguments, language: Language) -> Result<String> {
        let ReportArguments { player, from, to, speed, side, rated, bots, opening } = arguments;
        let player = self.player(&player).await?;
        let (from, to) = (parse_date("from", from.as_deref())?, parse_date("to", to.as_deref())?);
        let games = GameSelection { from, to, speed, side, rated, bots, opening }.checked()?;
        Ok(text::report(
            &player,
            &self.app.service.players.progress(&player, games, Bucket::Month, None, language).await?,
        ))
    }

    async fn homework(&self, arguments: HomeworkArguments, language: Language) -> Result<String> {
        let (players, player) = (&self.app.service.players, self.player(&arguments.player).await?);
        let page = Page {
            offset: 0,
            limit: bounded("limit", arguments.limit, 1, MAX_EXERCISES)?.unwrap_or(DEFAULT_EXERCISES) as i64,
        };
        let selection =
            ExerciseSelection { due: arguments.due, kind: arguments.kind, ..ExerciseSelection::default() };
        let ((_, exercises), (_, attempts)) = (
            players.exercises(&player, selection, page, language).await?,
            players.attempts(&player, None, page).await?,
        );
        Ok(text::homework(&player, &players.homework(&player).await?, &exercises, &attempts))
    }
}
