# Join sets, and ask whether two items share one.
n q: 1..2e5
repeat q { t: 0..1, u v: index0 n }
