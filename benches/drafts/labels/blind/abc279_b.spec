S: string a-z 1..100
T: string a-z 1..100
