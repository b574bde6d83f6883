# inexact: no positive value twice, and the list must be the code of some permutation
n: 1..5e5
a[i in 1..n]: -1..n where a != 0 and a != i
