# A list that a 0 ends
a[1..1000]: 1..1e9, "0"
