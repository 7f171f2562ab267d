//! A channel's game: who sits where, and what each of them may do.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Position};
use twilight_model::id::{Id, marker::UserMarker};

use super::client::Address;
use crate::{
    chess::{Game, Outcome, excerpt, fen, notation},
    coach::rating,
    service::{Code, Error, Result, Service},
    store::{Body, now_ms},
};

pub type UserId = Id<UserMarker>;

const DEFAULT_RATING: i64 = 1_500;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seat {
    Person(UserId),
    Rating(u16),
    Model(String),
}

/// The options of `/chess`.
#[derive(Default)]
pub struct Setup {
    pub opponent: Option<UserId>,
    pub opponent_is_bot: bool,
    pub rating: Option<i64>,
    pub model: Option<String>,
    pub versus: Option<String>,
    pub color: Option<String>,
    pub fen: Option<String>,
}

pub enum Action {
    Move(String),
    Undo,
    Reset,
    Show,
    Quit,
}

pub enum Ending {
    Quit(UserId),
    OnTheBoard(Outcome),
    Repetition,
    FiftyMoves,
    TooLong,
}

/// What is stored, so fields are only added, with defaults.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub id: u64,
    pub starter: UserId,
    pub white: Seat,
    pub black: Seat,
    pub fen: String,
    pub chess960: bool,
    /// In UCI notation.
    pub moves: Vec<String>,
    max_plies: usize,
    pub quit_by: Option<UserId>,
    /// Two models wait after an undo, or they would play the move again at once.
    pub is_paused: bool,
    /// When one of its players last did anything.
    pub active_at: i64,
    /// Where its message can be edited.
    pub board: Address,
    /// The channel's latest interactions, so that one which comes twice acts once.
    pub handled: Vec<u64>,
}

/// A record, and the game that its moves make.
pub struct Table {
    pub record: Record,
    pub game: Game,
}

/// Something that the user asked for and cannot have. It is told to them alone.
pub fn refusal(detail: impl ToString) -> Error {
    Error::new(Code::InvalidValue, detail)
}

impl Setup {
    /// White's and Black's.
    fn seats(&self, starter: UserId, service: &Service) -> Result<[Seat; 2]> {
        let model = |name: &str| -> Result<Seat> {
            Ok(Seat::Model(service.registry.searcher(&name.trim().to_lowercase())?.0.name.to_owned()))
        };
        let opponent = match (self.opponent, self.rating, &self.model, &self.versus) {
            (None, None, Some(white), Some(black)) => return Ok([model(white)?, model(black)?]),
            (Some(_), None, None, None) if self.opponent_is_bot => {
                return Err(refusal("a bot cannot take a seat; to play Kibitz, give a rating or a model"));
            }
            (Some(person), None, None, None) => Seat::Person(person),
            (None, None, Some(name), None) => model(name)?,
            (None, asked, None, None) => {
                Seat::Rating(rating::clamp(asked.unwrap_or(DEFAULT_RATING), &mut Vec::new()))
            }
            _ => return Err(refusal("give one of opponent, rating and model, or both model and versus")),
        };
        let starter_is_white = match self.color.as_deref() {
            None | Some("white") => true,
            Some("black") => false,
            Some("random") => rand::random(),
            Some(_) => return Err(refusal("color must be white, black or random")),
        };
        let starter = Seat::Person(starter);
        Ok(if starter_is_white { [starter, opponent] } else { [opponent, starter] })
    }
}

impl Table {
    pub fn new(setup: &Setup, starter: UserId, board: Address, service: &Service) -> Result<Self> {
        let [white, black] = setup.seats(starter, service)?;
        let start = setup.fen.as_deref().map(|text| fen::parse(text, None)).transpose()?;
        let game = Game::new(start.map_or_else(Chess::new, |parsed| parsed.position));
        let record = Record {
            id: rand::random(),
            starter,
            white,
            black,
            fen: fen::write(game.start()),
            chess960: game.is_chess960(),
            moves: Vec::new(),
            max_plies: service.limits.max_plies,
            quit_by: None,
            is_paused: false,
            active_at: now_ms(),
            board,
            handled: Vec::new(),
        };
        let table = Self { record, game };
        table.ending().map_or(Ok(table), |_| Err(refusal("the game is already over in that position")))
    }

