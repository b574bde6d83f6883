//! Which papers a maze holds.

use whittle_checkers::builtin::maze::{Board, LINES, Letter, Paper, WINS};

use crate::Stream;

pub(super) fn any(stream: &mut Stream) -> Paper {
    Paper::of_kind(stream.index(Paper::KINDS))
}

/// The three papers of one win, in random order.
pub(super) fn win(stream: &mut Stream) -> [Paper; 3] {
    let mut papers = *stream.pick(&WINS);
    stream.shuffle(&mut papers);
    papers
}

/// Up to 18 different papers in random order. Three or more always hold a win.
pub(super) fn different(stream: &mut Stream, count: usize) -> Vec<Paper> {
    let mut papers = win(stream).to_vec();
    let every = (0..Paper::KINDS).map(Paper::of_kind);
    papers.extend(stream.shuffled(every.filter(|paper| !papers.contains(paper))));
    stream.shuffled(papers.into_iter().take(count))
}

/// A win among other papers, many of which repeat or contest a square.
pub(super) fn rivals(stream: &mut Stream, count: usize) -> Vec<Paper> {
    let mut papers = win(stream).to_vec();
    while papers.len() < count {
        let paper = match stream.below(8) {
            0 => *stream.pick(&papers),
            1 | 2 => stream.pick(&papers).opposite(),
            _ => any(stream),
        };
        papers.push(paper);
    }
    stream.shuffled(papers.into_iter().take(count))
}

pub(super) fn board_after(papers: &[Paper]) -> Board {
    papers
        .iter()
        .fold(Board::default(), |board, &paper| board.after(paper))
}

/// Papers for `count` different squares. The last makes a number of lines that `is_wanted`,
/// and none before it makes any.
pub(super) fn game(stream: &mut Stream, count: usize, is_wanted: fn(usize) -> bool) -> Vec<Paper> {
    loop {
        let mut papers: Vec<_> = (0..9)
            .map(|square| Paper::of_kind(2 * square + stream.index(2)))
            .collect();
        stream.shuffle(&mut papers);
        papers.truncate(count);
        if board_after(&papers[..count - 1]).wins() == 0 && is_wanted(board_after(&papers).wins()) {
            return papers;
        }
    }
}

/// Three papers that do not win: other letters on a line, or the right letters off a line.
pub(super) fn false_win(stream: &mut Stream) -> [Paper; 3] {
    loop {
        let mut papers = *stream.pick(&WINS);
        let (first, stride) = (stream.below(9) as u8, stream.between(1, 8) as u8);
        match stream.below(4) {
            0 | 1 => {
                for (paper, square) in papers.iter_mut().zip(*stream.pick(&LINES)) {
                    *paper = stream.pick(&[Letter::M, Letter::O]).on(square);
                }
            }
            // Evenly spaced in reading order, as a slip of an index would have them.
            2 => {
                for (step, paper) in (0..).zip(&mut papers) {
                    paper.square = (first + step * stride) % 9;
                }
            }
            _ => papers[stream.index(3)].square = first,
        }
        if board_after(&papers).wins() == 0 {
            stream.shuffle(&mut papers);
            return papers;
        }
    }
}
