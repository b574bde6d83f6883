# A simple graph counted from 0, each edge with u < v
n: 1..2e5, m: 0..2e5
graph n, m simple { u v: edge0 increasing }
