N: 1..2e5
S: string a-z ',"' N
where count(S, '"') % 2 == 0
