# Where the pattern first occurs.
s: string a-z 1..5e5
p: string a-z 1..5e5
