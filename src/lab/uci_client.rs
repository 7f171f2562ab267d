//! Drives a UCI engine as a child process: a labeller, an opponent or a yardstick.

use std::{
    env,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::Duration,
};

use shakmaty::{Chess, Move, Position, uci::UciMove};
use thiserror::Error;

use crate::chess::{Game, Score, fen, notation};

const START_TIMEOUT: Duration = Duration::from_secs(20);
const LAZY_READ_PAUSE: Duration = Duration::from_millis(2);
const PIPE_BYTES: usize = 64 << 10;

/// Settings that make engines comparable. Each is sent only to an engine that has it.
const FAIR_OPTIONS: [(&str, &str); 5] = [
    ("Threads", "1"),
    ("OwnBook", "false"),
    ("Ponder", "false"),
    ("Move Overhead", "0"),
    ("MoveOverhead", "0"),
];

#[derive(Debug, Error)]
pub enum EngineError {
    #[error("cannot start the engine {0}: {1}")]
    Start(String, io::Error),
    #[error("the engine has no option named {0}")]
    UnknownOption(String),
    #[error("the engine did not answer in time")]
    Hung,
    #[error("the engine exited")]
    Died,
    #[error("the engine played the illegal move {0}")]
    Illegal(String),
}

/// A program and its UCI options.
#[derive(Clone, Debug, Default)]
pub struct EngineSpec {
    pub name: String,
    pub program: PathBuf,
    pub args: Vec<String>,
    pub options: Vec<(String, String)>,
}

impl std::str::FromStr for EngineSpec {
    type Err = String;

    /// `PROGRAM[,OPTION=VALUE...]`. The program `kibitz` is this binary; `name` and `arg` are not sent as options.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.split(',');
        let program = parts.next().unwrap_or_default();
        let mut spec = Self { name: text.to_owned(), program: locate(program), ..Self::default() };
        if program == "kibitz" {
            spec.program = env::current_exe().map_err(|error| error.to_string())?;
            spec.args.push("uci".to_owned());
        }
        for part in parts {
            match part.split_once('=').ok_or(format!("expected OPTION=VALUE, got {part}"))? {
                ("name", name) => spec.name = name.to_owned(),
                ("arg", arg) => spec.args.push(arg.to_owned()),
                (name, value) => spec.options.push((name.to_owned(), value.to_owned())),
            }
        }
        Ok(spec)
    }
}

/// Debian installs engines in a folder that is not on every `PATH`.
fn locate(program: &str) -> PathBuf {
    let on_path =
        env::var_os("PATH").is_some_and(|path| env::split_paths(&path).any(|dir| dir.join(program).exists()));
    let in_games = Path::new("/usr/games").join(program);
    if !on_path && in_games.exists() { in_games } else { program.into() }
}

/// One line of an engine's thinking.
#[derive(Clone, Debug)]
pub struct SearchInfo {
    /// From the side to move.
    pub score: Score,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub best: Move,
    /// The last word on each line, best first.
    pub lines: Vec<SearchInfo>,
}

pub struct UciEngine {
    child: Child,
    input: ChildStdin,
    replies: Receiver<String>,
    option_names: Vec<String>,
    chess960: bool,
    /// Set while many searches are queued, when reading each line as it comes would cost more than they do.
    reads_lazily: Arc<AtomicBool>,
    /// What the engine calls itself.
    pub identity: String,
}

impl UciEngine {
    pub fn start(spec: &EngineSpec) -> Result<Self, EngineError> {
        let mut child = Command::new(&spec.program)
            .args(&spec.args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| EngineError::Start(spec.program.display().to_string(), error))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(EngineError::Died)?;
        let (sender, replies) = mpsc::channel();
        let reads_lazily = Arc::<AtomicBool>::default();
        let output = Output { pipe: output, reads_lazily: reads_lazily.clone() };
        thread::spawn(move || forward_replies(output, &sender));

        let (option_names, identity) = Default::default();
        let mut engine =
            Self { child, input, replies, option_names, chess960: false, reads_lazily, identity };
        let greeting = engine.ask("uci", START_TIMEOUT)?;
        engine.identity = greeting.lines().filter_map(|line| line.strip_prefix("id name ")).collect();
        let option_name =
            |line: &str| Some(line.strip_prefix("option name ")?.split_once(" type")?.0.to_owned());
        engine.option_names = greeting.lines().filter_map(option_name).collect();
        for (name, value) in FAIR_OPTIONS {
            if engine.has_option(name) {
                engine.set_option(name, value)?;
            }
        }
        for (name, value) in &spec.options {
            engine.set_option(name, value)?;
        }
        engine.new_game()?;
        Ok(engine)
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.option_names.iter().any(|known| known.eq_ignore_ascii_case(name))
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
        self.send(&self.option_command(name, value)?)
    }

