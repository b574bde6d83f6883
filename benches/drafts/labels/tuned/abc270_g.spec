T: 1..100
repeat T {
  P: 2..1e9 prime, A B S G: 0..P-1
}
