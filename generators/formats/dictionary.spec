# Different words in dictionary order
n: 1..1e5
repeat n { w: string a-z 1..20 increasing }
sum len(w) <= 1e6
