# A connected simple graph
n: 2..1e5, m: n-1..min(2e5, n*(n-1)/2)
graph n, m simple connected {
  u v: edge
}
