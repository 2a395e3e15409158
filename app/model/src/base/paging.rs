//! Pages of a long list. They count from 0.

/// `page`, or the last one if the list ends before it.
pub fn clamp_page(page: usize, total: usize, size: usize) -> usize {
    page.min(total.saturating_sub(1) / size.max(1))
}
