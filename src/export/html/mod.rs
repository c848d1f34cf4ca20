//! Self-contained HTML pages, with pictures and plots.

mod page;
mod plot;

pub(crate) use page::{Page, Photo};
pub use plot::plot_against_count;
pub(crate) use plot::{Plot, Series};
