//! Finds the layouts that read every sample exactly, cheapest first.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::rc::Rc;

use super::moves::{Cost, Frontier, Move, REPEAT, SECOND_LINE};
use super::sheet::Sheet;
use super::{Count, Cursor, Item, ROOT, Walk};
use crate::draft::samples::formula::{Formula, Id};

/// Layouts that cost this much more than the best are of no interest.
const MARGIN: Cost = 45;
/// The same for an input of many lines, where little fits by chance and each try is slow.
const LONG_INPUT: (usize, Cost) = (50_000, 32);
const UNTIL_THE_END: Cost = 200;
const UNTIL_SENTINEL: Cost = 90;
const MAX_ITEMS: usize = 24;
const MAX_FOUND: usize = 12;
/// Layouts grow against this many samples, and are then checked against all.
const WITNESSES: usize = 10;
/// The work allowed, in lines read. It does not depend on the clock, so a draft is repeatable.
const BASE_STEPS: usize = 4_000_000;
const STEPS_PER_TOKEN: usize = 14;

/// What the growing list of items is.
enum Frame {
    /// The whole input.
    Whole,
    /// The body of a `repeat` that follows `head` and ends the input.
    Tests {
        head: Option<Item>,
        block: Id,
        count: Count,
    },
}

struct State {
    frame: usize,
    items: Vec<Item>,
    frontier: Frontier,
}

struct Search<'a, F> {
    sheet: &'a Sheet<'a>,
    has_sentinel: bool,
    frames: Vec<Frame>,
    /// Moves wait here untried, since trying one may read the whole input.
    queue: BinaryHeap<Reverse<(Cost, usize)>>,
    waiting: Vec<Option<(Rc<State>, Move)>>,
    /// How many states of a frame have stood at these lines.
    visits: HashMap<(usize, Vec<usize>), usize>,
    found: Vec<(Cost, Vec<Item>)>,
    steps: usize,
    surcharge: F,
}

/// With `has_sentinel`, a line that marked the end was cut off, so the last `repeat` is open.
/// `surcharge` judges a complete layout by the values that it reads; `None` refuses it.
pub fn layouts(
    sheet: &Sheet,
    has_sentinel: bool,
    surcharge: impl Fn(&[Item]) -> Option<Cost>,
) -> Vec<(Cost, Vec<Item>)> {
    let mut search = Search {
        sheet,
        has_sentinel,
        frames: Vec::new(),
        queue: BinaryHeap::new(),
        waiting: Vec::new(),
        visits: HashMap::new(),
        found: Vec::new(),
        steps: 0,
        surcharge,
    };
    search.open_frames();
    search.run();
    let ceiling = search.ceiling();
    search.found.retain(|&(cost, _)| cost <= ceiling);
    search.found
}

