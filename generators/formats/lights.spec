# The built-in lights
n: 1..16
a[n][n]: 0..1
b[n][n]: 0..1
