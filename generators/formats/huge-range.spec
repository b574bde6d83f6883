# Values up to 10^18, and a prime
t: 1..1e4
repeat t {
  l r: 1..1e18 sorted, p: 2..1e9 prime
}
