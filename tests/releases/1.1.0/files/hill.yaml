# A hill of three. Its entries play once, and then each challenger plays a repeat against those who stayed.
name: Little Hill
levels: automatic
stages:
  - {name: Hill, repeat: true, take: 3}
entries:
  - sheet: {name: Needle, hp: 40, skills: [attack], lines: [[attack]]}
  - sheet: {name: Mallet, hp: 40, skills: [smash], lines: [[smash]]}
  - sheet: {name: Pebble, hp: 20, skills: [attack], lines: [[attack]]}
challengers:
  - sheet: {name: Twins, hp: 30, skills: [attack, smash], lines: [[attack], [smash]]}
  - sheet: {name: Feather, hp: 5, skills: [attack], lines: [[attack]]}
