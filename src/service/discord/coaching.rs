//! `/analyse` and `/review`.

use shakmaty::{Color, Position};

use super::{
    Bot, TENANT, caller,
    table::{Seat, refusal},
    text::{self, Message, plain},
};
use crate::{
    chess::{
        Line, Outcome, Side, Warning, excerpt, fen,
        pgn::{self, PgnGame, Variation},
    },
    coach::{
        Language,
        review::{ReviewedGame, ReviewedMove},
    },
    service::{
        Result,
        analysis::AnalyzeRequest,
        reviews::{ReviewOptions, Settings},
    },
};

const LINES: u64 = 3;
const PLIES_OF_A_LINE: usize = 8;

const WARNINGS: usize = 3;

impl Bot {
    pub(super) async fn analyse(&self, text: &str) -> Result<Message> {
        let position = fen::parse(text, None)?.position;
        let request = AnalyzeRequest {
            fen: Some(text.to_owned()),
            multipv: Some(LINES.min(self.service.limits.max_multipv)),
            movetime_ms: Some(self.move_time.as_millis() as u64),
            ..AnalyzeRequest::default()
        };
        let analysis = self.service.analysis.analyze(&caller(), &request).await?;
        let mut content =
            text::emoji_board(&position, position.turn(), None) + &format!("`{}`\n", analysis.fen);
        content += &match analysis.status.outcome {
            Some(Outcome::Checkmate) => format!("Checkmate. {} has won.\n", Side::from(!position.turn())),
            Some(_) => "The game is drawn.\n".to_owned(),
            None => format!(
                "{} to move. Scores are White's, at depth {}.\n",
                Side::from(position.turn()),
                analysis.depth
            ),
        };
        for Line { score, san, .. } in &analysis.lines {
            let score = score.map_or(String::new(), |score| format!("**{score}** "));
            content +=
                &format!("{score}{}\n", text::numbered(&position, &san[..san.len().min(PLIES_OF_A_LINE)]));
        }
        Ok(text::message(&(content + &notes(&analysis.warnings))))
    }

    /// Without a PGN, the channel's own game.
    pub(super) async fn review(&self, channel: &str, pgn: Option<String>) -> Result<Message> {
        let (service, mut options) = (&self.service, ReviewOptions::default());
        let game = if let Some(text) = pgn {
            let limits = service.limits.pgn();
            service
                .pool
                .read_text(TENANT, text.len(), move |_| Ok(pgn::read_one(&text, limits, false)?))
                .await?
        } else {
            let table = self.table(channel).await?;
            let table = table.ok_or_else(|| refusal("this channel has no game, so give a pgn"))?;
            if table.ending().is_none() {
                return Err(refusal("this channel's game can be reviewed once it is over"));
            }
            [options.white_rating, options.black_rating] = [Color::White, Color::Black].map(|color| {
                if let Seat::Rating(rating) = table.seat(color) { Some((*rating).into()) } else { None }
            });
            PgnGame {
                start: table.game.start().clone(),
                main_line: Variation::from_moves(table.game.moves().iter().copied()),
                ..PgnGame::default()
            }
        };
        if game.moves().next().is_none() {
            return Err(refusal("that game has no moves"));
        }
        let settings = Settings::new(options, &service.limits)?;
        let mut reviewed = settings
            .review_game(&service.pool, &service.registry, TENANT, 1, &game, Default::default())
            .await?
            .game;
        reviewed.word(Language::default());
        Ok(text::message(&summary(&reviewed)))
    }
}

fn summary(game: &ReviewedGame) -> String {
    let opening = game.opening.as_ref().map(|opening| format!("{}\n", plain(&opening.name)));
    let mut content = opening.unwrap_or_default();
    for color in [Color::White, Color::Black] {
        let name = game.player(color).filter(|name| !matches!(name.trim(), "" | "?"));
        let name = name.map_or(String::new(), |name| format!(" ({})", plain(&excerpt(name))));
        let figures = &game.summary(color).overall;
        let Some(accuracy) = figures.accuracy else { continue };
        content += &format!(
            "**{}**{name}: accuracy {accuracy:.0}% · inaccuracies {} · mistakes {} · blunders {}\n",
            Side::from(color),
            figures.inaccuracies,
            figures.mistakes,
            figures.blunders
        );
    }
    content += &notes(&game.warnings);
    content.extend(game.moves.iter().filter(|reviewed| game.key_moments.contains(&reviewed.ply)).map(moment));
    content
}

fn moment(reviewed: &ReviewedMove) -> String {
    let label = serde_json::json!(reviewed.label);
    let comment = reviewed.comment.as_ref().map(|comment| format!(" {}", plain(comment)));
    format!(
        "**{}** ({}){}\n",
        reviewed.numbered(),
        label.as_str().unwrap_or_default(),
        comment.unwrap_or_default(),
    )
}

/// What was repaired in the input.
fn notes(warnings: &[Warning]) -> String {
    let shown = warnings.iter().take(WARNINGS).map(|warning| format!("Note: {}.\n", plain(&warning.detail)));
    let more =
        (warnings.len() > WARNINGS).then(|| format!("And {} more notes.\n", warnings.len() - WARNINGS));
    shown.chain(more).collect()
}
