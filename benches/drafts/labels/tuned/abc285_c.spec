# The last name, number 10^16, is BRUTMHYHIIZP
S: string A-Z 1..12
where len(S) < 12 or S[1] <= "B"
where len(S) < 12 or S[1] < "B" or S[2] <= "R"
where len(S) < 12 or S[1] < "B" or S[2] < "R" or S[3] <= "U"
where len(S) < 12 or S[1] < "B" or S[2] < "R" or S[3] < "U" or S[4] <= "T"
where len(S) < 12 or S[1] < "B" or S[2] < "R" or S[3] < "U" or S[4] < "T" or S[5] <= "M"
where len(S) < 12 or S[1] < "B" or S[2] < "R" or S[3] < "U" or S[4] < "T" or S[5] < "M" or S[6] <= "H"
where len(S) < 12 or S[1] < "B" or S[2] < "R" or S[3] < "U" or S[4] < "T" or S[5] < "M" or S[6] < "H" or S[7] <= "Y"
where len(S) < 12 or S[1] < "B" or S[2] < "R" or S[3] < "U" or S[4] < "T" or S[5] < "M" or S[6] < "H" or S[7] < "Y" or S[8] <= "H"
where len(S) < 12 or S[1] < "B" or S[2] < "R" or S[3] < "U" or S[4] < "T" or S[5] < "M" or S[6] < "H" or S[7] < "Y" or S[8] < "H" or S[9] <= "I"
where len(S) < 12 or S[1] < "B" or S[2] < "R" or S[3] < "U" or S[4] < "T" or S[5] < "M" or S[6] < "H" or S[7] < "Y" or S[8] < "H" or S[9] < "I" or S[10] <= "I"
where len(S) < 12 or S[1] < "B" or S[2] < "R" or S[3] < "U" or S[4] < "T" or S[5] < "M" or S[6] < "H" or S[7] < "Y" or S[8] < "H" or S[9] < "I" or S[10] < "I" or S[11] <= "Z"
where len(S) < 12 or S[1] < "B" or S[2] < "R" or S[3] < "U" or S[4] < "T" or S[5] < "M" or S[6] < "H" or S[7] < "Y" or S[8] < "H" or S[9] < "I" or S[10] < "I" or S[11] < "Z" or S[12] <= "P"
