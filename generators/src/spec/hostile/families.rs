//! The hostile strategies. Each lists its plans, likeliest to hurt first; with none, it does not apply.

use whittle_checkers::spec::{Interval, Repeat, VariableId};

use super::graphs::{Layout, Network};
use super::grids::Floor;
use super::keys::{Buckets, Python, Table};
use super::numbers::{Lone, is_month, is_year};
use super::plan::{Cap, Plan, Tests};
use super::quicksort::Quicksort;
use super::roles::{Roles, is_in_rows};
use super::rows::{Positions, Schedule};
use super::strings::{Flaw, Letters, wildcard};
use super::values::{Chain, Outline, Values};
use super::variants::*;
use crate::Target;

pub struct Family {
    pub name: &'static str,
    pub summary: &'static str,
    pub target: Target,
    /// The size that it is made for, if not the largest.
    pub size: Option<u64>,
    pub plans: fn(&Roles) -> Vec<Plan>,
}

const fn slow(name: &'static str, summary: &'static str, plans: fn(&Roles) -> Vec<Plan>) -> Family {
    Family {
        name,
        summary,
        target: Target::Time,
        size: None,
        plans,
    }
}

const fn wrong(size: u64, family: Family) -> Family {
    Family {
        target: Target::Answers,
        size: Some(size),
        ..family
    }
}

#[rustfmt::skip]
pub const FAMILIES: [Family; 24] = [
    slow("monotone", "lists that only rise, only fall, or never change", monotone),
    slow("unordered-map", "keys that collide in C++'s unordered_map and unordered_set", unordered_map),
    slow("python-dict", "keys that collide in Python's dict and set", python_dict),
    slow("java-hashmap", "numbers, pairs and strings that collide in Java's HashMap", java_hashmap),
    slow("low-bits", "keys with equal low bits, which collide in a table of 2^k slots", low_bits),
    slow("quicksort", "orders on which a quicksort or a quickselect picks the worst pivots", quicksort),
    slow("outlines", "mountains, valleys, saws, steps and outliers", outlines),
    slow("lines", "points on one line or one parabola, and pairs that share a hand-made hash", lines),
    slow("hard-numbers", "large primes, numbers with the most divisors, Fibonacci pairs", hard_numbers),
    slow("spfa", "weights that make a queue correct distances again and again", spfa),
    slow("dijkstra", "weights against a heap that keeps stale entries, or has the wrong order", dijkstra),
    slow("many-paths", "layers with countless shortest paths, and vertices next to all others", many_paths),
    slow("deep-trees", "paths, stars, brooms and caterpillars, with queries from end to end", deep_trees),
    slow("unions", "orders of joining that make disjoint sets deep or lopsided", unions),
    slow("matching", "edges between two sides that make every augmenting search long", matching),
    slow("queries", "whole ranges, one spot again and again, one kind of query after another", queries),
    slow("periodic", "strings with short periods, and patterns that only just fail to match", periodic),
    slow("similar-words", "words that share long prefixes, suffixes or all their letters", similar_words),
    slow("mazes", "open floors, corridors, spirals and slopes", mazes),
    slow("lopsided", "one size far below the others, and single numbers at their bounds", lopsided),
    slow("tiny-tests", "the most tests that there can be, also after a huge one", tiny_tests),
    wrong(4096, slow("thue-morse", "strings that polynomial hashes modulo 2^64 cannot tell apart", thue_morse)),
    wrong(64, slow("chains", "values that double, or grow as Fibonacci's numbers do", chains)),
    wrong(8, slow("calendar", "leap days, centuries, and the ends of months, years and days", calendar)),
];

/// Below this, too few keys are multiples of anything.
const LEAST_KEY: i128 = 10_000;

fn both_ways(outlines: &[Outline]) -> impl Iterator<Item = Values> {
    let all = move |is_mirrored| (outlines.iter()).map(move |&it| Values::Outline(it, is_mirrored));
    all(false).chain(all(true))
}

