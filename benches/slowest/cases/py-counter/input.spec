# How often the commonest value occurs.
n: 1..2e5
a[n]: 1..n
