# A weighted directed graph, with loops and parallel edges
n: 1..1e5, m: 1..2e5
graph n, m directed { a b: edge, c: 1..1e9 }
