# Two arrays in columns, bounded by an earlier field
n: 1..100, W: 1..1e5
repeat n {
  w: 1..W, v: 1..1e9
}
