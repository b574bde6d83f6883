T: 1..2e5
repeat T {
  B K: 1..1e9, Sx Sy Gx Gy: 0..1e9
}
