# Laura, from the original game's worked match. Try: flipflop duel examples/laura.yaml examples/frapple.txt
name: Laura
hp: 15
skills:
  - {skill: additional, target: attack}
  - attack
  - {skill: stun, target: sonic}
  - {skill: breakthrough, target: sonic}
  - sonic
lines:
  - [additional, attack]
  - [stun, breakthrough, sonic]