    fn option_command(&self, name: &str, value: &str) -> Result<String, EngineError> {
        if !self.has_option(name) {
            return Err(EngineError::UnknownOption(name.to_owned()));
        }
        Ok(format!("setoption name {name} value {value}"))
    }

    pub fn new_game(&mut self) -> Result<(), EngineError> {
        self.ask("ucinewgame\nisready", START_TIMEOUT).map(drop)
    }

    /// Searches with the arguments of a `go` command, such as `depth 3`.
    pub fn go(&mut self, game: &Game, limits: &str, timeout: Duration) -> Result<Reply, EngineError> {
        Ok(self.go_all(&[(game, limits)], timeout)?.swap_remove(0))
    }

    /// Sends all the searches before it reads any answer. For more than one, the engine must queue its commands.
    pub fn go_all(
        &mut self,
        searches: &[(&Game, &str)],
        timeout: Duration,
    ) -> Result<Vec<Reply>, EngineError> {
        self.reads_lazily.store(searches.len() > 1, Relaxed);
        let mut commands = Vec::new();
        for (game, limits) in searches {
            if game.is_chess960() != self.chess960 {
                self.chess960 = game.is_chess960();
                commands.push(self.option_command("UCI_Chess960", &self.chess960.to_string())?);
            }
            let mut command = format!("position fen {}", fen::write(game.start()));
            for (index, &m) in game.moves().iter().enumerate() {
                command += if index == 0 { " moves " } else { " " };
                command += &notation::uci(game.start(), m);
            }
            commands.extend([command, format!("go {limits}")]);
        }
        self.send(&commands.join("\n"))?;
        searches.iter().map(|(game, _)| read_reply(game.position(), &self.receive(timeout)?)).collect()
    }

    fn send(&mut self, command: &str) -> Result<(), EngineError> {
        self.input.write_all(format!("{command}\n").as_bytes()).map_err(|_| EngineError::Died)
    }

    fn ask(&mut self, command: &str, timeout: Duration) -> Result<String, EngineError> {
        self.send(command)?;
        self.receive(timeout)
    }

    fn receive(&self, timeout: Duration) -> Result<String, EngineError> {
        self.replies.recv_timeout(timeout).map_err(|error| match error {
            RecvTimeoutError::Timeout => EngineError::Hung,
            RecvTimeoutError::Disconnected => EngineError::Died,
        })
    }
}

impl Drop for UciEngine {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

struct Output {
    pipe: ChildStdout,
    reads_lazily: Arc<AtomicBool>,
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.reads_lazily.load(Relaxed) {
            thread::sleep(LAZY_READ_PAUSE);
        }
        self.pipe.read(buffer)
    }
}

/// Sends on the engine's output one whole reply at a time.
fn forward_replies(output: Output, replies: &Sender<String>) {
    let mut reply = String::new();
    for line in BufReader::with_capacity(PIPE_BYTES, output).split(b'\n').map_while(Result::ok) {
        reply += &String::from_utf8_lossy(&line);
        reply.push('\n');
        let ends_reply = [&b"bestmove"[..], b"readyok", b"uciok"].iter().any(|word| line.starts_with(word));
        if ends_reply && replies.send(std::mem::take(&mut reply)).is_err() {
            return;
        }
    }
}

fn read_reply(position: &Chess, output: &str) -> Result<Reply, EngineError> {
    let played = output.lines().last().and_then(|line| line.split_whitespace().nth(1)).unwrap_or("(none)");
    let best = legal_move(position, played).ok_or_else(|| EngineError::Illegal(played.to_owned()))?;
    let mut lines = Vec::new();
    for (rank, thought) in output.lines().filter_map(|line| read_info(position, line)) {
        if let Some(earlier) = lines.get_mut(rank) {
            *earlier = thought;
        } else {
            lines.push(thought);
        }
    }
    Ok(Reply { best, lines })
}

fn legal_move(position: &Chess, text: &str) -> Option<Move> {
    text.parse::<UciMove>().ok()?.to_move(position).ok()
}

/// An `info` line with an exact score, and its rank counted from 0.
fn read_info(position: &Chess, line: &str) -> Option<(usize, SearchInfo)> {
    let mut words = line.strip_prefix("info ")?.split_ascii_whitespace();
    let (mut rank, mut score) = (1_usize, None);
    loop {
        match words.next()? {
            "multipv" => rank = words.next()?.parse().ok()?,
            "cp" => score = Some(Score::Cp(words.next()?.parse().ok()?)),
            "mate" => score = Some(Score::Mate(words.next()?.parse().ok()?)),
            "lowerbound" | "upperbound" | "string" => return None,
            "pv" => break,
            _ => {}
        }
    }
    let mut position = position.clone();
    let moves = words.map_while(|word| legal_move(&position, word).inspect(|&m| position.play_unchecked(m)));
    Some((rank.saturating_sub(1), SearchInfo { score: score?, moves: moves.collect() }))
}
