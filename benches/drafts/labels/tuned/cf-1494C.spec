t: 1..1000
repeat t {
  n m: 1..2e5
  a[n]: -1e9..1e9 increasing nonzero
  b[m]: -1e9..1e9 increasing nonzero
}
sum n <= 2e5
sum m <= 2e5
