# The demo season. Levels rise by themselves, so its three stages are played at Lv1, Lv2 and Lv3.
name: Demo Season
levels: automatic
stages:
  - {name: Spring, format: round_robin}
  - {name: Summer, format: round_robin}
  - {name: Autumn, format: round_robin}
entries:
  # The two characters of the original game's worked match.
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
  - sheet: |
      名前:Frapple  HP:30(6*5)  素早さ:1
      スキル:1:〔トラップA〕〔ソニック〕〔トラップB〕

  # Plenty of HP and one heavy blow.
  - sheet:
      name: Old Anvil
      hp: 40
      skills: [smash]
      lines:
        - [smash, rest]
  # Two lines of small, steady hits.
  - sheet:
      name: Wasp
      hp: 25
      skills: [attack, sonic, {skill: sonic, label: sting}]
      lines:
        - [attack]
        - [sonic, sting]
  # Hides behind a guard while the smash charges.
  - sheet:
      name: Bastion
      hp: 30
      skills: [guard, smash]
      lines:
        - [guard]
        - [smash, rest]
  # Preys on trappers.
  - sheet:
      name: Magpie
      hp: 25
      skills: [unlock, attack, smash]
      lines:
        - [unlock, attack]
        - [smash, rest]
  # Turns enchantments on their owners.
  - sheet:
      name: Looking Glass
      hp: 25
      skills: [filter, smash, sonic]
      lines:
        - [filter, sonic]
        - [smash, rest]
  # Upsets the enemy's timing.
  - sheet:
      name: Hourglass
      hp: 25
      skills: [delay, attack, smash]
      lines:
        - [delay, attack]
        - [smash, rest]
  # Goes through guards.
  - sheet:
      name: Battering Ram
      hp: 25
      skills: [breakthrough, attack, smash]
      lines:
        - [breakthrough, attack]
        - [smash, rest]
  # Answers every blow, and has a smash of its own.
  - sheet:
      name: Bramble
      hp: 25
      skills: [trap, sonic, smash]
      lines:
        - [trap, sonic]
        - [smash, rest]

  # Stuns with every hit.
  - sheet: |
      名前:雷鳴  HP:25(5*5)  素早さ:2
      スキル:1:〔スタン〕〔ソニック〕
      2:〔アタック〕
  # Lives on follow-ups.
  - sheet: |
      名前:五月雨  HP:30(6*5)  素早さ:1
      スキル:1:〔アディッショナル〕〔アタック〕〔ソニック〕
  # Guard and trap together.
  - sheet: |
      名前:針鼠  HP:25(5*5)  素早さ:2
      スキル:1:〔ガード〕〔トラップ〕
      2:〔スマッシュ〕
  # Three lines of attacks, and little HP.
  - sheet: |
      名前:花火  HP:20(4*5)  素早さ:3
      スキル:1:〔アタック〕
      2:〔ソニック〕
      3:〔スマッシュ〕
