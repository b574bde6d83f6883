n k: 1..50
t: string a-z n
