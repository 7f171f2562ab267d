//! Who may call a route. Every handler takes one of these as its first argument, or it does not compile.

use std::sync::Arc;

use axum::{
    extract::{FromRequestParts, RawPathParams},
    http::request::Parts,
};

use super::token::TokenScope;
use crate::{
    api::{
        App,
        problem::{Problem, Result},
    },
    service::{Caller, Code},
};

/// What a scope tells the OpenAPI document.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    Open,
    /// It needs a key or a token.
    Guarded,
    /// The same, and it reads the tenant's things from the database.
    Stored,
}

pub trait Scope {
    const GUARD: Guard;
}

/// Anyone, with no key.
pub struct PublicScope;

impl Scope for PublicScope {
    const GUARD: Guard = Guard::Open;
}

impl FromRequestParts<Arc<App>> for PublicScope {
    type Rejection = Problem;

    async fn from_request_parts(_: &mut Parts, _: &Arc<App>) -> Result<Self> {
        Ok(Self)
    }
}

/// Declares a scope that admits every API key, and the tokens for which its closure is true. The closure is
/// given the token's scope and the request.
macro_rules! scope {
    ($(#[$meta:meta])* $name:ident, $guard:ident, $admits:expr) => {
        $(#[$meta])*
        pub struct $name(pub Caller);

        impl Scope for $name {
            const GUARD: Guard = Guard::$guard;
        }

        impl FromRequestParts<Arc<App>> for $name {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
                let id = path_id(parts).await;
                let request = Request { id: id.as_deref(), only_reads: parts.method.is_safe() };
                let admits: fn(&TokenScope, Request) -> Result<bool> = $admits;
                let check = |scope: &TokenScope| if admits(scope, request)? { Ok(()) } else { Err(scope.refusal()) };
                app.admit(parts, Guard::$guard, check).await.map(Self)
            }
        }
    };
}

/// What a scope may ask of a request.
#[derive(Clone, Copy)]
struct Request<'a> {
    /// The path's `{id}`.
    id: Option<&'a str>,
    only_reads: bool,
}

impl Request<'_> {
    /// To a token, other things of its kind do not exist.
    fn names(self, own: &str, kind: &str) -> Result<bool> {
        if self.id != Some(own) {
            return Err(Problem::new(Code::NotFound, format!("this token is for another {kind}")));
        }
        Ok(true)
    }
}

scope!(
    /// An API key, and no token.
    KeyScope, Stored, |_, _| Ok(false)
);

scope!(
    /// A key, or a token for the position routes.
    PositionScope, Guarded, |scope, _| Ok(scope.opens_positions())
);

scope!(
    /// A key; or, only to read, the token of the review that `{id}` names.
    ReviewScope, Stored, |scope, request| match scope {
        TokenScope::Review(own) => Ok(request.names(own, "review")? && request.only_reads),
        _ => Ok(false),
    }
);

scope!(
    /// A key, or the token of the player that `{id}` names.
    PlayerScope, Stored, |scope, request| match scope {
        TokenScope::Player { id: own, .. } => request.names(own, "player"),
        _ => Ok(false),
    }
);

scope!(
    /// A key or any token. The handler checks the token against what is asked for.
    AnyScope, Guarded, |_, _| Ok(true)
);

async fn path_id(parts: &mut Parts) -> Option<String> {
    let parameters = RawPathParams::from_request_parts(parts, &()).await.ok()?;
    parameters.iter().find(|(name, _)| *name == "id").map(|(_, id)| id.to_owned())
}
