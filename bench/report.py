"""One line of a benchmark's results."""


def line(name, measured, target="", met=True):
    print(f"  {name:<44}{measured:>22}  {target:<16}{'' if met else 'MISSED'}".rstrip(), flush=True)
    return met
