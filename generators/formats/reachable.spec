# Every vertex can be reached from s
n: 2..1e5, m: n-1..2e5, s: index n
graph n, m directed reachable from s { u v: edge, w: 1..1e9 }
