# A number of up to 10,000 digits
k: digits 1..1e4
d: 1..100
