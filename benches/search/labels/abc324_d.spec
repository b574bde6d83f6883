N: 1..13
S: string 0-9 N
