# A permutation
n: 1..2e5
p[n]: index n distinct
