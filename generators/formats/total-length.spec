# Strings with a bound on their total length
n: 1..1e5
repeat n { s: string a-z 1..1e6 }
sum len(s) <= 1e6
