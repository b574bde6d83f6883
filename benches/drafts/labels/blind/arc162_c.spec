T: 1..1000
repeat T {
  N: 2..1000, K: 0..N
  P: parents N
  A[N]: -1..N
}
sum N <= 2000
