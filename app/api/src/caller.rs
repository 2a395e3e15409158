use kubridge_backend::operations::Starter;
use kubridge_backend::{Connection, Console, Principal};
use kubridge_model::base::error::Error;

/// Who sent the current request. The server provides it once the sign-in is checked, and only then.
#[derive(Clone)]
pub struct Caller {
    pub console: Console,
    pub principal: Principal,
}

impl Caller {
    pub(crate) fn current() -> Result<Self, Error> {
        leptos::context::use_context().ok_or_else(|| Error::internal("a server function ran without a caller"))
    }

    pub fn connect(&self, cluster: &str) -> Result<Connection, Error> {
        self.console.connect(&self.principal, cluster)
    }

    pub(crate) fn starter(self, id: String) -> Starter {
        Starter { console: self.console, principal: self.principal, id }
    }
}

/// The current caller's connection.
pub(crate) fn connect(cluster: &str) -> Result<Connection, Error> {
    Caller::current()?.connect(cluster)
}
