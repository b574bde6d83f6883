t: 1..500
repeat t {
  n: 1..500
  p[n]: index n distinct
}
