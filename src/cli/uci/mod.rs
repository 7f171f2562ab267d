//! `kibitz uci`: the engine for chess GUIs, match runners and bots.

mod go;
mod output;
mod plan;

use std::{
    io::{self, BufRead},
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use go::Thinking;
use parking_lot::Mutex;
use plan::{Plan, Players};

use crate::{
    chess::{Game, fen, notation},
    engines::{Ability, DEFAULT_MODEL, ModelOptions, Registry},
    nets::human::RATINGS,
    search::{Memory, Tablebases},
};

const DEFAULT_HASH_MB: usize = 16;
const MAX_HASH_MB: usize = 16_384;
const MAX_THREADS: usize = 256;
const MAX_LINES: usize = 256;
const MAX_OVERHEAD_MS: usize = 10_000;
const DEFAULT_ELO: u16 = 1_500;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    models: ModelOptions,
    /// Offer the search's tunable numbers as UCI options
    #[arg(long)]
    tunable: bool,
}

/// What `setoption` and `position` have set, as a search needs it.
#[derive(Clone)]
struct Settings {
    game: Option<Game>,
    /// Loaded only when it is needed, since a GUI may choose another first.
    model: &'static str,
    tablebases: Option<Arc<Tablebases>>,
    threads: usize,
    lines: usize,
    overhead_ms: usize,
    shows_wdl: bool,
    limits_strength: bool,
    elo: u16,
}

struct Session {
    registry: Registry,
    settings: Settings,
    memory: Arc<Mutex<Memory>>,
    hash_mb: usize,
    chess960: bool,
    tunable: bool,
    thinking: Option<Thinking>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut registry = Registry::open(&options.models)?;
    let settings = Settings {
        game: Some(Game::default()),
        model: DEFAULT_MODEL,
        tablebases: registry.tablebases.take().map(Arc::new),
        threads: 1,
        lines: 1,
        overhead_ms: 10,
        shows_wdl: false,
        limits_strength: false,
        elo: DEFAULT_ELO,
    };
    let memory = Arc::new(Mutex::new(Memory::with_bytes(DEFAULT_HASH_MB << 20)));
    let mut session = Session {
        registry,
        settings,
        memory,
        hash_mb: DEFAULT_HASH_MB,
        chess960: false,
        tunable: options.tunable,
        thinking: None,
    };
    for line in io::stdin().lock().split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        let words: Vec<&str> = line.trim_start_matches('\u{feff}').split_whitespace().collect();
        if words.first() == Some(&"quit") {
            session.thinking.iter().for_each(Thinking::stop);
            break;
        }
        if let Err(error) = session.obey(&words) {
            output::error(&error);
        }
    }
    session.finish_thinking();
    Ok(())
}

impl Session {
    fn obey(&mut self, words: &[&str]) -> Result<()> {
        match words {
            [] | ["debug" | "register", ..] => {}
            ["uci"] => self.introduce(),
            ["isready"] => {
                // Loaded now, so that the first move's time is not spent on it.
                let loaded = Players::load(&self.registry, &self.settings);
                output::say("readyok");
                loaded?;
            }
            ["stop"] => self.thinking.iter().for_each(Thinking::stop),
            ["ponderhit"] => self.thinking.iter().for_each(Thinking::ponder_hit),
            ["ucinewgame"] => {
                self.finish_thinking();
                self.memory.lock().reset(self.hash_mb << 20);
            }
            ["setoption", "name", rest @ ..] => {
                self.finish_thinking();
                let (name, value) = split_at_word(rest, "value");
                self.set_option(&name.join(" ").to_lowercase(), &value.join(" "))?;
            }
            ["position", rest @ ..] => {
                // After a refusal there is no position, so that `go` cannot answer for an earlier one.
                self.settings.game = None;
                self.settings.game = Some(self.read_position(rest)?);
            }
            ["go", rest @ ..] => {
                self.finish_thinking();
                let plan = Plan::new(rest, &self.settings, &self.registry).inspect_err(output::error);
                self.thinking = Some(Thinking::start(rest, plan.ok(), self.memory.clone())?);
            }
            _ => bail!("unknown command {}", words.join(" ")),
        }
        Ok(())
    }

    fn finish_thinking(&mut self) {
        self.thinking.take().into_iter().for_each(Thinking::finish);
    }

