# A permutation
n: 1..2e5
p: permutation n
