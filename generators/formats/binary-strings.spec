# Two different binary strings of a stated length
n: 1..2e5
s: string "01" n
t: string "01" n
where s != t
