//! The `kibitz` command: one file for each subcommand.

mod analyze;
mod bench;
mod logging;
mod matches;
mod migrate;

mod review;
mod serve;
mod train;
mod tune;
mod uci;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::{api, lab, service::discord};

/// Chess analysis, game review and coaching. With no subcommand, it serves.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, about = "Chess analysis, game review and coaching. With no subcommand, it serves", long_about = None)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Options,
}

/// Kibitz as a UCI engine
#[derive(Parser)]
#[command(name = "kibitz-uci", version)]
struct UciCli {
    #[command(flatten)]
    options: uci::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the HTTP API
    Serve(serve::Options),
    /// Run the database's migrations and stop, for servers whose role may not
    Migrate(migrate::Options),
    /// Analyse one position
    Analyze(analyze::Options),
    /// Review the games of PGN files or archives
    Review(review::Options),
    /// Be a UCI engine
    Uci(uci::Options),
    /// Train or fit a model, and write it. A network also gets a card that describes it
    #[command(subcommand)]
    Train(train::Model),
    /// Evolve the weights of `classic` from a collection of games
    Tune(tune::Options),
    /// Tune the search's numbers by self-play
    Spsa(lab::spsa::Options),
    /// Play engines against each other
    Match(lab::matches::Options),
    /// Measure speed, strength and accuracy
    Bench(bench::Options),
    /// Print the OpenAPI document
    Openapi,
    /// Print the definitions of the Discord bot's commands
    DiscordCommands,
}

/// Runs the command line of this process.
pub fn run_command_line() -> ExitCode {
    let cli = Cli::parse();
    run_to_exit(cli.command.unwrap_or(Command::Serve(cli.serve)))
}

/// Runs this process as a UCI engine, with the flags of `kibitz uci`.
pub fn run_uci_engine() -> ExitCode {
    run_to_exit(Command::Uci(UciCli::parse().options))
}

fn run_to_exit(command: Command) -> ExitCode {
    size_candle_pools();
    let _flush_logs = logging::start(match &command {
        Command::Serve(options) => Some(options.log_format),
        _ => None,
    });
    match run(command) {
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) =>
        {
            eprintln!("error: {}", describe(&error));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// candle reads the sizes of its two thread pools only from the environment, so this runs before any thread starts.
/// Variables that the user has set stay as they are.
fn size_candle_pools() {
    // Without the first, candle counts the processors again for every matrix product. Its second pool spins while it
    // waits, which takes the cores from searches.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let variables = format!("RAYON_NUM_THREADS={cores}\nCANDLE_NUM_THREADS=1");
    dotenvy::from_read(variables.as_bytes()).expect("the variables are well formed");
}

/// The chain of causes, without those that a message above already quotes.
fn describe(error: &anyhow::Error) -> String {
    error.chain().skip(1).map(ToString::to_string).fold(error.to_string(), |text, cause| {
        if text.contains(&cause) { text } else { format!("{text}: {cause}") }
    })
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Serve(options) => block_on(serve::run(options)),
        Command::Migrate(options) => block_on(migrate::run(options)),
        Command::Analyze(options) => block_on(analyze::run(options)),
        Command::Review(options) => block_on(review::run(options)),
        Command::Uci(options) => uci::run(&options),
        Command::Train(model) => train::run(&model),
        Command::Tune(options) => tune::run(&options),
        Command::Spsa(options) => lab::spsa::run(&options),
        Command::Match(options) => matches::run(&options),
        Command::Bench(options) => bench::run(&options),
        Command::Openapi => print_json(&api::document()),
        Command::DiscordCommands => print_json(&discord::commands()),
    }
}

fn block_on(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    outcome
}

fn print_json(value: &impl serde::Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string_pretty(value)?)?)
}
