//! The designed tests of `tomek`, and what a strong set covers.

use whittle_checkers::builtin::tomek::{
    Board, Boards, Outcome, Player, WinClass, each_square, line_name,
};

use super::enumerate::PLAIN_DRAWS;
use crate::builtin::design::{Design, Wish, topic, wish};
use crate::{Coverage, Stream};

impl Design for Boards {
    fn wishes(_: &mut Stream) -> Vec<Wish<Self>> {
        let has_every_outcome = |boards: &Boards| Outcome::ALL.iter().all(|&it| has(boards, it));
        let mut wishes = vec![
            wish("mixed", 1000),
            wish("mixed", 10).such_that(has_every_outcome),
            wish("win-classes", 1000),
            wish("late", 1000),
            wish("sequels", 1000),
            wish("near-miss", 1000),
            wish("openings", 1).such_that(|boards: &Boards| boards.0[0].taken() == 0),
            wish("double-wins", 999),
            wish("draws", 1000),
            wish("openings", 200),
            wish("played", 1000),
            wish("sequels", 2),
        ];
        wishes.extend(PLAIN_DRAWS.chunks(1000).map(|page| {
            // The last page wraps round, so only a page's own end tells it from the others.
            let end = page[page.len() - 1];
            wish("plain-draws", 1000).such_that(move |boards: &Boards| boards.0.contains(&end))
        }));
        for outcome in Outcome::ALL {
            let starts_so = move |boards: &Boards| boards.0[0].outcome() == outcome;
            wishes.push(wish("late", 1).such_that(starts_so));
            wishes.push(wish("lopsided", 1000).such_that(starts_so));
        }
        let small = [
            "win-classes",
            "late",
            "near-miss",
            "double-wins",
            "draws",
            "sequels",
            "openings",
        ];
        wishes.extend(small.map(|strategy| wish(strategy, 10)));
        wishes.extend([
            wish("mixed", 9),
            wish("mixed", 11),
            wish("win-classes", 100),
        ]);
        let large = [
            "draws",
            "late",
            "win-classes",
            "near-miss",
            "sequels",
            "mixed",
        ];
        wishes.extend([large; 2].as_flattened().iter().map(|it| wish(it, 1000)));
        wishes
    }

    fn goals(&self) -> Vec<Coverage> {
        let boards = || self.0.iter().copied();
        let outcomes = Outcome::ALL.map(|outcome| (outcome.phrase(), has(self, outcome)));
        let rare = RARE_BOARDS.map(|(label, holds)| (label, boards().any(holds)));
        let won: Vec<_> = boards().filter_map(WinClass::of).collect();
        let class = |class| (class_label(class), won.contains(&class));
        [
            topic("Outcomes", outcomes),
            topic("Rare boards", rare),
            topic("Win classes", WinClass::all().into_iter().map(class)),
        ]
        .concat()
    }
}

fn has(boards: &Boards, outcome: Outcome) -> bool {
    boards.0.iter().any(|board| board.outcome() == outcome)
}

type Trait = (&'static str, fn(Board) -> bool);

const RARE_BOARDS: [Trait; 6] = [
    ("empty board", |board| board.taken() == 0),
    ("one square left and no line", |board| {
        board.taken().count_zeros() == 1 && board.outcome() == Outcome::Unfinished
    }),
    ("draw with a T", |board| {
        board.outcome() == Outcome::Draw && board.t != 0
    }),
    ("draw without a T", |board| {
        board.outcome() == Outcome::Draw && board.t == 0
    }),
    ("win on a full board", |board| {
        board.taken().count_zeros() == 0 && board.outcome() != Outcome::Draw
    }),
    ("two lines at once", |board| {
        Player::BOTH
            .into_iter()
            .any(|player| board.lines_of(player).count() > 1)
    }),
];

fn class_label(class: WinClass) -> String {
    let t = match each_square(class.line).position(|square| square == class.t) {
        Some(index) => format!("T in place {}", index + 1),
        None => "no T".into(),
    };
    format!("{:?} on {}, {t}", class.winner, line_name(class.line))
}
