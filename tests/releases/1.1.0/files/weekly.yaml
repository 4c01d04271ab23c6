# Two divisions, played a round at a time. The second half is a themed one, with Smash banned.
name: Sunday League
time_zone: Asia/Tokyo
levels: automatic
between_stages: refit
stages:
  - name: Spring
    groups: 2
    grouping: divisions
    promote: 1
    rounds_per_matchday: 1
    deadline: Sunday 8pm
    skip_dates: [2030-12-29]
  - name: Autumn
    groups: 2
    grouping: divisions
    rounds_per_matchday: 1
    rules: {banned: [smash]}
entries:
  - sheet: {name: Needle, hp: 40, skills: [attack], lines: [[attack]]}
  - sheet: {name: Gale, hp: 35, skills: [sonic], lines: [[sonic]]}
  - sheet: {name: Wall, hp: 25, skills: [attack, guard], lines: [[attack], [guard]]}
  - sheet: {name: Snare, hp: 25, skills: [attack, trap], lines: [[attack], [trap]]}
  - sheet: {name: Pair, hp: 25, skills: [attack, sonic], lines: [[attack], [sonic]]}
  - sheet: {name: Pebble, hp: 20, skills: [attack], lines: [[attack]]}
