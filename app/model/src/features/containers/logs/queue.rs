//! The lines that wait for a page that is paused, or slower than its containers.

use super::{Line, MAX_BYTES, MAX_LINES};

/// Keeps the latest lines that fit a page, and counts the others.
#[derive(Debug, Default)]
pub struct Queue {
    lines: Vec<Line>,
    bytes: usize,
    dropped: usize,
}

fn weight(line: &Line) -> usize {
    let runs: usize = line.runs.iter().map(|(_, css)| css.len() + size_of::<(usize, String)>()).sum();
    line.text.len() + line.logged.as_ref().map_or(0, String::len) + runs
}

impl Queue {
    pub fn push(&mut self, line: Line) {
        self.bytes += weight(&line);
        self.lines.push(line);
        // Trimming sorts, so it waits until it is worth it.
        if self.lines.len() > MAX_LINES + MAX_LINES / 4 || self.bytes > MAX_BYTES + MAX_BYTES / 4 {
            self.trim();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The lines by time, and how many were dropped before them.
    pub fn take(&mut self) -> (Vec<Line>, usize) {
        self.trim();
        let Self { lines, dropped, .. } = std::mem::take(self);
        (lines, dropped)
    }

    fn trim(&mut self) {
        self.lines.sort_by_key(|line| line.time);
        let mut surplus = 0;
        while self.lines.len() - surplus > MAX_LINES || self.bytes > MAX_BYTES {
            self.bytes -= weight(&self.lines[surplus]);
            surplus += 1;
        }
        self.lines.drain(..surplus);
        self.dropped += surplus;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_the_latest_lines_by_time_and_counts_the_rest() {
        let mut queue = Queue::default();
        for time in (50_000..100_000).chain(0..50_000) {
            queue.push(Line { time, ..Line::default() });
            assert!(queue.lines.len() <= 2 * MAX_LINES);
        }
        let (lines, dropped) = queue.take();
        assert!(lines.iter().map(|line| line.time).eq(80_000..100_000));
        assert_eq!(dropped, 80_000);
        assert_eq!(queue.take(), (Vec::new(), 0));
    }

    #[test]
    fn long_lines_are_bounded_by_their_bytes() {
        let mut queue = Queue::default();
        (0..1000).for_each(|time| queue.push(Line { time, text: "x".repeat(32 << 10), ..Line::default() }));
        let (lines, dropped) = queue.take();
        assert_eq!((lines.len(), dropped), (256, 744));
    }
}
