# Bounds that depend on the position, and on another array
n: 1..1e5
a[i in 1..n]: 0..n-i
b[i in 1..n]: a[i]..1e9
