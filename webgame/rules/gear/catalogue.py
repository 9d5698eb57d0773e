"""Ready-made weapons and opponents to pick from."""

ARMOURY = (
    "Knife: BB",
    "Sword: RB",
    "Pistol: RR .45",
    "Sledgehammer: BBBB",
    "Spear: RBB",
    "Chainsaw: RBBB",
    "Carbine: RRB 9mm",
    "Rifle: RRR .308",
    "Shotgun: RR A shells",
    "Flamer: RBB A fuel",
    "Machine gun: RRRRR 5mm",
    "Throwing axe: RRB 1x",
    "Grenade: RRR 1x A",
)

BESTIARY = (
    "Giant rat: B1 B2",
    "Gang: B1 B2 R3",
    "Feral dogs: B2 B2 B3 B3",
    "Sniper: R5 R6",
    "Road raiders: B1 B2 B4 R5 B6",
    "Roach swarm: B1 B1 B1 B1 B2 B2 B2",
    "Military drone: R4 R4 R4 R4",
    "Mutant brute: B4 B5 B6",
    "Warlord's guard: B1 R2 B3 R4 B5 R6",
)
