# Queries on an earlier version; each query of kind 1 makes one
n q: 1..2e5
repeat q {
  one of {
    "1", version: 0..lines("1"), i: index n, x: 1..1e9
    "2", version: 0..lines("1"), l r: range n
  }
}
