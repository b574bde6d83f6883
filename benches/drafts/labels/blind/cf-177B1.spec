# B1 is the 30-point version.
n: 2..50
