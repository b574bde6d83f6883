X Y Z: 1..1e9
S: string "Aa" 1..3e5
