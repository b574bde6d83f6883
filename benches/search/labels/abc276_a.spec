S: string a-z 1..100
