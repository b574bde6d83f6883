T: 1..100
repeat T {
  N M: 2..30, K: 1..30
  S: string "DR" N+M-2
  where count(S, "D") == N-1
}
