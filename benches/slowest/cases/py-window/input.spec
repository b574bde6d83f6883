# The largest value of each window of k.
n: 1..2e5, k: 1..n
a[n]: 1..1e9
