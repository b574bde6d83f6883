A B: 1..5
S: string "-0123456789" A+B+1
