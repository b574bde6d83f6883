T: 1..200
repeat T {
  K: 1..1e8
}
