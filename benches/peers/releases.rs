//! This build and the executable that `WHITTLE_RELEASED` names, to measure in turns.

use std::process::Command;

use crate::throughput::median;
use crate::workshop::Workshop;

/// Gives one of the two builds' commands, for these arguments.
pub type Build<'a> = &'a dyn Fn(&[&str]) -> Command;

pub struct Releases<'a> {
    shop: &'a Workshop,
    executables: [String; 2],
}

impl<'a> Releases<'a> {
    /// Prints the head of a table, or else says what is missing.
    pub fn open_table(shop: &'a Workshop, subject: &str) -> Option<Self> {
        let Ok(released) = std::env::var("WHITTLE_RELEASED") else {
            println!("Set WHITTLE_RELEASED to an earlier release's executable.");
            return None;
        };
        println!("| {subject} | Released | This build | Ratio |\n|---|--:|--:|--:|");
        let executables = [released, env!("CARGO_BIN_EXE_whittle").into()];
        Some(Self { shop, executables })
    }

    /// Each build's figures from rounds 1 to `rounds`. Round 0 only fills the cache.
    pub fn in_turns<T>(&self, rounds: usize, measure: impl Fn(Build, usize) -> T) -> [Vec<T>; 2] {
        let mut figures = [Vec::new(), Vec::new()];
        for round in 0..=rounds {
            for (executable, figures) in self.executables.iter().zip(&mut figures) {
                let build = |arguments: &[&str]| self.shop.whittle_at(executable, arguments);
                let figure = measure(&build, round);
                figures.extend((round > 0).then_some(figure));
                self.shop.wait_for_background_builds();
            }
        }
        figures
    }
}

pub fn print_times(name: &str, [old, new]: [f64; 2]) {
    println!("| {name} | {old:.3} s | {new:.3} s | {:.2} |", new / old);
}

/// The median of each build's rounds.
pub fn print_rates(name: &str, rates: [Vec<f64>; 2]) {
    let [old, new] = rates.map(median);
    println!("| {name} | {old:.0} | {new:.0} | {:.2} |", new / old);
}
