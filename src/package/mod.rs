//! Contest packages. [`design`] chooses the tests, [`harden`] and [`kill`] strengthen them,
//! [`assemble`] gathers one [`Package`], [`formats`] turns that into files, and [`Destination`] stores them.

mod archive;
mod assemble;
mod booklet;
mod candidates;
mod checker;
mod convert;
mod design;
mod destination;
mod formats;
mod gather;
mod harden;
mod import;
mod kill;
mod model;
mod programs;
mod record;
mod review;
mod samples;
mod scores;
mod statement;
mod subtasks;
mod task;
mod verify;

pub use assemble::{Assembly, Request, assemble};
pub use booklet::{Chapter, booklet};
pub use design::{Brief, USUAL_SEED, designed_set, usual_count};
pub use destination::Destination;
pub use formats::Format;
pub use harden::{Hardening, Remainder};
pub use import::folder;
pub use model::Package;
pub use review::Review;
pub use verify::Verification;
