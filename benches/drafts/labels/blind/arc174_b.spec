T: 1..1e4
repeat T {
  A[5]: 0..1e8
  where sum(A) >= 1
  P[5]: 1..1e8
}