fn monotone(roles: &Roles) -> Vec<Plan> {
    let base = of_values(!roles.lists.is_empty(), Values::PLAIN);
    let has_queries = roles.edges().is_some() || roles.has_parents() || !roles.positions.is_empty();
    let mut all = phased(roles, base);
    let again = all.iter().filter(|_| has_queries).map(|&plan| Plan {
        network: Some(Network::Path),
        early: Some(Positions::Wide),
        late: Some(Positions::Wide),
        ..plan
    });
    all.extend(again.collect::<Vec<_>>());
    all
}

/// As keys; then, for the first tables, as the steps between prefix sums or xors, and as `a[i] - i`.
fn colliding(roles: &Roles, tables: &[Table], with_prefixes: usize) -> Vec<Plan> {
    let keys = tables.iter().copied().map(Values::Keys);
    let prefixes = tables[..with_prefixes].iter();
    let steps = prefixes.flat_map(|&it| [Values::Summands(it), Values::XorSteps(it)]);
    let ways = [(0, false), (1, false), (0, true), (1, true)];
    let displaced = ways.map(|(first, is_minus)| Values::Displaced(tables[0], first, is_minus));
    let base = of_values(
        roles.lists_reach(LEAST_KEY),
        keys.chain(steps).chain(displaced),
    );
    // A target of 0 keeps `key - target` among the keys.
    let targets = [Lone::Zero, Lone::High]
        .into_iter()
        .filter(|_| !roles.lones.is_empty());
    phased(
        roles,
        varying(base, targets, |plan, it| plan.lone = Some(it)),
    )
}

fn unordered_map(roles: &Roles) -> Vec<Plan> {
    use Buckets::*;
    #[rustfmt::skip]
    let buckets = [
        Growing(13), PerItem(1), PerItem(2), Growing(3), Growing(2), PerItem(4), Reserved(1 << 20, 1),
        Reserved(1024, 4), PerItem(8), PerItem(3),
    ];
    colliding(roles, &buckets.map(Table::Unordered), 5)
}

fn python_dict(roles: &Roles) -> Vec<Plan> {
    colliding(
        roles,
        &[Python::Dict, Python::Set, Python::PyPy].map(Table::Python),
        3,
    )
}

fn low_bits(roles: &Roles) -> Vec<Plan> {
    let sizes = [16, 20, 12, 32].into_iter().map(|bits| 1 << bits);
    let fitting = sizes.filter(|&size| roles.lists_reach(4 * size));
    let tables: Vec<_> = fitting.map(Table::Modulo).collect();
    match tables.is_empty() {
        true => Vec::new(),
        false => colliding(roles, &tables, 1),
    }
}

/// Against a table whose size stands in the program: its own, or one that it reserves.
pub fn against_table(roles: &Roles, size: u64) -> Vec<Plan> {
    if !(100..1 << 26).contains(&size) || !roles.lists_reach(2 * i128::from(size)) {
        return Vec::new();
    }
    let reserved = [(1, 1), (4, 4), (1, 4), (2, 1)].map(|(times, per_key)| {
        Table::Unordered(Buckets::Reserved(times * size as usize, per_key))
    });
    colliding(
        roles,
        &[&[Table::Modulo(size.into())], &reserved[..]].concat(),
        2,
    )
}

fn has_pairs(roles: &Roles) -> bool {
    let lists = roles
        .lists
        .iter()
        .filter(|&&id| roles.range(id).count() > 100);
    lists.count() > 1
}

/// The strings of which a test has many.
fn words(roles: &Roles) -> impl Iterator<Item = VariableId> {
    let analysis = roles.analysis;
    let is_listed =
        |&id: &VariableId| !analysis.spec.variables[id].axes.is_empty() || is_in_rows(analysis, id);
    roles.strings.iter().copied().filter(is_listed)
}

fn java_hashmap(roles: &Roles) -> Vec<Plan> {
    let mut all = of_values(has_pairs(roles), [Values::Line(-31), Values::Line(1)]);
    all.extend(of_values(
        roles.lists_reach(1 << 20),
        [Values::Keys(Table::Java)],
    ));
    all.extend(of_letters(
        words(roles).next().is_some(),
        [Letters::JavaHash],
    ));
    phased(roles, all)
}

fn quicksort(roles: &Roles) -> Vec<Plan> {
    let killers: Vec<_> = Quicksort::all().into_iter().map(Outline::Killer).collect();
    of_values(roles.lists_reach(100), both_ways(&killers))
}

