T: 1..1e4
repeat T {
  N: 11..1e18-1
}
