//! Sort keys of cells. The API server's Tables give sizes, durations and addresses as text, which is read here.

use std::net::IpAddr;

use crate::base::natural::Natural;
use crate::kube::health::Health;
use crate::kube::quantity;
use crate::list::row::{Cell, Column};

/// How a column's text is read. `5m` is a CPU quantity in one column and five minutes in another, and `1.10` is less
/// than `1.9` unless it is a version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scale {
    #[default]
    Quantity,
    Duration,
    Version,
}

/// A column that mixes kinds of value has them in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum CellRank<'a> {
    Empty,
    /// A float's bits in sort order, and then the exact integer, which a float can round.
    Amount(i64, i64),
    Address(IpAddr, Natural<&'a str>),
    Text(Natural<&'a str>),
    Status(Health, Natural<&'a str>),
    Object(&'a str, Natural<&'a str>),
    Other(&'a Cell),
}

impl Scale {
    pub const ALL: [Self; 3] = [Self::Quantity, Self::Duration, Self::Version];

    /// `has_durations` tells whether any cell of the column [is one](is_duration).
    pub fn of(column: &Column, has_durations: bool) -> Self {
        if column.id.contains("version") {
            Self::Version
        } else if has_durations
            || ["duration", "interval", "period", "timeout"].iter().any(|word| column.id.contains(word))
        {
            Self::Duration
        } else {
            Self::Quantity
        }
    }

    pub fn rank(self, cell: &Cell) -> CellRank<'_> {
        match cell {
            Cell::Empty => CellRank::Empty,
            Cell::Number(number) => CellRank::Amount(ordered_bits(*number as f64), *number),
            Cell::Text(text) => self.rank_text(text),
            Cell::Words(words) => CellRank::Text(Natural(&words.en)),
            Cell::PageLink(link) => CellRank::Text(Natural(&link.label.en)),
            Cell::Link(link) => CellRank::Text(Natural(&link.0)),
            Cell::Code(code) => CellRank::Text(Natural(code)),
            Cell::Status(health, word) => CellRank::Status(*health, Natural(word)),
            Cell::Object(object) => CellRank::Object(&object.0, Natural(&object.1)),
            Cell::Time(_) | Cell::Ratio(..) | Cell::Count(..) | Cell::Percent(_) => CellRank::Other(cell),
        }
    }

    fn rank_text(self, text: &str) -> CellRank<'_> {
        if let Some(address) = first_address(text) {
            return CellRank::Address(address, Natural(text));
        }
        let amount = match self {
            Self::Quantity => amount(text),
            Self::Duration => seconds(text).or_else(|| amount(text)),
            Self::Version => None,
        };
        amount.map_or(CellRank::Text(Natural(text)), |amount| CellRank::Amount(ordered_bits(amount), amount as i64))
    }
}

/// Whether a cell can only be a duration: `90s` or `5m30s`, but not `5m`.
pub fn is_duration(cell: &Cell) -> bool {
    matches!(cell, Cell::Text(text) if seconds(text).is_some() && amount(text).is_none())
}

/// An integer that sorts as the float does.
fn ordered_bits(number: f64) -> i64 {
    let magnitude = number.abs().to_bits().cast_signed();
    if number < 0.0 { -magnitude } else { magnitude }
}

/// Of an address, a CIDR range, or a list of them.
fn first_address(text: &str) -> Option<IpAddr> {
    text.split([',', '/', ' ']).next()?.parse().ok()
}

/// A decimal or a quantity, also as `2.5%` or `1.5 GiB`.
fn amount(text: &str) -> Option<f64> {
    quantity::read(text).or_else(|| {
        let (number, unit) = quantity::split(text.strip_suffix(['%', 'B'])?);
        let unit = unit.trim_start();
        Some(number.parse::<f64>().ok()? * quantity::factor(if unit == "K" { "k" } else { unit })?)
    })
}

/// A duration as Go or kubectl writes it: `1h30m0s`, `250ms`, `2y40d`.
fn seconds(text: &str) -> Option<f64> {
    const DAY: f64 = 86_400.0;
    let (sign, mut rest) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let mut total = 0.0;
    loop {
        let (number, after) = quantity::split(rest);
        let number: f64 = number.parse().ok()?;
        let (unit, after) = after.split_at(after.find(|letter: char| !letter.is_alphabetic()).unwrap_or(after.len()));
        total += number
            * match unit {
                "ns" => 1e-9,
                "us" | "µs" => 1e-6,
                "ms" => 1e-3,
                "s" => 1.0,
                "m" => 60.0,
                "h" => 3600.0,
                "d" => DAY,
                "w" => 7.0 * DAY,
                "y" => 365.0 * DAY,
                _ => return None,
            };
        if after.is_empty() {
            return Some(sign * total);
        }
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cells are separated by `|`, and whole numbers are given as the API server gives them.
    fn assert_ascending(id: &str, cells: &str) {
        let cells: Vec<_> = cells.split('|').map(|text| text.parse().map_or(Cell::text(text), Cell::Number)).collect();
        let column = Column { id: id.into(), title: crate::base::text::Text::verbatim(id), hidden: false };
        let scale = Scale::of(&column, cells.iter().any(is_duration));
        for pair in cells.windows(2) {
            assert!(scale.rank(&pair[0]) < scale.rank(&pair[1]), "{pair:?}");
        }
    }

    #[test]
    fn text_sorts_by_the_value_that_it_stands_for() {
        assert_ascending("capacity", "|900Mi|1G|1Gi|1.5Gi|10Gi|1Ti|<unknown>");
        assert_ascending("size", "900 B|2KB|900MB|1.25 GiB|1.5GiB");
        assert_ascending("score", "-10|-0.5|0|1.25|1.5|10|9007199254740992|9007199254740993|1e21");
        assert_ascending("used", "2.25%|2.5%|10%");
        assert_ascending("ip", "10.96.0.8|10.96.0.21,10.0.0.1|10.96.0.101|fd00::9/64|fd00::a|fd00::10|None");
        assert_ascending("sync-interval", "30|5m|900");
        assert_ascending("version", "1.9|1.9.1|1.10|1.25");
    }

    #[test]
    fn the_other_cells_of_a_column_tell_minutes_from_thousandths() {
        assert_ascending("cpu", "5m|250m|0.5|2");
        assert_ascending("interval", "-1h|0|250ms|90s|5m|5m30s|1.5h|250m|3d4h|2y1d");
    }
}
