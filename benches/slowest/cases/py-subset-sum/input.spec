# Whether some of the values add up to s.
n: 1..30, s: 1..1e9
a[n]: 1..1e8
