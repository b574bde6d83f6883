# A string of the first k letters
n: 1..2e5, k: 1..26
s: string a-z n first k
