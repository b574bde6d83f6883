# Matrices with a bound on their total area
t: 1..1e4
repeat t {
  n m: 1..2e5
  a[n][m]: 0..1e9
}
sum n*m <= 2e5
