N: 1..100
S: string a-z 0-9 N
T: string a-z 0-9 N
