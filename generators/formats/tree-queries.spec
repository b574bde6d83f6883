# A tree with values on its vertices, then pairs of different vertices
n: 2..2e5, q: 1..2e5
c[n]: 1..n
tree n { u v: edge }
repeat q { a b: index n distinct }
