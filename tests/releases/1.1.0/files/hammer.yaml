name: Hammer and Eye
mechs:
  - frame: heavy
    legs: tracks
    faction: west
    right: marked cannon
    left: east rifle
    fcs: fine
    plates: [1, 3, 4]
    target: heaviest
    aim: 1
    doctrine:
      - far 2 -> snipe
      - always -> fire
      - always -> centre
  - frame: light
    legs: biped
    right: mg
    fcs: close
    gear: link
    doctrine:
      - near 1 -> fire
      - near 2 -> support
      - always -> advance
