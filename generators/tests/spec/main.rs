//! The spec language, through the problem interface.

mod challenges;
mod designing;
mod enumerating;
mod finding;
mod generating;
mod refusing;
mod shrinking;
mod standalone;
mod support;
mod validating;
