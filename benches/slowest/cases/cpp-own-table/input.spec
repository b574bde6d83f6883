# A set with insertions and questions.
q: 1..2e5
repeat q { one of { "?", x: 0..1e12; "+", x: 0..1e12 } }
