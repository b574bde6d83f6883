t: 1..1e4
repeat t {
  blank
  n: 2..2e5, k: 1..n-1
  x[k]: 2..n distinct
  tree n {
    v u: edge
  }
}
sum n <= 2e5
