S: "Monday" "Tuesday" "Wednesday" "Thursday" "Friday"
