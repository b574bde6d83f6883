# Whether each value is in the list.
n q: 1..1e5
a[n]: 1..1e9 distinct
b[q]: 1..1e9
