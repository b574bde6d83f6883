# How many stretches add up to x, in many tests.
t: 1..1e4
repeat t {
  n: 1..2e5, x: -1e9..1e9
  a[n]: -1e9..1e9
}
sum n <= 2e5
