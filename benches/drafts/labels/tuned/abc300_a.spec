N: 1..300, A B: 1..1000
C[N]: 1..2000 distinct
where count(C, A+B) == 1
