# flipflop check examples/column.yaml --rules examples/advanced.yaml
name: Escort Duty
mechs:
  - frame: heavy
    legs: multi
    right: cannon
    left: rifle
    fcs: close
    crew: copilot
    plates: [1, 3]
    doctrine:
      - always -> centre
      - always -> fire
troops:
  - infantry -> centre
  - tank -> advance