    fn introduce(&self) {
        let models = self.registry.models().filter(|model| model.abilities.contains(&Ability::Analyze));
        let models: String = models.map(|model| format!(" var {}", model.name)).collect();
        let mut options = vec![
            format!("Hash type spin default {DEFAULT_HASH_MB} min 1 max {MAX_HASH_MB}"),
            format!("Threads type spin default 1 min 1 max {MAX_THREADS}"),
            format!("MultiPV type spin default 1 min 1 max {MAX_LINES}"),
            format!("Move Overhead type spin default 10 min 0 max {MAX_OVERHEAD_MS}"),
            "Ponder type check default false".to_owned(),
            "UCI_Chess960 type check default false".to_owned(),
            "UCI_ShowWDL type check default false".to_owned(),
            "UCI_LimitStrength type check default false".to_owned(),
            format!("UCI_Elo type spin default {DEFAULT_ELO} min {} max {}", RATINGS.start(), RATINGS.end()),
            "SyzygyPath type string default <empty>".to_owned(),
            format!("Model type combo default {DEFAULT_MODEL}{models}"),
        ];
        if self.tunable {
            let mut tuning = self.memory.lock().tuning;
            options.extend(
                tuning
                    .entries()
                    .into_iter()
                    .map(|(name, value)| format!("{name} type spin default {value} min 0 max 100000")),
            );
        }
        output::say(concat!("id name Kibitz ", env!("CARGO_PKG_VERSION"), "\nid author the Kibitz project"));
        options.iter().for_each(|option| output::say(&format!("option name {option}")));
        output::say("uciok");
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let number = |least: usize, most: usize| {
            let parsed = value.parse().ok().filter(|number| (least..=most).contains(number));
            parsed.with_context(|| format!("{name} must be from {least} to {most}, got {value}"))
        };
        let is_on = value.eq_ignore_ascii_case("true");
        match name {
            "hash" => {
                self.hash_mb = number(1, MAX_HASH_MB)?;
                self.memory.lock().reset(self.hash_mb << 20);
            }
            "threads" => self.settings.threads = number(1, MAX_THREADS)?,
            "multipv" => self.settings.lines = number(1, MAX_LINES)?,
            "move overhead" => self.settings.overhead_ms = number(0, MAX_OVERHEAD_MS)?,
            "ponder" => {}
            "uci_chess960" => self.chess960 = is_on,
            "uci_showwdl" => self.settings.shows_wdl = is_on,
            "uci_limitstrength" => self.settings.limits_strength = is_on,
            "uci_elo" => {
                self.settings.elo = number((*RATINGS.start()).into(), (*RATINGS.end()).into())? as u16
            }
            "syzygypath" if matches!(value, "" | "<empty>") => self.settings.tablebases = None,
            "syzygypath" => {
                self.settings.tablebases =
                    Some(Arc::new(Tablebases::open(Path::new(value)).context(value.to_owned())?))
            }
            "model" => {
                self.settings.model = self.registry.searcher(value)?.0.name;
                self.memory.lock().reset(self.hash_mb << 20);
            }
            _ => {
                let mut memory = self.memory.lock();
                let tunable =
                    memory.tuning.entries().into_iter().find(|(known, _)| self.tunable && *known == name);
                *tunable.with_context(|| format!("unknown option {name}"))?.1 = number(0, 100_000)? as i32;
            }
        }
        Ok(())
    }

    fn read_position(&self, words: &[&str]) -> Result<Game> {
        let (start, moves) = split_at_word(words, "moves");
        let text = if start == ["startpos"] {
            fen::write(&shakmaty::Chess::new())
        } else {
            ensure!(start.first() == Some(&"fen"), "position needs startpos or fen");
            start[1..].join(" ")
        };
        let mut game = Game::new(fen::parse(&text, self.chess960.then_some(true))?.position);
        for text in moves {
            game.play(notation::parse_move(game.position(), text).context((*text).to_owned())?);
        }
        Ok(game)
    }
}

fn split_at_word<'a>(words: &'a [&'a str], separator: &str) -> (&'a [&'a str], &'a [&'a str]) {
    words
        .iter()
        .position(|&word| word == separator)
        .map_or((words, &[]), |index| (&words[..index], &words[index + 1..]))
}
