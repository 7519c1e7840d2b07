# Site-specific terms, for `plantwatch-trainer notes --glossary`. They override the shipped terms.
format_version: 1

# The English term, then the technicians' variants. A trailing * matches any ending, and a
# trailing # matches a tag's number, as in KV-204.
terms:
  bearing: spinner, rolly*
  control valve: kv#, basis weight valve
  vibration sensor: puck

# Keywords for the rules. The types are listed in trainer/tll/rules.yaml.
cues:
  valve: louvre, slide gate
  other: doctor blade

# More words that misspellings may be corrected to.
words: headbox calender
