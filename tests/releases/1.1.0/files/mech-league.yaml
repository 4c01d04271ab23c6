# flipflop run examples/mech-league.yaml
name: Scrapyard Cup
game: mech
seed: first frost  # Every run rolls the same dice. Leave it out for dice that nobody has seen.
stages:
  - {name: Heats, format: round_robin}
  - {name: Final, format: single_elimination, take: 2}  # Played with the parts that the heats broke.
entries:
  - sheet:
      name: Tin Sentries
      mechs:
        - {frame: medium, legs: tracks, right: rifle, fcs: close, doctrine: [always -> fire, always -> centre]}
        - {frame: medium, legs: tracks, right: rifle, fcs: close, doctrine: [always -> fire, always -> centre]}
        - {frame: light, legs: biped, right: mg, doctrine: [always -> fire, always -> advance]}
  - sheet:
      name: Ploughshares
      mechs:
        - {frame: medium, legs: multi, right: pile, left: mg, doctrine: [always -> fire, always -> advance]}
        - {frame: medium, legs: multi, right: rifle, fcs: close, doctrine: [always -> fire, always -> centre]}
  - sheet:
      name: Old Bell
      mechs:
        - frame: super
          legs: multi
          right: marked cannon
          left: marked rifle
          fcs: marked fine
          plates: [1, 2, 3]
          doctrine: [always -> fire, always -> centre, always -> climb]
