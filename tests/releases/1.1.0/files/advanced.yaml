# House rules for mech squads, with all six modules on.
preset: advanced
