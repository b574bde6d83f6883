# An odd count of decimals with two places
n: 1..2999 odd
p[n]: 0.01..0.99
