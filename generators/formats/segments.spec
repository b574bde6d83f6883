# Segments with l < r
n: 1..2e5
repeat n {
  l r: 0..1e9 increasing
}
