N: 2..2e5
X: string "123456789" N