    pub fn read(body: &Body) -> Result<Self> {
        let record: Record = body.read()?;
        let mut game =
            Game::new(fen::parse(&record.fen, Some(record.chess960)).map_err(Error::internal)?.position);
        for text in &record.moves {
            game.play(notation::parse_move(game.position(), text).map_err(Error::internal)?);
        }
        Ok(Self { record, game })
    }

    pub fn seat(&self, color: Color) -> &Seat {
        color.fold_wb(&self.record.white, &self.record.black)
    }

    /// A draw that could be claimed is taken, since a model would never claim one.
    pub fn ending(&self) -> Option<Ending> {
        let status = self.game.status();
        let claim =
            if self.game.position().halfmoves() >= 100 { Ending::FiftyMoves } else { Ending::Repetition };
        (self.record.quit_by.map(Ending::Quit))
            .or(status.outcome.map(Ending::OnTheBoard))
            .or(status.can_claim_draw.then_some(claim))
            .or((self.record.moves.len() >= self.record.max_plies).then_some(Ending::TooLong))
    }

    /// `None` once the game is over.
    pub fn to_move(&self) -> Option<&Seat> {
        self.ending().is_none().then(|| self.seat(self.game.position().turn()))
    }

    pub fn awaits_the_bot(&self) -> bool {
        !self.record.is_paused && matches!(self.to_move(), Some(Seat::Rating(_) | Seat::Model(_)))
    }

    pub fn is_seated(&self, user: UserId, color: Color) -> bool {
        *self.seat(color) == Seat::Person(user)
    }

    pub fn play(&mut self, text: &str) -> Result<()> {
        let position = self.game.position();
        let played = notation::parse_move(position, text)
            .map_err(|fault| refusal(format!("\"{}\": {fault}", excerpt(text))))?;
        self.record.moves.push(notation::uci(position, played));
        self.game.play(played);
        Ok(())
    }

    /// Anyone may have the board shown. The rest is for the players, or for whoever set two models playing.
    pub fn act(&mut self, user: UserId, action: &Action) -> Result<()> {
        let is_player = Color::ALL.into_iter().any(|color| self.is_seated(user, color));
        let is_in_charge = is_player || user == self.record.starter;
        match action {
            Action::Show if !is_in_charge => return Ok(()),
            Action::Show => self.record.is_paused = false,
            _ if !is_in_charge => return Err(refusal("only this game's players can do that")),
            _ if self.record.quit_by.is_some() => {
                return Err(refusal("this game has ended; /chess starts another"));
            }
            Action::Move(_) if self.ending().is_some() => return Err(refusal("the game is over")),
            Action::Move(text) if self.is_seated(user, self.game.position().turn()) => self.play(text)?,
            Action::Move(_) => return Err(refusal("it is not your turn")),
            Action::Undo => {
                let mover = |ply: usize| self.game.start().turn() ^ (ply % 2 == 1);
                let last =
                    (0..self.record.moves.len()).rfind(|&ply| !is_player || self.is_seated(user, mover(ply)));
                self.go_back_to(last.ok_or_else(|| refusal("there is no move for you to take back"))?);
                self.record.is_paused = !is_player;
            }
            Action::Reset => {
                self.go_back_to(0);
                self.record.is_paused = false;
            }
            Action::Quit => self.record.quit_by = Some(user),
        }
        self.record.active_at = now_ms();
        Ok(())
    }

    fn go_back_to(&mut self, plies: usize) {
        let mut game = Game::new(self.game.start().clone());
        self.game.moves()[..plies].iter().for_each(|&played| game.play(played));
        self.record.moves.truncate(plies);
        self.game = game;
    }
}
