S: string a-z 1..1e6
