use std::{
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};
use serde_json::json;
use shakmaty::Color;

use crate::{
    api::Problem,
    archive::Unpacker,
    chess::{
        Side,
        pgn::{PgnError, PgnGame},
    },
    coach::{
        Language,
        review::{Label, ReviewedGame},
    },
    engines::{ModelOptions, Registry},
    lab::progress,
    service::{
        DEFAULT_TENANT, Limits, Pool,
        reviews::{GameSlot, ReviewOptions, Settings, read_upload},
        usage::Meter,
    },
};

const GRAPH_ROWS: usize = 6;
const GRAPH_COLUMNS: usize = 76;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// PGN, or chess.com's or Lichess's JSON, plain or in zip, gzip, zstd or bzip2; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    review: ReviewOptions,
    /// Print the games and their puzzles as the API gives them
    #[arg(long)]
    json: bool,
    /// Print annotated PGN
    #[arg(long, conflicts_with = "json")]
    pgn: bool,
    /// The language of coaching text
    #[arg(long, value_enum, default_value_t)]
    lang: Language,
    #[command(flatten)]
    models: ModelOptions,
}

pub async fn run(options: Options) -> Result<()> {
    let (registry, limits) = (Arc::new(Registry::open(&options.models)?), Limits::from_env()?);
    let pool = Pool::start(&limits, Meter::default())?;
    let settings = Settings::new(options.review, &limits)?;
    let files = options.files.iter().map(|path| Ok((path.display().to_string(), read(path)?)));
    let files = Unpacker::local().unpack(files.collect::<Result<_>>()?)?;
    let games = read_upload(&files, settings.import(&limits), limits.max_games, |_, game| Ok(game))?;
    let counters: Vec<Arc<AtomicUsize>> = games.iter().map(|_| Arc::default()).collect();
    let bar = progress::bar(
        "plies",
        Some(games.iter().flatten().map(|game| game.main_line.nodes.len() as u64).sum()),
    );

    let review = async |(index, game): (usize, Result<PgnGame, PgnError>)| {
        let reviewed = match &game {
            Ok(game) => {
                settings
                    .review_game(&pool, &registry, DEFAULT_TENANT, index, game, counters[index - 1].clone())
                    .await
            }
            Err(error) => Err(error.clone().into()),
        };
        (
            index,
            game.map_err(|error| *error.unread.unwrap_or_default()),
            reviewed.map_or_else(GameSlot::Failed, |review| GameSlot::Reviewed(Box::new(review))),
        )
    };
    let mut slots = std::pin::pin!(stream::iter((1..).zip(games)).map(review).buffered(2 * limits.workers));
    let (mut entries, mut puzzles, mut failures) = (Vec::new(), Vec::new(), 0);
    loop {
        bar.set_position(counters.iter().map(|counter| counter.load(Relaxed) as u64).sum());
        let Ok(next) = tokio::time::timeout(Duration::from_millis(100), slots.next()).await else { continue };
        let Some((index, game, mut slot)) = next else { break };
        if let GameSlot::Reviewed(review) = &mut slot {
            review.game.word(options.lang);
        }
        if options.pgn {
            bar.suspend(|| write!(io::stdout(), "{}", slot.annotated(game, options.lang)))?;
        }
        match slot {
            GameSlot::Reviewed(review) if options.json => {
                entries.push(json!(review.game));
                puzzles.extend(review.puzzles);
            }
            GameSlot::Reviewed(review) if !options.pgn => bar.suspend(|| print(&review.game))?,
            GameSlot::Failed(error) => {
                failures += 1;
                progress::report(&bar, &format!("error: {error}"));
                entries.push(json!({"index": index, "error": Problem::from(error)}));
            }
            _ => {}
        }
    }
    bar.finish_and_clear();
    if options.json {
        super::print_json(&json!({"games": entries, "puzzles": puzzles}))?;
    }
    ensure!(failures == 0, "{failures} of {} games could not be reviewed", counters.len());
    Ok(())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    if path != Path::new("-") {
        return fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn print(game: &ReviewedGame) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let [white, black] = [Color::White, Color::Black]
        .map(|color| game.player(color).map_or(Side::from(color).to_string(), str::to_owned));
    writeln!(
        out,
        "Game {}: {white} - {black}  {}",
        game.index,
        game.tags.get("Result").map_or("*", String::as_str)
    )?;
    game.opening.iter().try_for_each(|opening| writeln!(out, "{} {}", opening.eco, opening.name))?;
    game.warnings.iter().try_for_each(|warning| writeln!(out, "warning: {}", warning.detail))?;
    writeln!(out, "\n{}", graph(game))?;
    writeln!(out, "       Accuracy  ACPL  Inaccuracies  Mistakes  Blunders")?;
    for color in [Color::White, Color::Black] {
        let side = &game.summary(color).overall;
        let accuracy = side.accuracy.map_or("-".to_owned(), |accuracy| format!("{accuracy:.1}"));
        writeln!(
            out,
            "{}  {accuracy:>8}  {:4}  {:12}  {:8}  {:8}",
            Side::from(color),
            side.acpl,
            side.inaccuracies,
            side.mistakes,
            side.blunders
        )?;
    }
    writeln!(out)?;
    for m in game.moves.iter().filter(|m| {
        m.label.is_fault() || !m.flags.is_empty() || matches!(m.label, Label::Great | Label::Brilliant)
    }) {
        let mark = if game.key_moments.contains(&m.ply) { '*' } else { ' ' };
        let score = m.score.map(|score| score.to_string()).unwrap_or_default();
        let comment = m.comment.as_deref().unwrap_or_default();
        writeln!(out, "{mark} {:14} {:10} {score:>6}  {comment}", m.numbered(), format!("{:?}", m.label))?;
    }
    writeln!(out, "{}", if game.key_moments.is_empty() { "" } else { "* key moment\n" })
}

/// White's winning chances, move by move.
fn graph(game: &ReviewedGame) -> String {
    const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let columns = game.moves.len().min(GRAPH_COLUMNS);
    let eighths = |column: usize| {
        (game.moves[(column + 1) * game.moves.len() / columns - 1].win_percent / 100.0
            * (8 * GRAPH_ROWS) as f64)
            .round() as usize
    };
    let row = |row: usize| {
        let label = if row == GRAPH_ROWS - 1 {
            "White"
        } else if row == 0 {
            "Black"
        } else {
            ""
        };
        let cells: String =
            (0..columns).map(|column| BLOCKS[eighths(column).saturating_sub(8 * row).min(8)]).collect();
        format!("{label:5} {}{cells}\n", if row == GRAPH_ROWS / 2 { '┴' } else { '│' })
    };
    (0..GRAPH_ROWS).rev().map(row).collect()
}
