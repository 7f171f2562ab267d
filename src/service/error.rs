use serde::{Deserialize, Serialize};
use thiserror::Error;
use utoipa::ToSchema;

use crate::{
    archive::UnpackError,
    chess::{
        fen::FenError,
        notation::MoveError,
        pgn::{Fault, Location, PgnError},
    },
    engines::ModelError,
    nets::batcher::BatchError,
    store::StoreError,
};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Every error code. More may be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    MalformedJson,
    MalformedRequest,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    RequestTimeout,
    IdempotencyConflict,
    TooLarge,
    TooManyGames,
    UnknownField,
    InvalidValue,
    LimitExceeded,
    InvalidPosition,
    InvalidFen,
    InvalidPgn,
    InvalidArchive,
    NoGame,
    UnsupportedVariant,
    IllegalMove,
    AmbiguousMove,
    GameOver,
    NotReviewed,
    UnknownModel,
    UnsupportedModel,
    UnknownPlayer,
    QueueFull,
    RateLimited,
    ReviewFailed,
    DatabaseUnavailable,
    DatabaseError,
    ShuttingDown,
    #[serde(other)]
    Internal,
}

#[derive(Clone, Debug, Error, Serialize, Deserialize)]
#[error("{detail}")]
#[non_exhaustive]
pub struct Error {
    pub code: Code,
    pub detail: String,
    pub(crate) at: Option<Box<Location>>,
    /// For a refusal that waiting will end.
    #[serde(skip)]
    pub(crate) retry_after_s: Option<u32>,
}

impl Error {
    pub(crate) fn new(code: Code, detail: impl ToString) -> Self {
        Self { code, detail: detail.to_string(), at: None, retry_after_s: None }
    }

    pub(crate) fn retry_after(self, wait: std::time::Duration) -> Self {
        Self { retry_after_s: Some((wait.as_secs_f64().ceil() as u32).max(1)), ..self }
    }

    /// The cause goes to the log and not to the client.
    pub(crate) fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(Code::Internal, "the server failed on this request; its log has the cause")
    }

    pub(crate) fn shutting_down() -> Self {
        Self::new(Code::ShuttingDown, "this server is stopping; try again")
    }
}

impl From<FenError> for Error {
    fn from(error: FenError) -> Self {
        Self::new(if error == FenError::Variant { Code::UnsupportedVariant } else { Code::InvalidFen }, error)
    }
}

impl From<PgnError> for Error {
    fn from(error: PgnError) -> Self {
        let code = match error.fault {
            Fault::NoGame => Code::NoGame,
            Fault::Variant | Fault::Fen(FenError::Variant) => Code::UnsupportedVariant,
            Fault::Fen(_) => Code::InvalidFen,
            Fault::Move(MoveError::Illegal | MoveError::Null) => Code::IllegalMove,
            Fault::Move(MoveError::Ambiguous | MoveError::PromotionMissing) => Code::AmbiguousMove,
            Fault::TooLong(_)
            | Fault::TooDeep(_)
            | Fault::TooLarge(_)
            | Fault::TooManyParts(_)
            | Fault::TooManySidePlies(_) => Code::LimitExceeded,
            Fault::Json(_) => Code::MalformedJson,
            _ => Code::InvalidPgn,
        };
        let described = Self::new(code, &error);
        Self { at: Some(error.at).filter(|at| **at != Location::default()), ..described }
    }
}

impl From<UnpackError> for Error {
    fn from(error: UnpackError) -> Self {
        let code = match error {
            UnpackError::TooLarge(_) => Code::TooLarge,
            UnpackError::TooManyFiles(_) => Code::TooManyGames,
            UnpackError::Unreadable { .. } => Code::InvalidArchive,
            UnpackError::NotText => Code::NoGame,
            UnpackError::NoMemory => Code::QueueFull,
            UnpackError::Stopped => return Self::shutting_down(),
        };
        Self::new(code, error)
    }
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Unknown { .. } => Self::new(Code::UnknownModel, error),
            ModelError::Unable { .. } => Self::new(Code::UnsupportedModel, error),
            ModelError::Broken { .. } => Self::internal(error),
        }
    }
}

impl From<BatchError> for Error {
    fn from(error: BatchError) -> Self {
        match error {
            BatchError::Full => Self::new(Code::QueueFull, error),
            BatchError::Failed(_) => Self::internal(error),
        }
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        if let StoreError::Unreadable(_) = error {
            return Self::internal(error);
        }
        if !error.is_transient() {
            // The store has logged it.
            return Self::new(
                Code::DatabaseError,
                "the database rejected a statement; the server's log has the cause",
            );
        }
        tracing::warn!(%error, "the database did not serve a request");
        Self::new(
            Code::DatabaseUnavailable,
            "the database is not answering; nothing that was accepted is lost",
        )
    }
}
