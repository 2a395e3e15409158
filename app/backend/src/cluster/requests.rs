//! Sending a call, and reading its reply.

use http::Response;
use http::header::WARNING;
use kube::client::Body;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kube::access::Verb;
use serde_json::Value;

use super::gate::TIMEOUT;
use super::watch::named;
use super::{Call, Connection, Reply};

impl Connection {
    /// The whole object, a Secret's values included.
    pub async fn get(&self, object: &ObjectRef) -> Result<Value, Error> {
        Ok(self.send(Call::new(Verb::Get, object)).await?.body)
    }

    /// An object, for one who may only list. It lacks its type. `accept` can ask for less than the whole.
    pub(crate) async fn find(&self, object: &ObjectRef, accept: Option<&'static str>) -> Result<Option<Value>, Error> {
        let call = Call::new(Verb::List, &object.sibling(&object.resource, ""))
            .parameter("fieldSelector", named(&object.name));
        let mut list = self.send(accept.into_iter().fold(call, Call::accept)).await?.body;
        Ok(list.pointer_mut("/items/0").map(Value::take))
    }

    /// Sends a call once, and reads its JSON reply.
    pub async fn send(&self, call: Call) -> Result<Reply, Error> {
        let (head, body) = self.open(&call).await?.into_parts();
        let warnings = head.headers.get_all(WARNING).iter().map(|line| String::from_utf8_lossy(line.as_bytes()).into());
        Ok(Reply { warnings: warnings.collect(), body: self.cluster.read(body, Some(&call), TIMEOUT).await? })
    }

    /// Sends a call once, and decodes its reply.
    pub(super) async fn read<T: serde::de::DeserializeOwned>(&self, call: &Call) -> Result<T, Error> {
        self.cluster.read(self.open(call).await?.into_body(), Some(call), TIMEOUT).await
    }

    /// Sends a call once, and leaves the reply's body to be streamed.
    pub(crate) async fn open(&self, call: &Call) -> Result<Response<Body>, Error> {
        self.gate(call.intent(), |permit| permit.send(call)).await
    }
}
