//! Results as [`text`], [`json`], a [`spreadsheet`] or an [`html`] page. Nothing here prints.

mod extent;
pub mod html;
pub mod json;
pub mod spreadsheet;
pub mod text;
pub mod words;

use serde::Serialize;

use crate::jury::JuryError;
use crate::platform;
use crate::program::BuildError;
pub use extent::Extent;

/// Why a command could not do its job; the number is its exit code.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trouble {
    Usage = 2,
    Jury = 3,
    Interrupted = 130,
}

impl Trouble {
    pub fn of(error: &anyhow::Error) -> (Self, String) {
        if platform::interrupted() {
            return (Self::Interrupted, "interrupted".into());
        }
        let is_a_graders = matches!(error.downcast_ref(), Some(BuildError::Grader(..)));
        let kind = if error.is::<JuryError>() || is_a_graders {
            Self::Jury
        } else {
            Self::Usage
        };
        (kind, format!("{error:#}"))
    }
}