fn outlines(roles: &Roles) -> Vec<Plan> {
    let values = both_ways(&Outline::SHAPED).chain([Values::Outlier]);
    let mut all = of_values(!roles.lists.is_empty(), values);
    for plan in &mut all {
        plan.schedule = Schedule::building(roles.kinds).first().copied();
    }
    // Shell's gaps then never mix odd places with even ones.
    let zigzags = of_values(!roles.lists.is_empty(), both_ways(&[Outline::Zigzag]));
    all.extend(varying(zigzags, roles.dimensions.first(), |plan, &id| {
        plan.cap = Some((id, Cap::PowerOfTwo))
    }));
    all
}

fn lines(roles: &Roles) -> Vec<Plan> {
    let slopes = [0, 1, -1, -31, 2].map(Values::Line);
    phased(
        roles,
        of_values(
            has_pairs(roles),
            [Values::Upright, Values::Parabola]
                .into_iter()
                .chain(slopes),
        ),
    )
}

fn hard_numbers(roles: &Roles) -> Vec<Plan> {
    let has_lones = roles.lones.iter().any(|&id| roles.range(id).high > 100);
    let apart = [Lone::Apart(true), Lone::Apart(false), Lone::Close];
    let numbers = Lone::HARD.into_iter().chain(apart);
    let mut all = plans(has_lones || roles.lists_reach(100), numbers, |plan, it| {
        (plan.values, plan.lone) = (Some(Values::All(it)), Some(it));
    });
    all.extend(of_values(roles.lists_reach(100), [Values::Primes]));
    all
}

/// Whether the edges may be more than a tree's.
fn has_graph(roles: &Roles) -> bool {
    let is_tree = |repeat: &Repeat| repeat.graph().is_some_and(|it| it.rules.tree);
    roles.edges().is_some_and(|(repeat, _)| !is_tree(repeat))
}

/// The range of the edges' weights, in a graph that has some.
fn weights(roles: &Roles) -> Option<Interval> {
    let (repeat, _) = roles.edges().filter(|_| has_graph(roles))?;
    let mut columns = roles.analysis.spec.columns(repeat.body);
    columns
        .find(|id| roles.lists.contains(id))
        .map(|id| roles.range(id))
}

fn spfa(roles: &Roles) -> Vec<Plan> {
    use Network::*;
    let networks = [
        Shortcuts,
        Lattice(10),
        Hub,
        Lattice(3),
        Lattice(100),
        Clique,
    ];
    let base = of_networks(weights(roles).is_some(), networks);
    laid_out(base, &[Layout::Shuffled, Layout::InOrder, Layout::Reversed])
}

fn dijkstra(roles: &Roles) -> Vec<Plan> {
    let is_directed =
        (roles.edges()).is_some_and(|(it, _)| it.graph().is_none_or(|it| it.rules.directed));
    let may_fall = is_directed && weights(roles).is_some_and(|range| range.low < -1);
    let detours = [false, true].into_iter().take(1 + usize::from(may_fall));
    let detours = detours.map(|is_negative| Network::Detours { is_negative });
    let networks = [Network::Hub]
        .into_iter()
        .chain(detours)
        .chain([Network::Clique]);
    laid_out(
        of_networks(weights(roles).is_some(), networks),
        &[Layout::InOrder, Layout::Reversed],
    )
}

fn many_paths(roles: &Roles) -> Vec<Plan> {
    use Network::*;
    let networks = [Layers(2), Bowtie, Spindle, Clique, Layers(30), Lattice(300)];
    let mut all = of_networks(has_graph(roles), networks);
    for plan in &mut all {
        plan.values = Some(Values::All(Lone::High));
    }
    laid_out(all, &[Layout::InOrder, Layout::Reversed])
}

fn deep_trees(roles: &Roles) -> Vec<Plan> {
    let base = of_networks(
        roles.edges().is_some() || roles.has_parents(),
        Network::TREES,
    );
    let base = asking(
        roles,
        base,
        &[Positions::Random, Positions::Whole, Positions::First],
    );
    laid_out(
        base,
        &[Layout::InOrder, Layout::Reversed, Layout::Relabelled],
    )
}

