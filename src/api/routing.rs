//! The list of routes, which takes only handlers that name a scope.

use std::{collections::HashMap, sync::Arc};

use axum::{Router, handler::Handler};
use utoipa::openapi::OpenApi;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use super::{
    App,
    access::{Guard, Scope},
};

/// The routes of these handlers: `scoped_routes![analyze::analyze, board::draw_board]`.
macro_rules! scoped_routes {
    ($($handler:path),+ $(,)?) => {
        $crate::api::routing::Routes::default()$(.add($handler, utoipa_axum::routes!($handler)))+
    };
}
pub(super) use scoped_routes;

/// The arguments of a handler, as axum lists them after a marker of its own.
#[diagnostic::on_unimplemented(message = "a handler's first argument must be a scope, such as `KeyScope`")]
pub trait ScopeFirst {
    const GUARD: Guard;
}

macro_rules! scope_first {
    ($([$($rest:ident),*])+) => {
        $(impl<Marker, S: Scope, $($rest),*> ScopeFirst for (Marker, S, $($rest),*) {
            const GUARD: Guard = S::GUARD;
        })+
    };
}
scope_first!([] [A] [A, B] [A, B, C] [A, B, C, D] [A, B, C, D, E] [A, B, C, D, E, F] [A, B, C, D, E, F, G]);

#[derive(Default)]
pub(super) struct Routes {
    router: OpenApiRouter<Arc<App>>,
    /// By operation id.
    guards: HashMap<String, Guard>,
}

impl Routes {
    /// For `scoped_routes!`, which gives the same handler twice: once for its type, and once routed.
    pub fn add<Arguments: ScopeFirst>(
        mut self,
        _: impl Handler<Arguments, Arc<App>>,
        route: UtoipaMethodRouter<Arc<App>>,
    ) -> Self {
        let (_, paths, _) = &route;
        let operations = paths
            .paths
            .values()
            .flat_map(|item| [&item.get, &item.post, &item.put, &item.patch, &item.delete]);
        let ids = operations.flatten().filter_map(|operation| operation.operation_id.clone());
        self.guards.extend(ids.map(|id| (id, Arguments::GUARD)));
        Self { router: self.router.routes(route), ..self }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.guards.extend(other.guards);
        Self { router: self.router.merge(other.router), ..self }
    }

    pub fn into_router(self) -> Router<Arc<App>> {
        self.router.into()
    }

    /// With each operation's guard, by its id.
    pub fn into_openapi(self) -> (OpenApi, HashMap<String, Guard>) {
        (self.router.into_openapi(), self.guards)
    }
}
