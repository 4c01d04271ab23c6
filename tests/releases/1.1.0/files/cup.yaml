# Groups, then a bracket; and a ruling on the groups.
name: New Year Cup
levels: automatic
stages:
  - name: Groups
    groups: 2
    rulings:
      - {kind: disqualify, entry: Copycat, penalty: strike, reason: "It copies Needle's sheet."}
  - {name: Cup, format: single_elimination, take_per_group: 2, third_place: true}
entries:
  - sheet: {name: Needle, hp: 40, skills: [attack], lines: [[attack]]}
  - sheet: {name: Mallet, hp: 35, skills: [smash, additional], lines: [[additional, smash]]}
  - sheet: {name: Whistle, hp: 30, skills: [sonic, additional, guard], lines: [[additional, sonic, guard]]}
  - sheet: {name: Snare, hp: 30, skills: [trap, smash], lines: [[trap], [smash]]}
  - sheet: {name: Static, hp: 25, skills: [stun, attack, smash], lines: [[stun, attack], [smash]]}
  - sheet: {name: Sieve, hp: 25, skills: [filter, smash, sonic], lines: [[filter, sonic], [smash]]}
  - sheet: {name: Copycat, hp: 40, skills: [attack], lines: [[attack]]}
