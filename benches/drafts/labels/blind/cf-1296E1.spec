n: 1..200
s: string a-z n
