# Positive parts with a given total
n: 1..1e5, s: n..1e9
a[n]: 1..1e9
sum a == s
