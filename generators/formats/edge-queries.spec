# Queries that name an edge by its ends, in either order
n: 2..2e5, q: 1..2e5
tree n { u v: edge }
repeat q { a b: index n where (a, b) in (u, v) or (b, a) in (u, v) }
