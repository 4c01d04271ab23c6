# A club's season in one file. Try: flipflop run examples/league.yaml
name: Winter League
rules: {budget: 10}
levels: automatic  # A skill that fired in one stage plays a level higher in the next.
stages:
  - {name: December, format: round_robin}
  - {name: January, format: round_robin}
  - {name: February, format: round_robin, points: [2, 1, 0]}
entries:  # Their order seeds the first stage. An entry can also name its `player`.
  - sheet:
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
  # A sheet can also be text, here in the original game's notation.
  - sheet: |
      名前:フラプル  HP:30(6*5)  素早さ:1
      スキル:1:〔トラップA〕〔ソニック〕〔トラップB〕
  - sheet:
      name: Snowplough
      hp: 35
      skills: [smash, sonic]
      lines:
        - [smash, sonic]
  - sheet:
      name: Hailstone
      hp: 30
      skills: [attack, sonic]
      lines:
        - [attack]
        - [sonic]
  - sheet:
      name: Igloo
      hp: 30
      skills: [guard, attack]
      lines:
        - [guard]
        - [attack]
