# An array, and a number that is at most its length
n: 1..2e5, k: 1..n
a[n]: -1e9..1e9
