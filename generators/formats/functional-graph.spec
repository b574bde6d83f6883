# A functional graph with no loop
n: 2..2e5, k: 1..1e18
next[i in 1..n]: index n where next != i
