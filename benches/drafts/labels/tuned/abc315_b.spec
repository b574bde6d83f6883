M: 1..100
D[M]: 1..100
where sum(D) % 2 == 1
