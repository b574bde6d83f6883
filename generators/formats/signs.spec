# Values from a set: signs, then -1 or a position
n: 1..2e5
s[n]: {-1, 1}
p[n]: {-1, 1..n}
