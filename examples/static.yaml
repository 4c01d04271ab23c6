name: Static
mechs:
- frame: light
  legs: biped
  faction: east
  right: mg
  fcs: close
  gear: jammer
  target: weakest
  doctrine:
  - always -> unjam
  - always -> jam
  - always -> fire
  - always -> centre
  - always -> dodge
- frame: light
  legs: biped
  faction: east
  right: mg
  fcs: close
  gear: jammer
  target: weakest
  doctrine:
  - always -> unjam
  - always -> jam
  - always -> fire
  - always -> centre
  - always -> dodge
- frame: light
  legs: biped
  faction: east
  right: mg
  fcs: close
  gear: jammer
  target: weakest
  doctrine:
  - always -> unjam
  - always -> jam
  - always -> fire
  - always -> centre
  - always -> dodge
