# Queries of several kinds
n: 1..2e5, q: 1..2e5
a[n]: 1..1e9
repeat q {
  one of {
    "1", i: index n, x: 1..1e9
    "2", l r: range n
  }
}
