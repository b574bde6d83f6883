# A directed acyclic graph
n: 2..1e5, m: 1..1e5
graph n, m simple directed acyclic { x y: edge }
