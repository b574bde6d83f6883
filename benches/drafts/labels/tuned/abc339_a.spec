S: string a-z "." 2..100
where count(S, ".") >= 1 and S[len(S)] != "."
