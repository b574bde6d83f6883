n: 1..150000
a[n]: index n distinct