impl<F: Fn(&[Item]) -> Option<Cost>> Search<'_, F> {
    fn open_frames(&mut self) {
        let start = Frontier {
            cursors: witnesses(self.sheet),
            known: Vec::new(),
            round: None,
            next: ROOT + 1,
        };
        self.open(Frame::Whole, 0, start.clone());
        self.open_tests(None, &start, Count::Open, self.open_cost() + SECOND_LINE);
        if self.has_sentinel {
            return;
        }
        for head in start.lines(self.sheet, &mut self.steps) {
            let Some(mut rest) = start.after(&head, self.sheet, &mut self.steps) else {
                continue;
            };
            let counts = rest.known.clone();
            // A test seldom depends on the line that counts the tests.
            rest.known
                .iter_mut()
                .for_each(|(_, cost)| *cost += if head.next == ROOT + 2 { 90 } else { 10 });
            for &(id, cost) in counts.iter().take(3) {
                // A lone 1 above everything else counts the tests.
                let is_one = |cursor: &Cursor| cursor.get(id) == Some(1);
                let is_lone = head.next == ROOT + 2;
                let is_lone_one = is_lone && rest.cursors.iter().all(is_one);
                let cost = match is_lone_one {
                    true => -REPEAT - 10,
                    false if is_lone => cost + 5 + SECOND_LINE,
                    false => cost + 45 + SECOND_LINE,
                };
                let count = Count::Stated(Formula::of(id));
                self.open_tests(Some(head.item.clone()), &rest, count, head.cost + cost);
            }
        }
    }

    fn open_tests(&mut self, head: Option<Item>, outside: &Frontier, count: Count, cost: Cost) {
        let block = outside.next;
        let mut inside = outside.inside(&outside.entered(count));
        inside.round = None;
        if !inside.cursors.is_empty() {
            self.open(Frame::Tests { head, block, count }, REPEAT + cost, inside);
        }
    }

    fn open(&mut self, frame: Frame, cost: Cost, frontier: Frontier) {
        self.frames.push(frame);
        let state = State {
            frame: self.frames.len() - 1,
            items: Vec::new(),
            frontier,
        };
        self.expand(state, cost);
    }

    fn open_cost(&self) -> Cost {
        if self.has_sentinel {
            UNTIL_SENTINEL
        } else {
            UNTIL_THE_END
        }
    }

    fn ceiling(&self) -> Cost {
        let best = self.found.first();
        let margin = match LONG_INPUT {
            (lines, margin) if self.sheet.lines.len() > lines => margin,
            _ => MARGIN,
        };
        best.map_or(Cost::MAX, |(cost, _)| cost + margin)
    }

    fn expand(&mut self, state: State, cost: Cost) {
        let is_whole = matches!(self.frames[state.frame], Frame::Whole);
        let open = is_whole.then(|| self.open_cost());
        let moves = state.frontier.moves(self.sheet, open, &mut self.steps);
        let state = Rc::new(state);
        for step in moves {
            self.steps += 10;
            if cost + step.cost <= self.ceiling() {
                self.queue
                    .push(Reverse((cost + step.cost, self.waiting.len())));
                self.waiting.push(Some((state.clone(), step)));
            }
        }
    }

    fn run(&mut self) {
        let allowed = BASE_STEPS + STEPS_PER_TOKEN * self.sheet.tokens.len();
        while let Some(Reverse((cost, position))) = self.queue.pop() {
            if cost > self.ceiling() || self.steps > allowed {
                return;
            }
            self.steps += 10;
            let (state, step) = self.waiting[position].take().expect("queued once");
            // The many readings of a first test must not use up all the work.
            if self.steps > allowed / 2 && !matches!(self.frames[state.frame], Frame::Whole) {
                continue;
            }
            if let Some(frontier) = state.frontier.after(&step, self.sheet, &mut self.steps) {
                let mut items = state.items.clone();
                items.push(step.item);
                let frame = state.frame;
                let state = State {
                    frame,
                    items,
                    frontier,
                };
                self.visit(state, cost);
            }
        }
    }

    fn visit(&mut self, state: State, cost: Cost) {
        let cursors = state.frontier.cursors.iter();
        let lines: Vec<_> = cursors.map(|cursor| cursor.line).collect();
        let is_over = lines.iter().all(|&line| self.sheet.is_end(line));
        // Only the first test is seen while a body grows, so many more readings of it are kept.
        let (layout, readings) = match &self.frames[state.frame] {
            Frame::Whole => (is_over.then(|| state.items.clone()), 4),
            &Frame::Tests {
                ref head,
                block,
                count,
            } => {
                let body = state.items.as_slice().into();
                let tests = Item::Repeat { block, count, body };
                let is_counted = matches!(head, Some(Item::Line(fields)) if fields.len() == 1);
                let layout = head.iter().cloned().chain([tests]).collect();
                (Some(layout), if is_counted { 40 } else { 6 })
            }
        };
        if let Some(layout) = layout {
            self.finish(&layout, cost, state.frontier.next);
        }
        let visits = self.visits.entry((state.frame, lines)).or_default();
        *visits += 1;
        if *visits <= readings && !is_over && state.items.len() < MAX_ITEMS {
            self.expand(state, cost);
        }
    }

    fn finish(&mut self, layout: &[Item], cost: Cost, mut next: Id) {
        let is_open = matches!(
            layout.last(),
            Some(Item::Repeat {
                count: Count::Open,
                ..
            })
        );
        if self.has_sentinel && !is_open {
            return;
        }
        let mut walk = Walk::new(self.sheet, ());
        let fits = walk.all(layout).is_some();
        self.steps += walk.steps;
        // Each length that nothing states is one more thing left unexplained.
        let cost = cost + 25 * walk.open_arrays.min(40) as Cost;
        if !fits || cost > self.ceiling() {
            return;
        }
        let layout = walk.with_branches(layout, &mut next);
        if self.found.iter().any(|(_, other)| *other == layout) {
            return;
        }
        self.steps += self.sheet.tokens.len() * 2;
        if let Some(surcharge) = (self.surcharge)(&layout) {
            self.found.push((cost + surcharge, layout));
            self.found.sort_by_key(|&(cost, _)| cost);
            self.found.truncate(MAX_FOUND);
        }
    }
}

/// Samples of many sizes, the longest aside when there are plenty.
fn witnesses(sheet: &Sheet) -> Vec<Cursor> {
    let mut pages = sheet.pages.clone();
    pages.sort_by_key(|&(start, end)| sheet.lines[end].first - sheet.lines[start].first);
    let usable = (pages.len() * 9 / 10).max(pages.len().min(WITNESSES));
    let spread = pages[..usable].iter().rev();
    let spread = spread.step_by(usable.div_ceil(WITNESSES));
    spread.map(|&(start, _)| Cursor::at(start)).collect()
}
