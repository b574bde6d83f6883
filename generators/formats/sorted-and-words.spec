# Increasing values, then distinct words
n: 1..1e5, m: 1..1e5
x[n]: 0..1e9 increasing
repeat m distinct {
  s: string a-z 1..10
}