fn unions(roles: &Roles) -> Vec<Plan> {
    let is_stated = roles
        .edges()
        .is_some_and(|(repeat, _)| repeat.graph().is_some());
    let mut all = match is_stated {
        true => laid_out(
            of_networks(true, [Network::Path, Network::Star]),
            &[Layout::InOrder, Layout::Flipped, Layout::Reversed],
        ),
        false => plans(roles.has_position_pair(), Positions::UNIONS, |plan, it| {
            plan.early = Some(it)
        }),
    };
    for plan in &mut all {
        // Sorted by weight, the edges keep their order.
        plan.values = Some(Values::Outline(Outline::Rising, false));
    }
    asking(
        roles,
        phased(roles, all),
        &[Positions::Whole, Positions::Random],
    )
}

fn matching(roles: &Roles) -> Vec<Plan> {
    let laces = [false, true].map(Positions::Laces);
    plans(
        roles.has_position_pair() && roles.kinds == 1,
        laces,
        |plan, it| plan.early = Some(it),
    )
}

fn queries(roles: &Roles) -> Vec<Plan> {
    let has_positions = !roles.positions.is_empty();
    let positions = Positions::QUERIES.into_iter().filter(|_| has_positions);
    let same = plans(has_positions || roles.kinds > 1, positions, |plan, it| {
        (plan.early, plan.late) = (Some(it), Some(it));
    });
    // Single items first break up what the long ranges would have merged.
    let scattered = plans(has_positions, [Positions::Points], |plan, it| {
        (plan.early, plan.late) = (Some(it), Some(Positions::Wide));
    });
    varying(
        [same, scattered].concat(),
        Schedule::all(roles.kinds),
        |plan, it| {
            plan.schedule = Some(it);
        },
    )
}

fn periodic(roles: &Roles) -> Vec<Plan> {
    let mut all = Vec::new();
    for &id in roles
        .strings
        .iter()
        .rev()
        .take(2)
        .filter(|_| roles.strings.len() > 1)
    {
        all.extend(near_matches(roles, id));
    }
    all.extend(of_letters(!roles.strings.is_empty(), Letters::PERIODIC));
    asking(roles, all, &[Positions::Wide, Positions::Random])
}

/// With this string for the pattern, at half the length of the text.
fn near_matches(roles: &Roles, pattern: VariableId) -> Vec<Plan> {
    use Letters::{Periodic, Wildcards};
    let flawed = [Flaw::Last, Flaw::None, Flaw::First, Flaw::Middle].map(|it| (1, Periodic(1, it)));
    let text = roles.analysis.spec.variables[pattern].text();
    let wild = [false, true].map(|it| (1, Wildcards(it)));
    let wild = wild
        .into_iter()
        .filter(|_| text.and_then(wildcard).is_some());
    let pairs = wild.chain(flawed).chain([(2, Periodic(2, Flaw::Last))]);
    let longest = roles.strings.iter().map(|&id| roles.range(id).high).max();
    let is_long = Some(2 * roles.range(pattern).high) > longest;
    let length = roles.length_of(pattern).filter(|_| is_long);
    let mut all = plans(true, pairs, |plan, (period, letters)| {
        plan.letters = Some(Periodic(period, Flaw::None));
        plan.pattern = Some((pattern, letters));
        plan.cap = length.map(|id| (id, Cap::Half));
    });
    // Each time that `ab` is cut out of `aaabbb`, another one closes up.
    all.push(Plan {
        letters: Some(Letters::Halves),
        pattern: Some((pattern, Periodic(2, Flaw::None))),
        cap: roles.length_of(pattern).map(|id| (id, Cap::Least)),
        ..Plan::default()
    });
    all
}

