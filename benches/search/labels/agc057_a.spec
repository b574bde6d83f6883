T: 1..1e4
repeat T {
  L R: 1..1e9 sorted
}
