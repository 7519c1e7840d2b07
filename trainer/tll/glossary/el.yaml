format_version: 1
language: Greek
terms:
  bearing: ρουλεμάν, ρουλεμαν, έδραν*, εδράν*, κουζινέτ*
  sensor: αισθητήρ*, αισθητηρ*
  cable: καλώδι*, καλωδι*, καλωδί*
  valve: βαλβίδ*, βαλβιδ*, βάνα, βάνας
  sticking: κολλά*, κολλη*
  noise: θόρυβ*
  leaking: διαρρο*
  broken: χαλασμέν*
  fault: βλάβη*, πρόβλημα
  false alarm: ψευδής συναγερμός
  not: δεν
  "no": καμία, κανένα
  found: βρέθηκε
  replaced: αντικαταστάθηκ*, αλλάχτηκ*, αλλάχθηκ*
  replacement: αντικατάστασ*, αλλαγή
  repaired: επισκευάστηκ*
  planned: προγραμματ*
  will: θα
  the: το, ο, η, του, της