fn similar_words(roles: &Roles) -> Vec<Plan> {
    use Letters::*;
    let Some(word) = words(roles).next() else {
        return Vec::new();
    };
    let lists = [
        Numbered(false),
        Ladder,
        Numbered(true),
        Anagrams,
        Letters::RUN,
    ];
    let base = plans(true, lists, |plan, it| {
        // A text that the words almost make up.
        plan.letters = Some(Periodic(1, Flaw::Last));
        plan.pattern = Some((word, it));
        if roles
            .strings
            .iter()
            .all(|&id| words(roles).any(|it| it == id))
        {
            (plan.letters, plan.pattern) = (Some(it), None);
        }
    });
    let counts = (roles.dimensions.iter()).filter(|id| !roles.strings.contains(id));
    let fewer = counts.take(2).map(|&id| Some((id, Cap::Root)));
    let base = varying(base, [None].into_iter().chain(fewer), |plan, it| {
        plan.cap = it
    });
    // Long words, one to a line, look like tests.
    let splits = [
        Some(Tests::Even(Some(Cap::Root))),
        Some(Tests::Even(None)),
        None,
    ];
    let splits = splits.into_iter().filter(|_| roles.analysis.has_tests());
    phased(roles, varying(base, splits, |plan, it| plan.tests = it))
}

fn mazes(roles: &Roles) -> Vec<Plan> {
    let has_heights = roles.tables.iter().any(|&id| roles.range(id).count() > 4);
    let heights = [Floor::Slope, Floor::Winding]
        .into_iter()
        .filter(|_| has_heights);
    let has_rows = words(roles).any(|id| !roles.analysis.traits[id].is_dimension);
    plans(
        !roles.tables.is_empty() || has_rows,
        heights.chain(Floor::WALLS),
        |plan, it| {
            plan.floor = Some(it);
        },
    )
}

fn lopsided(roles: &Roles) -> Vec<Plan> {
    let dimensions = roles
        .dimensions
        .iter()
        .filter(|_| roles.dimensions.len() > 1);
    let caps = dimensions
        .take(4)
        .flat_map(|&id| [Cap::Root, Cap::Least, Cap::Half].map(|it| (id, it)));
    let mut all = plans(roles.dimensions.len() > 1, caps, |plan, it| {
        plan.cap = Some(it)
    });
    all.extend(plans(!roles.lones.is_empty(), Lone::PLAIN, |plan, it| {
        plan.lone = Some(it)
    }));
    all
}

fn tiny_tests(roles: &Roles) -> Vec<Plan> {
    let tests = [Tests::Most, Tests::AfterHuge];
    plans(roles.analysis.has_tests(), tests, |plan, it| {
        plan.tests = Some(it)
    })
}

fn thue_morse(roles: &Roles) -> Vec<Plan> {
    let is_long = |id: &VariableId| roles.range(*id).high >= 128;
    let has_long_list = !roles.lists.is_empty() && roles.analysis.largest() >= 1024;
    let whole = Plan {
        letters: Some(Letters::ThueMorse),
        values: roles.strings.is_empty().then_some(Values::ThueMorse),
        ..Plan::default()
    };
    if !roles.strings.iter().any(is_long) && !has_long_list {
        return Vec::new();
    }
    let dimensions = roles
        .dimensions
        .iter()
        .filter(|_| roles.dimensions.len() > 1);
    let caps = dimensions
        .take(3)
        .flat_map(|&id| [Cap::Half, Cap::Root].map(|it| Some((id, it))));
    let base = varying(vec![whole], [None].into_iter().chain(caps), |plan, it| {
        plan.cap = it
    });
    let halves = [Lone::Half, Lone::PowerOfTwo]
        .into_iter()
        .filter(|_| !roles.lones.is_empty());
    let base = varying(base, halves, |plan, it| plan.lone = Some(it));
    varying(
        base,
        [Positions::Blocks]
            .into_iter()
            .filter(|_| !roles.positions.is_empty()),
        |plan, it| {
            (plan.early, plan.late) = (Some(it), Some(it));
        },
    )
}

fn chains(roles: &Roles) -> Vec<Plan> {
    of_values(
        roles.lists_reach(100),
        Chain::all().into_iter().map(Values::Chain),
    )
}

/// Dates are drawn, so one plan is listed many times.
fn calendar(roles: &Roles) -> Vec<Plan> {
    let mut ranges = (roles.lones.iter().chain(&roles.lists)).map(|&id| roles.range(id));
    let has_date = ranges.any(|range| is_month(range) || is_year(range));
    plans(has_date, 0..48, |plan, _| {
        (plan.values, plan.lone) = (Some(Values::Dates), Some(Lone::Date));
    })
}
