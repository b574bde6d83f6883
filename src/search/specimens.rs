//! A few inputs of every scale that a search met, for a closer look afterwards.

use std::collections::BTreeMap;

use whittle_generators::Scale;

/// Of inputs up to this long, several of one scale are kept.
const SHORT: usize = 4 << 10;
const SHORT_OF_A_SCALE: usize = 4;
const MOST_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Specimens {
    by_scale: BTreeMap<(u32, u32), Vec<String>>,
    bytes: usize,
}

impl Specimens {
    pub fn offer(&mut self, input: &str, scale: Scale) {
        // Coarser as inputs grow, and with it their cost.
        let digits = scale.size.max(1).ilog2();
        let scale = (digits.min(digits / 2 + 2), scale.value_bits.div_ceil(14));
        let kept = self.by_scale.entry(scale).or_default();
        let most = if input.len() <= SHORT {
            SHORT_OF_A_SCALE
        } else {
            1
        };
        if kept.len() < most && self.bytes + input.len() <= MOST_BYTES {
            self.bytes += input.len();
            kept.push(input.to_owned());
        }
    }

    pub fn shortest_first(&self) -> Vec<&str> {
        let mut inputs: Vec<_> = self.by_scale.values().flatten().map(|it| &**it).collect();
        inputs.sort_by_key(|input| input.len());
        inputs
    }
}
