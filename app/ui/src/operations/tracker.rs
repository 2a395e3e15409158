//! Following one operation.

use std::sync::Arc;

use kubridge_model::base::error::Error;
use kubridge_model::base::pages::PageId;
use kubridge_model::base::route::{Query, Route};
use kubridge_model::operations::{OperationDetail, OperationQuery};
use leptos::prelude::*;

use crate::runtime::live::Feed;
use crate::runtime::{live, router};

#[derive(Clone, Copy)]
pub struct Tracker {
    /// A retry takes the place of the operation that it came from.
    pub id: RwSignal<Option<String>>,
    pub page: RwSignal<usize>,
    pub size: usize,
    feed: Memo<Feed<OperationDetail>>,
}

impl Tracker {
    pub fn new(id: Option<String>, size: usize) -> Self {
        let (id, page) = (RwSignal::new(id), RwSignal::new(0));
        Self {
            id,
            page,
            size,
            feed: live::follow(move || Some(OperationQuery { id: id.get()?, page: page.get(), size })),
        }
    }

    pub fn detail(self) -> Option<Arc<OperationDetail>> {
        self.feed.get().ready().filter(|detail| self.id.with(|id| id.as_ref() == Some(&detail.operation.id)))
    }

    pub fn error(self) -> Option<Error> {
        self.feed.get().error()
    }

    /// One part of it, so that only what has changed is drawn again.
    pub fn part<T: PartialEq + Send + Sync + 'static>(self, pick: fn(&OperationDetail) -> T) -> Memo<Option<T>> {
        Memo::new(move |_| self.detail().map(|detail| pick(&detail)))
    }
}

/// Of one operation, or of their list for an empty id.
pub fn href(id: &str) -> String {
    router::href(&Route::Page(PageId::Operations), Query::default().with("id", id))
}
