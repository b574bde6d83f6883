# The steps back to a greater value. No family is known for it: it takes a climb.
n: 1..2e5
a[n]: 1..1e9
