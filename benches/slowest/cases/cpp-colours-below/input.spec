# How many colours each subtree has.
n: 1..2e5
c[n]: 1..1e9
tree n { u v: edge }
