# The k-th largest value.
n: 1..1e5, k: 1..n
a[n]: -1e9..1e9
