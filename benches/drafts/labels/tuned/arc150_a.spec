T: 1..1e5
repeat T {
  N: 2..3e5, K: 1..N-1
  S: string "01?" N
}
sum N <= 3e5
