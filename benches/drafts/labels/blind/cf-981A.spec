s: string a-z 1..50
