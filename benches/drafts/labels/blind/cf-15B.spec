t: 1..10000
repeat t {
  n m: 2..1e9, x1: 1..n, y1: 1..m, x2: 1..n, y2: 1..m
  where x1 != x2 or y1 != y2
}
