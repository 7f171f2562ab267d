use std::{
    io::{self, Write},
    sync::Arc,
};

use anyhow::Result;

use crate::{
    chess::Outcome,
    engines::{ModelOptions, Registry},
    service::{
        Analysis, Caller, Limits, Pool,
        analysis::{AnalysisResult, AnalyzeRequest, Question},
        usage::Meter,
    },
};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The position, or `startpos`
    #[arg(required = true)]
    fen: Vec<String>,
    /// Moves to play from it first, in UCI or SAN
    #[arg(long, num_args = 1.., value_delimiter = ',')]
    moves: Option<Vec<String>>,
    #[arg(long)]
    chess960: bool,
    /// 1000 if no limit is given
    #[arg(long, alias = "movetime")]
    movetime_ms: Option<u64>,
    #[arg(long)]
    depth: Option<u64>,
    #[arg(long)]
    nodes: Option<u64>,
    /// How many of the best moves get a line
    #[arg(long)]
    multipv: Option<u64>,
    /// Consider only these moves
    #[arg(long, num_args = 1.., value_delimiter = ',')]
    search_moves: Option<Vec<String>>,
    #[arg(long)]
    model: Option<String>,
    #[arg(long)]
    threads: Option<u64>,
    /// Print the API's response
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    models: ModelOptions,
}

pub async fn run(options: Options) -> Result<()> {
    let Options {
        fen,
        moves,
        chess960,
        movetime_ms,
        depth,
        nodes,
        multipv,
        search_moves,
        model,
        threads,
        json,
        models,
    } = options;
    let (registry, limits) = (Arc::new(Registry::open(&models)?), Arc::new(Limits::from_env()?));
    let service = Analysis::new(&registry, &limits, &Pool::start(&limits, Meter::default())?, None);
    let fen = Some(fen.join(" ")).filter(|fen| fen != "startpos");
    let (moves, chess960) = (Some(moves.unwrap_or_default()), chess960.then_some(true));
    let request = AnalyzeRequest {
        fen,
        pgn: None,
        moves,
        chess960,
        movetime_ms,
        depth,
        nodes,
        multipv,
        search_moves,
        model,
        threads,
        cache: Some(false),
    };
    let question = Question::new(&request, &registry, &limits, &|| false)?;
    let analysis = service.answer(&Caller::local(), question).await?;
    if json { super::print_json(&analysis) } else { Ok(print(&analysis)?) }
}

fn print(analysis: &AnalysisResult) -> io::Result<()> {
    let mut out = io::stdout().lock();
    analysis.warnings.iter().for_each(|warning| eprintln!("warning: {}", warning.detail));
    writeln!(out, "{}", analysis.fen)?;
    match (analysis.status.outcome, analysis.status.winner) {
        (_, Some(winner)) => return writeln!(out, "Checkmate: {winner} has won"),
        (Some(Outcome::Stalemate), _) => return writeln!(out, "Stalemate"),
        (Some(_), _) => return writeln!(out, "Drawn: neither side has enough to mate"),
        _ => {}
    }
    for line in &analysis.lines {
        writeln!(
            out,
            "{:>7}  {}",
            line.score.map(|score| score.to_string()).unwrap_or_default(),
            line.san.join(" ")
        )?;
    }
    writeln!(
        out,
        "{}: depth {}, {} nodes, {} ms; scores are White's",
        analysis.model, analysis.depth, analysis.nodes, analysis.time_ms
    )
}
