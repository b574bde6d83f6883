# Lines of words with single spaces
n: 1..100
repeat n { s: string a-z A-Z " " 1..200 words }
