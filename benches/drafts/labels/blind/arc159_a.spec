N: 1..100, K: 1..1e9
a[N][N]: 0..1
Q: 1..100
repeat Q {
  s t: 1..N*K distinct
}
