//! Events, whose old and new reporters fill different fields.

use super::{NonEmpty, Object, ObjectReference};

views! {
    Event: Object as [core::Event] {
        involved_object = "involvedObject": ObjectReference<'a>,
        type_ = "type": &'a str,
        reason: &'a str,
        message: &'a str,
        count: i64,
        series: EventSeries<'a>,
        first_timestamp = "firstTimestamp": &'a str,
        last_timestamp = "lastTimestamp": &'a str,
        event_time = "eventTime": &'a str,
        source: EventSource<'a>,
        reporting_component = "reportingComponent": &'a str,
    }

    EventSeries as [core::EventSeries] {
        count: i64,
        last_observed_time = "lastObservedTime": &'a str,
    }

    EventSource as [core::EventSource] {
        component: &'a str,
    }
}

impl<'a> Event<'a> {
    pub fn first_seen(self) -> &'a str {
        self.first_timestamp().non_empty().unwrap_or(self.recorded())
    }

    pub fn last_seen(self) -> &'a str {
        self.series().last_observed_time().non_empty().or(self.last_timestamp().non_empty()).unwrap_or(self.recorded())
    }

    fn recorded(self) -> &'a str {
        self.event_time().non_empty().unwrap_or(self.metadata().creation_timestamp())
    }
}
