N: 1..2e5
A[N]: index N distinct
Q: 1..2e5
repeat i in 1..Q {
  t: 1..2, s: 0..i-1, x: 0..N
}
