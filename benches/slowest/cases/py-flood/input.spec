# How many cells can be reached from the corner.
h w: 1..400
grid h, w of "#" "." { at 1, 1: "." }
