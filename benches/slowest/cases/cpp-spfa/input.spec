# Distances from the first city.
n: 2..1e5, m: 1..2e5
graph n, m simple connected { u v: edge, w: 1..1e4 }
