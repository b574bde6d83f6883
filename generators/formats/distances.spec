# A symmetric matrix with zeros on its diagonal
n: 1..500
d[n][n]: 1..1e9 symmetric diagonal 0
