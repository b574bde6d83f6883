S: string "vw" 1..100
